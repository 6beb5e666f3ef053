"""Rewards reach the draws that earned them."""

import numpy as np
import pytest
from scenes import card, grammar_of

import lts_backend as lts
from lts_backend.grammar.schema import MAX_NODES
from lts_backend.learn.gradient import ascend, draw_rewards
from lts_backend.learn.observations import padded
from lts_backend.learn.rewards import node_rewards
from lts_backend.learn.target import Target
from lts_backend.tasks.segment import Segment, point_labels
from lts_backend.tasks.trainer import Trainer

ANY = {"uniform": [0, 1]}


def reaches(graphs):
    return padded([np.array([[each for name in graph.draws for each in graph.reaches[name]]]) for graph in graphs])


def test_a_draw_reaches_its_node_and_all_beneath_and_a_setting_reaches_everything():
    table = card("table", x=ANY, set={"Surface.Grain": ANY}, children=[{"rule": "cup", "count": {"choice": [2, 2]}}])
    graph = lts.sample(grammar_of(table, camera={"z": ANY}, cup=card("cup", x=ANY)))
    assert [node.rule for node in graph.nodes] == ["scene", "camera", "thing0", "cup", "cup"]
    assert graph.reaches == {
        "camera.z": [[0, MAX_NODES]],
        "thing0.x": [[2, 5]],
        "thing0.Surface.Grain": [[2, 3]],
        "thing0/cup.count": [[3, 5]],
        "cup.x": [[3, 4], [4, 5]],
    }
    earned = draw_rewards([graph.draws], np.array([[[1000.0], [0], [0], [100], [10], [1]]]), reaches([graph]))
    assert [each.ravel().tolist() for each in earned.values()] == [[1111], [111], [100], [11], [10, 1]]


@pytest.fixture(scope="module")
def rewarded():
    """Each node fills a cell. A rare thing whose `x` is high looks like the floor, as no real one does."""
    rare = card("rare", x=ANY, z=ANY)
    grammar = grammar_of(
        {"rule": "a", "count": {"poisson": 1, "max": 6}}, {"rule": "b", "count": 30}, a=rare, b=card("floor")
    )
    rng, graphs = np.random.default_rng(0), [lts.sample(grammar, 0, index) for index in range(400)]

    def seen(graphs, real):
        owners, kinds, looks = np.zeros((3, len(graphs), 32), dtype=int)
        for row, graph in enumerate(graphs):
            for cell, node in enumerate(graph.nodes[2:34]):
                owners[row, cell], kinds[row, cell] = node.id + 1, node.label == "rare"
                looks[row, cell] = kinds[row, cell] and (real or node.attributes["x"] < 0.5)
        features = (rng.normal(0, 0.4, (*looks.shape, 12)) + looks[..., None] * (np.arange(12) < 2)).astype(np.float32)
        owned = point_labels(owners[:, None], (1, 32))
        return {
            "features": features[:, None],
            "masks": kinds[:, None].astype(np.uint8),
            "owners": owned,
            "content": np.ones((len(graphs), 1)),
        }

    photos = seen(graphs[300:], True)
    target = Target(
        Trainer(Segment(["floor", "rare"])), (32, 1), np.zeros(0), photos, photos, photos, np.zeros(0), [], []
    )
    scenes, rewards = (
        [graph.draws for graph in graphs[:300]],
        node_rewards(seen(graphs[:300], False), np.ones(300), target),
    )
    return grammar.prior, [
        ascend(
            grammar.prior, grammar.learnable, scenes, draw_rewards(scenes, each, reaches(graphs[:300])), np.ones(300)
        )
        for each in rewards
    ]


def test_influence_moves_what_makes_a_node_mislead_and_nothing_else(rewarded):
    prior, (by_worth, _) = rewarded
    assert by_worth["a.x"].distance(prior["a.x"]) > 0.1 > by_worth["a.z"].distance(prior["a.z"])
    assert by_worth["a.x"].moments()[1] > 0.5 * prior["a.x"].moments()[1]


def test_scarcity_asks_for_more_of_a_rare_class(rewarded):
    prior, (_, by_scarcity) = rewarded
    assert by_scarcity["scene/a.count"].moments()[0] > 1.5 * prior["scene/a.count"].moments()[0]
