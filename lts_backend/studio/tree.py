"""A draft's rules as the rows of a tree."""

from collections.abc import Iterator
from typing import Any

from .attributes import layers
from .draft import Draft, Keys, entry_rule, named_rules
from .rules import Place
from .values import kind_of

_DEEPEST = 100


def tree(draft: Draft, fault: Keys) -> list[dict[str, Any]]:
    """A rule shows what is beneath it only where it first appears. Those that nothing uses come last."""
    rows: list[dict[str, Any]] = []
    opened: set[str | None] = set()

    def add(place: Place, depth: int, role: str) -> None:
        entry, rule = draft.at(place.entry_keys), draft.rules.get(place.rule, {})
        in_entry = list(fault[:4]) == place.entry_keys
        in_rule = list(fault[:2]) == ["rules", place.rule] and (len(fault) < 4 or fault[2] != "children")
        given = [layer["asset"] for layer in layers(draft, rule) if "asset" in layer]
        asset = next(iter(named_rules(given[0])), "file") if given else ""
        row = {"place": list(place), "depth": depth, "role": role, "asset": asset, "error": in_entry or in_rule}
        rows.append(row | {"count": _count(entry.get("count")) if isinstance(entry, dict) else ""})
        if place.rule not in opened and depth < _DEEPEST:
            opened.update(filter(None, [place.rule]))
            for child, its_role in _beneath(draft, place):
                if its_role != "base" or child.rule not in opened:
                    add(child, depth + 1, its_role)

    add(Place(str(draft.document["start"])), 0, "child")
    for name in draft.rules:
        if name not in opened:
            add(Place(name), 0, "unused")
    return rows


def _beneath(draft: Draft, place: Place) -> Iterator[tuple[Place, str]]:
    rule = draft.rules.get(place.rule, {})
    base = rule.get("one_of") if place.rule else entry_rule(draft.at(place.entry_keys))
    yield from ((Place(name), "base" if isinstance(base, str) else "option") for name in named_rules(base))
    for index, entry in enumerate(rule.get("children", ())):
        yield Place(name if isinstance(name := entry_rule(entry), str) else None, place.rule, index), "child"


def _count(value: Any) -> str:
    if (kind := kind_of(value)) == "poisson" and isinstance(value[kind], int | float):
        return f"~{value[kind]:.2g}"
    return "" if value is None else str(value) if kind == "constant" else "some"
