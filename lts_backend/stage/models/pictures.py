"""Flat pictures that give their own light, for 2D scenes."""

from functools import lru_cache
from random import Random

import numpy as np

from .mesh import Builder
from .model import File, Model, Shape, size

LARGEST_SIDE = 64


@lru_cache(maxsize=64)
def open_stack(path: str) -> np.ndarray:
    """(N, H, W) or (N, H, W, 3) uint8."""
    return np.load(path, mmap_mode="r", allow_pickle=False)


def _picture(mesh: Builder, shape: Shape, rng: Random) -> None:
    """A square for each pixel that is not black, so that labels follow the outline."""
    stack = open_stack(shape.stack)
    pixels = stack[rng.randrange(len(stack))].reshape(*stack.shape[1:3], -1) / np.full(3, 255)
    height, width = pixels.shape[:2]
    for row, column in np.argwhere(pixels.any(axis=2) | ~pixels.any()).tolist():
        left, right, top, bottom = (
            column / width - 0.5,
            (column + 1) / width - 0.5,
            0.5 - row / height,
            0.5 - (row + 1) / height,
        )
        corners = [(left, bottom, 0), (right, bottom, 0), (right, top, 0), (left, top, 0)]
        mesh.face(corners, ("Glow", tuple(pixels[row, column].tolist())))


MODELS = {
    "picture": Model(
        {"stack": File("stack"), "width": size(1, "x"), "length": size(1, "y")}, _picture, ("Glow",), 2**30
    )
}
