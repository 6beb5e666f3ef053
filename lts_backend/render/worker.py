"""One long-lived Blender process that renders."""

from collections.abc import Sequence
from typing import Any

from .. import machine
from ..blender import Blender
from ..errors import SetupError
from ..grammar.graph import SceneGraph
from .frame import Shot
from .hardware import Hardware

# A scene may take this long before its worker counts as hung. A GPU's first render compiles kernels for minutes.
_PATIENCE_SECONDS, _PATIENCE_PER_PIXEL = 600, 1e-3
_SHOWN = ("id", "asset", "variant", "label", "attributes", "materials", "matrix")


class Worker(Blender):
    """Starts at once; `ready` waits for it."""

    def __init__(self, hardware: Hardware, slot: int, cores: list[int], memory: float) -> None:
        self._hardware, self._about = hardware, dict[str, Any]()
        self.scenes_rendered = 0
        settings = {"device": hardware.device, "slot": slot, "threads": len(cores), "memory": memory}
        super().__init__(hardware.blender, settings, cores)

    def ready(self) -> dict[str, Any]:
        """Blender's `version`, the `gpus` that it finds, whether it has a `denoiser`, and its passes' `channels`."""
        if not self._about:
            self._about = self.reply(_PATIENCE_SECONDS)
            if machine.core_count() < len(machine.allowed_cores()):  # other containers may have chosen the same cores
                self.release_cores()
            if self._hardware.device == "gpu" and not self._about["gpus"]:
                raise SetupError(
                    "A GPU was asked for, but Blender finds none with OptiX, CUDA, HIP, Metal or oneAPI. "
                    "Install the card's driver, or use --device cpu."
                )
        return self._about

    def render(self, graphs: Sequence[SceneGraph], shot: Shot, folder: str) -> list[dict[str, Any]]:
        """Each scene's geometry, and the files in `folder` that hold its passes."""
        self.ready()
        self.scenes_rendered += len(graphs)
        scenes = [
            {
                "stem": f"{folder}/{number}-",
                "nodes": [{key: vars(node)[key] for key in _SHOWN} for node in graph.placed if node.asset],
            }
            for number, graph in enumerate(graphs)
        ]
        patience = _PATIENCE_SECONDS + _PATIENCE_PER_PIXEL * shot.size[0] * shot.size[1] * len(graphs)
        return self.reply(patience, {"shot": vars(shot), "scenes": scenes})["scenes"]
