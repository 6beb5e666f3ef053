import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import bpy
import pytest


def processes_in(folder):
    """Those whose temporary folder is beneath this one."""
    found = []
    for path in Path("/proc").glob("[0-9]*/environ"):
        try:
            found += [path] * (f"TMPDIR={folder}".encode() in path.read_bytes())
        except OSError:
            continue
    return found


def test_from_a_selected_object_to_a_learned_grammar_and_a_dataset(artist, monkeypatch):
    bpy.ops.lts.start(source="selection")
    project, count = artist.project, ["rules", "parts", "children", 0, "count"]
    artist.widget("size", 0).as_whole, artist.widget("size", 1).as_whole = 64, 48
    prior = artist.text
    artist.edit(edit="set_value", keys=count, value=1)
    artist.edit(edit="set_value", keys=["rules", "part", "x"], value={"uniform": [3, 5]})
    project.count, project.format, project.quality, project.seed = 30, "yolo", "draft", 7
    bpy.ops.lts.generate()
    project.photos = str(artist.finish("generate"))
    bpy.ops.lts.reload()
    assert artist.text != prior and "x: {uniform: [3, 5]}" not in artist.text
    artist.widget("size", 0).as_whole, artist.widget("size", 1).as_whole = 64, 48
    (artist.folder / "experiment.yaml").write_text(
        "backbone: resnet18.a1_in1k\nworking_pixels: 3072\nsteps: 20\nguard: false\njudge: {command: [rm, '{dataset}']}"
    )
    project.seed, start = 0, artist.addon.jobs.start
    with monkeypatch.context() as patch:  # what a time buys depends on the machine
        patch.setattr(artist.addon.jobs, "start", lambda kind, request: start(kind, request | {"budget": "450"}))
        bpy.ops.lts.learn()
    job = artist.wait("learn", lambda job: job.activity.startswith("Explore") and job.pictures)
    assert all(Path(each).is_file() for each in job.pictures.values()) and 0 < job.done < 1
    bpy.ops.lts.cancel(kind="learn")
    assert not (Path(job.out) / "run" / "result.json").exists()
    bpy.ops.lts.resume(kind="learn")
    run = artist.finish("learn")
    assert project.run == str(run) and not project.learning and "judge" not in (run / "experiment.yaml").read_text()
    assert artist.view["states"]["part.x"] == {"state": "prior", "locked": False}
    artist.edit(edit="accept", run=project.run)
    project.parameter = project.parameters.find("part.x")
    assert artist.widget("learned", "beta", 0).as_number > 1.3 * artist.widget("learned", "beta", 1).as_number
    project.count, project.format = 2, "coco"
    bpy.ops.lts.generate()
    out = artist.finish("generate")
    assert json.loads(next(out.glob("*annotations*.json")).read_text())["categories"][0]["name"] == "Cube"


def test_photo_textures_are_cut_only_when_asked_for(artist, inputs, tmp_path):
    bpy.ops.lts.open(filepath=shutil.copy(inputs.experiment.with_name("grammar.yaml"), tmp_path))
    project, original = artist.project, artist.text
    project.photo_textures = True
    assert artist.text == original and not project.photo_textures
    project.photos = str(inputs.experiment.with_name("photos"))
    project.photo_textures = True
    assert artist.text.count("photo-textures/") == 3 and project.photo_textures
    project.count, project.quality = 1, "draft"
    bpy.ops.lts.preview()
    for project.index in range(4):
        assert artist.view["error"] is None
    assert any(each.name.startswith("lts Photo") for each in bpy.data.materials)
    bpy.ops.lts.generate()
    assert "pieces of 30 real photos" in (artist.finish("generate") / "README.md").read_text()
    project.photo_textures = False
    assert artist.text == original and not project.photo_textures


def test_a_run_from_elsewhere_is_reviewed_value_by_value(artist, inputs, tmp_path):
    shutil.copytree(inputs.run, tmp_path / "run")
    shutil.copy(inputs.experiment.with_name("grammar.yaml"), tmp_path)
    bpy.ops.lts.open(filepath=str(tmp_path / "grammar.yaml"))
    original = artist.text
    bpy.ops.lts.open_run(directory=str(tmp_path / "run"))
    rows, project = artist.addon.session.run()["parameters"], artist.project
    assert {row["name"] for row in rows} == {"box.x", "box.scale"} and rows[0]["change"] >= rows[1]["change"]
    assert all(Path(row["picture"]).is_file() for row in rows)
    bpy.ops.lts.preview()
    places = {}
    for project.shown in ("prior", "learned", "own"):
        places[project.shown] = []
        for project.index in range(8):
            box = artist.view and next(each for each in bpy.context.scene.objects if "box" in each.data.name)
            places[project.shown].append(box.matrix_world.translation.x)
    assert places["own"] == places["prior"] and min(places["prior"]) < 0 < sorted(places["learned"])[1]
    project.parameter = [row["name"] for row in rows].index("box.x")
    artist.edit(edit="accept", run=project.run, name="box.x")
    assert artist.view["states"]["box.x"]["state"] == "accepted" and artist.text.count("learned:") == 1
    artist.widget("learned", "beta", 0).as_number = 3
    assert artist.view["states"]["box.x"]["state"] == "edited" and "learned: {beta: [3, " in artist.text
    artist.edit(edit="revert", name="box.x")
    assert artist.text.split() == original.split()


def test_a_pack_works_with_the_originals_gone(artist, inputs, tmp_path):
    image = bpy.data.images.new("paint", 4, 4)
    image.generated_color = (0, 1, 0, 1)
    image.save(filepath=str(tmp_path / "textures" / "paint.png"))
    bpy.data.images.remove(image)
    tree = bpy.data.materials["Material"].node_tree
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.load(str(tmp_path / "textures" / "paint.png"))
    tree.links.new(texture.outputs[0], tree.nodes["Principled BSDF"].inputs["Base Color"])
    bpy.ops.lts.start(source="empty")
    bpy.ops.lts.rule_from_objects()
    artist.project.photos, artist.project.labelled = str(inputs.experiment.with_name("photos")), False
    bpy.ops.lts.pack()
    shutil.move(artist.finish("pack"), tmp_path / "server")
    for original in (artist.folder, tmp_path / "textures"):
        shutil.rmtree(original)
    command = [artist.addon.backend.python(), "-E", "-m", "lts_backend", "check", "--blender", bpy.app.binary_path]
    done = subprocess.run([*command, tmp_path / "server" / "experiment.yaml"], capture_output=True, text=True)
    assert "30 unlabelled photos" in done.stdout, done.stderr
    assert str(tmp_path) not in "".join(each.read_text() for each in (tmp_path / "server").glob("*.yaml"))


def test_killing_blender_leaves_no_process(artist, tmp_path):
    script = f"""
import bpy, importlib, time
addon, project = importlib.import_module({artist.addon.__name__!r}), bpy.context.scene.lts
project.folder, project.count = {str(artist.folder)!r}, 10000
bpy.ops.lts.start(source="aerial")
bpy.ops.lts.generate()
while not addon.jobs.JOBS["generate"].done:
    time.sleep(addon.tick())
print("rendering", flush=True)
time.sleep(60)
"""
    (scratch := tmp_path / "scratch").mkdir()
    command = [bpy.app.binary_path, "-b", "--addons", artist.addon.__name__, "--python-expr", script]
    environment = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as blender:
        assert "rendering\n" in blender.stdout and len(processes_in(scratch)) >= 4
        blender.send_signal(signal.SIGKILL)
    deadline = time.monotonic() + 20
    while processes_in(scratch) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not processes_in(scratch)


def test_installing_respects_online_access(artist):
    assert not bpy.app.online_access and not bpy.ops.lts.install.poll()
    with pytest.raises(artist.addon.channel.BackendError, match="Online Access"):
        artist.addon.jobs.start("install")
