"""Flat pictures that give their own light, for 2D scenes."""

from functools import lru_cache
from random import Random

import numpy as np

from .files import local
from .mesh import Builder
from .model import File, Model, Shape, size

LARGEST_SIDE = 64
_SQUARE = np.array([(0, -1, 0), (1, -1, 0), (1, 0, 0), (0, 0, 0)])


@lru_cache(maxsize=64)
def open_stack(path: str) -> np.ndarray:
    """(N, H, W) or (N, H, W, 3) uint8."""
    return np.load(local(path), mmap_mode="r", allow_pickle=False)


def _picture(mesh: Builder, shape: Shape, rng: Random) -> None:
    """A square for each pixel that is not black, so that labels follow the outline."""
    stack = open_stack(shape.stack)
    pixels = stack[rng.randrange(len(stack))].reshape(*stack.shape[1:3], -1) / np.full(3, 255)
    height, width = pixels.shape[:2]
    rows, columns = np.nonzero(pixels.any(axis=2) | ~pixels.any())
    corners = (np.column_stack([columns, -rows, 0 * rows])[:, None] + _SQUARE) / (width, height, 1) + (-0.5, 0.5, 0)
    for square, colour in zip(corners.tolist(), pixels[rows, columns].tolist(), strict=True):
        mesh.face(square, ("Glow", colour))


MODELS = {
    "picture": Model(
        {"stack": File("stack"), "width": size(1, "x"), "length": size(1, "y")}, _picture, ("Glow",), 2**30
    )
}
