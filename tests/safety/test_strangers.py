"""Files that are too large, that would run code, or that would have lts write elsewhere."""

import json
import os
import shutil
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import exports
import numpy as np
import pytest
from scenes import TOY, contents, mask_folder

import lts_backend as lts
from lts_backend.bpy_wheel import bpy_python
from lts_backend.errors import OutputError
from lts_backend.files import claim, locked, write_text
from lts_backend.grammar.reader import parse_grammar
from lts_backend.studio import files, jobs

pytestmark = pytest.mark.skipif(os.name != "posix", reason="it needs links, pipes and limits on processes")
LAUGHS = "a0: &a0 {k: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [{f'*a{n}, ' * 9}]}}\n" for n in range(12))
ENTITIES = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 9}">' for n in range(12))
CAPPED = """\
import resource, sys
from lts_backend.cli.main import main
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for command, path in zip(sys.argv[1::2], sys.argv[2::2]):
    try:
        main([command, path, "--json"])
    except SystemExit:
        pass
"""


def png_of(width, height):
    chunks = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0), b"IDAT" + zlib.compress(b"")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each)) for each in chunks
    )


def coco(segmentation=(), width=8, name="a", count=1):
    thing = {"image_id": 1, "category_id": 1, "bbox": [0, 0, 1, 1], "segmentation": segmentation}
    image = {"id": 1, "file_name": "a.png", "width": width, "height": width}
    return json.dumps({"images": [image], "annotations": [thing] * count, "categories": [{"id": 1, "name": name}]})


def test_what_is_past_a_limit_is_refused_under_a_cap_on_memory_and_time(tmp_path):
    (tmp_path / "huge.png").write_bytes(png_of(60_000, 60_000))
    (tmp_path / "huge.hdr").write_bytes(b"#?RADIANCE\n\n-Y 60000 +X 60000\n")
    os.mkfifo(tmp_path / "pipe")
    cases = [
        ("g.yaml", LAUGHS, "200,000 values"),
        ("g.yaml", "&a [*a]", "50 deep"),
        ("g.yaml", "[" * 100_000, "not valid YAML"),
        ("g.yaml", "#" * 1_000_001, "1,000,000 bytes"),
        ("g.yaml", "format: !!python/object/apply:os.system [touch ran]", "tags such as"),
        ("g.yaml", TOY + "    children: [{rule: box, count: 9}]\n", "'box/box' takes a scene past"),
        ("g.yaml", TOY.replace("[56, 56]", "[56, 99999]"), "outside 4 to 8192"),
        ("g.yaml", TOY + "      Surface.Texture: ../huge.png\n", "268,435,456 pixels"),
        ("g.yaml", TOY.replace("label: sky", "hdri: ../huge.hdr"), "268,435,456 pixels"),
        ("g.yaml", TOY.replace(", box]", ", {rule: box, count: 900, solid: true}]"), "'scene/box' found no room"),
        ("g.yaml", "format: 1\ngrammar: g.yaml\nreal: .\nclass_map: ../pipe", "not a file"),
        ("a.png", png_of(20_000, 20_000), "268,435,456 pixels"),
        ("a.png", b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "not a readable image"),
        ("a.xml", f'<!DOCTYPE a [<!ENTITY a0 "a">{ENTITIES}]><annotation>&a12;</annotation>', "entities"),
        ("a.json", coco({"size": [10**5, 10**5], "counts": [1]}), "268,435,456 pixels"),
        ("a.json", coco(width=10**6), "268,435,456 pixels"),
        ("a.json", coco(count=70_000), "65,000 objects"),
        ("a.json", coco(name="a\n\x1b[2J"), "not one line of text"),
        ("a.json", '{"images": [], "annotations": ' + "[" * 100_000, "not valid COCO"),
    ]
    arguments = []
    for number, (name, content, _) in enumerate(cases):
        (path := tmp_path / str(number) / name).parent.mkdir()
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        arguments += ["check", path] if name == "g.yaml" else ["inspect", path.parent]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run([sys.executable, "-c", CAPPED, *arguments], capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stderr
    for (*_, message), line in zip(cases, done.stdout.splitlines(), strict=True):
        assert message in json.loads(line).get("error", line)


def test_a_phones_largest_photo_is_within_the_limit_and_a_pipe_is_passed_over(tmp_path):
    (tmp_path / "a.png").write_bytes(png_of(16_320, 12_240))
    os.mkfifo(tmp_path / "b.png")
    assert lts.inspect(tmp_path)["sizes"] == {"16320x12240": 1}


def test_writing_never_follows_a_link_out_of_its_folder(tmp_path):
    (mine := tmp_path / "mine").mkdir()
    (mine / "thesis").write_text("mine")
    with claim(theirs := tmp_path / "theirs", {"command": "test"}):
        for name in (".a.partial", "b"):
            (theirs / name).symlink_to(mine / "thesis")
            write_text(theirs / name.removesuffix(".partial").lstrip("."), "new")
    (theirs / "images").symlink_to(mine)
    with pytest.raises(OutputError, match="images leads out of"), claim(theirs, {"command": "test"}):
        pass
    assert contents(mine) == {"thesis": b"mine"} and (theirs / "a").read_text() == "new"


def test_a_damaged_dataset_or_run_is_not_continued(toy_experiment, tmp_path):
    grammar, scene = parse_grammar(TOY), tmp_path / "set" / "scenes" / "000000.json"
    lts.generate(grammar, 1, tmp_path / "set", quality="draft")
    for text in (scene.read_text().replace('"split": null', '"split": "../elsewhere"'), "[]"):
        scene.write_text(text)
        with pytest.raises(OutputError, match=r"000000\.json is damaged"):
            lts.generate(grammar, 1, tmp_path / "set", quality="draft")
    assert not (tmp_path / "elsewhere").exists()

    def damage(activity, done):
        if (tmp_path / "run" / "lts.json").exists():
            write_text(tmp_path / "run" / "checkpoints" / "batch-000.safetensors", "junk")

    with pytest.raises(OutputError, match="checkpoints cannot be continued"):
        lts.learn_grammar(toy_experiment, tmp_path / "run", budget=100, progress=damage)


def test_init_keeps_out_of_the_photos_and_of_a_folder_in_use(tmp_path):
    before = contents(photos := mask_folder(tmp_path / "photos"))
    with pytest.raises(lts.LtsError, match="outside that folder"):
        lts.init(photos / "street", real=photos, photo_textures=True)
    with locked(tmp_path / "street"), pytest.raises(OutputError, match="Another lts command"):
        lts.init(tmp_path / "street")
    with pytest.raises(OutputError, match="is a file"):
        lts.init(photos / "classes.txt")
    assert contents(photos) == before


def test_a_files_name_stays_text_in_the_terminal(tmp_path):
    exports.kitti(tmp_path)
    photo = next(tmp_path.rglob("*.png"))
    shutil.copy(photo, photo.with_name(os.fsdecode(b"\x1b]0;a\x07\xff.png")))
    said = subprocess.check_output([sys.executable, "-m", "lts_backend", "inspect", tmp_path], text=True)
    assert r"\x1b]0;a\x07\udcff.png" in said


@pytest.fixture
def strangers_models(tmp_path):
    (tmp_path / "huge.png").write_bytes(png_of(20_000, 20_000))
    subprocess.run([bpy_python(), Path(__file__).with_name("make_strangers.py"), tmp_path], check=True)


def test_a_models_own_texture_is_held_to_the_limit(strangers_models, tmp_path):
    (tmp_path / "huge.tga").write_bytes(struct.pack("<2xB9xHHBx", 2, 60_000, 60_000, 24))
    for kind in ("png", "tga"):
        (tmp_path / f"{kind}.mtl").write_text(f"newmtl a\nmap_Kd huge.{kind}\n")
        (tmp_path / f"{kind}.obj").write_text(f"mtllib {kind}.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 1\nusemtl a\nf 1 2 3\n")
    for asset, named in (
        ("png.obj", "huge.png"),
        ("tga.obj", "huge.tga"),
        ("packed.blend", "secret"),
        ("builtin:set\n    file: packed.blend", "secret"),
    ):
        with pytest.raises(lts.LtsError, match=f"{named}: the image is past the limit"):
            parse_grammar(TOY.replace("builtin:box", asset).partition("    set:")[0], str(tmp_path / "g.yaml"))


def test_a_model_writes_no_cache_and_has_no_other_file_packed(strangers_models, tmp_path):
    (tmp_path / "secret").write_text("mine")
    (tmp_path / "a.obj").write_text("mtllib secret\nv 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n")
    for model in ("a.obj", "fluid.blend", "textured.blend"):
        (tmp_path / f"{model}.yaml").write_text(TOY.replace("builtin:box", model).partition("    set:")[0])
    for model in ("a.obj", "fluid.blend"):
        assert lts.pack(tmp_path / f"{model}.yaml", tmp_path / f"{model}-packed")["files"] == 1
    with pytest.raises(lts.LtsError, match="secret, which Blender cannot read"):
        lts.pack(tmp_path / "textured.blend.yaml", tmp_path / "packed")
    assert not (tmp_path / "cache").exists()


def test_a_moved_grammar_gives_the_same_dataset(tmp_path):
    for folder in (tmp_path / "here", tmp_path / "there"):
        folder.mkdir()
        np.save(folder / "stack.npy", np.random.default_rng(0).integers(0, 2, (50, 4, 4), dtype=np.uint8) * 255)
        text = TOY.replace("builtin:box", "builtin:picture\n    stack: stack.npy\n    pitch: 90\n    z: 1")
        (folder / "grammar.yaml").write_text(text.partition("    set:")[0])
        lts.generate(folder / "grammar.yaml", 2, folder / "set", quality="draft")
    assert contents(tmp_path / "here") == contents(tmp_path / "there")


def test_the_panel_runs_no_judge_and_replaces_no_grammar(toy_experiment, tmp_path):
    real = {"photos": str(toy_experiment.with_name("photos")), "labelled": True}
    request = None, str(tmp_path / "draft.yaml"), TOY, None, str(tmp_path), str(tmp_path), real
    (tmp_path / "grammar.yaml").write_text("mine")
    with pytest.raises(OutputError, match="already exists"):
        jobs.learn(*request)
    (tmp_path / "experiment.yaml").write_text("judge: {python: theirs.py:score}")
    with pytest.raises(lts.LtsError, match="names a judge"):
        jobs.learn(*request)
    with pytest.raises(OutputError, match=r"must end in \.yaml"):
        files.save(str(tmp_path / "startup.py"), "import os", "a digest")
    assert (tmp_path / "grammar.yaml").read_text() == "mine"
