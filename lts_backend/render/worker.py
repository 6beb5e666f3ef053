"""One long-lived Blender process that renders."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import OpenEXR

from ..blender import Blender
from ..errors import BlenderError
from ..grammar.graph import SceneGraph
from .frame import Shot
from .hardware import Hardware

# A scene may take this long before its worker counts as hung. A GPU's first render compiles kernels for minutes.
_PATIENCE_SECONDS, _PATIENCE_PER_PIXEL = 600, 1e-3


@dataclass(frozen=True)
class Passes:
    light: np.ndarray  # (H, W, 3) linear
    index: np.ndarray  # (H, W) node id plus one, or 0
    depth: np.ndarray  # (H, W) metres
    silhouette_areas: dict[int, int]  # pixels with nothing in front, by index
    shapes: list[dict[str, Any]]
    intrinsics: list[list[float]]
    world_to_camera: list[list[float]]
    normals: np.ndarray | None  # (H, W, 3) in world axes


class Worker(Blender):
    """Starts at once; `ready` waits for it."""

    def __init__(self, hardware: Hardware, cores: list[int]) -> None:
        self._hardware, self._about = hardware, dict[str, Any]()
        super().__init__(hardware.blender, {"device": hardware.device, "threads": len(cores)}, cores)

    def ready(self) -> dict[str, Any]:
        """Blender's `version`, its `gpu` if it uses one, and whether it has a `denoiser`."""
        if not self._about:
            self._about = self.receive(_PATIENCE_SECONDS)
            if self._hardware.device == "gpu" and not self._about["gpu"]:
                raise BlenderError(
                    "A GPU was asked for, but Blender finds none with OptiX, CUDA, HIP, Metal or oneAPI. "
                    "Install the card's driver, or use --device cpu."
                )
        return self._about

    def render(self, graph: SceneGraph, shot: Shot) -> Passes:
        self.ready()
        self.send({**vars(shot), "nodes": [vars(node) for node in graph.placed], "folder": self.folder})
        reply = self.receive(_PATIENCE_SECONDS + _PATIENCE_PER_PIXEL * shot.size[0] * shot.size[1])
        colour = self._read(reply["colour"])
        labels = colour if reply["labels"] == reply["colour"] else self._read(reply["labels"])
        areas: dict[int, int] = {}
        for path in reply["silhouettes"]:
            areas.update(np.column_stack(np.unique(self._read(path)["index"].astype(int), return_counts=True)).tolist())
        return Passes(
            colour["light"],
            labels["index"][..., 0].astype(np.uint16),
            labels["depth"][..., 0],
            areas,
            reply["shapes"],
            reply["intrinsics"],
            reply["world_to_camera"],
            labels.get("normals"),
        )

    def _read(self, path: str) -> dict[str, np.ndarray]:
        with OpenEXR.File(path, separate_channels=True) as file:
            found = {key.partition(".")[2]: each.pixels for part in file.parts for key, each in part.channels.items()}
        channels = self._about["channels"].items()
        return {name: np.dstack([found[key] for key in keys]) for name, keys in channels if keys[0] in found}
