"""Model files against known answers. Images are 80x80 with a 90 degree view: at y = 4, a metre is ten pixels."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from scenes import card, grammar_of

import lts_backend as lts
from lts_backend.bpy_wheel import bpy_python
from lts_backend.errors import FileError
from lts_backend.grammar.hulls import resting_poses
from lts_backend.grammar.model_files import measure_with, survey
from lts_backend.grammar.poses import Figure
from lts_backend.grammar.writer import save_grammar

WHITE_SKY = {"asset": "builtin:sky", "zenith": [1, 1, 1], "horizon": [1, 1, 1], "clouds": 0}


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("modèles [1]")
    subprocess.run([bpy_python(), Path(__file__).with_name("make_models.py"), folder], check=True, capture_output=True)
    return folder


@pytest.fixture(scope="module", params=["wheel", "desktop"])
def render(request):
    blender = request.getfixturevalue("desktop_blender") if request.param == "desktop" else None
    with lts.Renderer(lts.Hardware(workers=1, blender=blender)) as renderer:

        def run(*things, quality="labels", **rules):
            return next(renderer.frames(grammar_of(*things, **rules), [0], lts.Shot((80, 80), quality)))

        run.blender = blender
        yield run


def model(path, **more):
    return {"asset": str(path), "label": "thing", "y": 4.5, **more}


def hue(frame, number=0):
    return frame.colour[frame.instances == frame.objects[number].id].mean(axis=0).argmax()


@pytest.mark.parametrize("suffix", ["blend", "glb", "gltf", "fbx", "obj", "stl", "ply", "usdc"])
def test_every_format_gives_one_upright_object_of_its_true_size(models, render, suffix):
    if render.blender and suffix in ("blend", "usdc"):
        pytest.skip("an older desktop Blender cannot read what the wheel wrote")
    frame = render(model(models / f"chair.{suffix}", y=5))
    (chair,) = frame.objects
    assert chair.box == [35, 10, 45, 40] and chair.box_3d.size == pytest.approx([1, 2, 3], abs=1e-3)
    assert frame.depth[12, 40] == pytest.approx(4, abs=1e-3)  # it faces away, so its back is nearest
    assert survey(str(models / f"chair.{suffix}")).size == pytest.approx([1, 2, 3], abs=1e-3)


def test_units_size_and_up_axis(models, render):
    for stated, size in (({"units": "cm"}, [0.04, 0.04, 0.1]), ({"size": 2, "up": "y"}, [0.8, 2, 0.8])):
        thing = model(models / "pin.stl", y=max(size) * 2, **stated)
        assert render(thing).objects[0].box_3d.size == pytest.approx(size, rel=1e-3)
        assert Figure.of(lts.sample(grammar_of(thing)).nodes[-1]).size == pytest.approx(size)


def test_a_bare_10_mm_mesh_is_smooth_with_sharp_ends_and_takes_a_colour(models, render):
    pin = model(models / "pin.stl", units="mm", y=0.008, z=-0.005, set={"Surface.Color": [0, 0, 1]})
    grammar = grammar_of(pin, WHITE_SKY, camera={"clearance": 0.001})
    with lts.Renderer(lts.Hardware(workers=1, blender=render.blender)) as renderer:
        (frame,) = renderer.frames(grammar, [0], lts.Shot((80, 80), normals=True))
    assert hue(frame) == 2
    assert np.diff(frame.normals[40, 34:46, 0]).min() > 0.02
    assert np.abs(frame.normals[16:64, 40, 1]).max() < 0.01


def test_instances_and_geometry_nodes_have_one_id_and_one_body(models, render):
    if render.blender:
        pytest.skip("an older desktop Blender cannot read what the wheel wrote")
    assert [thing.box for thing in render(model(f"{models}/kit.blend#Pair")).objects] == [[20, 30, 60, 40]]
    for floors, top in (({}, 20), ({"Stack.Floors": 3}, 10), ({}, 20)):
        tower = model(f"{models}/kit.blend#Tower", set=floors)
        assert [thing.box for thing in render(tower).objects] == [[35, top, 45, 40]]
    lid = {"asset": "builtin:box", "place": "surface"}
    graph = lts.sample(grammar_of(tower | {"set": {"Stack.Floors": 5}, "children": ["lid"]}, lid=lid))
    assert graph.nodes[-1].matrix[2][3] == pytest.approx(5)
    assert survey(tower["asset"]).blocked_drivers and not (models / "ran").exists()


def test_set_reaches_a_files_material_for_one_object_alone(models, render):
    blue = model(models / "chair.glb", x=2, set={"Paint.Color": [0, 0, 1], "Paint.Roughness": 1})
    frame = render(model(models / "chair.glb", x=-2), blue, WHITE_SKY, quality="draft")
    assert (hue(frame, 0), hue(frame, 1)) == (0, 2)
    with pytest.raises(FileError, match=r"Did you mean 'Paint\.Metallic'"):
        grammar_of(model(models / "chair.glb", set={"Paint.Metalic": 1}))


def test_textures_and_hdris(models, render):
    green = str(models / "green.png")
    for thing in (model(models / "parcel.gltf"), card("wall", set={"Surface.Texture": green})):
        assert hue(render(thing, WHITE_SKY, quality="draft")) == 1
    sky = render({"asset": "builtin:sky", "hdri": green}, quality="draft").colour
    assert sky[..., 1].min() > 200 and sky[..., 0].max() < 10
    ahead, behind = (
        render({"asset": "builtin:sky", "hdri": "builtin:city", "yaw": yaw}, quality="draft") for yaw in (0, 180)
    )
    assert np.abs(ahead.colour - behind.colour.astype(int)).mean() > 10


@pytest.mark.parametrize("name", ["parcel.gltf", "parcel.obj"])
def test_a_missing_texture_is_named_before_any_render(models, tmp_path, name):
    folder = shutil.copytree(models, tmp_path / "copy")
    assert str(folder / "green.png") in grammar_of(model(folder / name)).needs
    (folder / "green.png").unlink()
    measure_with(None)
    with pytest.raises(FileError, match=r"green\.png, which is missing"):
        grammar_of(model(folder / name))


def test_bad_files_are_named(models, tmp_path):
    (tmp_path / "junk.glb").write_text("junk")
    for asset, message in (
        (tmp_path / "junk.glb", r"junk\.glb: Blender .* cannot read it"),
        (f"{models}/kit.blend#Towr", "no object or collection 'Towr', only .*Tower"),
        (models / "green.png", "is not a model"),
        (models / "none.stl", "there is no file"),
    ):
        with pytest.raises(FileError, match=message):
            grammar_of(model(asset))


def test_a_pattern_survives_saving_elsewhere_and_datasets_name_no_folder(models, tmp_path):
    grammar = grammar_of({**model(""), "asset": {"choice": f"{models}/chair.g*"}})
    save_grammar(grammar, tmp_path / "run" / "learned.yaml")
    saved = lts.load_grammar(tmp_path / "run" / "learned.yaml")
    assert [each.options for each in saved.parameters.values()] == [("chair.glb", "chair.gltf")]
    lts.generate(saved, 1, tmp_path / "set", size=(16, 16), quality="draft", hardware=lts.Hardware(workers=1))
    assert json.loads((tmp_path / "set/scenes/000000.json").read_text())["nodes"][-1]["asset"].startswith("chair.gl")


def test_a_box_rests_on_each_face_as_often_as_it_fills_the_view():
    ups, chances = resting_poses(np.argwhere(np.ones((2, 2, 2))) * [1.0, 1, 4])
    assert np.abs(ups).max(axis=1) == pytest.approx(1, abs=1e-6)
    assert chances[np.abs(ups[:, 2]) > 0.5].sum() == pytest.approx(2 * 4 * np.arcsin(1 / 17) / (4 * np.pi), rel=1e-3)


def test_a_resting_model_touches_the_ground_and_would_not_topple(models):
    grammar = grammar_of(model(models / "chair.stl", pose="resting", x=1, yaw={"angle": [0, 360]}))
    heights = set()
    for node in (lts.sample(grammar, 0, index).nodes[-1] for index in range(40)):
        points = Figure.of(node).turned(np.array(node.matrix)[:3, :3]) + np.array(node.matrix)[:3, 3]
        assert points[:, 2].min() == pytest.approx(0, abs=1e-6) and (points[:, 2] < 1e-3).sum() >= 3
        assert (points.min(axis=0) + points.max(axis=0))[:2] / 2 == pytest.approx([1, 4.5])
        heights.add(round(points[:, 2].max(), 2))
    assert {1, 2} <= heights


@pytest.mark.skipif("LTS_DATA" not in os.environ, reason="LTS_DATA does not name the real data")
def test_third_party_formats_agree():
    kit = Path(os.environ["LTS_DATA"], "models", "kaykit").resolve()
    first, *others = (survey(str(kit / kind / f"building_A.{kind}")) for kind in ("gltf", "fbx", "obj"))
    for other in others:
        assert other.size == pytest.approx(first.size, abs=1e-3)
        assert any(path.endswith("citybits_texture.png") for path in other.files)
