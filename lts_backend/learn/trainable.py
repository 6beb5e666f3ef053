"""A Distribution Transformer whose weights torch can train."""

from collections.abc import Sequence
from dataclasses import replace
from math import sqrt

import numpy as np
import torch
from torch import Tensor

from ..grammar.graph import SceneGraph
from ..grammar.schema import PLACEMENT, Grammar
from ..grammar.transformer import EDGES, LAYERS, Encoded, Transformer, forward, kind_of
from ..grammar.transformer_file import weight_shapes
from ..stage.models.model import Number


def blank_transformer(grammar: Grammar, graphs: Sequence[SceneGraph], residual: bool) -> Transformer:
    """With no weights yet. It knows the nodes in these scenes, and can rewrite each placement drawn from a range."""
    nodes, prior = [node for graph in graphs for node in graph.nodes], grammar.learnable_prior
    used = {key for node in nodes for key in node.attributes}
    drawn = {name for node in nodes for name in node.sources.values()}
    return Transformer(
        tuple(sorted({*grammar.classes, *map(kind_of, nodes)})),
        tuple(key for key, attribute in PLACEMENT.items() if key in used and isinstance(attribute, Number)),
        tuple(name for name in prior if name in drawn),
        residual,
        {},
    )


class Trainable:
    """It is small, so it stays on the CPU."""

    def __init__(self, blank: Transformer, hidden: tuple[int, int], seed: int) -> None:
        self.blank, rng = blank, np.random.default_rng(seed)
        self.weights: dict[str, Tensor] = {}
        for name, shape in weight_shapes(blank, hidden).items():
            # A residual one starts as the identity.
            still = len(shape) == 1 or (blank.residual and name.startswith("decoder.1"))
            values = rng.normal(0, 0 if still else sqrt(2 / (len(EDGES) * shape[0])), shape)
            self.weights[name] = torch.tensor(values, dtype=torch.float32, requires_grad=True)

    def outputs(self, encoded: Encoded) -> Tensor:
        parent, children = (
            torch.sparse_coo_tensor(torch.tensor(np.array(each.coords)), each.data, each.shape, check_invariants=False)
            for each in encoded.links()
        )
        return forward(self.weights, torch.from_numpy(encoded.features), (parent, children))

    def attributes(self, encoded: Encoded) -> Tensor:
        return self.blank.attributes(self.outputs(encoded), torch.from_numpy(encoded.attributes))

    def shift(self, amounts: np.ndarray) -> None:
        """Add to every node's scaled attributes."""
        first = len(self.blank.kinds)
        self.weights[f"{LAYERS[-1]}.bias"].data[first : first + len(amounts)] += torch.from_numpy(amounts)

    def frozen(self) -> Transformer:
        return replace(self.blank, weights={name: each.detach().numpy().copy() for name, each in self.weights.items()})


def difference(first: Tensor, second: Tensor, wraps: np.ndarray) -> Tensor:
    """Between scaled attributes; for angles, the short way round."""
    gap = first - second
    return torch.where(torch.from_numpy(wraps), (gap + 0.5) % 1 - 0.5, gap)
