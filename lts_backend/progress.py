"""How long work reports itself."""

import time
from collections.abc import Callable

# Called with what is being done, perhaps with a forecast after a semicolon,
# and the share of that job finished, from 0 to 1.
Progress = Callable[[str, float], None]


def silent(activity: str, done: float) -> None:
    """Report nothing."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """For a step that takes the whole job from `start` to `end`."""
    return lambda activity, done: progress(activity, start + done * (end - start))


class Forecast:
    """Words for progress through items that take about as long as each other."""

    def __init__(self, total: int, done: int = 0, together: int = 1) -> None:
        """Items that are worked on `together` say little of the pace until all of them are done."""
        self._total, self._before, self._together, self._began = total, done, together, time.monotonic()

    def __call__(self, done: int) -> str:
        text = f"{done:,} of {self._total:,}"
        if (fresh := done - self._before) < self._together:
            return text
        return f"{text}; {duration((time.monotonic() - self._began) / fresh * (self._total - done))} left"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def data_size(count: float) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{max(count / 1e6, 1):.0f} MB"
