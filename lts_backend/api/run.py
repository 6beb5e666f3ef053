"""One learning run, from its first render to its report."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ..datasets.groups import evenly_spread
from ..datasets.images import read_photo
from ..files import write_json, write_text
from ..grammar.schema import Grammar
from ..grammar.writer import save_grammar
from ..learn import result
from ..learn.checkpoint import remove_checkpoints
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
        method = METHODS[name](grammar, target, budget, experiment.settings, seed)
        simulator = BlenderSimulator(grammar, target, backbone, renderer, seed)
        loop = Loop(method, simulator, replace(budget, amount=budget.amount - kept_back), checkpoints, started)
        loop.run(part(progress, 0, 0.93))
        ruling = guard(method.candidates(), target, seed, experiment.guard, part(progress, 0.93, 0.98))
        progress("Writing the report", 0.98)
        learned = ruling.chosen.batch.request.grammar(grammar, ruling.chosen.prior_share)
        samples = _samples(learned, target, renderer, seed, "Target" if experiment.truth else "Real photos")
    drawn, (measure, curve) = result.as_drawn(learned), method.curve()
    found = {
        "format": result.FORMAT,
        "method": name,
        "seed": seed,
        **result.scores(ruling, target),
        "missing_classes": experiment.missing_classes,
        "simulated": experiment.truth is not None,
        "task": experiment.task,
        "network": experiment.backbone if target.reads == "features" else experiment.network,
        "guarded": experiment.guard,
        "transformed": list(learned.transformer.mutable) if learned.transformer else [],
        "working_size": target.size,
        "photos": {
            "learning": [photo.name for photo in target.learning_photos],
            "held_out": [photo.name for photo in target.held_out_photos],
            "groups": len(np.unique(target.groups)),
        },
        "parameters": result.changes(drawn, experiment.truth),
        "measure": measure,
        "curve": curve,
        "cost": {
            "budget": str(budget),
            "seconds": loop.seconds,
            "renders": loop.renders + 2 * _SAMPLES,
            "updates": method.updates,
            "search_seconds": method.batches[-1].seconds,
            "label_renders": sum(len(batch) for batch in method.batches if batch.request.quality == "labels"),
            "renderer": renderer.description,
        },
    }
    save_grammar(learned, folder / "learned.yaml")
    write_text(folder / "report.html", report_page(found, drawn, experiment.truth, samples))
    write_json(folder / "result.json", found, indent=1)  # last, since it marks the run as finished
    remove_checkpoints(checkpoints)


def _samples(
    learned: Grammar, target: Target, renderer: Renderer, seed: int, heading: str
) -> dict[str, list[np.ndarray]]:
    size, photos = fitted_size(learned.size, _SAMPLE_WIDTH), target.held_out_photos
    rows = {heading: [read_photo(photos[index], size) for index in evenly_spread(len(photos), _SAMPLES)]}
    for title, grammar in (("Prior grammar", learned.with_policy(learned.prior)), ("Learned grammar", learned)):
        frames = renderer.frames(grammar, range(_SAMPLES), Shot(size, objects=False), seed)
        rows[title] = [frame.colour for frame in frames if frame.colour is not None]
    return rows
