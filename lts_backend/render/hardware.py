"""What to render with."""

from dataclasses import dataclass
from typing import Literal

from ..errors import LtsError, unknown

DEVICES = ("auto", "cpu", "gpu")
_MOST_WORKERS = 1024


@dataclass(frozen=True)
class Hardware:
    device: Literal["auto", "cpu", "gpu"] = "auto"
    workers: int | None = None  # by default, as many as suit the machine
    blender: str | None = None  # an executable; by default, the bpy wheel
    cluster: str | None = None  # the address of a Ray cluster to render on

    def __post_init__(self) -> None:
        if self.device not in DEVICES:
            raise LtsError(unknown("device", self.device, DEVICES))
        if self.workers is not None and not 1 <= self.workers <= _MOST_WORKERS:
            raise LtsError(f"The number of workers must be 1 to {_MOST_WORKERS}.")
