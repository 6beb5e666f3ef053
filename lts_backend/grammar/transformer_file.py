"""A trained transformer on disk: safetensors, with its description as metadata."""

import json
from itertools import pairwise
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from ..errors import FileError
from .schema import PLACEMENT
from .transformer import EDGES, LAYERS, SIZES, Transformer

FILE_NAME = "transformer.safetensors"
_FORMAT = 1


def describe(transformer: Transformer) -> dict[str, object]:
    return {key: value for key, value in vars(transformer).items() if key != "weights"}


def restored(description: dict, weights: dict[str, np.ndarray]) -> Transformer:
    kinds, slots, mutable = (tuple(map(str, description[key])) for key in ("kinds", "slots", "mutable"))
    return Transformer(kinds, slots, mutable, bool(description["residual"]), weights)


def transformer_bytes(transformer: Transformer) -> bytes:
    return save(dict(transformer.weights), {"lts": json.dumps({"format": _FORMAT, **describe(transformer)})})


def load_transformer(path: Path) -> Transformer:
    try:
        with safe_open(path, "numpy") as file:
            description, names = json.loads(file.metadata()["lts"]), file.keys()
            if description["format"] > _FORMAT:
                raise FileError(f"{path} was written by a later version of lts. Upgrade lts.")
            transformer = restored(description, {name: file.get_tensor(name) for name in names})
        hidden = len(transformer.weights["encoder.0.bias"]), len(transformer.weights["encoder.1.bias"])
    except FileNotFoundError:
        raise FileError(f"there is no file {path}. Keep it beside the grammar that names it.") from None
    except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
        raise FileError(f"{path} is not a transformer that lts wrote ({error})") from None
    shapes = {name: each.shape for name, each in transformer.weights.items() if np.isfinite(each).all()}
    if shapes != weight_shapes(transformer, hidden) or not {*transformer.slots} <= PLACEMENT.keys():
        raise FileError(f"{path}: its weights are damaged")
    return transformer


def weight_shapes(transformer: Transformer, hidden: tuple[int, int]) -> dict[str, tuple[int, ...]]:
    """The decoder mirrors the encoder."""
    ends = len(transformer.kinds) + len(transformer.slots) + SIZES
    shapes: dict[str, tuple[int, ...]] = {}
    for layer, sides in zip(LAYERS, pairwise((ends, *hidden, hidden[0], ends)), strict=True):
        shapes |= {f"{layer}.bias": sides[1:], **{f"{layer}.{edge}": sides for edge in EDGES}}
    return shapes
