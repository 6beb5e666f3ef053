from itertools import combinations
from math import degrees, pi

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scenes import grammar_of
from scipy.optimize import linprog

import lts_backend as lts
from lts_backend.errors import SamplingError
from lts_backend.stage.models import build_mesh, mesh_key

BOX = {"asset": "builtin:box", "solid": True}


def positions(graph, rule):
    return [np.array(node.matrix)[:3, 3] for node in graph.placed if node.rule == rule]


def world_vertices(node):
    key, stretch = mesh_key(node.asset, node.variant, node.attributes)
    matrix = np.array(node.matrix)
    return build_mesh(key).vertices * stretch @ matrix[:3, :3].T + matrix[:3, 3]


def hulls_meet(first, second):
    """An independent check: is there no plane with one set of points on each side?"""
    first, second = (points + (points.mean(axis=0) - points) * 1e-3 for points in (first, second))
    if (first.min(axis=0) > second.max(axis=0)).any() or (second.min(axis=0) > first.max(axis=0)).any():
        return False
    sides = np.vstack([np.c_[first, np.ones(len(first))], -np.c_[second, np.ones(len(second))]])
    return not linprog(np.zeros(4), sides, -np.ones(len(sides)), bounds=(None, None)).success


def test_area_placement_is_in_the_parents_frame():
    table = {"asset": "builtin:plane", "width": 4, "length": 2, "x": 10, "yaw": 90, "scale": 2, "children": ["mark"]}
    graph = lts.sample(grammar_of(table, mark={"u": 1, "v": 0.5, "x": 1, "z": 1}))
    assert positions(graph, "mark")[0] == pytest.approx([10, 6, 2])


@given(st.floats(-180, 180), st.floats(-180, 180), st.sampled_from(["box", "cylinder", "saloon", "person"]))
def test_a_turned_object_rests_on_its_surface(pitch, roll, model):
    thing = {"asset": f"builtin:{model}", "place": "surface", "pitch": pitch, "roll": roll, "solid": True}
    graph = lts.sample(grammar_of({**BOX, "y": 9, "height": 0.8, "children": ["thing"]}, thing=thing))
    assert world_vertices(graph.nodes[-1])[:, 2].min() == pytest.approx(0.8, abs=1e-6)


@pytest.mark.parametrize(("drive", "lane", "radius", "heading"), [
    ("right", 1, 102, -1), ("left", 1, 98, -1), ("right", -1, 98, 1), ("right", 3, 102, -1),
])  # fmt: skip
def test_a_lane_follows_a_bend(drive, lane, radius, heading):
    road = {
        "asset": "builtin:road",
        "length": 200,
        "bend": degrees(1),
        "lane_width": 4,
        "drive": drive,
        "children": ["car"],
    }
    matrix = np.array(lts.sample(grammar_of(road, car={"lane": lane, "distance": 50 * pi})).nodes[-1].matrix)
    assert matrix[:3, 3] == pytest.approx([-100, radius, 0])
    assert matrix[:3, 1] == pytest.approx([heading, 0, 0])


def test_a_row_keeps_its_gaps_skips_a_junction_and_ends_with_its_path():
    road = {"asset": "builtin:road", "length": 40, "lane_width": 3, "shoulder": 0, "junction": "left",
            "junction_distance": 20, "children": [{"rule": "pavement", "side": "left"}]}  # fmt: skip
    pavement = {"asset": "builtin:pavement", "width": 2, "kerb": 0.1, "children": [{"rule": "hut", "count": 20}]}
    graph = lts.sample(grammar_of(road, pavement=pavement, hut={**BOX, "length": 4, "gap": 1, "across": 1}))
    assert np.array(positions(graph, "hut")) == pytest.approx(np.array([(-5, y, 0.1) for y in (3, 8, 28, 33, 38)]))


@given(st.integers(0, 10_000))
@settings(max_examples=10)
def test_crowded_solids_meet_neither_each_other_nor_the_camera(seed):
    anywhere, turned = {"uniform": [-2, 2]}, {"angle": [0, 200]}
    crate = {
        **BOX,
        "x": anywhere,
        "y": anywhere,
        "z": -0.5,
        "yaw": turned,
        "pitch": turned,
        "length": {"uniform": [0.2, 2]},
    }
    graph = lts.sample(grammar_of({"rule": "crate", "count": {"poisson": 25}}, crate=crate), seed)
    crates = [node for node in graph.placed if node.solid]
    assert 2 < len(crates) < len(graph.draws["crate.x"])
    assert all(-2 <= node.attributes[key] <= 2 for node in crates for key in "xy")
    bodies = [*map(world_vertices, crates), np.zeros((1, 3))]
    assert not any(hulls_meet(*pair) for pair in combinations(bodies, 2))


def test_the_check_for_meeting_can_fail():
    graph = lts.sample(grammar_of({"asset": "builtin:box"}, {"asset": "builtin:box", "x": 0.9, "yaw": 30}))
    assert hulls_meet(*map(world_vertices, graph.nodes[2:]))


def test_street_vehicles_people_and_buildings_never_meet(street):
    for index in range(8):
        nodes = [
            node for node in lts.sample(street, 5, index).placed if node.solid and node.label not in ("tree", "pole")
        ]
        assert not any(hulls_meet(*pair) for pair in combinations(map(world_vertices, nodes), 2))


def test_repair_moves_a_solid_and_keeps_its_raw_draw():
    graph = lts.sample(
        grammar_of({**BOX, "y": 5, "width": 18}, {**BOX, "y": 5, "x": {"normal": [0, 0.1], "min": -99, "max": 99}})
    )
    assert abs(graph.draws["thing1.x"][0]) < 1
    assert abs(graph.nodes[-1].attributes["x"]) >= 9.5


def test_a_person_fits_under_a_crown_but_not_in_a_trunk():
    tree, person = ({"asset": f"builtin:{name}", "solid": True, "y": 20} for name in ("tree", "person"))
    assert len(lts.sample(grammar_of(tree, {**person, "x": 1})).placed) == 4
    with pytest.raises(SamplingError, match="'scene/thing1' found no room in 30 of 30 attempts"):
        lts.sample(grammar_of(tree, person))


def test_the_camera_is_kept_clear_wherever_its_rule_stands():
    grammar = grammar_of(
        scene={"children": ["crate", "camera"]}, crate={**BOX, "z": -0.5, "x": {"uniform": [-0.4, 0.8]}}
    )
    assert all(positions(lts.sample(grammar, 0, index), "crate")[0][0] > 0.549 for index in range(20))
