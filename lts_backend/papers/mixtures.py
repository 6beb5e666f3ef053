"""The poster's toy problem: a scene is one labelled point, and the task model is an SVM."""

import json
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

from ..grammar.graph import SceneGraph
from ..grammar.reader import load_grammar, parse_grammar
from ..grammar.sampling import sample
from ..grammar.schema import Grammar
from ..grammar.writer import save_grammar
from ..learn.budget import Budget
from ..learn.checkpoint import remove_checkpoints
from ..learn.guard import guard
from ..learn.loop import Loop
from ..learn.methods import METHODS
from ..learn.observations import Observations, labelled, samples, taken
from ..learn.requests import Request
from ..learn.settings import LtsSettings, Settings
from ..learn.target import Target, held_out
from ..progress import Progress, silent
from ..tasks.classify import Classify
from ..tasks.labels import Labels, Sample
from ..tasks.networks.model import Model
from ..tasks.segment import agreement
from ..tasks.trainer import Trainer
from . import figures
from .study import PHOTOS_SEED, TEST_SEED, TRAINING_SEED, Arm, Study

_CLASSES = ("first", "second")
_REACH = 10
_LANDMARKS = np.mgrid[-_REACH:_REACH:11j, -_REACH:_REACH:11j].reshape(2, -1).T


class Svm(Model):
    steps = 1

    def fit(self, samples: Sequence[Sample], steps: int, progress: Progress = silent) -> None:
        points, classes = _arrays(samples)
        self._only = classes[0]
        self._machine = SVC().fit(points, classes) if np.ptp(classes) else None

    def tune(self, samples: Sequence[Sample], epochs: int) -> None:
        self.fit(samples, 1)

    def predict(self, points: np.ndarray) -> np.ndarray:
        return self._machine.predict(points) if self._machine else np.full(len(points), self._only)

    def tallies(self, samples: Iterable[Sample]) -> np.ndarray:
        points, classes = _arrays(list(samples))
        outcomes = np.array([[agreement(np.array([true]), np.array([said]), 2) for said in (0, 1)] for true in (0, 1)])
        return outcomes[classes, self.predict(points)]


_TRAINER = Trainer(Classify(_CLASSES), Svm)


@dataclass(frozen=True)
class Points:
    """The simulator."""

    grammar: Grammar
    seed: int

    def observe(self, request: Request, scenes: range) -> tuple[list[dict[str, list[float]]], Observations]:
        grammar = request.grammar(self.grammar)
        graphs = [sample(grammar, self.seed, index) for index in scenes]
        return [graph.draws for graph in graphs], _observed(graphs)

    def images(self, graphs: Sequence[SceneGraph]) -> np.ndarray:
        return _positions(graphs)

    def samples(self, graphs: Sequence[SceneGraph]) -> list[Sample]:
        return list(map(Sample, _positions(graphs), _labels(graphs)))


@dataclass(frozen=True)
class Mixtures:
    study: Study

    def prepare(self, progress: Progress) -> None:
        """Points are drawn when they are needed."""

    def run(self, arm: Arm, seed: int, out: Path, progress: Progress) -> dict[str, Any]:
        grammar, row = self._truth if arm["source"] == "truth" else _grammar(arm["start"]), dict[str, Any]()
        if arm["method"]:
            grammar, row = self._learn(arm, grammar, seed, out / "checkpoints", progress)
        save_grammar(grammar, out / "grammar.yaml")
        remove_checkpoints(out / "checkpoints")
        total = _trained(arm, out, seed)[0].tallies(self._test).sum(axis=0)
        return {**row, "task": "classify", "metric": "accuracy", "score": _TRAINER.task.score(total)}

    def draw(self, arms: Iterable[tuple[Arm, Path]], path: Path) -> None:
        panels = {}
        for arm, out in arms:
            model, training = _trained(arm, out, 0)
            panels[arm.name] = model.predict, _arrays(training)
        figures.boundaries(panels, _arrays(self._test[:600]), _REACH, path)

    @cached_property
    def _truth(self) -> Grammar:
        return _grammar(self.study.hidden.value)

    @cached_property
    def _test(self) -> list[Sample]:
        return samples(_drawn(self._truth, TEST_SEED, self.study.shared["test"]), "images")

    def _learn(self, arm: Arm, grammar: Grammar, seed: int, folder: Path, progress: Progress) -> tuple[Grammar, dict]:
        started, budget = time.monotonic(), Budget.parse(arm["budget"])
        photos, numbers = _drawn(self._truth, PHOTOS_SEED, arm["photos"]), np.arange(arm["photos"])
        out = held_out(numbers)
        known = taken(photos, ~out)
        target = Target(
            _TRAINER, (1, 1), np.zeros((1, 1), bool), known, known, taken(photos, out), numbers[out], [], []
        )
        settings = Settings(lts=LtsSettings(**arm["experiment"]["lts"]))
        method = METHODS[arm["method"]](grammar, target, budget, settings, seed)
        loop = Loop(method, Points(grammar, seed), budget, folder, started)
        loop.run(progress)
        chosen = guard(method.candidates(), target, seed, arm["method"] == "auto", silent).chosen
        cost = {"renders": loop.renders, "updates": method.updates, "seconds": loop.seconds}
        measure, curve = method.curve()
        return chosen.batch.request.grammar(grammar, chosen.prior_share), {
            "cost": cost,
            "curve": curve,
            "measure": measure,
        }


def _grammar(mixtures: dict[str, list[list[float]]]) -> Grammar:
    """From each class's components, as x, y and deviation."""
    rules: dict[str, Any] = {
        "scene": {"children": ["camera", "point"]},
        "camera": {"asset": "builtin:camera"},
        "point": {"one_of": {"choice": _CLASSES, "learn": False}},
    }
    for name, components in mixtures.items():
        parts = {
            f"{name} {number}": {"asset": "builtin:sphere", "label": name}
            | {
                axis: {"normal": [mean, deviation], "min": -_REACH, "max": _REACH}
                for axis, mean in (("x", x), ("y", y))
            }
            for number, (x, y, deviation) in enumerate(components, 1)
        }
        rules |= {name: {"one_of": {"choice": list(parts), "learn": False}}, **parts}
    return parse_grammar(json.dumps({"format": 1, "start": "scene", "rules": rules}, indent=1))


def _trained(arm: Arm, out: Path, seed: int) -> tuple[Svm, list[Sample]]:
    training = samples(_drawn(load_grammar(out / "grammar.yaml"), TRAINING_SEED + seed, arm["train"][-1]), "images")
    model = Svm(_TRAINER.task, 2)
    model.fit(training, 1)
    return model, training


def _drawn(grammar: Grammar, seed: int, count: int) -> Observations:
    return _observed([sample(grammar, seed, index) for index in range(count)])


def _positions(graphs: Sequence[SceneGraph]) -> np.ndarray:
    """As images of one pixel, whose two channels are x and y."""
    return np.array([graph.nodes[-1].matrix for graph in graphs]).reshape(-1, 1, 1, 4, 4)[..., :2, 3]


def _labels(graphs: Sequence[SceneGraph]) -> list[Labels]:
    return [Labels(np.full((1, 1), graph.nodes[-1].label == _CLASSES[1], dtype=np.uint8)) for graph in graphs]


def _observed(graphs: Sequence[SceneGraph]) -> Observations:
    """A point's features are its nearness to each landmark. Its content keeps those of each class apart."""
    seen = labelled(_labels(graphs)) | {"images": _positions(graphs)}
    nearness = np.exp(-cdist(seen["images"][:, 0, 0], _LANDMARKS, "sqeuclidean") / 8).astype(np.float32)
    content = np.hstack([nearness * (seen["masks"][:, 0] == index) for index in (0, 1)])
    return seen | {"features": nearness[:, None, None], "content": content}


def _arrays(samples: Sequence[Sample]) -> tuple[np.ndarray, np.ndarray]:
    return np.array([each.inputs[0, 0] for each in samples]), np.array([each.labels.mask[0, 0] for each in samples])
