"""A hand-built set: a room with a table, a crate on it, and two instances of one board."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from scenes import grammar_of

import lts_backend as lts
from lts_backend.bpy_wheel import bpy_python
from lts_backend.errors import FileError, SamplingError

MUG = {"asset": "builtin:box", "label": "mug", "solid": True, "scale": 0.2, "surface": "Table"}
ANYWHERE = {"u": {"uniform": [0, 1]}, "v": {"uniform": [0, 1]}}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    folder = tmp_path_factory.mktemp("set")
    subprocess.run([bpy_python(), Path(__file__).with_name("make_set.py"), folder], check=True, capture_output=True)
    return {"asset": "builtin:set", "file": str(folder / "set.blend")}


def positions(grammar):
    graphs = (lts.sample(grammar, 0, index) for index in range(20))
    return np.array([np.array(node.matrix)[:3, 3] for graph in graphs for node in graph.placed if node.label == "mug"])


def test_things_rest_on_a_surface_and_stay_out_of_what_stands_on_it(room):
    entry = {"rule": "mug", "count": {"poisson": 8}}
    x, y, z = positions(grammar_of(room, entry, mug=MUG | ANYWHERE)).T
    assert len(z) > 120 and z == pytest.approx(-1) and np.abs(x).max() <= 1.9 and np.abs(y - 5).max() <= 0.9
    assert np.maximum(np.abs(x - 1), np.abs(y - 5)).min() > 0.599
    x, y, _ = positions(grammar_of(room | {"without": ["Crate"]}, entry, mug=MUG | ANYWHERE)).T
    assert np.maximum(np.abs(x - 1), np.abs(y - 5)).min() < 0.3


def test_a_rooms_surface_is_its_floor(room):
    assert positions(grammar_of(room, MUG | ANYWHERE | {"surface": "Room"}))[:, 2] == pytest.approx(-2)


def test_one_of_two_instances_is_labelled_where_it_stands(room):
    grammar = grammar_of(room, {"asset": "builtin:part", "object": "Left", "label": "board"})
    with lts.Renderer(lts.Hardware(workers=1)) as renderer:
        frame = next(renderer.frames(grammar, [0], lts.Shot((80, 80), "labels", occlusion=True)))
    (board,) = frame.objects
    assert board.occlusion == 0 and board.full_box == pytest.approx([15, 15, 25.4, 25.4], abs=0.1)
    assert frame.classes[20, 20] == 0 and frame.classes[20, 60] == 255 and frame.depth[20, 60] == pytest.approx(4)


def test_a_misnamed_object_suggests_the_nearest(room):
    with pytest.raises(SamplingError, match="Did you mean 'Table'"):
        lts.sample(grammar_of(room, MUG | {"surface": "Tabel"}))


def test_a_file_from_a_newer_blender_is_refused_with_the_fix(room):
    with pytest.raises(FileError, match=r"saved it, and this is .* --blender"):
        grammar_of({"asset": room["file"].replace("set.blend", "future.blend")})


def test_things_follow_a_curve():
    curve = {"asset": "builtin:curve", "points": [[0, 0, 0], [0, 4, 3], [-9, 4, 3]]}
    curve["children"] = [{"rule": "post", "distance": distance, "offset": 1} for distance in (2.5, 10)]
    first, second = np.array([node.matrix for node in lts.sample(grammar_of(curve, post={})).nodes[-2:]])
    assert first[:3, 3] == pytest.approx([1, 2, 1.5]) and second[:3, 3] == pytest.approx([-5, 5, 3])
    assert second[:3, 1] == pytest.approx([-1, 0, 0])
