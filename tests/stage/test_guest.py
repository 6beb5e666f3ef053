import json
import subprocess
from pathlib import Path

import pytest

import lts_backend as lts
from lts_backend.bpy_wheel import bpy_python
from lts_backend.stage.models import MODELS

SCRIPT = Path(__file__).with_name("guest.py")


@pytest.mark.parametrize("host", ["wheel", "desktop"])
def test_building_in_a_populated_file_disturbs_nothing(host, request, street, tmp_path):
    graphs = [lts.sample(street, 0, index) for index in range(3)]
    (tmp_path / "graphs.json").write_text(json.dumps([graph.to_dict() for graph in graphs]))
    command = [bpy_python(), SCRIPT]
    if host == "desktop":
        command = [request.getfixturevalue("desktop_blender"), "-b", "--factory-startup", "-P", SCRIPT, "--"]
    done = subprocess.run([*command, SCRIPT.parents[2], tmp_path / "graphs.json"], capture_output=True, text=True)
    assert "states:" in done.stdout, done.stderr
    states = json.loads(done.stdout.partition("states:")[2].splitlines()[0])
    before = states["before"]
    assert states["beside"]["meshes"] == sum(
        bool(node.asset and MODELS[node.asset].build) for node in graphs[-1].placed
    )
    assert states["within"]["meshes"] == states["beside"]["meshes"] + 1
    assert states["beside"]["home"] == before["home"]
    for key in ("names", "objects", "settings", "active"):
        assert states["beside"][key] == states["within"][key] == before[key]
    assert states["after beside"] == states["after within"] == before
