"""`lts inspect`."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from ..datasets.formats import read_dataset
from ..datasets.images import image_size
from ..progress import Progress, silent


def inspect(folder: str | Path, *, progress: Progress = silent) -> dict[str, Any]:
    """What a dataset holds. Mask folders mark regions and not objects, so they count none."""
    dataset = read_dataset(folder)
    sizes, objects, images = Counter[tuple[int, int]](), Counter[str](), Counter[str]()
    for done, example in enumerate(dataset.examples):
        progress("Reading", done / len(dataset.examples))
        sizes[image_size(example.image)] += 1
        labels = [thing.label for thing in example.objects]
        objects.update(labels)
        if example.objects or example.read_mask is None:
            images.update(set(labels))
        else:
            areas = np.bincount(example.read_mask().ravel())
            images.update(name for name, area in zip(dataset.classes, areas, strict=False) if area)
    return {
        "format": dataset.format,
        "images": len(dataset.examples),
        "objects": objects.total(),
        "classes": list(dataset.classes),
        "per_class": {name: {"images": images[name], "objects": objects[name]} for name in dataset.classes},
        "sizes": {f"{width}x{height}": count for (width, height), count in sizes.most_common()},
        "left_out": dataset.left_out,
    }
