"""Writes a dataset in the format asked for."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import OpenEXR
from PIL import Image

from ..files import atomic, read_json, write_json
from ..render.frame import Quality, Shot
from .formats import WRITERS
from .images import write_image
from .record import Labelling, Output, Record, split_folder

UNFINISHED = "UNFINISHED"
REAL = "real-"  # begins a real photo's name


def shot_for(format: str, size: tuple[int, int], quality: Quality) -> Shot:
    """With all that the format has a place for."""
    return Shot(size, quality, objects=format != "masks", occlusion=format == "kitti")


class DatasetWriter:
    """Writes images one by one. An image's file in `scenes/` is written last, and marks it as done."""

    def __init__(self, folder: Path, format: str, labelling: Labelling, maps: Iterable[str] = ()) -> None:
        """`maps` name the arrays of a frame to save beside it."""
        self._folder, self._format, self._labelling, self._maps = folder, WRITERS[format], labelling, tuple(maps)

    def written(self) -> set[str]:
        """The stems of the images that are whole."""
        scenes = self._folder.glob("scenes/[!.]*.json")
        return {path.stem for path in scenes if (self._folder / read_json(path)["image"]).exists()}

    def add(self, record: Record) -> None:
        (self._folder / UNFINISHED).touch()
        image = self._format.image_path(record, self._labelling)
        write_image(self._folder / image, Image.fromarray(record.colour))
        labels = self._format.write(self._folder, record, self._labelling)
        scene = {"image": image.as_posix(), "split": record.split, "labels": labels}
        if frame := record.frame:
            for name in self._maps:
                _write_exr(split_folder(self._folder, record.split) / name / f"{record.stem}.exr", getattr(frame, name))
            camera = {"intrinsics": frame.intrinsics.tolist(), "world_to_camera": frame.world_to_camera.tolist()}
            scene = {**_shareable(frame.graph.to_dict()), **camera, **scene}
        write_json(self._folder / "scenes" / f"{record.stem}.json", scene)

    def finish(self, stems: Iterable[str]) -> None:
        scenes = ((stem, read_json(self._folder / "scenes" / f"{stem}.json")) for stem in stems)
        outputs = (Output(scene["split"], stem, scene["labels"]) for stem, scene in scenes)
        self._format.finish(self._folder, self._labelling, outputs)
        (self._folder / UNFINISHED).unlink(missing_ok=True)


def _shareable(graph: dict[str, Any]) -> dict[str, Any]:
    """Files keep their names, and lose the folders of the machine that they are on."""

    def named(values: dict[str, Any]) -> dict[str, Any]:
        return {
            key: Path(each).name if isinstance(each, str) and Path(each).is_absolute() else each
            for key, each in values.items()
        }

    for node in graph["nodes"]:
        node |= named({"asset": node["asset"]}) | {key: named(node[key]) for key in ("attributes", "materials")}
    return graph


def _write_exr(path: Path, values: np.ndarray) -> None:
    channels = {"Z" if values.ndim == 2 else "RGB": np.ascontiguousarray(values, dtype=np.float32)}
    with atomic(path) as partial:
        OpenEXR.File({"compression": OpenEXR.ZIP_COMPRESSION, "type": OpenEXR.scanlineimage}, channels).write(
            str(partial)
        )
