"""What the sampler knows of a model file. Blender measures each once, and the result is kept by the file's hash."""

import atexit
import hashlib
import json
import os
import threading
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..blender import Blender
from ..errors import BlenderError, FileError
from ..files import CACHE, digest_of, read_json, write_json
from ..stage.models.files import file_and_part
from ..stage.models.model import Attribute, Colour, Number
from ..stage.models.surfaces import built_in_inputs
from .hulls import hull_points

_VERSION = 1
_PATIENCE_SECONDS = 600
_KINDS: dict[str, Attribute] = {
    "number": Number(0),
    "whole": Number(0, -(2**31), 2**31 - 1, whole=True),
    "flag": Number(0, 0, 1, whole=True),
    "colour": Colour((1, 1, 1)),
}


class Survey(NamedTuple):
    hull: np.ndarray  # (N, 3), standing on the origin, in metres if the format has units
    materials: dict[str, Attribute]  # what `set` reaches
    nodes: dict[str, Attribute]  # likewise, of Geometry Nodes, which change the mesh
    files: list[str]  # itself, and all that it reads
    bare: bool  # it has no material of its own
    blocked_drivers: bool

    @property
    def size(self) -> np.ndarray:
        return np.ptp(self.hull, axis=0)


class _Surveyor:
    """One Blender for the whole process, started when a model is first unknown."""

    executable: str | None = None
    _blender: Blender | None = None
    _lock = threading.Lock()

    def describe(self, asset: str, up: str, inputs: dict[str, Any]) -> dict[str, Any]:
        with self._lock:
            try:
                if self._blender is None:
                    self._blender = Blender(self.executable, {"device": "cpu", "threads": 1})
                    self._blender.receive(_PATIENCE_SECONDS)
                self._blender.send(
                    {"describe": {"asset": asset, "up": up, "inputs": inputs, "folder": self._blender.folder}}
                )
                found = self._blender.receive(_PATIENCE_SECONDS)
            except BlenderError as error:
                self.close()
                raise FileError(f"{asset}: {error}") from None
            return found | {"vertices": hull_points(np.load(found["vertices"])).tolist()}

    def close(self) -> None:
        if self._blender:
            self._blender.close()
        self._blender = None


_SURVEYOR = _Surveyor()
atexit.register(_SURVEYOR.close)
if hasattr(os, "register_at_fork"):  # a data loader's process must not share its pipes
    os.register_at_fork(before=_SURVEYOR.close)


def measure_with(blender: str | None) -> None:
    """Name the executable that measures, in place of the wheel. Files may have changed since, so all is forgotten."""
    _SURVEYOR.close()
    _SURVEYOR.executable = blender
    survey.cache_clear()


@lru_cache(maxsize=1024)
def survey(asset: str, up: str = "auto", inputs: tuple[tuple[str, Any], ...] = ()) -> Survey:
    """Only the artist's own Geometry Nodes inputs are kept on disk: others hardly ever come again."""
    found = _SURVEYOR.describe(asset, up, dict(inputs)) if inputs else _kept(asset, up)
    own = {name: _KINDS[kind] for name, kind in found["materials"].items()}
    nodes = {name: _KINDS[kind] for name, kind in found["nodes"].items()}
    files = [file_and_part(asset)[0], *found["files"]]
    return Survey(
        np.array(found["vertices"]),
        own | built_in_inputs(found["built_in"]),
        nodes,
        files,
        bool(found["built_in"]),
        found["blocked_drivers"],
    )


def _kept(asset: str, up: str) -> dict[str, Any]:
    model = Path(file_and_part(asset)[0])
    name = hashlib.sha256(json.dumps([_VERSION, asset, up]).encode()).hexdigest()
    path = CACHE / "models" / f"{name}.json"
    beside = [str(each) for each in (model.with_suffix(".bin"), model.with_suffix(".mtl")) if each.is_file()]
    if path.exists() and (found := read_json(path))["digest"] == digest_of([model, *found["files"], *beside]):
        return found
    found = _SURVEYOR.describe(asset, up, {})
    found["files"] += beside
    write_json(path, found | {"digest": digest_of([model, *found["files"], *beside])})
    return found
