"""The pictures that the digits template needs."""

import io
from pathlib import Path

import numpy as np

from ..errors import DatasetError
from ..files import CACHE


def mnist_folder(named: str | Path | None) -> Path:
    """Without one named, torchvision downloads MNIST once, and checks its hashes."""
    if named is not None:
        return Path(named)
    from torchvision.datasets import MNIST

    try:
        return Path(MNIST(CACHE, download=True).raw_folder)
    except (RuntimeError, OSError):
        raise DatasetError("Could not download MNIST. Name a folder with its four idx files, with --models.") from None


def digit_stacks(pictures: np.ndarray, digits: np.ndarray) -> dict[str, bytes]:
    """The files that the digits template names."""
    streams = {digit: io.BytesIO() for digit in range(10)}
    for digit, stream in streams.items():
        np.save(stream, pictures[digits == digit])
    return {f"digits/{digit}.npy": stream.getvalue() for digit, stream in streams.items()}
