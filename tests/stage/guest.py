"""Runs in Blender: builds scenes in a populated file, and prints that file's state before, during and after."""

import json
import sys
from pathlib import Path

import bpy

root, graphs = sys.argv[-2:]
sys.path.insert(0, str(Path(root, "lts_backend")))
from stage.scene import Stage  # noqa: E402

home = bpy.context.scene
home.objects["Cube"].name = "lts road"  # a name that the stage uses too
home.objects["lts road"].data.materials.append(bpy.data.materials.new("lts Paint"))
home.objects["lts road"].pass_index = 7
home.render.resolution_x, home.frame_current = 123, 42
bpy.data.meshes.new("not used by anything")
own = bpy.data.scenes.new("preview")
KINDS = ("objects", "meshes", "materials", "worlds", "lights", "cameras", "collections", "scenes")
artists = [item for kind in KINDS for item in getattr(bpy.data, kind)]
objects = list(home.objects)


def state():
    bpy.context.view_layer.update()
    return {
        "names": [item.name for item in artists],
        "objects": [[each.data.name, each.pass_index, each.select_get(), str(each.matrix_world)] for each in objects],
        "settings": [home.render.engine, home.render.resolution_x, home.frame_current, bpy.context.scene.name],
        "active": bpy.context.view_layer.objects.active.name,
        "home": [home.camera.name, home.world.name, len(home.objects)],
        "counts": [len(getattr(bpy.data, kind)) for kind in KINDS],
    }


states = {"before": state()}
for name, scene in (("beside", own), ("within", home)):
    stage = Stage(scene)
    for graph in json.loads(Path(graphs).read_text()):
        stage.show(graph["nodes"])
    states[name] = {**state(), "meshes": sum(each.type == "MESH" for each in scene.objects)}
    stage.clear()
    states[f"after {name}"] = state()
print("states:" + json.dumps(states), flush=True)
