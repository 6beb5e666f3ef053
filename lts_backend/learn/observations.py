"""What the learner knows of a set of images, whether photos or renders."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..grammar.schema import Policy
from ..render.frame import Quality
from ..tasks.backbone import Backbone
from . import views

# Arrays with one row an image: the views that can be had, an image's `features`, and with those its `masks`.
Observations = dict[str, np.ndarray]


@dataclass(frozen=True)
class Request:
    """Scenes that a method asks for."""

    stage: str
    policy: Policy
    quality: Quality
    share: float  # of what is left of the budget


@dataclass(frozen=True)
class Batch:
    """The answer to a request."""

    request: Request
    draws: list[dict[str, list[float]]]  # each scene's raw draws
    seen: Observations
    seconds: float  # into the run, when it was complete

    def __len__(self) -> int:
        return len(self.draws)


def observe(images: np.ndarray | None, masks: np.ndarray | None, classes: int, backbone: Backbone) -> Observations:
    """Describe (N, H, W, 3) images at the working size, (N, H, W) masks of the real classes, or both."""
    seen = {}
    if masks is not None:
        size = views.label_size((masks.shape[2], masks.shape[1]))
        seen["layout"] = views.layout(masks, classes)
        seen["patches"] = np.array([views.patches(mask, classes, size) for mask in masks])
    if images is None:
        return seen
    seen["features"] = backbone.features(images)
    seen["content"] = views.content(seen["features"])
    looks = [views.look(image, None if masks is None else masks[index], classes) for index, image in enumerate(images)]
    seen["look"], seen["speckle"] = np.array(looks), np.array([views.speckle(image) for image in images])
    return seen if masks is None else {**seen, "masks": masks}


def joined(parts: Sequence[Observations]) -> Observations:
    return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}


def taken(seen: Observations, rows: slice | np.ndarray) -> Observations:
    return {key: values[rows] for key, values in seen.items()}
