"""How the names of files and classes compare, and the map that renames classes."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from .. import yamlfile

BACKGROUND = "background"
_IGNORE = "ignore"


def plain_name(name: str) -> str:
    """A name that compares equal however its letter case and accents were saved."""
    return unicodedata.normalize("NFC", name).casefold()


@lru_cache(maxsize=4096)
def class_key(name: str) -> str:
    """Formats that allow no spaces write underscores instead."""
    return re.sub(r"[\s_]+", " ", plain_name(name)).strip()


def distinct(names: Sequence[str]) -> tuple[str, ...]:
    """The first spelling of each class."""
    first: dict[str, str] = {}
    for name in names:
        first.setdefault(class_key(name), name)
    return tuple(first.values())


def share_a_class(some: Sequence[str], others: Sequence[str]) -> bool:
    return not set(map(class_key, some)).isdisjoint(map(class_key, others))


def absent_from(classes: Sequence[str], wanted: Sequence[str]) -> list[str]:
    """Those of `wanted` that `classes` cannot supply."""
    supplied = {BACKGROUND, *map(class_key, classes)}
    return [name for name in wanted if class_key(name) not in supplied]


class ClassMap:
    """Merges, renames or ignores classes. One that it does not list stays as it is."""

    def __init__(self, renamed: Mapping[str, str | None] | None = None) -> None:
        self.renamed = {class_key(old): new for old, new in (renamed or {}).items()}

    @classmethod
    def load(cls, path: str | Path | None) -> "ClassMap":
        if path is None:
            return cls()
        fields = yamlfile.parse(yamlfile.read_text(Path(path)), str(path)).mapping()
        renamed: dict[str, str | None] = {}
        for old, field in fields.items():
            if class_key(old) in renamed:
                field.fail(f"'{old}' is listed twice")
            renamed[class_key(old)] = None if class_key(field.name()) == _IGNORE else field.name()
        loaded = cls(renamed)
        for old, field in fields.items():
            # A dataset that was written with the map must read the same with it.
            if (new := loaded(old)) and class_key(loaded(new) or "") != class_key(new):
                field.fail(f"'{new}' is itself renamed or ignored. Give each class its final name.")
        return loaded

    def __call__(self, name: str) -> str | None:
        """None for an ignored class."""
        return self.renamed.get(class_key(name), name)

    def classes(self, names: Sequence[str]) -> tuple[str, ...]:
        return distinct([new for name in names if (new := self(name))])
