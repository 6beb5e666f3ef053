"""Reads a dataset in whichever format it has."""

import unicodedata
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from ..errors import DatasetError
from ..files import MANIFEST
from ..imagefile import check_pixels
from .copies import copies_among
from .dataset import TEST, TRAIN, VAL, Dataset, Example, class_lookup
from .formats import READERS
from .listing import Listing, split_named
from .names import ClassMap, class_key
from .writing import REAL, UNFINISHED

_MOST_OBJECTS = 65_000  # they are numbered in 16 bits
_OTHER_IMAGES = (".heic", ".heif", ".avif", ".gif", ".dng", ".cr2", ".nef", ".arw")


def read_dataset(folder: str | Path, class_map: ClassMap | None = None) -> Dataset:
    folder = Path(folder)
    if not folder.is_dir():
        raise DatasetError(
            f"{folder}: {'name the folder that holds this file' if folder.exists() else 'no such folder'}"
        )
    root = (
        folder.resolve().parent if split_named(folder.resolve().name) and not (folder / MANIFEST).exists() else folder
    )
    if (root / UNFINISHED).exists():
        raise DatasetError(f"{folder} is unfinished. Repeat the 'lts generate' command that began it.")
    listing = Listing(folder)
    try:
        dataset = next(filter(None, (read(listing) for read in READERS)), None)
        others = {listing.name(path): "convert it to JPEG or PNG" for path in listing.ending(*_OTHER_IMAGES)}
        if dataset is None:
            raise DatasetError(
                f"{folder}: no images found" + "".join(f". {key}: {others[key]}" for key in list(others)[:1])
            )
        _check_limits(dataset)
        rendered = (root / MANIFEST).exists() and not any(each.stem.startswith(REAL) for each in listing.images)
        dataset = replace(
            dataset, left_out=dataset.left_out | others, rendered=rendered, photographed=bool(listing.images)
        )
        dataset = replace(dataset, beside=tuple(sorted(listing.beside)))
        return _renamed(_apart(dataset, listing), class_map or ClassMap())
    except OSError as error:
        raise DatasetError(f"{error.filename}: {error.strerror}") from None


def _check_limits(dataset: Dataset) -> None:
    for name in dataset.classes:
        if not name.strip() or any(unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in name):
            raise DatasetError(f"{dataset.folder}: the class {name[:60]!r} is not one line of text")
    for example in dataset.examples:
        check_pixels(example.image, *example.extent or (1, 1))
        if example.extent and min(example.extent) < 1:
            raise DatasetError(f"{example.image}: its labels give it a side of less than a pixel")
        if len(example.objects) > _MOST_OBJECTS:
            raise DatasetError(f"{example.image}: past the limit of {_MOST_OBJECTS:,} objects in an image")


def _apart(dataset: Dataset, listing: Listing) -> Dataset:
    """Without the copies of one photo that an export has on both sides of a split."""
    if dataset.rendered or not dataset.photographed:
        return dataset
    examples, left_out = list(dataset.examples), dict(dataset.left_out)
    for split, before in ((TEST, (VAL, TRAIN, None)), (VAL, (TRAIN, None))):
        if kept := [each.image for each in examples if each.split == split]:
            copies = copies_among([each.image for each in examples if each.split in before], kept)
            examples = [each for each in examples if each.image not in copies]
            left_out |= {listing.name(path): f"it is a copy of a photo in the {split} split" for path in sorted(copies)}
    return replace(dataset, examples=examples, left_out=left_out)


def _renamed(dataset: Dataset, class_map: ClassMap) -> Dataset:
    """With one spelling of each class."""
    classes = class_map.classes(dataset.classes)
    if classes == dataset.classes and not class_map.renamed:
        return dataset
    if not classes and dataset.classes:
        raise DatasetError(f"{dataset.folder}: the class map ignores all its classes")
    spellings = {class_key(name): name for name in classes}
    labels = {name: (new := class_map(name)) and spellings[class_key(new)] for name in dataset.classes}
    lookup = class_lookup(dataset.classes if dataset.format == "masks" else (), classes, class_map)

    def renamed(example: Example) -> Example:
        objects = [thing._replace(label=thing.label and labels[thing.label]) for thing in example.objects]
        return replace(
            example, objects=objects, read_mask=example.read_mask and partial(_looked_up, lookup, example.read_mask)
        )

    return replace(dataset, examples=list(map(renamed, dataset.examples)), classes=classes)


def _looked_up(lookup: np.ndarray, read: Callable[[], np.ndarray]) -> np.ndarray:
    return lookup[read()]
