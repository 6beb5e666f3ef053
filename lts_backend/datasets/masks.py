"""Mask folders: `images/`, `masks/` with the same stems, and `classes.txt`."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ..errors import DatasetError
from ..files import write_text
from ..render.frame import UNLABELLED, Frame
from .dataset import Dataset, Example
from .images import entry, image_size, is_image, opened, plain_name, visible_files, write_png
from .palette import PALETTE

_VOID = "void"


def read(folder: Path) -> Dataset | None:
    images, masks = entry(folder, "images"), entry(folder, "masks")
    if images is None or masks is None:
        return None
    names = _read_names(folder)
    classes = tuple(name for name in names if plain_name(name) != _VOID)
    values = np.full(256, -1)
    values[: len(names)] = [classes.index(name) if name in classes else UNLABELLED for name in names]
    values[UNLABELLED] = UNLABELLED
    unmatched = _by_stem(masks)
    examples, left_out = [], {}
    for stem, image in _by_stem(images).items():
        if mask := unmatched.pop(stem, None):
            examples.append(Example(image, partial(_read_mask, mask, image, values)))
        else:
            left_out[image.name] = "it has no mask"
    if not examples:
        raise DatasetError(f"{folder}: no image in {images.name}/ has a mask of the same name in {masks.name}/")
    left_out |= {mask.name: "it has no image" for mask in unmatched.values()}
    return Dataset("masks", folder, examples, classes, classes, left_out)


def write_frame(folder: Path, stem: str, frame: Frame) -> dict[str, Any]:
    mask = Image.fromarray(frame.classes)
    mask.putpalette(PALETTE.tobytes())
    write_png(folder / "masks" / f"{stem}.png", mask)
    return {}


def finish(folder: Path, classes: Sequence[str], records: Iterable[dict[str, Any]]) -> None:
    write_text(folder / "classes.txt", "".join(f"{name}\n" for name in classes))


def _by_stem(folder: Path) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in filter(is_image, visible_files(folder)):
        other = found.setdefault(plain_name(path.relative_to(folder).with_suffix("").as_posix()), path)
        if other != path:
            raise DatasetError(f"{path} and {other.name} have the same stem, so images and masks cannot be paired")
    return found


def _read_names(folder: Path) -> list[str]:
    path = entry(folder, "classes.txt")
    if path is None:
        raise DatasetError(f"{folder}: classes.txt is missing. It lists one class a line, in the order of mask values.")
    try:
        names = [line.strip() for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
    except UnicodeDecodeError:
        raise DatasetError(f"{path}: not UTF-8 text. Save it as UTF-8.") from None
    if not 0 < len(names) <= UNLABELLED or not all(name.isprintable() for name in names):
        raise DatasetError(f"{path}: expected 1 to {UNLABELLED} class names, one a line")
    folded = [plain_name(name) for name in names]
    if twice := [name for name in folded if name != _VOID and folded.count(name) > 1]:
        raise DatasetError(f"{path}: '{twice[0]}' is listed twice")
    return names


def _read_mask(path: Path, photo: Path, values: np.ndarray) -> np.ndarray:
    with opened(path) as image:
        if image.format == "JPEG":
            raise DatasetError(f"{path}: JPEG compression changes a mask's values. Export masks as PNG.")
        stored = np.asarray(image).astype(np.int32)
    if stored.ndim == 3:
        if stored.shape[2] > 2 and (stored[..., :3] != stored[..., :1]).any():
            raise DatasetError(f"{path}: this mask holds colours. Export it as an index or palette PNG.")
        stored = stored[..., 0]
    if stored.shape[::-1] != (size := image_size(photo)):
        raise DatasetError(f"{path}: the mask is {stored.shape[1]}x{stored.shape[0]}, its image {size[0]}x{size[1]}")
    mask = values[stored.clip(0, 255)]
    if (stray := stored[(mask < 0) | (stored > 255)]).size:
        raise DatasetError(f"{path}: the value {stray[0]} has no line in classes.txt, whose first line names 0")
    return mask.astype(np.uint8)
