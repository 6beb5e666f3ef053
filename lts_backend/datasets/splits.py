"""Dealing images out to splits."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..errors import DatasetError, LtsError
from .dataset import SPLITS, TRAIN, VAL, Dataset, Example

_GOLDEN = (5**0.5 - 1) / 2
_USUAL_REAL_SHARES = (0.6, 0.4)


def parse_shares(given: str | Sequence[float]) -> tuple[float, ...]:
    """Those of train, val and perhaps test."""
    try:
        shares = np.array(re.split(r"[,/:]", given) if isinstance(given, str) else given, dtype=float)
    except ValueError:
        shares = np.zeros(0)
    if shares.shape not in ((2,), (3,)) or not np.isfinite(shares).all() or shares.min() <= 0:
        raise LtsError(
            f"'{given}' is not a split. Give the shares of train, val and perhaps test, as 80/20 or 80/10/10."
        )
    return tuple((shares / shares.sum()).tolist())


def split_of(index: int, shares: Sequence[float]) -> str:
    """Any number of indices from 0 is dealt in nearly these shares, so extending a dataset moves no image."""
    return SPLITS[np.searchsorted(np.cumsum(shares[:-1]), index * _GOLDEN % 1, side="right")]


def dealt(real: Dataset, shares: Sequence[float] | None) -> list[Example]:
    """Real photos keep their export's splits. Where it has no val, whole groups of its training photos become one."""
    examples = [replace(each, split=each.split or TRAIN) for each in real.examples]
    if any(each.split == VAL for each in examples):
        return examples
    free, kept = ([each for each in examples if (each.split == TRAIN) == side] for side in (True, False))
    groups = real.groups(free).tolist() if free else []
    free = [
        replace(each, split=split_of(group, shares or _USUAL_REAL_SHARES))
        for each, group in zip(free, groups, strict=True)
    ]
    if not any(each.split == VAL for each in free):
        raise DatasetError(f"{real.folder} has too few distinct photos, outside a test split, to validate on")
    return free + kept
