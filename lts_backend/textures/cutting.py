"""Cuts photos into pieces: by class where labels say where one is, and else what labels leave bare."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from ..datasets.borders import border
from ..datasets.dataset import Dataset, Example
from ..datasets.images import read_photo, resize_mask
from ..datasets.names import BACKGROUND, class_key
from ..files import digest_of
from ..stage.shading import linear

BARE, PLAIN = "<backdrop>", "<plain>"  # kinds of piece that are of no class
_MOST_PIXELS = 250_000  # of a photo, as it is cut
_FEWEST_PIXELS, _LEAST_FILLED, _MOST_OF_A_CLASS = 40, 0.45, 8
_MARGIN = 0.015  # round a box that is painted out, in image widths; it takes in loose ends and some shadow
_MOST_HIDDEN, _LEAST_BARE = 0.3, 0.5
_PLAIN_SIDE, _PLAINEST = 0.3, 18  # share of the photo's shorter side, and levels of 255 by which a part may stand out
_MIRRORINGS = 5
Box = tuple[slice, slice]


class Piece(NamedTuple):
    kind: str  # a class's key, BARE or PLAIN
    photo: str  # its digest
    pixels: np.ndarray
    place: list[float]  # left, top, right and bottom, as shares of the photo


def pieces_of(real: Dataset, example: Example) -> list[Piece]:
    width, height = real.size(example)
    scale = min((_MOST_PIXELS / (width * height)) ** 0.5, 1)
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    photo, inside, digest = read_photo(example.image, size), ~border(example.image, size), digest_of([example.image])
    if real.mask_classes:
        found = _by_mask(resize_mask(real.mask(example), size), real.mask_classes, inside)
    elif real.classes_for("detect"):
        found = _by_boxes(real, example, inside)
    else:
        found = _plain(photo, inside)
    photo = _evened(photo)
    return [
        Piece(kind, digest, _filled(photo[box], own), (np.array(_edges(box)) / np.tile(size, 2)).round(5).tolist())
        for kind, box, own in found
    ]


def _edges(box: Box) -> list[int]:
    return [box[1].start, box[0].start, box[1].stop, box[0].stop]


def _by_mask(mask: np.ndarray, classes: tuple[str, ...], inside: np.ndarray) -> Iterator[tuple[str, Box, np.ndarray]]:
    for value, name in enumerate(map(class_key, classes)):
        if name == BACKGROUND:
            yield from _bare(~ndimage.binary_dilation(mask != value, iterations=_margin(mask)) & inside)
            continue
        numbers = ndimage.label((mask == value) & inside)[0]
        boxes, areas = ndimage.find_objects(numbers), np.bincount(numbers.ravel())[1:]
        for index in np.argsort(-areas, kind="stable")[:_MOST_OF_A_CLASS]:
            own = numbers == index + 1
            yield from ((name, box, own[box]) for box in _compact(own, boxes[index]))


def _compact(own: np.ndarray, box: Box, splits: int = 3) -> Iterator[Box]:
    """A region's box, or those of its halves where it fills too little of that."""
    for inner in ndimage.find_objects(own[box].astype(np.uint8)):
        rows, columns = (
            slice(outer.start + each.start, outer.start + each.stop) for outer, each in zip(box, inner, strict=True)
        )
        if (part := own[rows, columns]).sum() < _FEWEST_PIXELS:
            return
        if part.mean() >= _LEAST_FILLED:
            yield rows, columns
        elif splits and part.shape[1] > 1:
            middle = (columns.start + columns.stop) // 2
            for half in (slice(columns.start, middle), slice(middle, columns.stop)):
                yield from _compact(own, (rows, half), splits - 1)


def _by_boxes(real: Dataset, example: Example, inside: np.ndarray) -> Iterator[tuple[str, Box, np.ndarray]]:
    corners = (real.boxes(example) * np.tile(inside.shape[::-1], 2)).round().astype(int).tolist()
    boxes, covers = [np.s_[top:bottom, left:right] for left, top, right, bottom in corners], np.zeros(inside.shape, int)
    for box in boxes:
        covers[box] += 1
    for thing, box in zip(example.objects, boxes, strict=True):
        usable = thing.label and not thing.neutral and inside[box].sum() >= _FEWEST_PIXELS
        if usable and (covers[box] > 1).mean() <= _MOST_HIDDEN:
            yield class_key(thing.label or ""), box, inside[box]
    yield from _bare(~ndimage.maximum_filter(covers > 0, 2 * _margin(inside) + 1) & inside)


def _margin(image: np.ndarray) -> int:
    return max(round(_MARGIN * image.shape[1]), 1)


def _bare(bare: np.ndarray) -> Iterator[tuple[str, Box, np.ndarray]]:
    if bare.mean() >= _LEAST_BARE:
        yield BARE, np.s_[0 : bare.shape[0], 0 : bare.shape[1]], bare


def _plain(photo: np.ndarray, inside: np.ndarray) -> Iterator[tuple[str, Box, np.ndarray]]:
    """Without labels, only a part in which nothing stands out is known to show no object."""
    side, smooth = (
        max(round(_PLAIN_SIDE * min(inside.shape)), 1),
        ndimage.uniform_filter(photo, (5, 5, 1)).astype(float),
    )
    for top in range(0, inside.shape[0] - side + 1, side):
        for left in range(0, inside.shape[1] - side + 1, side):
            box = np.s_[top : top + side, left : left + side]
            if inside[box].all() and np.abs(smooth[box] - np.median(smooth[box], axis=(0, 1))).max() < _PLAINEST:
                yield PLAIN, box, inside[box]


def _evened(photo: np.ndarray) -> np.ndarray:
    """Half of a photo's exposure is taken out, since the scene's light and sensor will add their own."""
    levels = linear(np.arange(256) / 255)
    gain = (0.18 / max(float(np.sqrt(levels[photo]).mean()) ** 2, 1e-3)) ** 0.5
    return np.interp(levels * gain, levels, np.arange(256)).round().astype(np.uint8)[photo]


def _filled(pixels: np.ndarray, own: np.ndarray) -> np.ndarray:
    """Other pixels take its own, mirrored about its edge, so that a piece shows nothing else."""
    pixels, own = pixels.copy(), own.copy()
    for attempt in range(_MIRRORINGS + 1):
        holes = np.array(np.nonzero(~own))
        if not holes.size:
            break
        nearest = ndimage.distance_transform_edt(~own, return_distances=False, return_indices=True)[:, ~own]
        sources = nearest if attempt == _MIRRORINGS else (2 * nearest - holes).clip(0, np.array(own.shape)[:, None] - 1)
        found = own[*sources]
        pixels[*holes[:, found]], own[*holes[:, found]] = pixels[*sources[:, found]], True
    return pixels
