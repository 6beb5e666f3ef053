"""How many pixels a model needs to see the objects in some photos."""

import numpy as np

from ..datasets.dataset import Dataset
from ..datasets.groups import evenly_spread

_PHOTOS_READ, _SMALL = 250, 0.25


def pixels_for(dataset: Dataset, usual: int, object_side: int, most: int) -> int:
    """More than `usual` only where a quarter of the objects would be under `object_side`, and the photos have more."""
    examples = [dataset.examples[index] for index in evenly_spread(len(dataset.examples), _PHOTOS_READ)]
    areas = [
        area
        for example in examples
        for thing, box in zip(example.objects, dataset.boxes(example), strict=True)
        if thing.label and not thing.neutral and (area := np.prod(box[2:] - box[:2]))
    ]
    if not areas or not dataset.photographed:
        return usual
    width, height = dataset.usual_size()
    return max(usual, min(round(object_side**2 / float(np.quantile(areas, _SMALL))), width * height, most))
