"""The camera, and projection through it."""

from math import atan, degrees, pi, radians, tan
from typing import Any

import numpy as np
from mathutils import Matrix

from .film import assign
from .models.mesh import Mesh
from .models.model import Shape
from .photos import Eye

NEAR, FAR = 0.001, 1e5
_SENSOR_MM = 36.0
# A grammar's camera looks along +Y with +Z up. Labels use x right, y down and z forward.
_TO_BLENDER = Matrix.Rotation(pi / 2, 4, "X")
_TO_OPTICAL = np.array([(1, 0, 0, 0), (0, 0, -1, 0), (0, 1, 0, 0), (0, 0, 0, 1)], dtype=float)


def aim_camera(camera: Any, lens: Shape, matrix: list[list[float]]) -> None:
    camera.matrix_world = Matrix(_rigid(matrix).tolist()) @ _TO_BLENDER
    data = camera.data
    assign(data, sensor_fit="HORIZONTAL", sensor_width=_SENSOR_MM)
    data.lens = _SENSOR_MM * _focal_length(lens)
    data.shift_x, data.shift_y = lens.shift_x, lens.shift_y
    data.clip_start, data.clip_end = NEAR, FAR
    assign(data.dof, use_dof=lens.aperture > 0)
    if lens.aperture:
        data.dof.focus_distance, data.dof.aperture_fstop = lens.focus, data.lens / 1000 / lens.aperture


def eye_of(lens: Shape, matrix: list[list[float]]) -> Eye:
    return Eye(np.array(matrix)[:3, 3], world_to_camera(matrix)[:3, :3], _focal_length(lens))


def camera_attributes(camera: Any, size: tuple[int, int], metres: float) -> dict[str, float]:
    """The reverse of `aim_camera`, for a perspective camera in a scene whose unit is this many metres."""
    data, (width, height) = camera.data, size
    upright = data.sensor_fit == "VERTICAL" or (data.sensor_fit == "AUTO" and height > width)
    fitted = height / width if upright else 1  # the side that the sensor spans, in image widths
    sensor = data.sensor_height if data.sensor_fit == "VERTICAL" else data.sensor_width
    pitch, roll, yaw = map(degrees, (camera.matrix_world.normalized() @ _TO_BLENDER.transposed()).to_euler("YXZ"))
    found = dict(zip("xyz", camera.matrix_world.translation * metres, strict=True))
    found |= {"yaw": yaw, "pitch": pitch, "roll": roll, "fov": degrees(2 * atan(sensor / fitted / data.lens / 2))}
    found |= {"shift_x": data.shift_x * fitted, "shift_y": data.shift_y * fitted}
    if data.dof.use_dof:
        target = data.dof.focus_object
        focus = -(camera.matrix_world.normalized().inverted() @ target.matrix_world.translation).z if target else None
        found["focus"] = max(abs(focus or data.dof.focus_distance) * metres, 0.01)
        found["aperture"] = min(data.lens / 1000 / data.dof.aperture_fstop * metres, 1)
    return found


def intrinsics(lens: Shape, size: tuple[int, int]) -> np.ndarray:
    """The 3x3 camera matrix, in pixels from the image's top left corner."""
    width, height = size
    focal = width * _focal_length(lens)
    return np.array(
        [(focal, 0, width * (0.5 - lens.shift_x)), (0, focal, height / 2 + width * lens.shift_y), (0, 0, 1)]
    )


def world_to_camera(matrix: list[list[float]]) -> np.ndarray:
    return _TO_OPTICAL @ np.linalg.inv(_rigid(matrix))


def frustum(camera_matrix: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """The inward normals of the view's four sides, in camera axes."""
    return np.array([(1, 0, 0), (-1, 0, size[0]), (0, 1, 0), (0, -1, size[1])]) @ camera_matrix


def projected_box(mesh: Mesh, projection: np.ndarray) -> list[float] | None:
    """Left, top, right and bottom under a 3x4 projection, cut at the near plane but not at the image's edge."""
    points = projection @ mesh.points
    if points[2].min(initial=np.inf) < NEAR or not points.size:
        if not (ahead := points[2] >= NEAR).any():
            return None
        edges = mesh.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
        start, end = (points[:, ends] for ends in edges[ahead[edges[:, 0]] != ahead[edges[:, 1]]].T)
        points = np.hstack([points[:, ahead], start + (end - start) * (NEAR - start[2]) / (end[2] - start[2])])
    pixels = points[:2] / points[2]
    return pixels.min(axis=1).tolist() + pixels.max(axis=1).tolist()


def _focal_length(lens: Shape) -> float:
    """In image widths."""
    return 0.5 / tan(radians(lens.fov) / 2)


def _rigid(matrix: list[list[float]]) -> np.ndarray:
    """Without the scale of the camera's parents."""
    rigid = np.array(matrix)
    rigid[:3, :3] /= np.linalg.norm(rigid[:3, :3], axis=0)
    return rigid
