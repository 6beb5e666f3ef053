"""Mask folders: an image of class values for each photo, and a list of the classes."""

import csv
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from ...errors import DatasetError
from ...files import write_text
from ...imagefile import opened
from ...render.frame import UNLABELLED
from ..dataset import Dataset, Example
from ..images import image_bytes, image_size, is_image
from ..listing import Listing, text_rows
from ..names import class_key
from ..palette import PALETTE
from ..record import Encoded, Labelling, Output, Record
from .coco import image_path as image_path
from .rows import checked_names, class_names

_VOID = "void"
_SUFFIX = "_mask"
_HEADINGS = ("#", "pixel value", '"pixel value')


def read(listing: Listing) -> Dataset | None:
    in_folders = [path for path in listing.files if {"masks", "segmentationclass"} & set(listing.folders(path))]
    masks = list(filter(is_image, in_folders)) or listing.ending(f"{_SUFFIX}.png")
    lists = listing.describing(r"classes\.txt|_classes\.csv|labelmap\.txt") if masks else []
    if not lists:
        if in_folders and not listing.ending(".xml", ".json"):
            raise DatasetError(
                f"{listing.folder}: classes.txt is missing. It lists one class a line, in the order of mask values."
            )
        return None
    listing.leave_out(masks)
    keys = {path.parent: _key(path) for path in lists}
    classes = tuple(dict.fromkeys(name for key in keys.values() for name in key.values() if class_key(name) != _VOID))
    if len(classes) >= UNLABELLED:
        raise DatasetError(f"{lists[0]}: expected fewer than {UNLABELLED} classes")
    paired, left_out = listing.paired(masks, _SUFFIX)
    if not paired:
        raise DatasetError(f"{listing.folder}: no image has a mask of the same name")
    values = {
        folder: {UNLABELLED: UNLABELLED}
        | {stored: classes.index(name) if name in classes else UNLABELLED for stored, name in key.items()}
        for folder, key in keys.items()
    }
    examples = []
    for image in listing.images:
        if mask := paired.get(image):
            nearest = next((values[folder] for folder in mask.parents if folder in values), values[lists[0].parent])
            examples.append(Example(image, split=listing.split(image), read_mask=partial(_mask, mask, image, nearest)))
        else:
            left_out[listing.name(image)] = "it has no mask"
    return Dataset("masks", listing.folder, examples, classes, left_out)


def _key(path: Path) -> dict[int, str]:
    """The class of each value. A colour is a negative one."""
    if path.name.lower() == "classes.txt":
        return dict(enumerate(class_names(path)))
    key: dict[int, str] = {}
    rows = [(number, line) for number, line in text_rows(path) if not line.lower().startswith(_HEADINGS)]
    for index, (number, line) in enumerate(rows):
        try:
            if path.suffix.lower() == ".csv":
                value, name = next(csv.reader([line], skipinitialspace=True))
                key[int(value)] = name
            else:
                name, colour, *_ = line.split(":")
                key[index] = key[int(_packed(np.array(colour.split(","), dtype=np.int32)))] = name
        except (ValueError, OverflowError, csv.Error):
            raise DatasetError(f"{path}:{number}: expected 'value, name' in a CSV file, or else 'name:r,g,b'") from None
    checked_names([name for value, name in key.items() if value >= 0], path)
    return key


def _packed(colours: np.ndarray) -> np.ndarray:
    return -1 - colours @ np.array([1 << 16, 1 << 8, 1], dtype=np.int32)


def _mask(path: Path, photo: Path, values: dict[int, int]) -> np.ndarray:
    with opened(path) as image:
        if image.format == "JPEG":
            raise DatasetError(f"{path}: JPEG compression changes a mask's values. Export masks as PNG.")
        stored = np.asarray(image)
    if stored.shape[1::-1] != (size := image_size(photo)):
        raise DatasetError(f"{path}: the mask is {stored.shape[1]}x{stored.shape[0]}, its image {size[0]}x{size[1]}")
    if stored.ndim == 3 and stored.shape[2] > 2 and min(values) < 0:
        stored = _packed(stored[..., :3])
    elif stored.ndim == 3:
        if stored.shape[2] > 2 and (stored[..., :3] != stored[..., :1]).any():
            raise DatasetError(f"{path}: this mask holds colours. Export it as an index or palette PNG.")
        stored = stored[..., 0]
    if stored.dtype == np.uint8:  # the usual kind, for which a table is several times as quick
        grey = Image.fromarray(stored)
        if all(value in values for _, value in grey.getcolors() or ()):
            return np.array(grey.point([values.get(value, 0) for value in range(256)]))
    known, stored = np.array(sorted(values)), stored.astype(np.int32)
    places = np.searchsorted(known[:-1], stored)
    if (stray := stored[known[places] != stored]).size:
        shown = f"value {stray[0]}" if stray[0] >= 0 else f"colour #{-1 - stray[0]:06x}"
        raise DatasetError(f"{path}: the {shown} has no line in the list of classes, whose first line names 0")
    return np.array([values[each] for each in known.tolist()], dtype=np.uint8)[places]


def encode(record: Record, labelling: Labelling) -> Encoded:
    assert record.mask is not None
    mask = Image.fromarray(record.mask)
    mask.putpalette(PALETTE.tobytes())
    return Encoded({record.path("masks", ".png"): image_bytes(mask, ".png")}, {})


def finish(root: Path, labelling: Labelling, outputs: Iterable[Output]) -> None:
    write_text(root / "classes.txt", "".join(f"{name}\n" for name in labelling.classes))
