"""Draws in, observations out."""

from typing import Protocol

import numpy as np

from ..datasets.dataset import BACKGROUND, class_lookup
from ..datasets.images import resize_mask
from ..grammar.schema import Grammar
from ..render.frame import UNLABELLED, Shot
from ..render.pool import Renderer
from ..tasks.backbone import Backbone
from .observations import Observations, Request, observe
from .target import Target
from .views import label_size


class Simulator(Protocol):
    def __call__(self, request: Request, scenes: range) -> tuple[list[dict[str, list[float]]], Observations]:
        """Each scene's raw draws, and what the scenes look like."""


class BlenderSimulator:
    def __init__(self, grammar: Grammar, target: Target, backbone: Backbone, renderer: Renderer, seed: int) -> None:
        self._grammar, self._target, self._seed = grammar, target, seed
        self._backbone, self._renderer = backbone, renderer
        self._lookup = class_lookup([*grammar.classes, BACKGROUND], target.classes)
        self._lookup[UNLABELLED] = self._lookup[len(grammar.classes)]  # in a render, unlabelled means none of them

    def __call__(self, request: Request, scenes: range) -> tuple[list[dict[str, list[float]]], Observations]:
        size, classes = self._target.size, len(self._target.classes)
        if request.quality == "labels":
            size = label_size(size)
        shot = Shot(size, request.quality, objects=False)
        frames = list(self._renderer.frames(self._grammar.with_policy(request.policy), scenes, shot, self._seed))
        masks = self._lookup[np.array([frame.classes for frame in frames])]
        masks[:, resize_mask(self._target.ignored, size)] = UNLABELLED
        images = None if request.quality == "labels" else np.array([frame.colour for frame in frames])
        seen = observe(images, masks if classes else None, classes, self._backbone)
        return [frame.graph.draws for frame in frames], seen
