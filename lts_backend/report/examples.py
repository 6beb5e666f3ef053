"""The pictures in a report: samples of each grammar, and the photos that its advice names."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..datasets.groups import evenly_spread
from ..datasets.images import read_photo
from ..grammar.schema import Grammar
from ..learn.observations import samples, taken
from ..learn.target import Target
from ..render.frame import Shot
from ..render.pool import Renderer
from ..tasks.networks.model import Model, Network
from .predictions import mistakes

SAMPLES = 4


class Pictures(NamedTuple):
    samples: dict[str, list[np.ndarray]]  # a row under each heading
    failing: list[list[np.ndarray]]  # for each failing class
    unlike: list[np.ndarray]


def sample_rows(
    learned: Grammar, target: Target, renderer: Renderer, size: tuple[int, int], seed: int, heading: str
) -> dict[str, list[np.ndarray]]:
    photos = target.held_out_photos
    shown = () if target.labels_alone else evenly_spread(len(photos), SAMPLES)
    rows = {heading: [read_photo(photos[index], size) for index in shown]} if shown else {}
    for title, grammar in (("Prior grammar", learned.with_policy(learned.prior)), ("Learned grammar", learned)):
        frames = renderer.frames(grammar, range(SAMPLES), Shot(size, objects=False), seed)
        rows[title] = [frame.colour for frame in frames if frame.colour is not None]
    return rows


def advice_pictures(
    advice: Mapping[str, Any], target: Target, model: Model | None, size: tuple[int, int]
) -> tuple[list[list[np.ndarray]], list[np.ndarray]]:
    def drawn(index: int, name: str) -> np.ndarray:
        assert isinstance(model, Network)
        (sample,) = samples(taken(target.held_out, slice(index, index + 1)), target.reads)
        photo, classes = read_photo(target.held_out_photos[index], size), model.task.classes
        return mistakes(photo, model.predict(sample), sample.labels, classes, classes.index(name))

    photos: list[Path] = [*target.learning_photos, *target.held_out_photos]
    return (
        [[drawn(each["held_out"], row["class"]) for each in row["photos"]] for row in advice["failing_classes"]],
        [read_photo(photos[each["index"]], size) for each in advice["unlike_photos"]],
    )
