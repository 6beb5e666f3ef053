"""Edits to a template's parsed YAML."""

from typing import Any

from ruamel.yaml.comments import CommentedMap, CommentedSeq


def inline(value: Any) -> Any:
    """As a person would write it: on one line, with three significant digits."""
    if isinstance(value, float):
        return float(f"{value:.3g}")
    if isinstance(value, dict):
        made: Any = CommentedMap({key: inline(each) for key, each in value.items()})
    elif isinstance(value, list):
        made = CommentedSeq(map(inline, value))
    else:
        return value
    made.fa.set_flow_style()
    return made
