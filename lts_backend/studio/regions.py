"""Where a rule puts things in one scene."""

from copy import deepcopy
from random import Random

import numpy as np

from ..grammar.draw import Drawer
from ..grammar.graph import Node, SceneGraph
from ..grammar.place import Frame, Placer
from ..grammar.schema import Grammar
from .rules import Place

_SPOTS, _MOST_PARENTS, _ROW = 240, 12, 8


def parents(graph: SceneGraph, rule: str | None) -> tuple[Placer, list[tuple[Node, Frame]]]:
    """The placed nodes that a rule made, with what each offers to its children."""
    placer = Placer(copy := deepcopy(graph))
    frames = placer.place_all()
    made = (node for node in copy.nodes if rule in (node.rule, node.entry.rpartition("/")[2].partition("#")[0]))
    return placer, [(node, frame) for node in made if (frame := frames[node.id])][:_MOST_PARENTS]


def spots(grammar: Grammar, graph: SceneGraph, place: Place) -> list[list[float]]:
    """Positions drawn for an entry, whatever else stands there."""
    if place.parent is None or place.position is None:
        return []
    entry, drawer = grammar.rules[place.parent].children[place.position], Drawer(grammar, grammar.policy, Random(0))
    (placer, found), positions = parents(graph, place.parent), []
    for parent, frame in found:
        for number in range(_SPOTS // len(found)):
            if number % _ROW == 0:
                frame.row_ends.clear()
            if (matrix := placer.trial(drawer.one(entry, parent), frame)) is not None:
                positions.append(matrix[:3, 3])
    return np.unique(np.round(positions, 5), axis=0).tolist()
