"""Here because the add-on and the backend share only this package."""

from itertools import count
from pathlib import Path


def unused(path: Path) -> Path:
    """Files are never replaced: undo, a run or another grammar may still name the old one."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(each for each in numbered if not each.exists()) if path.exists() else path
