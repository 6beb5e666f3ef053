"""How long work reports itself."""

from collections.abc import Callable

# Called with what is being done, and the share of that job finished, from 0 to 1.
Progress = Callable[[str, float], None]


def silent(activity: str, done: float) -> None:
    """Report nothing."""
