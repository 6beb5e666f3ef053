"""`lts learn`."""

import sys
import time
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from ..errors import LtsError, unknown
from ..files import claim, read_stored
from ..grammar.model_files import measure_with
from ..learn.budget import Budget
from ..learn.experiment import Experiment, load_experiment
from ..learn.glimpse import Watch
from ..progress import Progress, silent
from ..render.hardware import Hardware
from .arguments import check_seed, data_digest, grammar_digest

_KEPT = ("task", "classes", "network", "steps", "backbone", "working_pixels", "guard")


def learn_grammar(
    experiment: str | Path,
    out: str | Path,
    *,
    method: str = "auto",
    budget: str | int | None = None,
    seed: int = 0,
    hardware: Hardware | None = None,
    progress: Progress = silent,
    watch: Watch | None = None,
) -> dict[str, Any]:
    """Learn an experiment's grammar, write its run in `out`, and return what `result.json` holds.

    Repeating an interrupted call continues it, and repeating a finished one returns its result.
    """
    measure_with(hardware.blender if hardware else None)
    started, folder, loaded = time.monotonic(), Path(out), load_experiment(experiment)
    check_seed(seed)
    if budget is not None:
        loaded = replace(loaded, budget=Budget.parse(budget))
    progress("Loading the model", 0)
    from ..learn.checkpoint import CHECKPOINTS, remove_checkpoints
    from ..learn.methods import METHODS  # torch takes seconds to import, so faults in the files are reported first
    from .run import run

    if method not in METHODS:
        raise LtsError(unknown("method", method, METHODS))
    if METHODS[method].needs_photos and not loaded.real.photographed:
        raise LtsError(
            f"The {method} method needs photos, and {loaded.real.folder} holds labels alone. Use --method auto."
        )
    if METHODS[method].needs_labels and not loaded.classes and not loaded.judge:
        raise LtsError(f"The {method} method learns from a task's score, so the photos need labels. Use --method auto.")
    with claim(folder, _settings(loaded, method, seed)):
        if not (folder / "result.json").exists():
            if loaded.judge:
                print(f"To judge datasets, this will run {loaded.judge}", file=sys.stderr, flush=True)
            run(loaded, folder, method, seed, hardware, started, progress, watch)
        remove_checkpoints(folder / CHECKPOINTS)
    return {
        **read_stored(folder / "result.json", ("format", "verdict", "scores", "parameters", "cost")),
        "learned": str(folder / "learned.yaml"),
        "report": str(folder / "report.html"),
    }


def _settings(experiment: Experiment, method: str, seed: int) -> dict[str, Any]:
    return {
        "command": "learn",
        "grammar": grammar_digest(experiment.grammar),
        "real data": data_digest(experiment.examples),
        "judge": experiment.judge and [str(experiment.judge), experiment.judge.format, experiment.judge.images],
        "class map": experiment.class_map.renamed,
        **{key: getattr(experiment, key) for key in _KEPT},
        **asdict(experiment.settings),
        "method": method,
        "budget": str(experiment.budget),
        "seed": seed,
    }
