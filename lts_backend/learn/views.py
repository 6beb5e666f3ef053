"""Short descriptions of images, the same for photos and renders: where things are, and how they look."""

import numpy as np
import torch
from scipy import ndimage
from torch.nn.functional import adaptive_avg_pool2d

from ..datasets.images import resize_mask
from ..grammar.schema import MIN_SIDE
from ..render.frame import UNLABELLED

_LAYOUT_GRIDS = ((1, 1), (4, 6), (16, 1))
_BANDS, _GLANCE, _FIGURE = 3, 8, 12
_LABEL_PIXELS = 96 * 72
_HEIGHTS = np.log(np.geomspace(0.03, 0.7, 6))  # as shares of the image
_SIZE_MEASURES = 21 + len(_HEIGHTS)
_SURFACE_MEASURES, _MOST_SAMPLED, _GRAIN_STEPS = 23, 1500, np.array([[1], [3], [9]])
_WITHIN_A_PLANE = np.pad(np.ones((1, 3, 3)), ((1, 1), (0, 0), (0, 0)))


def label_size(size: tuple[int, ...]) -> tuple[int, int]:
    """The size at which labels are compared, for images of this working size."""
    scale = min((_LABEL_PIXELS / (size[0] * size[1])) ** 0.5, 1)
    return max(round(size[0] * scale), MIN_SIDE), max(round(size[1] * scale), MIN_SIDE)


def layout(masks: np.ndarray, classes: int) -> np.ndarray:
    """How much of each part of the image each class takes, among its labelled pixels."""
    planes = torch.from_numpy(masks[:, None] == np.arange(classes, dtype=np.uint8)[:, None, None]).float()
    cells = [adaptive_avg_pool2d(planes, grid) for grid in _LAYOUT_GRIDS]
    shares = [each / each.sum(dim=1, keepdim=True).clamp(min=0.25) for each in cells]
    # The root lets a few pixels of a rare class count.
    return torch.cat([each.sqrt().flatten(1) for each in shares], dim=1).numpy()


def patches(mask: np.ndarray, classes: int, size: tuple[int, int]) -> np.ndarray:
    """One row a class: its separate patches, its outline and its extent, which tell counts far better than area."""
    planes = resize_mask(mask, size) == np.arange(classes)[:, None, None]
    # Patches are numbered plane after plane.
    numbered = np.maximum.accumulate(ndimage.label(planes, _WITHIN_A_PLANE)[0].max(axis=(1, 2)))
    outlines = [np.diff(planes, axis=axis).sum(axis=(1, 2)) / 2 for axis in (1, 2)]
    extents = [planes.any(axis=axis).sum(axis=1) for axis in (1, 2)]
    counts = np.column_stack([np.diff(numbered, prepend=0), *outlines, *extents])
    return np.hstack([np.sqrt(counts) / 2, np.log1p(counts)]).astype(np.float32)


def speckle(image: np.ndarray) -> np.ndarray:
    """Fine changes of colour, which noise makes and a scene's own detail hardly does."""
    steps = np.abs(np.diff(image @ np.array([-0.5, 1, -0.5], dtype=np.float32), n=2, axis=1))
    typical = np.minimum(steps, 2 * np.median(steps) + 1).mean()
    detail = np.abs(np.diff(image.mean(axis=2, dtype=np.float32), n=2, axis=1))
    # Compression wipes out faint detail and keeps colour from following edges.
    wiped = np.mean(detail < 0.5), np.mean(detail < 2), np.log((steps.mean() + 0.1) / (detail.mean() + 0.1))
    # Its blocks' edges line up, which makes some columns rougher than their neighbours.
    blocks = np.log((np.abs(np.diff(detail.mean(axis=0))).mean() + 0.01) / (detail.mean() + 0.1))
    return np.array([typical, np.sqrt(typical), np.log1p(typical), *wiped, blocks], dtype=np.float32)


def _opponents(image: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Brightness, warmth and tint."""
    red, green, blue = np.log(image.transpose(2, 0, 1).astype(np.float32) + 8)
    return (red + green + blue) / 3, red - blue, green - (red + blue) / 2


def surfaces(image: np.ndarray, mask: np.ndarray, classes: int) -> np.ndarray:
    """One row a class: its colour beside the image's, that of what stands out in it, and its grain at three scales.

    A box round a thin object is mostly background, so a mean alone would hide the object's colour.
    """
    planes, rows = np.array(_opponents(image)), np.zeros((classes, _SURFACE_MEASURES), dtype=np.float32)
    planes -= np.median(planes[:, ::4, ::4], axis=(1, 2), keepdims=True)
    for kind in np.flatnonzero(np.bincount(mask.ravel(), minlength=classes)[:classes]):
        down, across = (each[:: len(each) // _MOST_SAMPLED + 1] for each in np.nonzero(mask == kind))
        own, beside = planes[:, down, across], np.maximum(across - _GRAIN_STEPS, 0)
        standing_out, same = (
            np.square(own - np.median(own, axis=1, keepdims=True)).sum(axis=0) + 1e-6,
            mask[down, beside] == kind,
        )
        grain = (np.abs(own[0] - planes[0, down, beside]) * same).sum(axis=1) / (same.sum(axis=1) + 1)
        colours = np.vstack([own, np.hypot(*own[1:])]) @ standing_out / standing_out.sum()
        rows[kind] = [1, *np.percentile(own, [4, 20, 50, 80, 96], axis=1).ravel(), *colours, *np.sqrt(grain)]
    return rows


def look(image: np.ndarray, mask: np.ndarray | None, classes: int) -> np.ndarray:
    """Brightness, colour and fine detail: of the whole image, of bands across it, and of each class."""
    brightness, warmth, tint = _opponents(image)
    fine, coarse = (np.abs(brightness - np.roll(brightness, step, axis=1)) for step in (1, 4))
    measures = np.stack([brightness, warmth, tint, np.hypot(warmth, tint), fine]).reshape(5, -1)
    overall = measures.mean(axis=1)
    parts = [
        overall,
        np.percentile(brightness[::2, ::2], [2, 10, 30, 50, 70, 90, 98]),
        np.log(np.percentile(fine[::2, ::2], [25, 50, 90, 99]) + 2e-3),
        [np.log((np.square(fine).mean() + 1e-6) / (np.square(coarse).mean() + 1e-6))],
        _fall_off(brightness[::4, ::4]),
        *(band.mean(axis=1) for band in np.array_split(measures, _BANDS, axis=1)),
    ]
    if mask is not None:
        areas = np.bincount(mask.ravel(), minlength=UNLABELLED)[:classes]
        # An absent class looks like the image as a whole.
        parts += [np.bincount(mask.ravel(), row - row.mean(), UNLABELLED)[:classes] / (areas + 20) for row in measures]
    return np.concatenate(parts).astype(np.float32)


def _fall_off(brightness: np.ndarray) -> list[float]:
    """How it falls towards the sides, the top and bottom, and the corners."""
    down, across = (np.square(np.linspace(-1, 1, side)) for side in brightness.shape)
    return [
        float(np.mean(brightness * (each - each.mean()))) * 5
        for each in (across, down[:, None], across * down[:, None])
    ]


def glance(images: np.ndarray) -> np.ndarray:
    """A grey thumbnail, which says where things are when no label does."""
    grey = torch.from_numpy(images).float().mean(dim=-1)[:, None] / 255
    return adaptive_avg_pool2d(grey, _GLANCE).flatten(1).numpy()


def figure(image: np.ndarray) -> np.ndarray:
    """A thumbnail of whatever stands out, centred and scaled, so that its pose shows wherever it is."""
    grey = image[:: -(-len(image) // 64), :: -(-len(image) // 64)].mean(axis=2, dtype=np.float32)
    weights, places = np.abs(grey - np.median(grey)).ravel() + 1e-6, np.indices(grey.shape).reshape(2, -1)
    centre = places @ weights / weights.sum()
    reach = 2.2 * np.sqrt(np.square(places.T - centre).mean(axis=1) @ weights / weights.sum())
    points = centre[:, None, None] + reach * np.mgrid[-1 : 1 : _FIGURE * 1j, -1 : 1 : _FIGURE * 1j]
    thumbnail = ndimage.map_coordinates(ndimage.gaussian_filter(grey, reach / 10), points, order=1, mode="nearest")
    return ((thumbnail - thumbnail.mean()) / (thumbnail.std() + 1e-6)).ravel()


def content(features: np.ndarray) -> np.ndarray:
    """The backbone's features, averaged over bands across the image."""
    bands = np.array_split(features, min(_BANDS, features.shape[1]), axis=1)
    return np.concatenate([band.mean(axis=(1, 2), dtype=np.float32) for band in bands], axis=1)


def sizes(boxes: np.ndarray, classes: int) -> np.ndarray:
    """One row a class: how many boxes, how large, how low, and how their size grows down the image.

    On level ground that growth is the objects' height over the camera's, whatever the lens.
    """
    rows = np.zeros((classes, _SIZE_MEASURES), dtype=np.float32)
    for kind in np.unique(boxes[:, 0]).astype(int):
        left, top, right, bottom = boxes[boxes[:, 0] == kind, 1:].T
        height, whole = bottom - top + 1e-3, np.where(bottom < 0.99, 1, 0.01)
        spread, drop = (each - np.average(each, weights=whole) for each in (height, bottom))
        measures = np.log(height), bottom, np.log((right - left + 1e-3) / height), np.abs(left + right - 1)
        measures += tuple(np.arcsinh((edge - 0.5) / height) for edge in (top, bottom))
        rows[kind] = [
            1,
            np.sqrt(len(height)),
            np.tanh((whole * spread) @ (drop - spread) / (whole @ spread**2 + 2e-3)),
            *np.quantile(measures, [0, 0.5, 1], axis=1).ravel(),
            *np.sqrt(np.exp(-2 * np.square(np.log(height)[:, None] - _HEIGHTS)).sum(axis=0)),
        ]
    return rows
