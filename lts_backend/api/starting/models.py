"""Finds the user's models, and the class of each."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...datasets.listing import visible_files
from ...datasets.names import ClassMap, class_key
from ...errors import LtsError
from ...grammar.model_files import survey
from ...progress import Progress
from ...stage.models.files import METRES, SUFFIXES, UNITLESS

_MOST_MODELS = 500


class Found(NamedTuple):
    path: Path
    label: str | None  # None if it is of no class
    units: str | None  # a guess, where the format states none
    size: np.ndarray  # in metres
    bare: bool


def find_models(
    place: Path, classes: Sequence[str], class_map: ClassMap, largest: float, progress: Progress
) -> list[Found]:
    """With no classes, each model or folder is one. A model with no units is in mm if it would be over `largest`."""
    paths = [path for path in (visible_files(place) if place.is_dir() else [place]) if path.suffix.lower() in SUFFIXES]
    if not paths or not place.exists():
        raise LtsError(f"{place} holds no model. These are read: {', '.join(SUFFIXES)}")
    if len(paths) > _MOST_MODELS:
        raise LtsError(f"{place} holds {len(paths):,} models, and the limit is {_MOST_MODELS}.")
    found = []
    for done, path in enumerate(paths):
        progress(f"Measuring {path.name}", done / len(paths))
        names = [
            class_map(name) for name in (path.stem, *(path.relative_to(place).parts[-2::-1] if place != path else ()))
        ]
        if None not in names:
            measured, own = survey(str(path.resolve())), [name for name in names if name]
            units = None if path.suffix.lower() not in UNITLESS else "mm" if measured.size.max() > largest else "m"
            label = _class_of(own, classes) if classes else own[-1]
            found.append(Found(path, label, units, measured.size * METRES[units or "m"], measured.bare))
    return found


def _class_of(names: Sequence[str], classes: Sequence[str]) -> str | None:
    """The class with the most words that all appear in a model's name, or else in a folder's."""
    for name in names:
        exact = [each for each in classes if class_key(each) == class_key(name)]
        if fitting := exact or [each for each in classes if set() < _words(each) <= _words(name)]:
            return max(fitting, key=lambda each: len(_words(each)))
    return None


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d]+|\d+", class_key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))))
