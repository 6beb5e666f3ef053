"""What the formats with one label file an image share."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import isfinite
from pathlib import Path

from ...errors import DatasetError
from ...yamlfile import is_one_line
from ..dataset import Example, Thing
from ..listing import Listing, text_rows
from ..names import class_key


def numbers(words: Sequence[str | float]) -> tuple[float, ...]:
    values = tuple(map(float, words))
    if not all(map(isfinite, values)):
        raise ValueError("a number is not finite")
    return values


def checked_box(corners: Sequence[float]) -> tuple[float, ...]:
    if corners[2] < corners[0] or corners[3] < corners[1]:
        raise ValueError("the box has a negative width or height")
    return tuple(corners)


def things_in(path: Path, parse: Callable[[list[str]], Thing]) -> list[Thing]:
    things = []
    for number, line in text_rows(path):
        try:
            things.append(parse(line.split()))
        except ValueError as error:
            raise DatasetError(f"{path}:{number}: {error}") from None
    return things


def first_row(paths: Sequence[Path]) -> list[str]:
    return next((line.split() for path in paths for _, line in text_rows(path)), [])


def class_names(path: Path) -> list[str]:
    """From a file with one a line."""
    return checked_names([line for _, line in text_rows(path)], path)


def checked_names(names: list[str], path: Path) -> list[str]:
    if not names or not all(map(is_one_line, names)):
        raise DatasetError(f"{path}: expected class names, each one line of text")
    seen = {"void"}
    for name in names:
        if class_key(name) in seen - {"void"}:
            raise DatasetError(f"{path}: '{name}' is listed twice")
        seen.add(class_key(name))
    return names


def labelled_examples(
    listing: Listing, labels: Sequence[Path], read: Callable[[Path], Example], backgrounds: bool = False
) -> tuple[list[Example], dict[str, str]]:
    """`read` gives a label file's example. With `backgrounds`, an image that has no such file shows no object."""
    if not listing.images:
        return [replace(read(label), split=listing.split(label)) for label in labels], {}
    paired, left_out = listing.paired(labels)
    if not paired:
        raise DatasetError(f"{listing.folder}: no image has the name of a label file, such as {labels[0].name}")
    examples, labelled = [], {image.parent for image in paired}
    for image in listing.images:
        if image in paired:
            examples.append(replace(read(paired[image]), image=image, split=listing.split(image)))
        elif backgrounds and image.parent in labelled:
            examples.append(Example(image, split=listing.split(image)))
        else:
            left_out[listing.name(image)] = "it has no label file"
    return examples, left_out


def listed_first(listing: Listing, examples: Sequence[Example]) -> tuple[str, ...]:
    """The classes of a format whose rows name their own: in the order of a list if there is one, and else by name."""
    listed = [name for path in listing.describing(r"classes\.txt")[:1] for name in class_names(path)]
    return (*listed, *sorted({thing.label for each in examples for thing in each.objects if thing.label}))
