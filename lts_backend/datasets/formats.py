"""Reads a dataset in whichever format it has, and writes frames in the one asked for."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from PIL import Image

from ..errors import DatasetError
from ..files import MANIFEST, read_json, write_json
from ..render.frame import Frame
from . import coco, masks, photos
from .dataset import Dataset
from .images import write_png

READERS = (masks.read, coco.read, photos.read)
WRITERS: dict[str, ModuleType] = {"coco": coco, "masks": masks}
_UNFINISHED = "UNFINISHED"


def read_dataset(folder: str | Path) -> Dataset:
    folder = Path(folder)
    if not folder.is_dir():
        raise DatasetError(f"{folder}: no such folder")
    if (folder / _UNFINISHED).exists():
        raise DatasetError(f"{folder} is unfinished. Repeat the 'lts generate' command that began it.")
    for read in READERS:
        if dataset := read(folder):
            return replace(dataset, rendered=(folder / MANIFEST).exists())
    raise DatasetError(f"{folder}: no images found")


class DatasetWriter:
    """Writes frames one by one. A frame's record in `scenes/` is written last, and marks it as done."""

    def __init__(self, folder: Path, format: str, classes: Sequence[str]) -> None:
        self._folder, self._format, self._classes = folder, WRITERS[format], classes

    def written(self) -> set[int]:
        done = {int(path.stem) for path in self._folder.glob("scenes/[0-9]*.json") if path.stem.isdigit()}
        return {index for index in done if (self._folder / "images" / f"{_stem(index)}.png").exists()}

    def add(self, frame: Frame) -> None:
        assert frame.colour is not None
        (self._folder / _UNFINISHED).touch()
        stem = _stem(frame.graph.index)
        write_png(self._folder / "images" / f"{stem}.png", Image.fromarray(frame.colour))
        labels = self._format.write_frame(self._folder, stem, frame)
        camera = {"intrinsics": frame.intrinsics.tolist(), "world_to_camera": frame.world_to_camera.tolist()}
        write_json(self._folder / "scenes" / f"{stem}.json", {**frame.graph.to_dict(), **camera, "labels": labels})

    def finish(self, count: int) -> None:
        records = (read_json(self._folder / "scenes" / f"{_stem(index)}.json")["labels"] for index in range(count))
        self._format.finish(self._folder, self._classes, records)
        (self._folder / _UNFINISHED).unlink(missing_ok=True)


def _stem(index: int) -> str:
    return f"{index:06d}"
