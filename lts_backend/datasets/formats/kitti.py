"""KITTI: a text file of 2D and 3D boxes for each image, and another with its camera."""

from collections.abc import Iterable
from dataclasses import replace
from math import atan2, ceil, remainder, tau
from pathlib import Path

import numpy as np

from ...errors import DatasetError
from ..dataset import Dataset, Example, Thing
from ..listing import Listing, text_rows
from ..names import class_key
from ..padding import padded
from ..record import Encoded, Item, Labelling, Output, Record
from .masks import finish as list_classes
from .rows import checked_box, first_row, labelled_examples, listed_first, numbers, things_in

_DONT_CARE = "DontCare"
_COLUMNS_2D = 8
_OCCLUSION_LEVELS = (0.1, 0.5)  # shares hidden, up to which an object is fully and partly visible
_NO_3D = "-1 -1 -1 -1000 -1000 -1000 -10"


def read(listing: Listing) -> Dataset | None:
    texts = [path for path in listing.ending(".txt") if path.name.lower() != "classes.txt"]
    labels = [path for path in texts if "label_2" in listing.folders(path)]
    if not labels:
        labels = [path for path in texts if "labels" in listing.folders(path)]
        words = first_row(labels)
        if len(words) < _COLUMNS_2D or words[0].replace(".", "").isdigit():
            return None
    examples, left_out = labelled_examples(listing, labels, lambda path: Example(path, things_in(path, _thing)))
    cameras = {(path.parent.parent, path.stem): path for path in texts if "calib" in listing.folders(path)}
    # With no photos, the boxes that the image's edge cut off tell its size.
    reach = np.max([(0, 0), *(thing.box[2:] for each in examples for thing in each.objects)], axis=0)
    extent = None if listing.images else (ceil(reach[0]) + 1, ceil(reach[1]) + 1)
    examples = [
        replace(each, extent=extent, calibration=cameras.get((each.image.parent.parent, each.image.stem)))
        for each in examples
    ]
    return Dataset("kitti", listing.folder, examples, listed_first(listing, examples), left_out, full_boxes=True)


def _thing(words: list[str]) -> Thing:
    if len(words) not in (_COLUMNS_2D, 15, 16):
        raise ValueError(f"expected 15 values, or the first {_COLUMNS_2D}, but found {len(words)}")
    truncation, occlusion, _, *box = numbers(words[1:])[:7]
    label = None if class_key(words[0]) == class_key(_DONT_CARE) else words[0]
    return Thing(label, checked_box(box), hidden=(truncation, occlusion))


def read_intrinsics(path: Path) -> np.ndarray:
    """The colour camera's 3x3 matrix."""
    for number, line in text_rows(path):
        if line.upper().startswith("P2:"):
            try:
                matrix = np.reshape(numbers(line.split()[1:]), (3, 4))[:, :3]
            except ValueError:
                matrix = np.zeros((3, 3))
            if matrix[0, 0] <= 0:
                raise DatasetError(f"{path}:{number}: expected 12 numbers after P2, the first a focal length")
            return matrix
    raise DatasetError(f"{path}: no line gives P2")


def image_path(record: Record, labelling: Labelling) -> Path:
    return record.path("image_2", record.suffix)


def encode(record: Record, labelling: Labelling) -> Encoded:
    rows = "".join(f"{_row(record, item, labelling)}\n" for item in record.items)
    files = {record.path("label_2", ".txt"): rows.encode()}
    if record.frame:
        projection = np.column_stack([record.frame.intrinsics, np.zeros(3)])
        matrices = {f"P{camera}": projection for camera in range(4)} | {
            "R0_rect": np.eye(3),
            "Tr_velo_to_cam": np.array([(0, -1, 0, 0), (0, 0, -1, 0), (1, 0, 0, 0)]),
            "Tr_imu_to_velo": np.eye(3, 4),
        }
        lines = (f"{key}: {' '.join(f'{value:.12e}' for value in each.ravel())}\n" for key, each in matrices.items())
        files[record.path("calib", ".txt")] = "".join(lines).encode()
    return Encoded(files, {})


def _row(record: Record, item: Item, labelling: Labelling) -> str:
    ignored = item.kind is None or item.neutral
    name = _DONT_CARE if ignored else "_".join(labelling.classes[item.kind or 0].split())
    thing = item.measured
    if ignored or thing is None or thing.box_3d is None:
        return f"{name} {'-1 -1' if ignored else '0.00 3'} -10 {_decimals(item.box)} {_NO_3D}"
    (width, length, height), axes = thing.box_3d.size, np.array(thing.box_3d.rotation)
    x, y, z = thing.box_3d.centre - axes[:, 2] * height / 2
    heading = atan2(-axes[2, 1], axes[0, 1])
    level = 3 if thing.occlusion is None else np.searchsorted(_OCCLUSION_LEVELS, thing.occlusion)
    box = padded(np.array(thing.full_box), labelling.padding, record.size)
    # Small parts need more than KITTI's centimetres.
    solid = _decimals([height, width, length, x, y, z, heading], 4)
    return f"{name} {thing.truncation:.2f} {level} {_decimals([remainder(heading - atan2(x, z), tau), *box])} {solid}"


def _decimals(values: Iterable[float], places: int = 2) -> str:
    return " ".join(f"{value:.{places}f}" for value in values)


def finish(root: Path, labelling: Labelling, outputs: Iterable[Output]) -> None:
    list_classes(root, labelling, outputs)
