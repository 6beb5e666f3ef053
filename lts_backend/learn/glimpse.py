"""A look at a run while it goes on."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..progress import Progress

if TYPE_CHECKING:
    from .methods.method import Method
    from .simulator import BlenderSimulator

_SECONDS_BETWEEN = 2


class Glimpse(NamedTuple):
    measure: str
    curve: list[dict[str, Any]]  # as in result.json
    images: list[np.ndarray]  # a few of the latest renders


Watch = Callable[[Glimpse], None]


def watched(progress: Progress, watch: Watch, method: "Method", simulator: "BlenderSimulator") -> Progress:
    last, steps, curve = 0.0, (0, 0), ("", list[dict[str, Any]]())

    def report(activity: str, done: float) -> None:
        nonlocal last, steps, curve
        progress(activity, done)
        if simulator.latest and time.monotonic() - last > _SECONDS_BETWEEN:
            if steps != (now := (len(method.batches), len(method.history))):
                steps, curve = now, method.curve()
            watch(Glimpse(*curve, simulator.latest))
            last = time.monotonic()

    return report
