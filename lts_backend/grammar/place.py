"""Turns parent-relative attributes into world matrices, keeping solids clear of each other and of the camera."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from random import Random

import numpy as np

from ..errors import SamplingError
from ..stage.models import CAMERA, model_of, shape_of
from ..stage.models.path import Path
from ..stage.models.scenery import PART, SET
from . import poses
from .graph import Node, SceneGraph
from .poses import Attributes, Figure, PathSpot
from .schema import IN_AREA, ON_PATH
from .sets import Scenery, scenery_of
from .solids import Prism, Space

_TRIES, _TRIES_IF_REQUIRED = 6, 60


class NoRoomError(SamplingError):
    """A required node could not be placed."""

    def __init__(self, node: Node) -> None:
        super().__init__(f"no room for '{node.entry}'")
        self.entry = node.entry


@dataclass(slots=True)
class Frame:
    """What a placed node offers to its children."""

    matrix: np.ndarray
    figure: Figure | None = None
    paths: Mapping[str, Path] | None = None
    start: float = 0  # the distance that children's distances count from
    row_ends: dict[str, float] = field(default_factory=dict)


def place(graph: SceneGraph) -> None:
    """Set every node's matrix.

    A solid that collides is moved within its limits, and its attributes then say where it went. One that finds no
    room is left out with its children; if it is required, this raises `NoRoomError`.
    """
    Placer(graph).place_all()


class Placer:
    def __init__(self, graph: SceneGraph) -> None:
        self._nodes = graph.nodes
        self._rng = Random(f"place {graph.seed} {graph.index}")
        self._space, self._eye = Space(2 * len(graph.nodes)), np.full(3, np.inf)
        self._scenery = _scenery(graph.nodes)

    def place_all(self) -> dict[int | None, Frame | None]:
        frames: dict[int | None, Frame | None] = {None: Frame(np.eye(4))}
        for node in self._camera_first():
            parent = frames[node.parent]
            frame = frames[node.id] = self._place(node, parent) if parent else None
            node.matrix = frame.matrix.tolist() if frame else None
        return frames

    def trial(self, node: Node, parent: Frame) -> np.ndarray | None:
        """Where a node would go as drawn, were no other solid in its way."""
        space, self._space = self._space, Space(2)
        frame = self._place(replace(node, slack={}), parent)
        self._space = space
        return frame.matrix if frame else None

    def _camera_first(self) -> list[Node]:
        cameras = [node for node in self._nodes if node.asset == CAMERA]
        if len(cameras) != 1:
            raise SamplingError(f"a scene needs exactly one camera, and this one has {len(cameras)}")
        lineage = {cameras[0].id: cameras[0]}
        node = cameras[0]
        while node.parent is not None:
            node = self._nodes[node.parent]
            lineage[node.id] = node
        for node in lineage.values():
            node.required = True
        return sorted(self._nodes, key=lambda node: node.id not in lineage)

    def _place(self, node: Node, parent: Frame) -> Frame | None:
        if (model := model_of(node.asset) if node.asset else None) and model.scenery:
            return Frame(np.eye(4))
        follows = bool(model and model.follows_path)
        if follows or node.attributes.get("place") == "path" or not ON_PATH.keys().isdisjoint(node.attributes):
            frame = self._place_on_path(node, parent, follows)
        else:
            frame = self._place_in_area(node, parent)
        if frame is None and node.required:
            raise NoRoomError(node)
        return frame

    def _place_in_area(self, node: Node, parent: Frame) -> Frame | None:
        figure, resting = Figure.of(node), node.attributes.get("place") == "surface"
        if "surface" in node.attributes:
            return self._place_on_set(node, figure)
        if parent.figure is None and (resting or "u" in node.attributes or "v" in node.attributes):
            raise SamplingError(f"'{node.entry}' is placed on its parent's model, but its parent has none")
        if node.asset is None and not node.attributes:
            return replace(parent, row_ends={})
        for attributes in self._attempts(node):
            if resting and parent.figure:
                pose = poses.on_surface(attributes, parent.figure, figure)
            else:
                pose = poses.in_area(attributes, parent.figure, figure)
            if frame := self._settle(node, attributes, parent, pose, figure):
                return frame
        return None

    def _place_on_set(self, node: Node, figure: Figure | None) -> Frame | None:
        if self._scenery is None:
            raise SamplingError(f"'{node.entry}' rests on a surface of the set, but the scene has no set")
        for attributes in self._attempts(node):
            pose = poses.on_set(attributes, self._scenery, figure, self._eye)
            if frame := self._settle(node, attributes, Frame(np.eye(4)), pose, figure):
                return frame
        return None

    def _place_on_path(self, node: Node, parent: Frame, follows: bool) -> Frame | None:
        if parent.paths is None:
            raise SamplingError(f"'{node.entry}' is placed along a path, but its parent has none")
        if not IN_AREA.keys().isdisjoint(node.attributes):
            stray = min(IN_AREA.keys() & node.attributes.keys())
            raise SamplingError(f"'{node.entry}' is placed along a path, which does not go with '{stray}'")
        path = parent.paths.get(node.attributes.get("path", "main"))
        if path is None:
            return None
        if node.attributes.get("side") == "left":
            path = path.mirrored()
        if follows:
            node.attributes["along"] = dict(vars(path))
            return self._settle(node, node.attributes, parent, poses.transform(node.attributes), Figure.of(node))
        if node.asset is None and node.attributes.keys() <= {"path", "side", "distance"}:
            start = parent.start + node.attributes.get("distance", 0)
            return replace(parent, paths={"main": path}, start=start, row_ends={})
        return self._stand_on_path(node, parent, path)

    def _stand_on_path(self, node: Node, parent: Frame, path: Path) -> Frame | None:
        figure = Figure.of(node)
        for attributes in self._attempts(node):
            spot = PathSpot(attributes, path, figure)
            distance = parent.start + attributes.get("distance", 0)
            if "gap" in attributes:
                previous = parent.row_ends.get(node.entry, distance)
                distance = previous + attributes["gap"] * spot.per_metre + spot.behind
                if (opening_end := spot.blocked_until(distance)) is not None:
                    distance = opening_end + spot.behind
                parent.row_ends[node.entry] = distance + spot.ahead
            frame = self._settle(node, attributes, parent, spot.pose(distance), figure)
            if frame or "gap" in attributes:  # one that does not fit leaves a hole in its row
                return frame
        return None

    def _attempts(self, node: Node) -> Iterator[Attributes]:
        """The attributes as drawn, and then moved ever further within their limits."""
        yield node.attributes
        tries = (_TRIES_IF_REQUIRED if node.required else _TRIES) if node.slack else 0
        for attempt in range(1, tries + 1):
            moved = dict(node.attributes)
            for key, (low, high) in sorted(node.slack.items()):
                reach = (high - low) * min(attempt / _TRIES, 1) ** 2
                centre = min(max(moved[key], low), high)
                moved[key] = self._rng.uniform(max(low, centre - reach), min(high, centre + reach))
            yield moved

    def _settle(
        self, node: Node, attributes: Attributes, parent: Frame, pose: np.ndarray | None, figure: Figure | None
    ) -> Frame | None:
        if pose is None:
            return None
        matrix = parent.matrix @ pose
        if node.asset == CAMERA:
            clearance, (x, y, z) = shape_of(CAMERA, attributes).clearance, matrix[:3, 3].tolist()
            body, self._eye = [Prism(x, y, 1, 0, clearance, clearance, z - clearance, z + clearance)], matrix[:3, 3]
        else:
            body = figure.body(matrix) if node.solid and figure else []
            if self._scenery and any(self._scenery.blocks(prism, self._eye) for prism in body):
                return None
        if not self._space.occupy(body):
            return None
        node.attributes = dict(attributes)
        paths = model_of(node.asset).paths if node.asset else None
        return Frame(matrix, figure, paths(shape_of(node.asset, attributes)) if node.asset and paths else None)


def _scenery(nodes: list[Node]) -> Scenery | None:
    sets, parts = ([node for node in nodes if node.asset == asset] for asset in (SET, PART))
    if len(sets) > 1 or (parts and not sets):
        raise SamplingError(f"a scene with a set or its parts needs exactly one set, and this one has {len(sets)}")
    if not sets:
        return None
    scenery = scenery_of(sets[0].attributes)
    for part in parts:
        scenery.named(part.attributes["object"])  # or fail
    return scenery
