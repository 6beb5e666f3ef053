"""One of the papers' experiments, as its file in `assets/papers` describes it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .. import yamlfile
from ..api.initialising import template_text
from ..errors import LtsError, unknown
from ..yamlfile import Field

NAMES = ("mixtures", "car-counting", "segmentation", "mnist-rotation", "mnist-translation", "aerial", "driving")
SCHEDULES = ("laptop", "paper", "smoke")
# Searches use their arm's seed. These keep every other set of scenes apart from them, and from each other.
PHOTOS_SEED, TEST_SEED, TRAINING_SEED = 1002, 1003, 2000
# Only shows that everything runs.
_SMOKE = {
    "photos": 10,
    "train": [6],
    "test": 6,
    "steps": 5,
    "budget": 100,
    "experiment": {"steps": 5, "metasim": {"reconstruction_steps": 5, "batch": 2, "task_scenes": 2}},
}


@dataclass(frozen=True)
class Arm:
    """One source of training data. Its settings are the study's, overridden by its own and then by the schedule's."""

    name: str
    settings: Mapping[str, Any]

    def __getitem__(self, key: str) -> Any:
        return self.settings.get(key)

    @property
    def folder(self) -> str:
        return re.sub(r"\W+", "-", self.name).strip("-")


@dataclass(frozen=True)
class Study:
    name: str
    shared: Arm
    arms: dict[str, Arm]
    hidden: Field  # the true parameters


def load_study(name: str, schedule: str, budget: str | int | None) -> Study:
    for kind, word, valid in (("experiment", name, NAMES), ("schedule", schedule, SCHEDULES)):
        if word not in valid:
            raise LtsError(unknown(kind, word, valid))
    file = yamlfile.parse(template_text("papers", f"{name}.yaml"), f"{name}.yaml")
    last = {"laptop": {}, "paper": file.value["paper"], "smoke": _SMOKE}[schedule]
    last = merged(last, {} if budget is None else {"budget": budget})
    arms = {key: Arm(key, merged(merged(file.value, own), last)) for key, own in file.value["arms"].items()}
    return Study(name, Arm(name, merged(file.value, last)), arms, file.mapping()["hidden"])


def merged(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    both = {key: merged(base[key], over[key]) for key in over if isinstance(base.get(key), dict)}
    return {**base, **over, **both}


def edited(text: str, edits: Mapping[str, str] | None) -> str:
    for old, new in (edits or {}).items():
        if old not in text:
            raise ValueError(f"the template does not contain '{old}'")
        text = text.replace(old, new)
    return text
