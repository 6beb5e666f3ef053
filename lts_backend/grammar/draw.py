"""Expands a grammar's rules into nodes with parent-relative attributes."""

from random import Random

from ..errors import SamplingError
from ..stage.models import model_of
from ..stage.models.files import NODE_INPUTS
from .graph import Node
from .model_files import survey
from .poses import Figure
from .schema import MAX_NODES, PLACEMENT, Grammar, Policy, Rule
from .values import Constant, Drawn, picked

_MOVABLE = ("distance", "across", "offset", "x", "y", "u", "v")


class Drawer:
    """Draws attempts at one scene, and records every draw."""

    def __init__(self, grammar: Grammar, policy: Policy, rng: Random) -> None:
        self.draws: dict[str, list[float]] = {}
        self._grammar, self._policy, self._rng = grammar, policy, rng

    def draw(self) -> list[Node]:
        nodes: list[Node] = []
        self._expand(nodes, Rule(self._grammar.start, Constant(self._grammar.start)), None, 0, required=True)
        return nodes

    def one(self, entry: Rule, parent: Node) -> Node:
        """Another child, without children of its own."""
        nodes: list[Node] = []
        self._expand(nodes, entry, parent.id, self._grammar.max_depth, required=False)
        return nodes[0]

    def _take(self, parameter: str) -> float:
        value = self._policy[parameter].sample(self._rng)
        self.draws.setdefault(parameter, []).append(value)
        return value

    def _expand(self, nodes: list[Node], entry: Rule, parent: int | None, depth: int, required: bool) -> None:
        if len(nodes) == MAX_NODES:
            raise SamplingError(
                f"{self._grammar.file}: '{entry.name}' takes a scene past the limit of {MAX_NODES:,} nodes. "
                "Lower its count, or max_depth."
            )
        take, rule = self._take, entry
        while rule.based_on is not None:
            rule = rule.over(self._grammar.rules[rule.based_on.draw(take)])
        node = Node(len(nodes), parent, rule.name, entry.name, label=rule.label, solid=bool(rule.solid))
        self._fill(node, rule)
        node.required = required and "gap" not in node.attributes  # a row simply ends where its path does
        nodes.append(node)
        if depth == self._grammar.max_depth:
            return
        for child in rule.children:
            for index in range(int(child.count.draw(take)) if child.count else 1):
                self._expand(nodes, child, node.id, depth + 1, required=index < child.fewest)

    def _fill(self, node: Node, rule: Rule) -> None:
        take, attributes = self._take, node.attributes
        asset = node.asset = rule.asset.draw(take) if rule.asset else None
        model = model_of(asset) if asset else None
        for key, value in rule.attributes.items():
            if key in PLACEMENT:
                source = picked(value, take)
                attributes[key] = source.draw(take)
                if isinstance(source, Drawn) and key != "lane":
                    node.sources[key] = source.parameter
                    if key in _MOVABLE:
                        node.slack[key] = list(source.limits)
            elif model and key in model.attributes:
                attributes[key] = value.draw(take)
        if model and asset:
            for key in model.required:
                if key not in attributes:
                    raise SamplingError(f"{self._grammar.file}: '{node.entry}' needs a value for '{key}'")
            node.variant = self._rng.randrange(model.variants)
            found = survey(asset) if model.imported else None
            for key, value in rule.materials.items():
                if found and key in found.nodes:
                    attributes.setdefault(NODE_INPUTS, {})[key] = value.draw(take)
                elif key in found.materials if found else key.partition(".")[0] in model.materials:
                    node.materials[key] = value.draw(take)
            if attributes.get("pose") == "resting" and (figure := Figure.of(node)):
                attributes |= figure.resting(self._rng)
                node.sources = {key: name for key, name in node.sources.items() if key not in ("pitch", "roll")}
