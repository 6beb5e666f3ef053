"""One learning run, from its first render to its report."""

import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from ..files import write_json, write_text
from ..grammar.sampling import sample
from ..grammar.schema import Grammar
from ..grammar.writer import save_grammar
from ..learn import result
from ..learn.advice import REAL_SHARES, advice
from ..learn.checkpoint import CHECKPOINTS
from ..learn.experiment import Experiment
from ..learn.glimpse import Watch, watched
from ..learn.guard import TRAININGS, Candidate, guard, real_tallies
from ..learn.judge import Judge
from ..learn.loop import Loop
from ..learn.methods import METHODS
from ..learn.simulator import BlenderSimulator
from ..learn.target import load_target
from ..progress import Progress, part
from ..render.hardware import Hardware
from ..render.pool import Renderer
from ..report.examples import SAMPLES, Pictures, advice_pictures, sample_rows
from ..report.page import report_page
from ..tasks.backbone import Backbone
from .arguments import fitted_size

_SAMPLE_WIDTH = 280
_CLOSING_SECONDS = 12  # kept back from a timed budget for the report, beside the time to train for it


def run(
    experiment: Experiment,
    folder: Path,
    name: str,
    seed: int,
    hardware: Hardware | None,
    started: float,
    progress: Progress,
    watch: Watch | None,
) -> None:
    budget, checkpoints = experiment.budget, folder / CHECKPOINTS
    with Renderer(hardware) as renderer:
        backbone = Backbone(experiment.backbone) if experiment.real.photographed else None
        progress("Reading the photos", 0)
        target = load_target(experiment, backbone, renderer)
        grammar = experiment.grammar.without_photos(target.withheld)
        method = METHODS[name](grammar, target, budget, experiment.settings, seed, experiment.guard)
        simulator = BlenderSimulator(grammar, target, backbone, renderer, seed)
        began = time.monotonic()
        real = real_tallies(target, seed)
        closing = _CLOSING_SECONDS + (TRAININGS + len(REAL_SHARES)) * (time.monotonic() - began)
        kept_back = min(closing, budget.amount / 2) if budget.timed else 2 * SAMPLES
        searching = replace(budget, amount=budget.amount - kept_back)
        loop = Loop(method, simulator, searching, checkpoints, started, renderer.crew.size)
        loop.run(part(watched(progress, watch, method, simulator) if watch else progress, 0, 0.93))
        judge = partial(_judged, target.judge, grammar, seed, loop.renders) if target.judge else None
        candidates = method.candidates()
        ruling = guard(candidates, target, seed, experiment.guard, part(progress, 0.93, 0.98), judge, real)
        progress("Writing the report", 0.98)
        advised = advice(ruling, target, grammar, [each.batch.request.policy for each in candidates], seed)
        learned = ruling.chosen.batch.request.grammar(grammar, ruling.chosen.prior_share)
        learned = replace(learned, box_padding=target.conventions.padding)
        size, heading = fitted_size(learned.size, _SAMPLE_WIDTH), "Target" if experiment.truth else "Real photos"
        rows = sample_rows(learned, target, renderer, size, seed, heading)
    pictures = Pictures(rows, *advice_pictures(advised, target, ruling.model, size))
    transformed = result.transformed_values(learned)
    drawn, (measure, curve) = result.as_drawn(learned, transformed), method.curve()
    found = {
        "format": result.FORMAT,
        "method": name,
        "seed": seed,
        **result.scores(ruling, target),
        "advice": advised,
        "missing_classes": experiment.missing_classes,
        "simulated": experiment.truth is not None,
        "task": experiment.task,
        "network": experiment.backbone if target.reads == "features" else experiment.network,
        "textured_from": len(experiment.grammar.photos),
        "guarded": experiment.guard,
        "transformed": list(learned.transformer.mutable) if learned.transformer else [],
        "working_size": target.size,
        "photos": {
            "learning": [photo.name for photo in target.learning_photos],
            "held_out": [photo.name for photo in target.held_out_photos],
            "lending": len(next(iter(target.known.values()))) - len(target.learning_photos),
            "groups": len(np.unique(target.groups)),
        },
        "parameters": result.changes(drawn, experiment.truth, transformed),
        "measure": measure,
        "curve": curve,
        "cost": {
            "budget": str(budget),
            "seconds": loop.seconds,
            "renders": loop.renders
            + 2 * SAMPLES
            + len(ruling.judged) * (experiment.judge.images if experiment.judge else 0),
            "updates": method.updates,
            "search_seconds": method.batches[-1].seconds,
            "label_renders": sum(len(batch) for batch in method.batches if batch.request.quality == "labels"),
            "renderer": renderer.description,
        },
    }
    save_grammar(learned, folder / "learned.yaml")
    write_text(folder / "report.html", report_page(found, drawn, experiment.truth, pictures))
    write_json(folder / "result.json", found, indent=1)  # last, since it marks the run as finished


def _judged(judge: Judge, grammar: Grammar, seed: int, first_scene: int, candidate: Candidate) -> float:
    drawing = candidate.batch.request.grammar(grammar, candidate.prior_share)
    return judge([sample(drawing, seed, first_scene + index) for index in range(judge.settings.images)])
