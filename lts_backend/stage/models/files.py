"""Models that a grammar names by their file."""

import os
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from .model import Model, Number, Word

SUFFIXES = (".blend", ".glb", ".gltf", ".fbx", ".obj", ".stl", ".ply", ".usd", ".usda", ".usdc", ".usdz")
UNITLESS = (".obj", ".stl", ".ply")
METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254}
PACKED = "packed-files"  # holds a folder for each file of a pack, with all that it needs
MIRROR = "LTS_MIRROR"  # on a cluster's node, this variable names the folder that holds copies of the driver's files
NODE_INPUTS = "inputs"  # the attribute that holds a node's Geometry Nodes inputs

FILE = Model(
    {"size": Number(0, 0, 1e5), "units": Word(tuple(METRES)), "up": Word(("auto", "z", "y", "x"))}, imported=True
)


def is_file(asset: str) -> bool:
    return not asset.startswith("builtin:")


def local(path: str) -> str:
    """Where this process finds a file that a grammar names."""
    mirror = os.environ.get(MIRROR)
    if not mirror or PurePath(os.path.normpath(path)).is_relative_to(mirror):
        return path
    return str(PurePath(mirror, *PurePath(os.path.normpath(path)).parts[1:]))  # no `..` leads out of it


def file_and_part(asset: str) -> tuple[str, str]:
    """`kit.blend#Wheel` names one object or collection."""
    at = asset.lower().rfind(".blend#")
    return (asset, "") if at < 0 else (asset[: at + len(".blend")], asset[at + len(".blend#") :])


def suffix_of(asset: str) -> str:
    return PurePath(file_and_part(asset)[0]).suffix.lower()


def file_scale(attributes: Mapping[str, Any], longest: float) -> float:
    """From the imported mesh, with this longest side, to metres."""
    return attributes["size"] / longest if attributes.get("size") else METRES[attributes.get("units", "m")]
