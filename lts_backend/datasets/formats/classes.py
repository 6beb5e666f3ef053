"""Class folders: a folder of images for each class."""

import re
from collections.abc import Iterable
from pathlib import Path

from ...errors import OutputError
from ..dataset import Dataset, Example, Thing
from ..listing import Listing, split_named
from ..names import BACKGROUND, plain_name
from ..record import Encoded, Labelling, Output, Record
from .masks import finish as list_classes
from .photos import refuse_labels
from .rows import listed_first

_UNUSABLE = re.compile(r'[<>:"/\\|?*]|^\.|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE)


def read(listing: Listing) -> Dataset | None:
    places = [listing.name(image).split("/")[:-1] for image in listing.images]
    # A class may be named `train`, so folders are splits only if all are.
    wrapped = all(place and (split_named(place[0]) or plain_name(place[0]) == "images") for place in places)
    labels = [place[wrapped:] for place in places]
    if any(len(label) != 1 for label in labels) or all(split_named(label) for (label,) in labels):
        return None
    if len({label for (label,) in labels}) < 2 and not listing.describing(r"classes\.txt"):
        return None
    refuse_labels(listing)
    examples = [
        Example(image, [Thing(place[-1], (0, 0, 1, 1))], (1, 1), split_named(place[0]) if wrapped else None)
        for image, place in zip(listing.images, places, strict=True)
    ]
    return Dataset("classes", listing.folder, examples, listed_first(listing, examples))


def check_names(labelling: Labelling) -> None:
    for name in filter(_UNUSABLE.search, labelling.classes):
        raise OutputError(f"The class '{name}' cannot name a folder on every system. Rename it with --class-map.")


def image_path(record: Record, labelling: Labelling) -> Path:
    """An image's class is that of its largest object."""
    areas = {(item.box[2] - item.box[0]) * (item.box[3] - item.box[1]): item.kind for item in record.counted}
    name = labelling.classes[areas[max(areas)] or 0] if areas else BACKGROUND
    return Path(record.split or "images", name, record.stem + record.suffix)


def encode(record: Record, labelling: Labelling) -> Encoded:
    return Encoded({}, {})


def finish(root: Path, labelling: Labelling, outputs: Iterable[Output]) -> None:
    list_classes(root, labelling, outputs)
