"""One learning run, from its first render to its report."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ..datasets.groups import evenly_spread
from ..datasets.images import read_photo
from ..files import write_json, write_text
from ..grammar.schema import Grammar
from ..grammar.writer import grammar_text
from ..learn import result
from ..learn.checkpoint import remove_batches
from ..learn.experiment import Experiment
from ..learn.guard import guard
from ..learn.loop import Loop
from ..learn.methods import METHODS
from ..learn.simulator import BlenderSimulator
from ..learn.target import Target, load_target
from ..progress import Progress, part
from ..render.frame import Shot
from ..render.hardware import Hardware
from ..render.pool import Renderer
from ..report.page import report_page
from ..tasks.backbone import Backbone
from .arguments import fitted_size

_SAMPLES, _SAMPLE_WIDTH = 4, 280
_CLOSING_SECONDS = 35  # kept back from a timed budget, for the guard and the report


def run(
    experiment: Experiment,
    folder: Path,
    name: str,
    seed: int,
    hardware: Hardware | None,
    started: float,
    progress: Progress,
) -> None:
    grammar, budget, checkpoints = experiment.grammar, experiment.budget, folder / "checkpoints"
    kept_back = min(_CLOSING_SECONDS, budget.amount / 3) if budget.timed else 2 * _SAMPLES
    with Renderer(hardware) as renderer:
        backbone = Backbone(experiment.backbone)
        progress("Reading the photos", 0)
        target = load_target(experiment, backbone)
        method = METHODS[name](grammar, target, budget, seed)
        simulator = BlenderSimulator(grammar, target, backbone, renderer, seed)
        loop = Loop(method, simulator, replace(budget, amount=budget.amount - kept_back), checkpoints, started)
        loop.run(part(progress, 0, 0.93))
        ruling = guard(method.candidates(), target, seed, part(progress, 0.93, 0.98))
        progress("Writing the report", 0.98)
        learned = grammar.with_policy(ruling.chosen.policy, ruling.chosen.prior_share)
        samples = _samples(learned, target, renderer, seed, "Target" if experiment.truth else "Real photos")
    found = {
        "format": result.FORMAT,
        "method": name,
        "seed": seed,
        **result.scores(ruling, target),
        "missing_classes": experiment.missing_classes,
        "simulated": experiment.truth is not None,
        "backbone": experiment.backbone,
        "working_size": target.size,
        "photos": {
            "learning": [photo.name for photo in target.learning_photos],
            "held_out": [photo.name for photo in target.held_out_photos],
            "groups": len(np.unique(target.groups)),
        },
        "parameters": result.changes(learned, experiment.truth),
        "curve": result.curve(method.batches, target),
        "cost": {
            "budget": str(budget),
            "seconds": loop.seconds,
            "renders": sum(map(len, method.batches)) + 2 * _SAMPLES,
            "label_renders": sum(len(batch) for batch in method.batches if batch.request.quality == "labels"),
            "renderer": renderer.description,
        },
    }
    write_text(folder / "learned.yaml", grammar_text(learned))
    write_text(folder / "report.html", report_page(found, learned, experiment.truth, samples))
    write_json(folder / "result.json", found, indent=1)  # last, since it marks the run as finished
    remove_batches(checkpoints)


def _samples(
    learned: Grammar, target: Target, renderer: Renderer, seed: int, heading: str
) -> dict[str, list[np.ndarray]]:
    size, photos = fitted_size(learned.size, _SAMPLE_WIDTH), target.held_out_photos
    rows = {heading: [read_photo(photos[index], size) for index in evenly_spread(len(photos), _SAMPLES)]}
    for title, grammar in (("Prior grammar", learned.with_policy(learned.prior)), ("Learned grammar", learned)):
        frames = renderer.frames(grammar, range(_SAMPLES), Shot(size, objects=False), seed)
        rows[title] = [frame.colour for frame in frames if frame.colour is not None]
    return rows
