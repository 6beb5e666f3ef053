"""Fresh frames for the user's own training loop."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.utils.data import IterableDataset, get_worker_info

from ..datasets import record
from ..datasets.names import ClassMap
from ..errors import LtsError
from ..grammar.schema import Grammar
from ..render.frame import Quality, Shot
from ..render.hardware import Hardware
from ..render.pool import Renderer
from .arguments import as_grammar, checked_quality, checked_size, written_classes


class FrameStream(IterableDataset):
    """Each pass yields `length` images that were never seen before, with targets as torchvision's detectors take them.

    Scenes follow torch's random state, so `torch.manual_seed` repeats them.
    """

    def __init__(
        self,
        grammar: Grammar | str | Path,
        length: int = 1000,
        *,
        size: tuple[int, int] | None = None,
        quality: Quality = "draft",
        classes: Sequence[str] = (),
        class_map: str | Path | None = None,
        transforms: Callable[[torch.Tensor, dict[str, torch.Tensor]], Any] | None = None,
        hardware: Hardware | None = None,
    ) -> None:
        if length < 1:
            raise LtsError("A stream's length must be 1 or more.")
        self._grammar, self._length, self._hardware = as_grammar(grammar, hardware), length, hardware or Hardware()
        self._shot = Shot(checked_size(size or self._grammar.size), checked_quality(quality))
        self._class_map, self._transforms = ClassMap.load(class_map), transforms
        self.classes = written_classes(self._class_map.classes(self._grammar.classes), classes)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Any]:
        rank = (
            torch.distributed.get_rank()
            if torch.distributed.is_available() and torch.distributed.is_initialized()
            else 0
        )
        seed, loader, hardware = int(torch.randint(2**62, ())) + rank, get_worker_info(), self._hardware
        scenes = range(loader.id, self._length, loader.num_workers) if loader else range(self._length)
        with Renderer(hardware, share=(loader.id, loader.num_workers) if loader else (0, 1)) as renderer:
            for frame in renderer.frames(self._grammar, scenes, self._shot, seed):
                pair = _tensors(
                    record.of_frame(frame, self._grammar.classes, self._class_map, record.Labelling(self.classes))
                )
                yield self._transforms(*pair) if self._transforms else pair


def _tensors(made: record.Record) -> tuple[torch.Tensor, dict[str, torch.Tensor]]:
    items = made.counted
    target = {
        "boxes": np.array([item.box for item in items], dtype=np.float32).reshape(-1, 4),
        "labels": np.array([item.kind for item in items], dtype=np.int64) + 1,
        "masks": (np.reshape([item.number or 0 for item in items], (-1, 1, 1)) == made.instances).astype(np.uint8),
        "classes": np.array(made.mask, dtype=np.int64),
    }
    return torch.from_numpy(made.colour).permute(2, 0, 1) / 255, {
        key: torch.from_numpy(each) for key, each in target.items()
    }
