"""Expands a grammar's rules into nodes with parent-relative attributes."""

from random import Random

from ..errors import SamplingError
from ..stage.models import model_of
from ..stage.models.files import NODE_INPUTS
from ..stage.models.model import BACKDROP, PHOTO, SHEETS
from ..stage.models.sheets import PIECES, TURN
from .graph import Node, Reach
from .model_files import survey
from .poses import Figure
from .schema import MAX_NODES, PLACEMENT, Grammar, Policy, Rule
from .values import Constant, Drawn, picked

_MOVABLE = ("distance", "across", "offset", "x", "y", "u", "v")
_CANDIDATES = 8  # pieces, of which a model wears the one that fits it best


class Drawer:
    """Draws attempts at one scene, and records every draw."""

    def __init__(self, grammar: Grammar, policy: Policy, rng: Random) -> None:
        self.draws: dict[str, list[float]] = {}
        self.reaches: dict[str, list[Reach]] = {}
        self._reach, self._last_setting = [0, 0], -1
        self._grammar, self._policy, self._rng = grammar, policy, rng
        self._row_variants: dict[tuple[int | None, str], int] = {}
        self._backdrop = 0  # the seed of its piece

    def draw(self) -> list[Node]:
        nodes: list[Node] = []
        self.reaches, self._last_setting = {name: [[0, 0]] * len(each) for name, each in self.draws.items()}, -1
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
        self.reaches.setdefault(parameter, []).append(self._reach)
        return value

    def _close(self, reach: Reach, nodes: list[Node]) -> None:
        """A draw that bears on the camera or the light changes the whole scene."""
        reach[:] = (0, MAX_NODES) if self._last_setting >= reach[0] else (reach[0], len(nodes))

    def _expand(self, nodes: list[Node], entry: Rule, parent: int | None, depth: int, required: bool) -> None:
        if len(nodes) == MAX_NODES:
            raise SamplingError(
                f"{self._grammar.file}: '{entry.name}' takes a scene past the limit of {MAX_NODES:,} nodes. "
                "Lower its count, or max_depth."
            )
        take, rule = self._take, entry
        family = self._reach = [len(nodes), len(nodes) + 1]
        while rule.based_on is not None:
            rule = rule.over(self._grammar.rules[rule.based_on.draw(take)])
        node = Node(len(nodes), parent, rule.name, entry.name, label=rule.label, solid=bool(rule.solid))
        self._fill(node, rule)
        node.required = required and "gap" not in node.attributes  # a row simply ends where its path does
        nodes.append(node)
        for child in rule.children if depth < self._grammar.max_depth else ():
            copies = self._reach = [len(nodes), len(nodes)]
            for index in range(int(child.count.draw(take)) if child.count else 1):
                self._expand(nodes, child, node.id, depth + 1, required=index < child.fewest)
            self._close(copies, nodes)
        self._close(family, nodes)

    def _pick_pieces(self, node: Node) -> None:
        """A scene has one backdrop. What wears it no longer looks like its own class, and so has no label."""
        named = {key: node.attributes.pop(key) for key in SHEETS if key in node.attributes}
        for key in (BACKDROP, PHOTO):
            if pieces := list(self._grammar.pieces.get(named.get(key, ""), ())):
                if key == BACKDROP:
                    self._backdrop = self._backdrop or self._rng.getrandbits(64)
                    node.label = None
                rng = Random(self._backdrop) if key == BACKDROP else self._rng
                node.attributes |= {key: named[key], PIECES: rng.choices(pieces, k=_CANDIDATES), TURN: rng.random()}
                return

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
            if model.uniform_rows:
                node.variant = self._row_variants.setdefault((node.parent, node.entry), node.variant)
            found = survey(asset) if model.imported else None
            if not model.has_mesh and not model.scenery:
                self._last_setting = node.id
            self._reach = [node.id, node.id + 1]
            attributes |= {key: rule.attributes[key].draw(take) for key in model.dressings if key in rule.attributes}
            self._pick_pieces(node)
            for key, value in rule.materials.items():
                if found and key in found.nodes:
                    attributes.setdefault(NODE_INPUTS, {})[key] = value.draw(take)
                elif key in found.materials if found else key.partition(".")[0] in model.materials:
                    node.materials[key] = value.draw(take)
            if attributes.get("pose") == "resting" and (figure := Figure.of(node)):
                attributes |= figure.resting(self._rng)
                node.sources = {key: name for key, name in node.sources.items() if key not in ("pitch", "roll")}
