"""How long work reports itself."""

from collections.abc import Callable

# Called with what is being done, and the share of that job finished, from 0 to 1.
Progress = Callable[[str, float], None]


def silent(activity: str, done: float) -> None:
    """Report nothing."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """For a step that takes the whole job from `start` to `end`."""
    return lambda activity, done: progress(activity, start + done * (end - start))
