"""Convex hulls, and the poses in which one comes to rest."""

from typing import Any

import numpy as np

_MOST_POINTS = 2000


def _hull(points: np.ndarray) -> Any:
    from scipy.spatial import ConvexHull

    # Joggling lets a flat model have a hull too.
    return ConvexHull(points, qhull_options="QJ")


def hull_points(points: np.ndarray) -> np.ndarray:
    """Of a very smooth model, those that reach furthest along each axis and in many other directions."""
    corners = points[_hull(points).vertices].astype(float) if len(points) > 4 else points.astype(float)
    if len(corners) <= _MOST_POINTS:
        return corners
    directions = np.vstack([np.eye(3), -np.eye(3), np.random.default_rng(0).standard_normal((_MOST_POINTS, 3))])
    return corners[np.unique([(corners @ each).argmax() for each in directions / (np.ptp(corners, axis=0) + 1e-12)])]


def resting_poses(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The model's upward direction in each stable pose, and the chance of that pose after a gentle drop.

    It lands on a face as often as that face fills the view from its centre, and topples until the centre is above one.
    """
    if np.linalg.matrix_rank(points - points.mean(axis=0), 1e-6 * np.ptp(points)) < 3:
        normal = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[2][-1]
        return np.array([normal, -normal]), np.array([0.5, 0.5])
    hull = _hull(points)
    normals, corners = hull.equations[:, :3], points[hull.simplices] - points.mean(axis=0)
    corners -= np.average(corners.sum(axis=1) / 4, axis=0, weights=np.abs(np.linalg.det(corners)))
    first, second, third = (corners / np.linalg.norm(corners, axis=2, keepdims=True)).swapaxes(0, 1)
    spread = 1 + (first * second + second * third + third * first).sum(axis=1)
    views = np.arctan2(np.abs((np.cross(first, second) * third).sum(axis=1)), spread)
    # Each corner's weight in the point beneath the centre. It tips over the edge opposite the most negative.
    spans = np.cross(np.roll(corners, -1, axis=1), np.roll(corners, -2, axis=1))
    weights = (spans * normals[:, None]).sum(axis=2)
    weights *= np.sign(weights.sum(axis=1, keepdims=True))
    faces = np.arange(len(normals))
    onto = np.where(weights.min(axis=1) >= 0, faces, hull.neighbors[faces, weights.argmin(axis=1)])
    for _ in range(len(faces).bit_length()):
        onto = onto[onto]
    stable, ends = np.unique(onto, return_inverse=True)
    return -normals[stable], np.bincount(ends, views) / views.sum()
