"""The camera, and projection through it."""

from math import pi, radians, tan
from typing import Any

import numpy as np
from mathutils import Matrix

from .models.model import Shape

NEAR, FAR = 0.001, 1e5
_SENSOR_MM = 36.0
# A grammar's camera looks along +Y with +Z up. Labels use x right, y down and z forward.
_TO_BLENDER = Matrix.Rotation(pi / 2, 4, "X")
_TO_OPTICAL = np.array([(1, 0, 0, 0), (0, 0, -1, 0), (0, 1, 0, 0), (0, 0, 0, 1)], dtype=float)


def aim_camera(camera: Any, lens: Shape, matrix: list[list[float]]) -> None:
    camera.matrix_world = Matrix(_rigid(matrix).tolist()) @ _TO_BLENDER
    data = camera.data
    data.sensor_fit, data.sensor_width = "HORIZONTAL", _SENSOR_MM
    data.lens = _SENSOR_MM * _focal_length(lens)
    data.shift_x, data.shift_y = lens.shift_x, lens.shift_y
    data.clip_start, data.clip_end = NEAR, FAR
    data.dof.use_dof = lens.aperture > 0
    if lens.aperture:
        data.dof.focus_distance, data.dof.aperture_fstop = lens.focus, data.lens / 1000 / lens.aperture


def intrinsics(lens: Shape, size: tuple[int, int]) -> np.ndarray:
    """The 3x3 camera matrix, in pixels from the image's top left corner."""
    width, height = size
    focal = width * _focal_length(lens)
    return np.array(
        [(focal, 0, width * (0.5 - lens.shift_x)), (0, focal, height / 2 + width * lens.shift_y), (0, 0, 1)]
    )


def world_to_camera(matrix: list[list[float]]) -> np.ndarray:
    return _TO_OPTICAL @ np.linalg.inv(_rigid(matrix))


def projected_box(points: np.ndarray, triangles: np.ndarray, camera_matrix: np.ndarray) -> list[float] | None:
    """Left, top, right and bottom of a mesh given in camera axes, cut at the near plane but not at the image's edge."""
    ahead = points[:, 2] >= NEAR
    if not ahead.any():
        return None
    if not ahead.all():
        edges = triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
        start, end = points[edges[ahead[edges[:, 0]] != ahead[edges[:, 1]]].T]
        cuts = start + (end - start) * (NEAR - start[:, 2:]) / (end[:, 2:] - start[:, 2:])
        points = np.concatenate([points[ahead], cuts])
    pixels = camera_matrix[:2] @ (points / points[:, 2:]).T
    return [*pixels.min(axis=1).tolist(), *pixels.max(axis=1).tolist()]


def _focal_length(lens: Shape) -> float:
    """In image widths."""
    return 0.5 / tan(radians(lens.fov) / 2)


def _rigid(matrix: list[list[float]]) -> np.ndarray:
    """Without the scale of the camera's parents."""
    rigid = np.array(matrix)
    rigid[:3, :3] /= np.linalg.norm(rigid[:3, :3], axis=0)
    return rigid
