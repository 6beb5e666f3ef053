"""A scene graph: one sample of a grammar, as plain data."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from .schema import FORMAT

if TYPE_CHECKING:
    import networkx

Reach = list[int]  # the first of the nodes that a draw bears on, and the one after the last


@dataclass
class Node:
    id: int  # its index in the graph; a parent comes before its children
    parent: int | None
    rule: str
    entry: str  # the entry of `children` that made it; siblings of one entry form a row
    asset: str | None = None
    variant: int = 0
    label: str | None = None
    solid: bool = False
    required: bool = False  # a scene in which it finds no room is drawn again
    attributes: dict[str, Any] = field(default_factory=dict)  # relative to the parent
    materials: dict[str, Any] = field(default_factory=dict)
    slack: dict[str, list[float]] = field(default_factory=dict)  # limits within which placing may move an attribute
    sources: dict[str, str] = field(default_factory=dict)  # the parameter of each placement drawn from a range
    matrix: list[list[float]] | None = None  # 4x4, model to world; None until placed, and where there was no room


@dataclass
class SceneGraph:
    seed: int
    index: int
    nodes: list[Node]
    draws: dict[str, list[float]]  # by parameter: raw, before any repair, and with those of rejected attempts
    from_prior: bool = False
    reaches: dict[str, list[Reach]] = field(default_factory=dict, compare=False)  # of each draw; not stored

    @property
    def placed(self) -> list[Node]:
        return [node for node in self.nodes if node.matrix is not None]

    def to_dict(self) -> dict[str, Any]:
        stored = {key: each for key, each in vars(self).items() if key != "reaches"}
        return {"format": FORMAT, **stored, "nodes": [dict(vars(node)) for node in self.nodes]}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "SceneGraph":
        nodes = [Node(**node) for node in data["nodes"]]
        return cls(data["seed"], data["index"], nodes, data["draws"], data["from_prior"])

    def to_networkx(self) -> "networkx.DiGraph":
        """Nodes are keyed by id and carry their fields; edges run from parent to child."""
        import networkx

        graph = networkx.DiGraph(seed=self.seed, index=self.index)
        graph.add_nodes_from((node.id, vars(node)) for node in self.nodes)
        graph.add_edges_from((node.parent, node.id) for node in self.nodes if node.parent is not None)
        return graph
