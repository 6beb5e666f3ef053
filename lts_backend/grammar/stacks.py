"""Stacks of pictures that a grammar names."""

import numpy as np

from ..stage.models.pictures import LARGEST_SIDE, open_stack
from ..yamlfile import Field


def checked_stack(field: Field) -> str:
    """Its absolute path, which workers can open from anywhere."""
    path = str(field.path().resolve())
    open_stack.cache_clear()
    try:
        stack = open_stack(path)
    except FileNotFoundError:
        field.fail(f"there is no file {path}")
    except (OSError, ValueError, EOFError):
        field.fail(f"{path} is not a NumPy .npy file")
    shaped = isinstance(stack, np.ndarray) and stack.ndim >= 3 and stack.shape[3:] in ((), (3,)) and stack.size
    if not shaped or stack.dtype != np.uint8 or max(stack.shape[1:3]) > LARGEST_SIDE:
        field.fail(f"{path} must hold uint8 pictures, as (N, H, W) or (N, H, W, 3), of up to {LARGEST_SIDE} a side")
    return path
