"""Sheets: images that hold pieces of photos, each with an index beside it."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .files import local
from .model import BACKDROP, PHOTO

FORMAT = 1
# Attributes: the pieces that a node may wear, and a number from 0 to 1 that varies them.
PIECES, TURN = "pieces", "turn"


class Sheet(NamedTuple):
    """One row a piece. Boxes are left, top, right and bottom."""

    photos: tuple[str, ...]  # the digest of each one's photo
    boxes: np.ndarray  # as shares of the sheet
    places: np.ndarray  # as shares of its photo
    aspects: np.ndarray  # width over height


def index_of(sheet: str | Path) -> Path:
    return Path(sheet).with_suffix(".json")


def index_bytes(size: tuple[int, int], pieces: list[tuple[str, list[int], list[float]]]) -> bytes:
    """Each piece is its photo's digest, its box in the sheet's pixels, and its place."""
    rows = [dict(zip(("photo", "box", "place"), each, strict=True)) for each in pieces]
    return json.dumps({"format": FORMAT, "size": size, "pieces": rows}).encode() + b"\n"


def read_sheet(path: str) -> Sheet:
    """Raises a `ValueError`, `KeyError` or `TypeError` for an index that is not one."""
    index = json.loads(index_of(local(path)).read_bytes())
    boxes, places = (
        np.array([each[key] for each in index["pieces"]], float).reshape(-1, 4) for key in ("box", "place")
    )
    shares, sides = boxes / np.tile(np.array(index["size"], float).clip(min=1), 2), boxes[:, 2:] - boxes[:, :2]
    within = all(((each >= 0) & (each <= 1)).all() and (each[:, 2:] > each[:, :2]).all() for each in (shares, places))
    if index["format"] != FORMAT or not within or len(boxes) != len(places):
        raise ValueError("its format or its boxes are not valid")
    return Sheet(tuple(str(each["photo"]) for each in index["pieces"]), shares, places, sides[:, 0] / sides[:, 1])


def worn_by(attributes: Mapping[str, Any]) -> str | None:
    """The sheet that a node wears."""
    return attributes.get(BACKDROP) or attributes.get(PHOTO)
