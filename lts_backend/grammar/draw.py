"""Expands a grammar's rules into nodes with parent-relative attributes."""

from random import Random

from ..errors import SamplingError
from ..stage.models import model_of
from ..stage.models.files import NODE_INPUTS
from .graph import Node
from .model_files import survey
from .poses import Figure
from .schema import MAX_NODES, PLACEMENT, Grammar, Policy, Rule
from .values import Constant, Drawn, Value, outcomes, picked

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
        layers = [entry]
        while (based_on := layers[-1].based_on) is not None:
            layers.append(self._grammar.rules[based_on.draw(self._take)])
        node = Node(len(nodes), parent, layers[-1].name, entry.name)
        self._fill(node, layers)
        node.required = required and "gap" not in node.attributes  # a row simply ends where its path does
        nodes.append(node)
        if depth == self._grammar.max_depth:
            return
        for child in (child for layer in layers for child in layer.children):
            count = int(child.count.draw(self._take)) if child.count else 1
            fewest = min(outcomes(child.count)) if child.count else 1
            for index in range(count):
                self._expand(nodes, child, node.id, depth + 1, required=index < fewest)

    def _fill(self, node: Node, layers: list[Rule]) -> None:
        """Draw a node's values. Earlier layers override later ones."""
        asset: Value | None = None
        attributes: dict[str, Value] = {}
        materials: dict[str, Value] = {}
        for layer in reversed(layers):
            asset, node.label = layer.asset or asset, layer.label or node.label
            node.solid = node.solid if layer.solid is None else layer.solid
            attributes.update(layer.attributes)
            materials.update(layer.materials)
        node.asset = asset.draw(self._take) if asset else None
        model = model_of(node.asset) if node.asset else None
        for key, value in attributes.items():
            if key in PLACEMENT or (model and key in model.attributes):
                source = picked(value, self._take)
                node.attributes[key] = source.draw(self._take)
                if isinstance(source, Drawn) and key in PLACEMENT and key != "lane":
                    node.sources[key] = source.parameter
                    if key in _MOVABLE:
                        node.slack[key] = list(source.limits)
        if model and node.asset:
            if missing := [key for key, value in model.completed(node.attributes).items() if value is None]:
                raise SamplingError(f"{self._grammar.file}: '{node.entry}' needs a value for '{missing[0]}'")
            node.variant = self._rng.randrange(model.variants)
            found = survey(node.asset) if model.imported else None
            for key, value in materials.items():
                if found and key in found.nodes:
                    node.attributes.setdefault(NODE_INPUTS, {})[key] = value.draw(self._take)
                elif key in found.materials if found else key.partition(".")[0] in model.materials:
                    node.materials[key] = value.draw(self._take)
            if node.attributes.get("pose") == "resting" and (figure := Figure.of(node)):
                node.attributes |= figure.resting(self._rng)
                node.sources = {key: name for key, name in node.sources.items() if key not in ("pitch", "roll")}
