"""Copies of one photo: the same bytes, or an exporter's augmentations of it."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

_ROBOFLOW = re.compile(r"(.+?)(?:_(?:jpe?g|png|bmp|webp|tiff?))?\.rf\.[0-9a-z]+", re.IGNORECASE)


def original_name(photo: Path) -> str | None:
    """The stem of the photo that an exporter made this one from."""
    return match[1] if (match := _ROBOFLOW.fullmatch(photo.stem)) else None


def copies_among(photos: Sequence[Path], others: Sequence[Path]) -> set[Path]:
    """Those of `photos` that are one of the others, or a copy of one."""
    originals, sizes = set(map(original_name, others)) - {None}, {path: path.stat().st_size for path in photos}
    used = set(sizes.values())
    suspects = {path: size for path in others if (size := path.stat().st_size) in used}
    digests, used = set(map(_digest, suspects)), set(suspects.values())
    return {
        path
        for path in photos
        if original_name(path) in originals or (sizes[path] in used and _digest(path) in digests)
    }


def _digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()
