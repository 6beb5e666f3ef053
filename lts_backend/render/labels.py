"""Makes a frame from a worker's passes."""

from typing import Any

import numpy as np

from ..grammar.graph import Node, SceneGraph
from ..grammar.model_files import survey_set
from ..grammar.schema import Grammar
from ..stage.models import SENSOR, SKY, shape_of
from ..stage.models.scenery import SET
from .frame import UNLABELLED, Box3d, Frame, ObjectLabel, Shot
from .gaps import with_gaps_filled
from .passes import Passes
from .sensor import develop


def make_frame(graph: SceneGraph, grammar: Grammar, shot: Shot, passes: Passes) -> Frame:
    classes = grammar.classes
    sky, sensor = (next((node for node in graph.placed if node.asset == asset), None) for asset in (SKY, SENSOR))
    nothing = passes.index == 0
    instances = np.where(nothing, sky.id + 1 if sky else 0, passes.index).astype(np.uint16)
    depth = np.where(nothing, np.float32(np.inf), passes.depth)
    instances = with_gaps_filled(instances, depth, graph.nodes, passes.intrinsics[0][0])
    class_of = [UNLABELLED, *(classes.index(node.label) if node.label else UNLABELLED for node in graph.nodes)]
    colour = None
    if passes.light is not None:
        weather = shape_of(SKY, sky.attributes if sky else {})
        settings = shape_of(SENSOR, sensor.attributes if sensor else {})
        rng, shrunk = np.random.default_rng([graph.seed, graph.index]), max(grammar.size[0] / shot.size[0], 1)
        look = next((survey_set(node.attributes["file"]).look for node in graph.placed if node.asset == SET), None)
        colour = develop(passes.light, depth, weather, settings, rng, look, shrunk)
    return Frame(
        graph,
        colour,
        np.array(class_of, dtype=np.uint8)[instances],
        instances,
        depth,
        _objects(graph.nodes, instances, passes) if shot.objects else [],
        np.array(passes.intrinsics),
        np.array(passes.world_to_camera),
        None if passes.normals is None else passes.normals @ np.array(passes.world_to_camera, np.float32)[:3, :3].T,
    )


def _objects(nodes: list[Node], instances: np.ndarray, passes: Passes) -> list[ObjectLabel]:
    from scipy.ndimage import find_objects

    shapes = {shape["node"]: shape for shape in passes.shapes}
    areas = np.bincount(instances.ravel()).tolist()
    labels = []
    for node, found in zip(nodes, find_objects(instances), strict=False):
        if found is None or node.label is None:
            continue
        rows, columns = found
        box, area = [columns.start, rows.start, columns.stop, rows.stop], areas[node.id + 1]
        shape: dict[str, Any] = shapes.get(node.id, {})
        full_box = shape.get("full_box", box)
        whole = passes.silhouette_areas.get(node.id + 1)
        labels.append(
            ObjectLabel(
                node.id + 1,
                node.label,
                area,
                box,
                full_box,
                _truncation(full_box, instances.shape),
                1 - area / max(whole, area) if whole else None,
                Box3d(shape["centre"], shape["size"], shape["rotation"]) if shape else None,
            )
        )
    return labels


def _truncation(box: list[float], image_shape: tuple[int, ...]) -> float:
    left, top, right, bottom = box
    inside = (min(right, image_shape[1]) - max(left, 0)) * (min(bottom, image_shape[0]) - max(top, 0))
    return 1 - inside / whole if (whole := (right - left) * (bottom - top)) else 0.0
