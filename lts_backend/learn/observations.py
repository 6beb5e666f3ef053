"""What the learner knows of a set of images, whether photos or renders."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..grammar.schema import Policy
from ..render.frame import Quality
from ..tasks.backbone import Backbone
from . import views

# Arrays with one row an image. Images give `features`, `look` and `content`, labels `layout`, and both `masks`.
Observations = dict[str, np.ndarray]
VIEWS = ("layout", "look", "content")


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
    seen = {} if masks is None else {"layout": views.layout(masks, classes)}
    if images is None:
        return seen
    seen["features"] = backbone.features(images)
    seen["content"] = views.content(seen["features"])
    looks = [views.look(image, None if masks is None else masks[index], classes) for index, image in enumerate(images)]
    seen["look"] = np.array(looks)
    return seen if masks is None else {**seen, "masks": masks}


def joined(parts: Sequence[Observations]) -> Observations:
    return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}


def taken(seen: Observations, rows: slice | np.ndarray) -> Observations:
    return {key: values[rows] for key, values in seen.items()}
