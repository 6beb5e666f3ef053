import json
import shutil

import numpy as np
import pytest
from PIL import Image
from scenes import TOY, mask_folder

import lts_backend as lts
from lts_backend.errors import OutputError


def test_a_pack_renders_the_same_with_the_originals_gone(command, tmp_path):
    work = tmp_path / "work"
    mask_folder(work / "export" / "train", classes=("sky", "floor", "void"))
    shutil.move(work / "export" / "train" / "classes.txt", work / "export")
    for name in ("private.txt", "train/private.docx"):
        (work / "export" / name).write_text("not needed")
    (work / "tex").mkdir()
    for name, colour in (("a.png", "lime"), ("é b.png", "blue")):
        Image.new("RGB", (4, 4), colour).save(work / "tex" / name)
    (work / "obj").mkdir()
    (work / "obj" / "paints.mtl").write_text(f"newmtl Paint\nmap_Kd {work}/tex/a.png\n")
    (work / "obj" / "card.obj").write_text(
        "mtllib paints.mtl\nusemtl Paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
    )
    grammar = TOY.replace("Surface.Color: [0.8, 0.2, 0.1]", "Surface.Texture: {choice: tex/*.png}")
    (work / "grammar.yaml").write_text(grammar.replace("box]", "box, card]") + "  card: {asset: obj/card.obj, y: -2}\n")
    (work / "map.yaml").write_text("void: ignore\n")
    (work / "experiment.yaml").write_text("format: 1\ngrammar: grammar.yaml\nreal: export/train\nclass_map: map.yaml\n")
    lts.preview(work / "grammar.yaml", tmp_path / "before.png", count=2, size=(32, 32))
    with pytest.raises(OutputError, match="inside the photos"):
        lts.pack(work / "experiment.yaml", work / "export" / "train" / "packed")
    command("pack", work / "experiment.yaml", "--out", tmp_path / "packed")
    shutil.rmtree(work)
    server = shutil.move(tmp_path / "packed", tmp_path / "server")
    assert command("check", server / "experiment.yaml")["photos"] == 6 and not list(server.rglob("private.*"))
    lts.preview(server / "grammar.yaml", tmp_path / "after.png", count=2, size=(32, 32))
    assert (tmp_path / "after.png").read_bytes() == (tmp_path / "before.png").read_bytes()


def test_a_pack_holds_a_gltf_buffer_of_any_name(tmp_path):
    (tmp_path / "all shapes.bin").write_bytes(np.eye(3, dtype=np.float32).tobytes())
    corners = {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0] * 3, "max": [1] * 3}
    model = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [corners],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "all%20shapes.bin", "byteLength": 36}],
    }
    (tmp_path / "fin.gltf").write_text(json.dumps(model))
    (tmp_path / "grammar.yaml").write_text(TOY.replace("builtin:box", "fin.gltf"))
    packed = lts.pack(tmp_path / "grammar.yaml", tmp_path / "packed")
    (tmp_path / "all shapes.bin").unlink()
    assert packed["files"] == 2 and lts.check(packed["file"])["kind"] == "grammar"
