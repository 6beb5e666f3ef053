"""The Distribution Transformer: a graph network that rewrites a drawn scene's attributes before it is placed.

Its arithmetic suits numpy and torch arrays alike, so sampling needs no torch and training no second copy.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..stage.models import model_of
from .distributions import Angle, Distribution
from .graph import Node
from .poses import Figure

if TYPE_CHECKING:
    from .schema import Policy

LAYERS = ("encoder.0", "encoder.1", "decoder.0", "decoder.1")
EDGES = ("self", "parent", "children")
SIZES = 3  # inputs for a model's width, length and height
_LEAK = 0.1


class Encoded(NamedTuple):
    """One row a node. Attributes are scaled to run from 0 to 1 between their limits."""

    kinds: np.ndarray  # (N, kinds) one-hot
    attributes: np.ndarray  # (N, slots)
    sizes: np.ndarray  # (N, SIZES)
    parents: np.ndarray  # (N,) row, or -1
    sources: np.ndarray  # (N, slots) index into `Transformer.mutable`, or -1 for an attribute that stays
    wraps: np.ndarray  # (N, slots)

    @property
    def features(self) -> np.ndarray:
        return np.hstack([self.kinds, self.attributes, self.sizes], dtype=np.float32)

    def links(self) -> tuple[Any, Any]:
        """Sparse matrices that give each node its parent's row, and the mean of its children's."""
        from scipy.sparse import coo_array

        (children,), shape = (self.parents >= 0).nonzero(), (len(self.parents),) * 2
        parents, ones = self.parents[children], np.ones(len(children), dtype=np.float32)
        shares = ones / np.bincount(parents)[parents].astype(np.float32)
        return coo_array((ones, (children, parents)), shape), coo_array((shares, (parents, children)), shape)


@dataclass(frozen=True, eq=False)
class Transformer:
    kinds: tuple[str, ...]  # a node's label, or else its rule
    slots: tuple[str, ...]  # the placement attributes that it reads
    mutable: tuple[str, ...]  # the parameters whose draws it rewrites
    residual: bool  # it outputs a change to each attribute, and not the attribute itself
    weights: Mapping[str, np.ndarray]

    def apply(self, nodes: Sequence[Node], prior: "Policy") -> None:
        """`prior` holds the learnable parameters; the rest are left alone."""
        encoded = self.encode(nodes, prior)
        outputs = forward(self.weights, encoded.features, encoded.links())
        self.write(nodes, prior, self.attributes(outputs, encoded.attributes))

    def attributes(self, outputs: Any, inputs: Any) -> Any:
        """The part of the network's outputs that is attributes, given those that went in."""
        part = outputs[:, len(self.kinds) : len(self.kinds) + len(self.slots)]
        return part + inputs if self.residual else part

    def encode(self, nodes: Sequence[Node], prior: "Policy") -> Encoded:
        shape = len(nodes), len(self.slots)
        attributes, sources, wraps = np.full(shape, 0.5, dtype=np.float32), np.full(shape, -1), np.zeros(shape, bool)
        sizes = np.zeros((len(nodes), SIZES), dtype=np.float32)
        for row, node in enumerate(nodes):
            for column, key in enumerate(self.slots):
                if (name := node.sources.get(key, "")) in prior:
                    attributes[row, column] = _scaled(node.attributes[key], prior[name])
                    wraps[row, column] = isinstance(prior[name], Angle)
                    sources[row, column] = self.mutable.index(name) if name in self.mutable else -1
                elif key in node.attributes:
                    attributes[row, column] += np.arcsinh(node.attributes[key]) / 4
            if sources[row].max() >= 0 and node.asset and not model_of(node.asset).follows_path:
                sizes[row] = _size(node)
        kinds = np.array([kind_of(node) for node in nodes])[:, None] == np.array(self.kinds)
        parents = np.array([-1 if node.parent is None else node.parent for node in nodes])
        return Encoded(kinds, attributes, sizes, parents, sources, wraps)

    def write(self, nodes: Sequence[Node], prior: "Policy", attributes: np.ndarray) -> None:
        """Give nodes these scaled attributes where they are mutable. Angles wrap, and the rest stop at their limits."""
        for node, row in zip(nodes, attributes.tolist(), strict=True):
            for key, value in zip(self.slots, row, strict=True):
                if (name := node.sources.get(key, "")) in prior and name in self.mutable:
                    node.attributes[key] = _unscaled(value, prior[name])


def forward(weights: Mapping[str, Any], features: Any, links: tuple[Any, Any]) -> Any:
    """Graph convolutions, with weights of their own for each direction of an edge."""
    features = features - 0.5
    for layer in LAYERS:
        gathered = zip(EDGES, (features, links[0] @ features, links[1] @ features), strict=True)
        features = sum(each @ weights[f"{layer}.{edge}"] for edge, each in gathered) + weights[f"{layer}.bias"]
        if layer != LAYERS[-1]:
            features = features * (_LEAK + (1 - _LEAK) * (features > 0))
    return features


def batched(graphs: Sequence[Encoded]) -> Encoded:
    """Graphs of any sizes as one, with no edges between them."""
    starts = np.cumsum([0, *(len(each.parents) for each in graphs)])
    parents = [np.where(each.parents < 0, -1, each.parents + at) for each, at in zip(graphs, starts, strict=False)]
    return Encoded(*map(np.concatenate, zip(*graphs, strict=True)))._replace(parents=np.concatenate(parents))


def kind_of(node: Node) -> str:
    return node.label or node.rule


def _size(node: Node) -> np.ndarray | float:
    figure = Figure.of(node)
    return np.log1p(figure.size * node.attributes.get("scale", 1)) / 3 if figure else 0.0


def _scaled(value: float, prior: Distribution) -> float:
    if isinstance(prior, Angle):  # the seam lies opposite the prior's mean
        return ((value - prior.mean) / 360 + 0.5) % 1
    low, high = prior.limits
    return (value - low) / (high - low)


def _unscaled(value: float, prior: Distribution) -> float:
    if isinstance(prior, Angle):
        return (prior.mean + 360 * value) % 360 - 180
    low, high = prior.limits
    return min(max(low + value * (high - low), low), high)
