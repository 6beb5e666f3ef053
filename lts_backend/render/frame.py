"""What rendering returns: a scene graph's image and labels."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..grammar.graph import SceneGraph

UNLABELLED = 255
Quality = Literal["labels", "draft", "final"]
Engine = Literal["cycles", "eevee"]


@dataclass(frozen=True)
class Shot:
    """How to render."""

    size: tuple[int, int]  # width and height
    quality: Quality = "draft"
    objects: bool = True  # measure each object's boxes
    occlusion: bool = False  # costs several more label renders
    normals: bool = False
    engine: Engine = "cycles"  # of the colour; labels always come from Cycles
    unmeasured: tuple[str, ...] = ()  # classes whose objects need no more than their visible box


@dataclass(frozen=True)
class Box3d:
    """In metres and camera axes: x right, y down, z forward."""

    centre: list[float]
    size: list[float]  # along the model's own right, front and up
    rotation: list[list[float]]  # its columns are those three directions


@dataclass(frozen=True)
class ObjectLabel:
    """A labelled node with at least one visible pixel. Boxes are left, top, right and bottom, on pixel edges."""

    id: int  # its value in `Frame.instances`: the node's id plus one
    label: str
    area: int  # visible pixels
    box: list[int]  # of the visible pixels
    full_box: list[float]  # hidden parts included, and those beyond the image's edge
    truncation: float  # share of the full box outside the image
    occlusion: float | None  # share of its pixels in the image that something hides; None unless asked for
    box_3d: Box3d | None  # None for the sky


@dataclass(frozen=True)
class Frame:
    graph: SceneGraph
    colour: np.ndarray | None  # (H, W, 3) uint8 sRGB; None at label quality
    classes: np.ndarray  # (H, W) uint8 index into the grammar's classes, or UNLABELLED
    instances: np.ndarray  # (H, W) uint16 node id plus one, or 0 where there is nothing
    depth: np.ndarray  # (H, W) float32 metres along the optical axis, or infinity
    objects: list[ObjectLabel]
    intrinsics: np.ndarray  # (3, 3) in pixels, from the image's top left corner
    world_to_camera: np.ndarray  # (4, 4)
    normals: np.ndarray | None = None  # (H, W, 3) float32 in camera axes, or 0 where there is nothing
