"""The black borders that an exporter leaves when it turns, shears or pads a photo."""

from pathlib import Path

import numpy as np

from .copies import original_name
from .images import read_photo, resize_mask

_SIDE, _BLACK, _FRINGE = 160, 24, 3
_LEAST_PICTURE, _LEAST_BLACK_OUTSIDE, _MOST_BLACK_INSIDE = 0.3, 0.002, 0.2


def border(photo: Path, size: tuple[int, int]) -> np.ndarray:
    """(H, W) bool. The picture inside such a border is convex and mostly not black, which a night sky is not."""
    from PIL import Image, ImageDraw
    from scipy import ndimage
    from scipy.spatial import ConvexHull

    nothing = np.zeros(size[::-1], dtype=bool)
    if original_name(photo) is None:
        return nothing
    # The median sees through the speckle that exporters add too.
    lit = ndimage.median_filter(read_photo(photo, (_SIDE, _SIDE)).max(axis=2), 5) > _BLACK
    if not _LEAST_PICTURE < lit.mean() < 1 - _LEAST_BLACK_OUTSIDE:
        return nothing
    points, hull = np.argwhere(lit)[:, ::-1], Image.new("1", (_SIDE, _SIDE))
    ImageDraw.Draw(hull).polygon(points[ConvexHull(points).vertices].ravel().tolist(), fill=1)
    inside = np.array(hull)
    if inside.all() or (~lit[inside]).mean() > _MOST_BLACK_INSIDE:
        return nothing
    return resize_mask(ndimage.binary_dilation(~inside, iterations=_FRINGE, border_value=1), size)


def without_border(image: np.ndarray, outside: np.ndarray) -> np.ndarray:
    """With the picture's own colours carried on outwards."""
    from scipy import ndimage

    if not outside.any():
        return image
    rows, columns = ndimage.distance_transform_edt(outside, return_distances=False, return_indices=True)
    smooth = ndimage.uniform_filter(image[rows, columns], (len(image) // 16 + 1,) * 2 + (1,))
    return np.where(outside[..., None], smooth, image)
