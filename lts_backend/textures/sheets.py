"""Packs the pieces of a dataset's photos into one sheet for each kind."""

from collections import defaultdict
from math import ceil, sqrt
from random import Random
from typing import NamedTuple

import numpy as np
from PIL import Image

from ..datasets.dataset import TEST, VAL, Dataset
from ..datasets.groups import evenly_spread
from ..datasets.images import image_bytes
from ..progress import Progress
from ..stage.models.sheets import index_bytes
from .cutting import Piece, pieces_of

_MOST_PHOTOS, _MOST_PIXELS, _MOST_PIECES = 100, 10_000_000, 600  # the last two of a sheet
_BORDER, _BLOCK = 2, 8  # pixels; neither filtering nor JPEG's blocks then mix two pieces


class Packed(NamedTuple):
    image: bytes
    listing: bytes


def cut_sheets(real: Dataset, progress: Progress) -> dict[str, Packed]:
    """By kind of piece. Photos that are kept for validation or testing are never cut."""
    usable, kinds = [each for each in real.examples if each.split not in (VAL, TEST)], defaultdict(list)
    for done, index in enumerate(chosen := evenly_spread(len(usable), _MOST_PHOTOS)):
        progress("Cutting textures from the photos", done / len(chosen))
        for piece in pieces_of(real, usable[index]):
            kinds[piece.kind].append(piece)
    return {kind: _packed(_affordable(pieces)) for kind, pieces in kinds.items()}


def _affordable(pieces: list[Piece]) -> list[Piece]:
    shuffled = Random(0).sample(pieces, min(len(pieces), _MOST_PIECES))
    return shuffled[: np.searchsorted(np.cumsum([each.pixels[..., 0].size for each in shuffled]), _MOST_PIXELS) + 1]


def _packed(pieces: list[Piece]) -> Packed:
    """On shelves, tallest first."""
    pieces = sorted(pieces, key=lambda each: -len(each.pixels))
    tiles = [
        np.pad(
            each.pixels,
            [*((_BORDER, _BORDER + -(side + 2 * _BORDER) % _BLOCK) for side in each.pixels.shape[:2]), (0, 0)],
            "edge",
        )
        for each in pieces
    ]
    width = max(ceil(sqrt(sum(tile[..., 0].size for tile in tiles))), *(tile.shape[1] for tile in tiles))
    corners, left, top, bottom = [], 0, 0, 0
    for tile in tiles:
        if left + tile.shape[1] > width:
            left, top = 0, bottom
        corners.append((left, top))
        left, bottom = left + tile.shape[1], max(bottom, top + len(tile))
    sheet, rows = Image.new("RGB", (width, bottom)), []
    for piece, tile, corner in zip(pieces, tiles, corners, strict=True):
        sheet.paste(Image.fromarray(tile), corner)
        box = np.tile(corner, 2) + _BORDER + (0, 0, *piece.pixels.shape[1::-1])
        rows.append((piece.photo, box.tolist(), piece.place))
    return Packed(image_bytes(sheet, ".jpg"), index_bytes(sheet.size, rows))
