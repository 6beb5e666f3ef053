import json
import subprocess
from math import radians

import bpy
import pytest


def own_data():
    kinds = ("objects", "meshes", "materials", "images", "worlds", "collections", "scenes", "cameras", "lights")
    scene = bpy.data.scenes["Scene"]
    poses = {each.name: [list(row) for row in each.matrix_world] for each in scene.objects}
    settings = scene.render.engine, scene.render.resolution_x, scene.view_settings.view_transform, scene.camera.name
    return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in kinds}, poses, settings


def only_select(*things):
    bpy.context.view_layer.update()
    for each in bpy.context.scene.objects:
        each.select_set(each in things)
    bpy.context.view_layer.objects.active = things[0]


def previewed(prefix):
    bpy.context.view_layer.update()
    return [each for each in bpy.context.scene.objects if each.type == "MESH" and each.data.name.startswith(prefix)]


def test_a_widget_changes_one_number_in_its_own_units(artist):
    bpy.ops.lts.start(source="street")
    before = artist.text
    artist.select("camera")
    assert artist.widget("fov", "uniform", 1).as_angle == pytest.approx(radians(95))
    artist.widget("fov", "uniform", 1).as_angle = radians(80)
    artist.widget("z", "uniform", 0).as_length = 1.1
    bpy.ops.lts.save()
    expected = before.replace("[40, 95]", "[40, 80]").replace("z: {uniform: [1, 3]}", "z: {uniform: [1.1, 3]}")
    assert (artist.folder / "grammar.yaml").read_text() == expected != before
    artist.widget("z", "uniform", 0).as_length = 9
    assert artist.view["error"]["keys"] == ["rules", "camera", "z", "uniform"]
    with pytest.raises(RuntimeError, match="Fix the grammar first: the lower limit"):
        bpy.ops.lts.generate()


def test_the_preview_is_the_backends_scene_and_leaves_nothing_behind(artist):
    before = own_data()
    bpy.ops.lts.start(source="street")
    bpy.ops.lts.preview()
    artist.project.seed, artist.project.index = 3, 5
    assert artist.view
    script = "import json, sys, lts_backend as lts\n"
    script += "print(json.dumps(lts.sample(lts.load_grammar(sys.argv[1]), 3, 5).to_dict()))"
    command = [artist.addon.backend.python(), "-E", "-c", script, artist.project.file]
    nodes = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["nodes"]
    things = previewed("lts")
    assert len(things) > 20
    for thing in things:
        expected = [row[3] for row in nodes[thing.pass_index - 1]["matrix"][:3]]
        assert list(thing.matrix_world.translation) == pytest.approx(expected, abs=1e-3)
    artist.select("camera")
    artist.edit(edit="set_value", keys=["rules", "camera", "z"], value=2.5)
    artist.select("moving_vehicle")
    artist.project.region = True
    assert artist.view and bpy.context.scene.camera.matrix_world.translation.z == pytest.approx(2.5)
    assert len(previewed("lts placement")[0].data.vertices) > 600
    bpy.data.objects.remove(previewed("lts")[0])
    artist.project.index = 6
    assert artist.view and len(previewed("lts")) > 20
    bpy.ops.lts.preview()
    assert own_data() == before


def test_undo_and_a_saved_file_keep_unsaved_edits(artist, tmp_path):
    bpy.ops.lts.start(source="empty")
    bpy.ops.lts.preview()
    original = artist.text
    bpy.ops.ed.undo_push(message="start")
    artist.edit(edit="add_built_in", asset="builtin:box", parent="scene")
    bpy.ops.ed.undo_push(message="add")
    edited = artist.text
    assert "builtin:box" in edited and previewed("lts box")
    bpy.ops.ed.undo()
    assert artist.text == original and not previewed("lts box") and len(previewed("lts ground")) == 1
    bpy.ops.ed.redo()
    assert artist.text == edited
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "work.blend"))
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "work.blend"))
    assert artist.text == edited and artist.view["modified"] and len(previewed("lts ground")) == 1
    assert (artist.folder / "grammar.yaml").read_text() == original


def test_a_file_changed_on_disk_is_never_overwritten_silently(artist):
    bpy.ops.lts.start(source="empty")
    file = artist.folder / "grammar.yaml"
    file.write_text(theirs := artist.text + "# first\n")
    assert artist.text == theirs
    artist.project.rule_name = "mine"
    assert "start: mine" in artist.text
    file.write_text(theirs := theirs + "# second\n")
    assert artist.view["conflict"]
    with pytest.raises(RuntimeError, match="changed on disk"):
        bpy.ops.lts.save()
    assert file.read_text() == theirs
    bpy.ops.lts.save(overwrite=True)
    assert "start: mine" in file.read_text() and (artist.folder / "grammar-replaced.yaml").read_text() == theirs


def test_a_curve_becomes_a_path_and_copies_on_it_are_fitted(artist):
    bpy.ops.lts.start(source="empty")
    bpy.ops.curve.primitive_bezier_circle_add(radius=6, location=(0, 4, 1))
    bpy.ops.lts.path_from_curve()
    cube = bpy.data.objects["Cube"]
    only_select(cube)
    bpy.ops.lts.rule_from_objects()
    cube.location, cube.scale = (0, 11, 2), (0.5, 0.5, 0.5)
    only_select(cube)
    bpy.ops.lts.fit_copies()
    bpy.ops.lts.preview()
    for artist.project.index in range(6):
        if artist.view and (things := previewed("Cube")):
            break
    (thing,) = things  # the others find no room
    assert list(thing.matrix_world.translation) == pytest.approx([0, 11, 1], abs=0.03)
    assert list(thing.dimensions) == pytest.approx([1, 1, 1], abs=1e-3)


def test_a_hand_built_set_keeps_its_look_and_takes_scattered_objects(artist, tmp_path):
    scene, cube = bpy.context.scene, bpy.data.objects["Cube"]
    scene.render.resolution_x, scene.render.resolution_y, scene.view_settings.exposure = 96, 64, 0.7
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 32, False
    bpy.ops.mesh.primitive_plane_add(size=6, location=(0, 0, -1))
    floor = bpy.context.object
    scene.render.filepath = str(tmp_path / "own.png")
    bpy.ops.render.render(write_still=True)
    bpy.ops.mesh.primitive_cone_add(radius1=0.3, depth=0.6, location=(2, -2, -0.7))
    cone, before = bpy.context.object, own_data()
    only_select(floor)
    bpy.ops.lts.start(source="set")
    only_select(cube)
    bpy.ops.lts.label_parts()
    only_select(cone)
    artist.select("set")
    bpy.ops.lts.rule_from_objects()
    assert own_data() == before
    artist.edit(edit="set_value", keys=[*artist.view["sections"][0]["keys"], "count"], value=0)
    artist.project.count = 1
    bpy.ops.lts.generate()
    out = artist.finish("generate")
    ours, own = (
        bpy.data.images.load(str(path)).pixels[:] for path in (next(out.rglob("000000.png")), tmp_path / "own.png")
    )
    assert sum(abs(first - second) for first, second in zip(ours, own, strict=True)) / len(own) < 0.012
    coco = json.loads(next(out.glob("*annotations*.json")).read_text())
    assert [each["name"] for each in coco["categories"]] == ["Cube", "Cone"] and len(coco["annotations"]) == 1
    artist.edit(edit="set_value", keys=[*artist.view["sections"][0]["keys"], "count"], value=15)
    bpy.ops.lts.preview()
    cones = artist.view and [each for each in previewed("Cone") if not each.hide_render]
    assert len(cones) == 15
    for x, y, z in (each.matrix_world.translation for each in cones):
        assert z == pytest.approx(-1, abs=1e-4) and 1.15 < max(abs(x), abs(y)) < 2.75
    bpy.ops.lts.preview()
    only_select(cone)
    bpy.ops.lts.fit_copies()
    assert "surface: Plane\n    u: 0.8333\n    v: 0.1667\n" in artist.text


def test_a_geometry_nodes_input_of_a_collection_is_randomised(artist):
    group = bpy.data.node_groups.new("Tower", "GeometryNodeTree")
    group.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    group.interface.new_socket("Side", socket_type="NodeSocketFloat").default_value = 2
    given, cube, made = map(group.nodes.new, ("NodeGroupInput", "GeometryNodeMeshCube", "NodeGroupOutput"))
    group.links.new(given.outputs["Side"], cube.inputs["Size"])
    group.links.new(cube.outputs["Mesh"], made.inputs[0])
    bpy.data.objects["Cube"].modifiers.new("Nodes", "NODES").node_group = group
    bpy.ops.lts.start(source="empty")
    bpy.context.view_layer.active_layer_collection = bpy.context.view_layer.layer_collection.children[0]
    bpy.ops.lts.rule_from_collection()
    artist.edit(edit="add_value", keys=["rules", "Collection", "set", "Tower.Side"])
    assert "Tower.Side: {uniform: [1, 3]}" in artist.text
    artist.edit(edit="set_value", keys=[*artist.view["sections"][0]["keys"], "count"], value=4)
    bpy.ops.lts.preview()
    sides = {each.dimensions.z for each in artist.view and previewed("") if each.dimensions.z}
    assert len(sides) == 4 and min(sides) >= 1 and max(sides) <= 3


def test_a_models_driver_does_not_run_in_the_artists_blender(artist, tmp_path):
    cube = bpy.data.objects["Cube"]
    cube.driver_add("location", 0).driver.expression = f"open({str(tmp_path / 'ran')!r}, 'w').close() or 0"
    bpy.ops.lts.start(source="empty")
    bpy.ops.lts.rule_from_objects()
    bpy.data.objects.remove(cube)
    assert (tmp_path / "ran").exists()  # this Blender does run drivers
    (tmp_path / "ran").unlink()
    artist.edit(edit="set_value", keys=[*artist.view["sections"][0]["keys"], "count"], value=1)
    bpy.ops.lts.preview()
    assert artist.view and previewed("Cube") and not (tmp_path / "ran").exists()
