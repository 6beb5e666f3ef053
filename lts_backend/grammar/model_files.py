"""What the sampler knows of a model file. Blender measures each once, and the result is kept by the file's hash."""

import atexit
import hashlib
import json
import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np
from filelock import FileLock

from ..blender import Blender
from ..errors import BlenderError, DatasetError, FileError
from ..files import CACHE, digest_of, read_json, write_json
from ..imagefile import check_texture
from ..stage.models.files import file_and_part, local
from ..stage.models.model import Attribute, Colour, Number
from ..stage.models.scenery import LOOK_STOPS
from ..stage.models.surfaces import built_in_inputs
from .hulls import hull_points

_VERSION = 3
_COMPANIONS = (".mtl", ".bin", ".glbin", ".glbuf")
_PATIENCE_SECONDS = 600
_KINDS: dict[str, Attribute] = {
    "number": Number(0),
    "share": Number(0, 0, 1),
    "whole": Number(0, -(2**31), 2**31 - 1, whole=True),
    "flag": Number(0, 0, 1, whole=True),
    "colour": Colour((1, 1, 1)),
}


class Survey(NamedTuple):
    hull: np.ndarray  # (N, 3), standing on the origin, in metres if the format has units
    bounds: tuple[list[float], list[float]]  # their centre, and half their sides
    materials: dict[str, Attribute]  # what `set` reaches
    nodes: dict[str, Attribute]  # likewise, of Geometry Nodes, which change the mesh
    files: list[str]  # itself, and all that it reads
    bare: bool  # it has no material of its own
    blocked_drivers: bool

    @property
    def size(self) -> np.ndarray:
        return 2 * np.array(self.bounds[1])


class SetSurvey(NamedTuple):
    triangles: np.ndarray  # (N, 3, 3), piece after piece
    counts: list[int]  # of each piece
    lineages: list[list[str]]  # each piece's object, and then its parents
    look: np.ndarray  # the sRGB of each red, green and blue among LOOK_STOPS
    files: list[str]
    number: int  # tells it from an earlier survey of the same path


class _Surveyor:
    """One Blender for the whole process, started when a model is first unknown."""

    executable: str | None = None
    _blender: Blender | None = None
    _lock, _numbers = threading.Lock(), count()

    def describe(self, asset: str, up: str, inputs: dict[str, Any]) -> dict[str, Any]:
        with self._asked(asset, describe="model", asset=asset, up=up, inputs=inputs) as found:
            return found | {"vertices": hull_points(np.load(found["vertices"])).tolist()}

    def describe_set(self, path: str) -> SetSurvey:
        from PIL import Image

        with self._asked(path, describe="set", path=path) as found, Image.open(found["look"]) as image:
            look = np.asarray(image, dtype=np.float32).reshape(*[len(LOOK_STOPS)] * 3, 3) / 255
            triangles, files = np.load(found["triangles"]), [path, *found["files"]]
            return SetSurvey(triangles, found["counts"], found["lineages"], look, files, next(self._numbers))

    @contextmanager
    def _asked(self, file: str, **request: Any) -> Iterator[dict[str, Any]]:
        """The files that a reply names last until the next request."""
        with self._lock:
            try:
                if self._blender is None:
                    self._blender = Blender(self.executable, {"device": "cpu", "threads": 1, "memory": 0})
                    self._blender.reply(_PATIENCE_SECONDS)
                found = self._blender.reply(_PATIENCE_SECONDS, request)
                textures = found.pop("textures")
                for path, name in (found.pop("packed") | dict(zip(textures, textures, strict=True))).items():
                    check_texture(Path(path), name)
                self._blender.reply(_PATIENCE_SECONDS, {"describe": "textures", "paths": textures})
            except (BlenderError, DatasetError) as error:
                self.close()
                raise FileError(f"{file}: {error}") from None
            yield found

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
    survey_set.cache_clear()


@lru_cache(maxsize=8)
def survey_set(path: str) -> SetSurvey:
    return _SURVEYOR.describe_set(path)


@lru_cache(maxsize=1024)
def survey(asset: str, up: str = "auto", inputs: tuple[tuple[str, Any], ...] = ()) -> Survey:
    """Only the artist's own Geometry Nodes inputs are kept on disk: others hardly ever come again."""
    found = _SURVEYOR.describe(asset, up, dict(inputs)) if inputs else _kept(asset, up)
    own, nodes = ({name: _input(*each) for name, each in found[key].items()} for key in ("materials", "nodes"))
    files, hull = [file_and_part(asset)[0], *found["files"]], np.array(found["vertices"])
    return Survey(
        hull,
        (((hull.min(axis=0) + hull.max(axis=0)) / 2).tolist(), (np.ptp(hull, axis=0) / 2).tolist()),
        own | built_in_inputs(found["built_in"]),
        nodes,
        files,
        bool(found["built_in"]),
        found["blocked_drivers"],
    )


def _input(kind: str, value: Any) -> Attribute:
    return replace(known, default=value + 0) if isinstance(known := _KINDS[kind], Number) else known


def _companions(model: Path) -> list[str]:
    """The material libraries and buffers that its importer reads, of which Blender keeps no record."""
    names = [model.with_suffix(".mtl").name]
    if model.suffix.lower() == ".obj":
        names += (os.fsdecode(each.strip(b' "\r')) for each in re.findall(rb"(?m)^mtllib (.+)", model.read_bytes()))
    elif model.suffix.lower() == ".gltf":
        with suppress(ValueError, KeyError, TypeError, RecursionError):  # the importer says what is wrong
            names += (unquote(each["uri"]) for each in read_json(model)["buffers"])
    # By their endings, or a stranger's model could have any of the user's files packed with it.
    named = (str(model.parent / name) for name in names if name.lower().endswith(_COMPANIONS))
    return list(filter(os.path.isfile, dict.fromkeys(named)))


def _kept(asset: str, up: str) -> dict[str, Any]:
    model = Path(local(file_and_part(asset)[0]))
    name = hashlib.sha256(json.dumps([_VERSION, asset, up]).encode()).hexdigest()
    path = Path(local(str(CACHE / "models" / f"{name}.json")))
    beside = _companions(model)
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):  # of a machine's many workers, one measures
        if path.exists() and (found := read_json(path))["digest"] == digest_of([model, *found["files"], *beside]):
            return found
        found = _SURVEYOR.describe(asset, up, {})
        found["files"] += beside
        write_json(path, found | {"digest": digest_of([model, *found["files"], *beside])})
    return found
