"""Reads the files that a worker wrote."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import OpenEXR

Channels = Mapping[str, list[str]]
_SHARED = 0.06  # with each neighbour, which makes a box filter as wide as Cycles' usual one


@dataclass(frozen=True)
class Passes:
    light: np.ndarray | None  # (H, W, 3) linear
    index: np.ndarray  # (H, W) node id plus one, or 0
    depth: np.ndarray  # (H, W) metres
    silhouette_areas: dict[int, int]  # pixels with nothing in front, by index
    shapes: list[dict[str, Any]]
    intrinsics: list[list[float]]
    world_to_camera: list[list[float]]
    normals: np.ndarray | None  # (H, W, 3) in world axes
    cycles_seconds: float


def read_passes(reply: Mapping[str, Any], channels: Channels, normals: bool) -> Passes:
    """OpenEXR skips the passes that a file was cut short in, and one that is needed then raises a KeyError."""
    labels = _read(reply["labels"], channels)
    colour = labels if reply["colour"] in (None, reply["labels"]) else _read(reply["colour"], channels)
    areas: dict[int, int] = {}
    for path in reply["silhouettes"]:
        counts = np.bincount(_read(path, channels)["index"][0].astype(int).ravel()).tolist()
        areas |= {index: count for index, count in enumerate(counts) if count}
    return Passes(
        _light(colour["light"], reply["boxed"]) if reply["colour"] else None,
        labels["index"][0].astype(np.uint16),
        labels["depth"][0],
        areas,
        reply["shapes"],
        reply["intrinsics"],
        reply["world_to_camera"],
        np.dstack(labels["normals"]) if normals else None,
        reply["cycles_seconds"],
    )


def _light(planes: list[np.ndarray], boxed: bool) -> np.ndarray:
    light = np.nan_to_num(np.array(planes), copy=False, posinf=0)
    for lines in (light, light.swapaxes(1, 2)) if boxed else ():
        flow = _SHARED * np.diff(lines, axis=1)
        lines[:, :-1] += flow
        lines[:, 1:] -= flow
    return np.dstack(list(light))


def _read(path: str, channels: Channels) -> dict[str, list[np.ndarray]]:
    with OpenEXR.File(path, separate_channels=True) as file:
        found = {key.partition(".")[2]: each.pixels for part in file.parts for key, each in part.channels.items()}
    return {name: [found[key] for key in keys] for name, keys in channels.items() if keys[0] in found}
