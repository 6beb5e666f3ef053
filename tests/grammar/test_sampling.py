import json
from math import log

import networkx
import numpy as np
import pytest
from scenes import grammar_of

import lts_backend as lts
from lts_backend.errors import SamplingError
from lts_backend.grammar.place import place


def test_a_scene_depends_on_seed_and_index_alone(street):
    first = lts.sample(street, 3, 7)
    assert lts.sample(street, 3, 8).draws != first.draws != lts.sample(street, 4, 7).draws
    assert lts.sample(street, 3, 7) == first


def test_a_graph_is_plain_data_that_places_the_same_again(street):
    graph = lts.sample(street, 0, 1)
    copy = lts.SceneGraph.from_dict(json.loads(json.dumps(graph.to_dict())))
    place(copy)
    for node in graph.placed:
        assert np.allclose(copy.nodes[node.id].matrix, node.matrix)
    tree = graph.to_networkx()
    assert networkx.is_arborescence(tree)
    assert [tree.nodes[child]["asset"] for child in tree[0]][-1] == "builtin:road"


def test_log_prob_of_a_mixture_and_a_colour_under_a_blend_with_the_prior():
    x = {"mixture": [{"uniform": [2, 6]}, 9], "weights": [1, 1], "learned": {"weights": [9, 1]}}
    colour = {"colour": {"hue": 120, "saturation": 1, "value": {"uniform": [0.5, 1]}}}
    grammar = grammar_of({"asset": "builtin:box", "x": x, "set": {"Surface.Color": colour}}, top={"prior_share": 0.25})
    graphs = [lts.sample(grammar, 0, index) for index in range(1000)]
    ranged = [graph for graph in graphs if graph.nodes[2].attributes["x"] != 9]
    assert len(ranged) == pytest.approx(800, abs=40)
    assert sum(graph.from_prior for graph in graphs) == pytest.approx(250, abs=40)
    assert lts.log_prob(grammar, ranged[0]) == pytest.approx(log((0.75 * 0.9 + 0.25 * 0.5) / 4 * 2))
    red, green, blue = ranged[0].nodes[2].materials["Surface.Color"]
    assert red == blue == 0 and 0.5 <= green <= 1


def test_an_alternative_is_overridden_by_what_names_it():
    grammar = grammar_of(
        {"rule": "either", "count": 400, "x": 5},
        either={"one_of": {"choice": ["ball", "crate"], "weights": [3, 1]}, "x": 1, "y": 2},
        ball={"asset": "builtin:sphere", "label": "ball", "y": 9, "z": 3},
        crate={"asset": "builtin:box", "label": "crate", "z": 3},
    )
    things = lts.sample(grammar).nodes[2:]
    assert sum(node.label == "ball" for node in things) == pytest.approx(300, abs=30)
    assert all(node.attributes == {"x": 5, "y": 2, "z": 3} for node in things)


def test_recursion_stops_at_max_depth():
    tower = {"asset": "builtin:box", "solid": True, "y": 5, "children": [{"rule": "tower", "y": 0, "place": "surface"}]}
    graph = lts.sample(grammar_of("tower", tower=tower, top={"max_depth": 4}))
    assert [node.matrix[2][3] for node in graph.nodes[2:]] == [0, 1, 2, 3]


def test_runaway_recursion_is_refused_and_names_its_rule():
    with pytest.raises(SamplingError, match=r"'bush/bush' takes a scene past the limit"):
        lts.sample(grammar_of("bush", bush={"children": [{"rule": "bush", "count": 9}]}))


def test_the_street_shows_all_its_classes_and_many_kinds_of_vehicle(street):
    nodes = [node for index in range(30) for node in lts.sample(street, 0, index).placed]
    assert {node.label for node in nodes} - {None} == set(street.classes)
    assert len({node.asset for node in nodes if node.label == "car"}) >= 10
