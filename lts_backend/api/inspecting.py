"""`lts inspect`."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from PIL import Image

from ..datasets.copies import original_name
from ..datasets.dataset import SPLITS, Dataset, Example
from ..datasets.names import ClassMap
from ..datasets.reading import read_dataset
from ..progress import Progress, silent


def inspect(folder: str | Path, *, class_map: str | Path | None = None, progress: Progress = silent) -> dict[str, Any]:
    """What a dataset holds. Mask folders and class folders mark no objects, so they count none."""
    dataset = read_dataset(folder, ClassMap.load(class_map))
    examples, sizes, images, empty = dataset.examples, Counter[tuple[int, int]](), Counter[str](), 0
    with ThreadPoolExecutor() as threads:
        # Only decoding masks gains from threads.
        contents = (threads.map if dataset.format == "masks" else map)(partial(_contents, dataset), examples)
        for done, (size, shown) in enumerate(contents):
            progress("Reading", done / len(examples))
            sizes[size] += 1
            images.update(shown)
            empty += bool(dataset.classes) and not shown
    things = [thing for each in examples for thing in each.objects if dataset.format != "classes"]
    objects = Counter(thing.label for thing in things if thing.label and not thing.neutral)
    splits, originals = (
        Counter(each.split for each in examples),
        Counter(original_name(each.image) for each in examples),
    )
    return {
        "format": dataset.format,
        "images": len(examples),
        "objects": objects.total(),
        "classes": list(dataset.classes),
        "per_class": {name: {"images": images[name], "objects": objects[name]} for name in dataset.classes},
        "sizes": {f"{width}x{height}": count for (width, height), count in sizes.most_common() if width > 1},
        "splits": {split: splits[split] for split in SPLITS if splits[split]},
        "labels_only": not dataset.photographed,
        "empty_images": empty,
        "ignored_regions": len(things) - objects.total(),
        "augmented_copies": sum(count - 1 for name, count in originals.items() if name),
        "left_out": dataset.left_out,
    }


def _contents(dataset: Dataset, example: Example) -> tuple[tuple[int, int], set[str]]:
    """An image's size, and the classes in it."""
    size = dataset.size(example)
    if example.read_mask is None:
        dataset.check_upright(example, size)
        return size, {thing.label for thing in example.objects if thing.label}
    areas = Image.fromarray(example.read_mask()).histogram()
    return size, {name for name, area in zip(dataset.classes, areas, strict=False) if area}
