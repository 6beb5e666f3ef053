"""Edits to a draft's rules. Each returns what is then selected."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ruamel.yaml.comments import CommentedMap, CommentedSeq

from ..api.starting.documents import inline, unused_name
from ..errors import LtsError
from . import values
from .attributes import rules_under
from .draft import Draft, entry_rule


class Place(NamedTuple):
    """A row of the tree."""

    rule: str | None  # none for an entry that chooses among rules
    parent: str | None = None
    position: int | None = None  # in the parent's children

    @property
    def entry_keys(self) -> list[Any]:
        return ["rules", self.parent, "children", self.position]


def add_rule(draft: Draft, name: str, parent: str | None, body: dict[str, Any], count: Any = None) -> Place:
    name = unused_name(name, draft.rules)
    draft.rules[name] = CommentedMap({key: values.tidy(each) for key, each in body.items() if key != "label"})
    if "label" in body:
        values.set_value(draft, ["rules", name, "label"], body["label"])
    return _attach(draft, name if count is None else values.tidy({"rule": name, "count": count}), name, parent)


def duplicate(draft: Draft, place: list[Any]) -> Place:
    old = _named(place)
    name = unused_name(str(old.rule), draft.rules)
    body = CommentedMap({key: inline(each, None) for key, each in draft.rules[old.rule].items()})
    draft.rules.insert(list(draft.rules).index(old.rule) + 1, name, body)
    entry = draft.at(old.entry_keys)
    return _attach(draft, inline({**entry, "rule": name}, None) if isinstance(entry, dict) else name, name, old.parent)


def rename(draft: Draft, place: list[Any], name: str) -> Place:
    old, name = _named(place), name.strip()
    if name == old.rule:
        return old
    if name in draft.rules or not re.fullmatch(r"[\w -]+", name):
        raise LtsError("A rule needs a name of its own, in letters, digits, spaces, '_' and '-'.")
    for keys in _references(draft, str(old.rule)):
        draft.at(keys[:-1])[keys[-1]] = name
    position, comments = list(draft.rules).index(old.rule), draft.rules.ca.items.pop(old.rule, None)
    draft.rules.insert(position, name, draft.rules.pop(old.rule))
    if comments:
        draft.rules.ca.items[name] = comments
    return Place(name, name if old.parent == old.rule else old.parent, old.position)


def reparent(draft: Draft, place: list[Any], parent: str) -> Place:
    old = Place(*place)
    if old.rule and parent in rules_under(draft, old.rule):
        raise LtsError(f"'{parent}' is beneath '{old.rule}', so it cannot be its parent.")
    return _attach(draft, _detach(draft, old) if old.parent else old.rule, old.rule, parent)


def delete(draft: Draft, place: list[Any]) -> Place:
    """A rule that is used elsewhere only leaves this place."""
    old = Place(*place)
    if old.rule == draft.document["start"] and not old.parent:
        raise LtsError("The top rule cannot be deleted.")
    if old.parent:
        _detach(draft, old)
    if old.rule and old.rule in draft.rules and not (old.parent and _references(draft, old.rule)):
        while keys := next(iter(_references(draft, old.rule)), None):
            # What is left with nothing to name goes too.
            while keys[-1] == "rule" or (keys[-2] in values.LISTS and len(draft.at(keys[:-1])) == 1):
                keys = keys[:-1] if keys[-1] == "rule" else keys[:-2]
            values.remove(draft, keys)
        del draft.rules[old.rule]
    return Place(old.parent or draft.document["start"])


def _named(place: list[Any]) -> Place:
    if place[0] is None:
        raise LtsError("This row chooses among rules. Select one of those.")
    return Place(*place)


def _attach(draft: Draft, entry: Any, name: str | None, parent: str | None) -> Place:
    if parent is None:
        return Place(name)
    children = draft.rules[parent].setdefault("children", CommentedSeq())
    children.append(entry)
    return Place(name, parent, len(children) - 1)


def _detach(draft: Draft, place: Place) -> Any:
    children = draft.rules[place.parent]["children"]
    entry = children.pop(place.position)
    if not children:
        del draft.rules[place.parent]["children"]
    return entry


def _references(draft: Draft, name: str) -> list[list[Any]]:
    def within(keys: list[Any], value: Any) -> Iterator[list[Any]]:
        if value == name:
            yield keys
        elif (kind := values.kind_of(value)) in values.LISTS and isinstance(value[kind], list):
            for index, option in enumerate(value[kind]):
                yield from within([*keys, kind, index], option)

    found = list(within(["start"], draft.document["start"]))
    for owner, rule in draft.rules.items():
        found += within(["rules", owner, "one_of"], rule.get("one_of"))
        for index, entry in enumerate(rule.get("children", ())):
            keys = ["rules", owner, "children", index, *["rule"] * isinstance(entry, dict)]
            found += within(keys, entry_rule(entry))
    return found
