"""Edits to a template's parsed YAML."""

import re
from collections.abc import Collection
from itertools import count
from typing import Any

from ruamel.yaml.comments import CommentedMap, CommentedSeq


def inline(value: Any, digits: int | None = 3) -> Any:
    """A copy as a person would write it: on one line, with this many significant digits, or else all."""
    if isinstance(value, float):
        rounded = float(f"{value:.{digits}g}") if digits else float(value)
        return int(rounded) if rounded.is_integer() else rounded
    if isinstance(value, dict):
        made: Any = CommentedMap({key: inline(each, digits) for key, each in value.items()})
    elif isinstance(value, list):
        made = CommentedSeq(inline(each, digits) for each in value)
    else:
        return value
    made.fa.set_flow_style()
    return made


def unused_name(name: str, rules: Collection[str]) -> str:
    stem = re.sub(r"[^\w -]", "_", name) or "rule"
    return next(each for number in count(1) if (each := stem if number == 1 else f"{stem} {number}") not in rules)
