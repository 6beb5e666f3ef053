"""How loosely people drew their boxes."""

import numpy as np

from .borders import border
from .dataset import Dataset
from .groups import evenly_spread
from .images import read_photo

_MOST_PHOTOS, _WIDTH = 60, 640
_RING = 6  # pixels round a box, which show its background
_PLAIN, _FAINTEST = 60, 12  # differences in colour, of 255
_FEWEST_BOXES, _LEAST_SHARE, _LEAST_PIXELS = 15, 0.3, 1.5


def fitted_padding(real: Dataset) -> float:
    """The usual gap between an object and each side of its box, in image widths.

    Only objects that stand out from a plain background tell. Where few do, boxes are taken to be tight.
    """
    from scipy.ndimage import median_filter

    if real.rendered or real.outlined or not real.photographed or not real.classes_for("detect"):
        return 0.0
    examples = [real.examples[index] for index in evenly_spread(len(real.examples), 2 * _MOST_PHOTOS)]
    # An exporter that turned a photo drew new boxes round the old ones.
    straight = [each for each in examples if not border(each.image, (16, 16)).any()]
    gaps = []
    for example in (straight if len(straight) >= _FEWEST_BOXES else examples)[:_MOST_PHOTOS]:
        width, height = real.size(example)
        size = _WIDTH, max(round(_WIDTH * height / width), 1)
        image, boxes = read_photo(example.image, size), (real.boxes(example) * np.tile(size, 2)).round().astype(int)
        for thing, (left, top, right, bottom) in zip(example.objects, boxes.tolist(), strict=True):
            if thing.label and min(left, top, size[0] - right, size[1] - bottom, right - left, bottom - top) >= _RING:
                around = image[top - _RING : bottom + _RING, left - _RING : right + _RING]
                gaps.append(_gap(median_filter(around, (3, 3, 1))))
    told = [gap for gap in gaps if gap is not None]
    if len(told) < max(_FEWEST_BOXES, _LEAST_SHARE * len(gaps)) or (usual := float(np.median(told))) < _LEAST_PIXELS:
        return 0.0
    return round(usual / _WIDTH, 4)


def _gap(around: np.ndarray) -> float | None:
    """The mean over a box's sides, given its pixels with a ring of others."""
    from scipy.ndimage import binary_opening, find_objects

    inside = np.pad(np.ones(np.subtract(around.shape[:2], 2 * _RING), dtype=bool), _RING)
    unlike = np.abs(around - np.median(around[~inside], axis=0)).max(axis=2)
    if (grain := np.quantile(unlike[~inside], 0.98)) > _PLAIN:
        return None
    for rows, columns in find_objects(
        binary_opening(inside & (unlike > grain + _FAINTEST), np.ones((2, 2))).astype(int)
    ):
        spare = sum(around.shape[:2]) - 4 * _RING - (rows.stop - rows.start) - (columns.stop - columns.start)
        return spare / 4
    return None


def padded(box: np.ndarray, padding: float, size: tuple[int, int]) -> np.ndarray:
    """Of a box in pixels, within the image."""
    return (box + padding * size[0] * np.array([-1, -1, 1, 1])).clip(0, np.tile(size, 2))
