"""Scenes in, observations out."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from ..datasets.images import resize_mask
from ..datasets.palette import PALETTE
from ..grammar.graph import SceneGraph
from ..grammar.schema import Grammar
from ..render.frame import UNLABELLED, Frame, Shot
from ..render.pool import Renderer
from ..tasks.backbone import Backbone
from ..tasks.labels import Labeller, Labels, Sample, paint
from ..tasks.segment import point_labels
from .observations import Observations, observe, padded
from .placements import placements
from .requests import Request
from .target import Target
from .views import label_size

_SHOWN = 4


class Simulator(Protocol):
    def observe(self, request: Request, scenes: range) -> tuple[list[dict[str, list[float]]], Observations]:
        """Each scene's raw draws, and what the scenes look like."""

    def images(self, graphs: Sequence[SceneGraph]) -> np.ndarray: ...

    def samples(self, graphs: Sequence[SceneGraph]) -> list[Sample]: ...


class BlenderSimulator:
    def __init__(
        self, grammar: Grammar, target: Target, backbone: Backbone | None, renderer: Renderer, seed: int
    ) -> None:
        self._grammar, self._target, self._seed = grammar, target, seed
        self._backbone, self._renderer = backbone, renderer
        self.latest: list[np.ndarray] = []  # a few images, for whoever is watching
        self._boxed = target.task is not None and target.task.name != "segment"

    def observe(self, request: Request, scenes: range) -> tuple[list[dict[str, list[float]]], Observations]:
        size = label_size(self._target.size) if request.quality == "labels" else self._target.size
        shot = Shot(size, request.quality, objects=self._boxed)
        frames = self._frames(request.grammar(self._grammar), scenes, shot)
        images = None if request.quality == "labels" else np.array([frame.colour for frame in frames])
        seen = observe(images, labels := self._labels(frames), self._target.task, self._backbone)
        if self._target.labels_alone and self._boxed:
            names, pairs = self._grammar.learnable, zip(frames, labels, strict=True)
            seen["placements"] = padded([placements(frame.graph, each, names)[None] for frame, each in pairs])
        if "features" in seen and (task := self._target.task) and not task.whole_image:
            owners = np.array([_owners(frame, each) for frame, each in zip(frames, labels, strict=True)])
            seen["owners"] = point_labels(owners, seen["features"].shape[1:3])
            seen["reaches"] = padded([_reaches(frame.graph)[None] for frame in frames])
        if self._target.reads != "images":
            seen.pop("images", None)
        return [frame.graph.draws for frame in frames], seen

    def images(self, graphs: Sequence[SceneGraph]) -> np.ndarray:
        frames = self._frames(self._grammar, graphs, Shot(self._target.size, objects=False))
        return np.array([frame.colour for frame in frames])

    def samples(self, graphs: Sequence[SceneGraph]) -> list[Sample]:
        frames = self._frames(self._grammar, graphs, Shot(self._target.size, objects=self._boxed))
        inputs = np.array([frame.colour for frame in frames])
        if frames and self._backbone and self._target.reads == "features":
            inputs = self._backbone.features(inputs)
        return list(map(Sample, inputs, self._labels(frames)))

    def _frames(self, grammar: Grammar, scenes: range | Sequence[SceneGraph], shot: Shot) -> list[Frame]:
        frames = list(self._renderer.frames(grammar, scenes, shot, self._seed))
        shown = [PALETTE[each.classes] if each.colour is None else each.colour for each in frames[:_SHOWN]]
        self.latest = shown or self.latest
        return frames

    def _labels(self, frames: Sequence[Frame]) -> list[Labels]:
        if (task := self._target.task) is None:
            return []
        labeller = Labeller(task.name, task.classes, self._target.conventions)
        labels = [labeller.of_frame(frame, self._grammar.classes) for frame in frames]
        for each in labels:
            each.mask[resize_mask(self._target.ignored, each.mask.shape[::-1])] = UNLABELLED
        return labels


def _owners(frame: Frame, labels: Labels) -> np.ndarray:
    """The node behind each pixel's label: the one that it shows, or the one whose box it is in."""
    return paint(frame.instances.copy(), np.column_stack([labels.numbers, labels.boxes[:, 1:]]))


def _reaches(graph: SceneGraph) -> np.ndarray:
    return np.array([reach for name in graph.draws for reach in graph.reaches[name]], dtype=np.int16).reshape(-1, 2)
