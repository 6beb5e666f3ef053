"""Gives a grammar's rules the choice of wearing pieces of photos, and takes it away."""

import re
from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
from ruamel.yaml.comments import CommentedMap, CommentedSeq

from ..datasets.dataset import Dataset
from ..datasets.names import ClassMap, class_key
from ..errors import LtsError
from ..grammar.graph import Node
from ..grammar.poses import Figure
from ..grammar.sampling import sample
from ..grammar.schema import Grammar, Rule
from ..grammar.values import outcomes
from ..progress import Progress
from ..stage.models import model_of
from ..stage.models.mesh import is_flat
from ..stage.models.model import BACKDROP, NO_SHEET, PHOTO, SHEETS
from ..stage.models.sheets import index_of
from .cutting import BARE, PLAIN
from .sheets import cut_sheets

_FOLDER = "photo-textures"
_TRIAL_SCENES = 40


def dress(document: Any, grammar: Grammar, real: Dataset, class_map: ClassMap, progress: Progress) -> dict[str, bytes]:
    """Edit the grammar's parsed YAML, and return the files that it then names. Rules share a sheet's one choice."""
    if not real.photographed:
        raise LtsError(f"{real.folder} holds labels alone, so there are no photos to cut textures from.")
    if Path(grammar.file).resolve().is_relative_to(real.folder.resolve()):
        raise LtsError(f"Textures would be taken for photos in {real.folder}. Keep the grammar outside that folder.")
    sheets, files, choices = cut_sheets(real, progress), dict[str, bytes](), dict[str, Any]()

    def choice(kind: str) -> Any:
        if kind not in choices:
            stem = re.sub(r"[^a-z0-9]+", "-", kind).strip("-")[:40] or "class"
            # Named by its contents, so that cutting again replaces no sheet that a grammar names.
            path = f"{_FOLDER}/{stem}-{sha256(b''.join(sheets[kind])).hexdigest()[:8]}.jpg"
            files.update({path: sheets[kind].image, index_of(path).as_posix(): sheets[kind].listing})
            choices[kind] = CommentedMap(choice=CommentedSeq([NO_SHEET, path]))
            choices[kind].fa.set_flow_style()
            choices[kind].yaml_set_anchor(f"photos-{len(choices)}")
        return choices[kind]

    labelled = [
        (rule, body) for rule, body in _bodies(grammar, document) if rule.label and _takes_photos(grammar, rule)
    ]
    kinds = {rule.name: class_key(class_map(rule.label or "") or "") for rule, _ in labelled}
    for rule, body in labelled:
        if kinds[rule.name] in sheets:
            _insert(body, PHOTO, choice(kinds[rule.name]))
        elif any(kinds.get(each.name) in sheets for each in _layers(grammar, rule)):
            _insert(body, PHOTO, NO_SHEET)
    for key, kind in ((BACKDROP, BARE), (PHOTO, PLAIN)):
        for name in _scenery(grammar, real, class_map, only_flat=kind == PLAIN) if kind in sheets else ():
            _insert(document["rules"][name], key, choice(kind))
    if not files:
        raise LtsError(f"No piece of the photos in {real.folder} suits a built-in model of this grammar.")
    return files


def undress(document: Any, grammar: Grammar) -> None:
    for _, body in _bodies(grammar, document):
        for key in SHEETS:
            body.pop(key, None)


def _insert(body: Any, key: str, value: Any) -> None:
    """Early, since a comment or a blank line after a rule belongs to its last key."""
    body.pop(key, None)
    body.insert(1, key, value)


def _bodies(grammar: Grammar, document: Any) -> Iterator[tuple[Rule, Any]]:
    for name, body in document["rules"].items():
        rule = grammar.rules[str(name)]
        yield rule, body
        yield from (
            each for each in zip(rule.children, body.get("children", ()), strict=True) if isinstance(each[1], dict)
        )


def _layers(grammar: Grammar, rule: Rule) -> list[Rule]:
    """With every rule that it may build on."""
    found = {rule.name: rule}
    for each in (waiting := [rule]):
        fresh = {
            name: grammar.rules[name]
            for name in (outcomes(each.based_on) if each.based_on else ())
            if name not in found
        }
        found |= fresh
        waiting += fresh.values()
    return list(found.values())


def _takes_photos(grammar: Grammar, rule: Rule) -> bool:
    layers = [rule] if rule.asset else _layers(grammar, rule)
    return any(PHOTO in model_of(asset).dressings for each in layers if each.asset for asset in outcomes(each.asset))


def _scenery(grammar: Grammar, real: Dataset, class_map: ClassMap, only_flat: bool) -> list[str]:
    """Of no real class: the sky, what is flat, and what is larger than those. A backdrop hides small things."""
    wanted, trials, subjects = (
        set(map(class_key, real.classes_for("segment") or real.classes_for("detect"))),
        defaultdict(list),
        set(),
    )
    for node in (node for index in range(_TRIAL_SCENES) for node in sample(grammar, 0, index).placed if node.asset):
        trials[node.rule].append(_sides(node))
        if node.label and class_key(class_map(node.label) or "") in wanted:
            subjects.add(node.rule)
    sizes = {name: np.median(each, axis=0) for name, each in trials.items()}
    largest = max((sizes[name].max() for name in subjects), default=np.inf)
    return [
        name
        for name, sides in sizes.items()
        if name not in subjects and _takes_photos(grammar, grammar.rules[name])
        if is_flat(sides) or (not only_flat and (not sides.any() or np.median(sides) > largest))
    ]


def _sides(node: Node) -> np.ndarray:
    figure = Figure.of(node)
    return figure.size * np.linalg.norm(np.array(node.matrix)[:3, :3], axis=0) if figure else np.zeros(3)
