"""Between objects' outlines and their pixels."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from pycocotools import mask as rle

from ..imagefile import MAX_PIXELS
from .images import resize_mask


def painted(
    things: Sequence[tuple[Sequence[float], Any]], extent: tuple[float, float], size: tuple[int, int]
) -> np.ndarray:
    """Number each (box, outline) from 1. They may overlap, and small things stand in front of large ones."""
    instances, scale = np.zeros(size[::-1], dtype=np.uint16), np.divide(size, extent)
    areas = [(box[2] - box[0]) * (box[3] - box[1]) for box, _ in things]
    for index in np.argsort(areas, kind="stable")[::-1].tolist():
        (left, top, right, bottom), outline = things[index]
        if isinstance(outline, dict):
            pixels = resize_mask(rle.decode(outline), size)
        else:
            polygons = outline or [[left, top, right, top, right, bottom, left, bottom]]
            # Tracing costs as much as a polygon is long, however far outside the image it strays.
            scaled = [(np.reshape(each, (-1, 2)) * scale).clip(-max(size), 2 * max(size)) for each in polygons]
            pixels = rle.decode(rle.merge(rle.frPyObjects([each.ravel().tolist() for each in scaled], *size[::-1])))
        instances[pixels.astype(bool)] = index + 1
    return instances


def checked_runs(outline: dict[str, Any]) -> dict[str, Any]:
    """COCO's run lengths, in their compressed form. pycocotools trusts what it is given."""
    (height, width), counts = map(int, outline["size"]), outline["counts"]
    if min(height, width) < 1 or height * width > MAX_PIXELS:
        raise ValueError(f"a mask has 1 to {MAX_PIXELS:,} pixels")
    if isinstance(counts, list):
        if min(counts) < 0 or sum(counts) > height * width:
            raise ValueError("its run lengths do not fit its size")
        return rle.frPyObjects({"size": [height, width], "counts": counts}, height, width)
    # A number is a few letters that say "more follows", and then one that does not.
    if not re.fullmatch(r"(?:[P-o]{0,6}[0-O])+", counts):
        raise ValueError("its run lengths are not valid")
    return {"size": [height, width], "counts": counts}


def run_lengths(pixels: np.ndarray) -> dict[str, Any]:
    encoded = rle.encode(np.asfortranarray(pixels, dtype=np.uint8))
    return {"size": encoded["size"], "counts": encoded["counts"].decode()}


def polygon(pixels: np.ndarray) -> np.ndarray:
    """(N, 2) corners round all of an object's pixels. Holes are filled, and separate parts joined by lines."""
    from contourpy import contour_generator
    from scipy.ndimage import binary_fill_holes, find_objects
    from scipy.spatial import KDTree

    ((rows, columns),) = find_objects(pixels.astype(np.uint8))
    traced: Any = contour_generator(z=np.pad(binary_fill_holes(pixels[rows, columns]), 1).astype(float)).lines(0.5)
    whole, *parts = sorted((_corners(line[:-1]) for line in traced), key=len, reverse=True)
    for part in parts:
        gaps, nearest = KDTree(whole).query(part)
        start, at = gaps.argmin(), nearest[gaps.argmin()]
        whole = np.concatenate([whole[: at + 1], part[start:], part[: start + 1], whole[at:]])
    return whole + np.array([columns.start, rows.start]) - 0.5


def _corners(ring: np.ndarray) -> np.ndarray:
    before, after = ring - np.roll(ring, 1, axis=0), np.roll(ring, -1, axis=0) - ring
    return ring[before[:, 0] * after[:, 1] != before[:, 1] * after[:, 0]]
