"""Short descriptions of images, the same for photos and renders: their layout, their look and their content."""

import numpy as np
import torch
from torch.nn.functional import adaptive_avg_pool2d

from ..render.frame import UNLABELLED

_LAYOUT_GRIDS = ((1, 1), (4, 6), (16, 1))
_BANDS = 3


def layout(masks: np.ndarray, classes: int) -> np.ndarray:
    """How much of each part of the image each class takes, among its labelled pixels."""
    planes = torch.from_numpy(masks[:, None] == np.arange(classes, dtype=np.uint8)[:, None, None]).float()
    cells = [adaptive_avg_pool2d(planes, grid) for grid in _LAYOUT_GRIDS]
    shares = [each / each.sum(dim=1, keepdim=True).clamp(min=0.25) for each in cells]
    # The root lets a few pixels of a rare class count.
    return torch.cat([each.sqrt().flatten(1) for each in shares], dim=1).numpy()


def look(image: np.ndarray, mask: np.ndarray | None, classes: int) -> np.ndarray:
    """Brightness, colour and fine detail: of the whole image, of bands across it, and of each class."""
    red, green, blue = np.log(image.transpose(2, 0, 1).astype(np.float32) + 8)
    brightness, warmth, tint = (red + green + blue) / 3, red - blue, green - (red + blue) / 2
    fine, coarse = (np.abs(brightness - np.roll(brightness, step, axis=1)) for step in (1, 4))
    measures = np.stack([brightness, warmth, tint, np.hypot(warmth, tint), fine]).reshape(5, -1)
    overall = measures.mean(axis=1)
    parts = [
        overall,
        np.percentile(brightness[::2, ::2], [2, 10, 30, 50, 70, 90, 98]),
        np.log(np.percentile(fine[::2, ::2], [25, 50, 90, 99]) + 2e-3),
        [np.log((np.square(fine).mean() + 1e-6) / (np.square(coarse).mean() + 1e-6))],
        *(band.mean(axis=1) for band in np.array_split(measures, _BANDS, axis=1)),
    ]
    if mask is not None:
        areas = np.bincount(mask.ravel(), minlength=UNLABELLED)[:classes]
        # An absent class looks like the image as a whole.
        parts += [np.bincount(mask.ravel(), row - row.mean(), UNLABELLED)[:classes] / (areas + 20) for row in measures]
    return np.concatenate(parts).astype(np.float32)


def content(features: np.ndarray) -> np.ndarray:
    """The backbone's features, averaged over bands across the image."""
    bands = np.array_split(features, min(_BANDS, features.shape[1]), axis=1)
    return np.concatenate([band.mean(axis=(1, 2), dtype=np.float32) for band in bands], axis=1)
