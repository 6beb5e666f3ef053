"""Groups of photos that are too alike to count as separate evidence."""

import re
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import numpy as np

from .copies import original_name
from .images import read_photo

_RUNS = 24  # sequences are cut into about this many runs in all
_THUMBNAIL = (24, 18)
_NEAR, _SAME = 0.03, 0.0005  # differences between thumbnails, as one less their correlation
_SHARE_OF_USUAL = 0.04
_BLOCK = 512


def group_photos(photos: Sequence[Path]) -> np.ndarray:
    """A group number for each photo, counted from 0 in order.

    A group is a run of neighbours in a numbered sequence, joined with their copies and near copies.
    """
    from scipy.cluster.hierarchy import DisjointSet

    groups, originals = DisjointSet(range(len(photos))), dict[str, int]()
    for index, photo in enumerate(photos):
        groups.merge(index, originals.setdefault(str(photo.with_name(original_name(photo) or photo.stem)), index))
    run = max(1, round(len(originals) / _RUNS))
    for _, sequence in groupby(originals, lambda name: re.sub(r"\d+$", "", name)):
        members = [originals[name] for name in sequence]
        for position, index in enumerate(members):
            groups.merge(index, members[position - position % run])
    thumbnails = np.array([read_photo(photo, _THUMBNAIL).mean(axis=2) for photo in photos], dtype=np.float32)
    # Without each row's mean, since any two photos of bright sky over dark ground would correlate.
    detail = (thumbnails - thumbnails.mean(axis=2, keepdims=True)).reshape(len(photos), -1)
    detail /= np.linalg.norm(detail, axis=1, keepdims=True) + 1e-6
    # From a fixed camera all photos are alike, and copies are those far more alike than is usual among them.
    alike = 1 - np.clip(_SHARE_OF_USUAL * (1 - np.square(detail.mean(axis=0)).sum()), _SAME, _NEAR)
    for start in range(0, len(photos), _BLOCK):
        for offset, first_alike in enumerate((detail[start : start + _BLOCK] @ detail.T > alike).argmax(axis=1)):
            if detail[start + offset].any():
                groups.merge(start + offset, int(first_alike))
    numbers: dict[int, int] = {}
    return np.array([numbers.setdefault(groups[index], len(numbers)) for index in range(len(photos))])


def evenly_spread(count: int, most: int) -> list[int]:
    """At most `most` of the indices below `count`."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int).tolist()
