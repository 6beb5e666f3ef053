"""Trains a transformer from per-scene rewards, to say what independent distributions cannot.

Well rewarded scenes are the examples. Shuffling each parameter's draws between their nodes makes them independent
again, and the transformer learns to turn the shuffled scenes back into such examples, by the energy score.
"""

from collections.abc import Iterable
from math import tau

import numpy as np
import torch
from torch import Tensor

from ..grammar.graph import SceneGraph
from ..grammar.schema import Grammar
from ..grammar.transformer import Encoded, Transformer, batched
from .evidence import effective_size
from .trainable import Trainable, blank_transformer

_HIDDEN, _STEPS, _RATE, _NODES_A_STEP = (28, 18), 250, 0.02, 512
_CHECKED_SHARE, _CHECKS, _SURE = 0.3, 8, 3.0  # deviations by which it must beat the shuffled scenes
_FEWEST_SCENES = 15  # to check on


def learn_dependence(
    grammar: Grammar, graphs: Iterable[SceneGraph], weights: np.ndarray, rewards: np.ndarray, seed: int
) -> Transformer | None:
    """`weights` let the scenes stand for the policy that the transformer will follow. Rewards are not negative.

    None unless it describes rewarded scenes that it did not train on clearly better than any independent draws do.
    """
    checked, shares = round(_CHECKED_SHARE * len(rewards)), rewards + 1e-12
    if effective_size(shares[:checked]) < _FEWEST_SCENES:
        return None
    drawn, rng = list(graphs), np.random.default_rng(seed)
    blank = blank_transformer(grammar, drawn, residual=True)
    if not blank.mutable:
        return None
    scenes = [blank.encode(graph.nodes, grammar.learnable_prior) for graph in drawn]
    pools, independent = (_pools(scenes, each) for each in (weights, shares))
    network = Trainable(blank, _HIDDEN, seed)
    optimiser = torch.optim.Adam(network.weights.values(), _RATE)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, _STEPS)
    size = max(round(_NODES_A_STEP / np.mean([len(each.parents) for each in scenes])), 2)
    for _ in range(_STEPS):
        chosen = checked + rng.choice(len(scenes) - checked, size, p=shares[checked:] / shares[checked:].sum())
        examples = batched([scenes[index] for index in chosen])
        loss = _energy(examples, *(network.attributes(_redrawn(examples, pools, rng)) for _ in range(2))).mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    gains = _gains(network, scenes[:checked], pools, independent, rng)
    mean = np.average(gains, weights=shares[:checked])
    error = np.linalg.norm(shares[:checked] * (gains - mean)) / shares[:checked].sum()
    return network.frozen() if mean > _SURE * error else None


Pools = dict[int, tuple[np.ndarray, np.ndarray]]  # each parameter's values, and their probabilities


def _pools(each: list[Encoded], weights: np.ndarray) -> Pools:
    pools, scenes, node_weights = {}, batched(each), np.repeat(weights, [len(scene.parents) for scene in each])
    for source in np.unique(scenes.sources[scenes.sources >= 0]).tolist():
        rows, slots = (scenes.sources == source).nonzero()
        pools[source] = scenes.attributes[rows, slots], node_weights[rows] / node_weights[rows].sum()
    return pools


def _redrawn(scenes: Encoded, pools: Pools, rng: np.random.Generator) -> Encoded:
    attributes = scenes.attributes.copy()
    for source, (values, chances) in pools.items():
        cells = scenes.sources == source
        attributes[cells] = rng.choice(values, cells.sum(), p=chances)
    return scenes._replace(attributes=attributes)


@torch.no_grad()
def _gains(
    network: Trainable, scenes: list[Encoded], pools: Pools, independent: Pools, rng: np.random.Generator
) -> np.ndarray:
    """How much better than independent draws the network describes each scene."""
    examples, gains = batched(scenes), []
    for _ in range(_CHECKS):
        plain = (torch.from_numpy(_redrawn(examples, independent, rng).attributes) for _ in range(2))
        transformed = (network.attributes(_redrawn(examples, pools, rng)) for _ in range(2))
        gains.append((_energy(examples, *plain) - _energy(examples, *transformed)).numpy())
    return np.bincount(
        np.repeat(np.arange(len(scenes)), [len(each.parents) for each in scenes]), np.mean(gains, axis=0)
    )


def _energy(examples: Encoded, first: Tensor, second: Tensor) -> Tensor:
    """For each node, given two samples. It is lowest when they come from the examples' own distribution."""
    mutable, wraps = torch.from_numpy(examples.sources >= 0), torch.from_numpy(examples.wraps)

    def distance(one: Tensor, other: Tensor) -> Tensor:
        chords = torch.sin(tau / 2 * (one - other)) / 2
        gaps = torch.where(wraps, chords, one.clamp(0, 1) - other.clamp(0, 1)) * mutable
        return (gaps.square().sum(dim=1) + 1e-8).sqrt()

    truth = torch.from_numpy(examples.attributes)
    return distance(first, truth) + distance(second, truth) - distance(first, second)
