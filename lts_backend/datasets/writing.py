"""Writes a dataset in the format asked for."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import OpenEXR
from PIL import Image

from ..errors import OutputError
from ..files import read_stored, write_bytes
from ..render.frame import Frame, Quality, Shot
from .dataset import SPLITS
from .description import describe_dataset
from .formats import WRITERS
from .images import image_bytes
from .names import ClassMap
from .record import Labelling, Output, Record, of_frame
from .splits import split_of

UNFINISHED = "UNFINISHED"
REAL = "real-"  # begins a real photo's name
_SCENE_KEYS = ("image", "split", "labels")


def shot_for(format: str, size: tuple[int, int], quality: Quality) -> Shot:
    """With all that the format has a place for."""
    return Shot(size, quality, objects=format != "masks", occlusion=format == "kitti")


@dataclass(frozen=True)
class Encoder:
    """Turns an image and its labels into files' contents, wherever it was rendered."""

    format: str
    labelling: Labelling
    source: tuple[str, ...] = ()  # the grammar's classes
    class_map: ClassMap = field(default_factory=ClassMap)
    maps: tuple[str, ...] = ()  # the arrays of a frame to save beside it
    shares: tuple[float, ...] | None = None  # of the splits that frames are dealt to

    def split(self, index: int) -> str | None:
        return split_of(index, self.shares) if self.shares else None

    def of_frame(self, frame: Frame) -> dict[Path, bytes]:
        record = of_frame(frame, self.source, self.class_map, self.labelling)
        return self.of_record(replace(record, split=self.split(frame.graph.index)))

    def of_record(self, record: Record) -> dict[Path, bytes]:
        """The file in `scenes/` comes last, and marks the image as done."""
        image = WRITERS[self.format].image_path(record, self.labelling)
        files, labels = WRITERS[self.format].encode(record, self.labelling)
        files[image] = image_bytes(Image.fromarray(record.colour), image.suffix)
        scene = {"image": image.as_posix(), "split": record.split, "labels": labels}
        if frame := record.frame:
            files |= {record.path(name, ".exr"): _exr_bytes(getattr(frame, name)) for name in self.maps}
            camera = {"intrinsics": frame.intrinsics.tolist(), "world_to_camera": frame.world_to_camera.tolist()}
            scene = {**_shareable(frame.graph.to_dict()), **camera, **scene}
        return files | {Path("scenes", f"{record.stem}.json"): json.dumps(scene, allow_nan=False).encode() + b"\n"}


class DatasetWriter:
    """Writes images one by one."""

    def __init__(self, folder: Path, encoder: Encoder) -> None:
        self.folder, self._encoder = folder, encoder

    def written(self) -> set[str]:
        """The stems of the images that are whole."""
        scenes = self.folder.glob("scenes/[!.]*.json")
        return {path.stem for path in scenes if (self.folder / str(read_stored(path, _SCENE_KEYS)["image"])).exists()}

    def add(self, files: Mapping[Path, bytes]) -> None:
        if not (self.folder / UNFINISHED).exists():
            describe_dataset(self.folder, self._encoder.format, self._encoder.labelling)
            write_bytes(self.folder / UNFINISHED, b"")
        for path, content in files.items():
            write_bytes(self.folder / path, content)

    def finish(self, stems: Iterable[str]) -> None:
        try:
            WRITERS[self._encoder.format].finish(self.folder, self._encoder.labelling, map(self._output, stems))
        except (LookupError, TypeError) as error:
            raise OutputError(f"{self.folder / 'scenes'} is damaged ({error!r}). Name a new folder.") from None
        (self.folder / UNFINISHED).unlink(missing_ok=True)

    def _output(self, stem: str) -> Output:
        scene = read_stored(path := self.folder / "scenes" / f"{stem}.json", _SCENE_KEYS)
        if scene["split"] not in (None, *SPLITS):  # it names a folder to write in
            raise OutputError(f"{path} is damaged. Remove it, and repeat the command.")
        return Output(scene["split"], stem, scene["labels"])


def _shareable(graph: dict[str, Any]) -> dict[str, Any]:
    """Files keep their names, and lose the folders of the machine that they are on."""

    def named(values: dict[str, Any]) -> dict[str, Any]:
        return {key: _name(each) if isinstance(each, str) else each for key, each in values.items()}

    for node in graph["nodes"]:
        node |= named({"asset": node["asset"]}) | {key: named(node[key]) for key in ("attributes", "materials")}
    return graph


@lru_cache(maxsize=4096)
def _name(text: str) -> str:
    return Path(text).name if Path(text).is_absolute() else text


def _exr_bytes(values: np.ndarray) -> bytes:
    channels = {"Z" if values.ndim == 2 else "RGB": np.ascontiguousarray(values, dtype=np.float32)}
    header = {"compression": OpenEXR.ZIP_COMPRESSION, "type": OpenEXR.scanlineimage}
    OpenEXR.File(header, channels).write(encoded := BytesIO())
    return encoded.getvalue()
