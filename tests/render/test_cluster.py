import json
import shutil
import socket
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scenes import CAMERA, card

import lts_backend as lts
from lts_backend.stage.models.files import MIRROR, local

_APART = ["unshare", "--map-root-user", "--net", "--pid", "--kill-child", "--mount-proc"]
_IMAGES = 400
needs_ray = pytest.mark.skipif(not find_spec("ray"), reason="Ray is not installed")


def write_assets(folder):
    """A model that names its texture by an absolute path, a stack of pictures, and a rule's own texture."""
    folder.mkdir()
    Image.new("RGB", (4, 4), (20, 200, 20)).save(folder / "green.png")
    Image.new("RGB", (4, 4), (200, 20, 20)).save(folder / "red.png")
    np.save(folder / "stack.npy", np.random.default_rng(0).integers(0, 255, (9, 4, 4), dtype=np.uint8))
    (folder / "leaves.mtl").write_text(f"newmtl leaf\nmap_Kd {folder / 'green.png'}\n")
    (folder / "fin.obj").write_text(
        "mtllib leaves.mtl\nv 0 0 0\nv 2 0 0\nv 0 2 0.2\nvt 0 0\nusemtl leaf\nf 1/1 2/1 3/1\n"
    )
    rules = {
        "scene": {"children": ["camera", {"rule": "fin", "count": {"poisson": 2, "max": 4}}, "picture", "wall"]},
        "camera": CAMERA,
        "fin": {"asset": "fin.obj", "label": "fin", "solid": True, "y": 4, "x": {"uniform": [-3, 3]}},
        "picture": card("picture", z=-2, x={"uniform": [-2, 2]}, asset="builtin:picture", stack="stack.npy"),
        "wall": card("wall", y=8, width=9, height=9, set={"Surface.Texture": "red.png"}),
    }
    (folder / "grammar.yaml").write_text(json.dumps({"format": 1, "start": "scene", "size": [16, 16], "rules": rules}))


@needs_ray
def test_two_nodes_give_what_one_machine_does_though_one_is_killed(tmp_path, toy_experiment):
    if not shutil.which("ip") or subprocess.run([*_APART, "true"]).returncode:
        pytest.skip("Ray runs only in a network namespace, which needs unshare and ip")
    write_assets(tmp_path / "assets")
    script = [sys.executable, Path(__file__).with_name("two_nodes.py"), tmp_path, toy_experiment, str(_IMAGES)]
    done = subprocess.run([*_APART, *script], capture_output=True, text=True, timeout=240)
    assert done.returncode == 0, done.stderr[-4000:]
    found = json.loads(done.stdout.splitlines()[-1])
    assert "2 Ray nodes" in found["learned"] and "2 Ray nodes" in found["generated"]
    assert found["killed at"] < 0.9 and not found["left"]
    here = lts.learn_grammar(toy_experiment, tmp_path / "here", budget=100)
    there = json.loads((tmp_path / "run" / "result.json").read_text())
    assert (there["scores"], there["parameters"]) == (here["scores"], here["parameters"])

    lts.generate(tmp_path / "assets" / "grammar.yaml", _IMAGES, tmp_path / "local", depth=True)
    ours, theirs = (
        {path.relative_to(root): path.read_bytes() for path in root.rglob("[!.]*.*")}
        for root in (tmp_path / "local", tmp_path / "cluster")
    )
    assert len(ours) == 3 * _IMAGES + 3
    assert [path for path in ours | theirs if ours.get(path) != theirs.get(path)] == []


@needs_ray
def test_an_address_with_no_cluster_is_refused_before_ray_starts():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        for address, said in ((f"127.0.0.1:{silent.getsockname()[1]}", "ray start"), ("local", "HOST:PORT")):
            with pytest.raises(lts.LtsError, match=said), lts.Renderer(lts.Hardware(cluster=address)):
                pass


def test_no_path_leads_out_of_a_node_s_copies(monkeypatch):
    monkeypatch.setenv(MIRROR, "/copies")
    asked = "/models/a.png", "/models/../../../a.png", "/copies/../a.png", "/copies/models/a.png"
    assert list(map(local, asked)) == ["/copies/models/a.png", "/copies/a.png", "/copies/a.png", "/copies/models/a.png"]
