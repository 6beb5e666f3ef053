"""Scenes from a grammar, and their probability under it."""

from collections import Counter
from random import Random

import numpy as np

from ..errors import SamplingError
from .draw import Drawer
from .graph import SceneGraph
from .place import NoRoomError, place
from .schema import Grammar

_ATTEMPTS = 30


def sample(grammar: Grammar, seed: int = 0, index: int = 0) -> SceneGraph:
    """Draw and place one scene. It depends on the grammar, the seed and the index alone."""
    rng = Random(f"draw {seed} {index}")
    from_prior = rng.random() < grammar.prior_share
    drawer = Drawer(grammar, grammar.prior if from_prior else grammar.policy, rng)
    crowded = Counter[str]()
    for _ in range(_ATTEMPTS):
        graph = SceneGraph(seed, index, drawer.draw(), drawer.draws, from_prior, drawer.reaches)
        if grammar.transformer and not from_prior:
            grammar.transformer.apply(graph.nodes, grammar.learnable_prior)
        try:
            place(graph)
        except NoRoomError as error:
            crowded[error.entry] += 1
        except SamplingError as error:
            raise SamplingError(f"{grammar.file}: {error} (seed {seed}, scene {index})") from None
        else:
            return graph
    entry, failures = crowded.most_common(1)[0]
    raise SamplingError(
        f"{grammar.file}: '{entry}' found no room in {failures} of {_ATTEMPTS} attempts at scene {index}, seed {seed}. "
        "Widen its placement, make it smaller, or give it a count that may be lower, such as {poisson: 3}."
    )


def unplaced(grammar: Grammar, seed: int, index: int) -> SceneGraph:
    """A scene as the grammar's policy draws it, before any transformer and before placing."""
    drawer = Drawer(grammar, grammar.policy, Random(f"draw {seed} {index}"))
    return SceneGraph(seed, index, drawer.draw(), drawer.draws)


def log_prob(grammar: Grammar, graph: SceneGraph) -> float:
    """The log-probability of a scene's raw draws under a grammar with the same rules, its prior share included."""
    totals = [
        np.log(share) + sum(policy[name].log_prob(np.array(draws)).sum() for name, draws in graph.draws.items())
        for share, policy in ((1 - grammar.prior_share, grammar.policy), (grammar.prior_share, grammar.prior))
        if share
    ]
    return float(np.logaddexp.reduce(totals))
