"""MNIST (LeCun, Cortes and Burges), from its idx files."""

import gzip
import zlib
from pathlib import Path

import numpy as np

from ..errors import DatasetError
from .listing import visible_files
from .names import plain_name

_SIDE, _MOST_BYTES = 28, 50_000_000


def read_mnist(folder: Path, split: str) -> tuple[np.ndarray, np.ndarray]:
    """The (N, 28, 28) pictures of `train` or `t10k`, and their digits."""
    pictures, digits = (_idx(folder, f"{split}-{kind}", header) for kind, header in (("images", 16), ("labels", 8)))
    if len(pictures) != len(digits) * _SIDE**2 or set(digits.tolist()) != set(range(10)):
        raise DatasetError(f"{folder}: the {split} files are not MNIST's, or are cut short")
    return pictures.reshape(-1, _SIDE, _SIDE), digits


def _idx(folder: Path, name: str, header: int) -> np.ndarray:
    path = next((path for path in visible_files(folder) if plain_name(path.name).startswith(name)), None)
    if path is None:
        raise DatasetError(f"{folder} has no file named {name}-..., which is one of MNIST's four")
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            return np.frombuffer(file.read(_MOST_BYTES)[header:], dtype=np.uint8)
    except (OSError, EOFError, zlib.error) as error:
        raise DatasetError(f"{path}: {error}") from None
