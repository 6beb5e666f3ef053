"""Runs under the bpy wheel: writes the model files that the tests import, into a folder."""

import os
import sys

import bpy
import numpy as np

os.chdir(sys.argv[1])
here = sys.argv[1]


def clear():
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.collections, *bpy.data.materials])


def cube(name, size, at, material=None, collection=None):
    bpy.ops.mesh.primitive_cube_add(size=1, location=at)
    thing = bpy.context.object
    thing.name, thing.scale = name, size
    thing.data.materials.append(material)
    if collection:
        thing.users_collection[0].objects.unlink(thing)
        collection.objects.link(thing)
    return thing


def paint(name, colour):
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (*colour, 1)
    return material


# A chair, 1 wide, 2 long and 3 high and far from the origin, whose back is its child and stands at its rear.
clear()
red = paint("Paint", (1, 0, 0))
seat, back = cube("Seat", (1, 2, 1), (5, 5, 5.5), red), cube("Back", (1, 0.5, 2), (5, 5.75, 7), red)
bpy.context.view_layer.update()
back.parent, back.matrix_parent_inverse = seat, seat.matrix_world.inverted()
bpy.ops.export_scene.gltf(filepath=f"{here}/chair.glb")
bpy.ops.export_scene.gltf(filepath=f"{here}/chair.gltf", export_format="GLTF_SEPARATE")
bpy.ops.export_scene.fbx(filepath=f"{here}/chair.fbx")
bpy.ops.wm.obj_export(filepath=f"{here}/chair.obj")
bpy.ops.wm.ply_export(filepath=f"{here}/chair.ply")
bpy.ops.wm.usd_export(filepath=f"{here}/chair.usdc")
bpy.ops.wm.stl_export(filepath=f"{here}/chair.stl")
cube("Cutter", (9, 9, 9), (0, 0, 0)).hide_render = True
bpy.ops.wm.save_as_mainfile(filepath=f"{here}/chair.blend")

clear()
bpy.ops.mesh.primitive_cylinder_add(vertices=24, radius=2, depth=10)
bpy.ops.wm.stl_export(filepath=f"{here}/pin.stl")

clear()
image = bpy.data.images.new("green", 2, 2)
image.pixels = np.tile([0, 1, 0, 1], 4).tolist()
image.filepath_raw, image.file_format = f"{here}/green.png", "PNG"
image.save()
green = paint("Print", (1, 1, 1))
texture = green.node_tree.nodes.new("ShaderNodeTexImage")
texture.image = bpy.data.images.load(f"{here}/green.png")
green.node_tree.links.new(texture.outputs[0], green.node_tree.nodes["Principled BSDF"].inputs["Base Color"])
cube("Parcel", (1, 1, 1), (0, 0, 0), green)
bpy.ops.export_scene.gltf(filepath=f"{here}/parcel.gltf", export_format="GLTF_SEPARATE")
bpy.ops.wm.obj_export(filepath=f"{here}/parcel.obj", path_mode="RELATIVE")

# A kit: two instances of a collection, and a tower of as many instanced cubes as its input says.
clear()
brick = bpy.data.collections.new("Brick")
cube("Unit", (1, 1, 1), (0, 0, 0), paint("Clay", (0, 0, 1)), brick)
pair = bpy.data.collections.new("Pair")
bpy.context.scene.collection.children.link(pair)
for x in (0, 3):
    empty = bpy.data.objects.new("Copy", None)
    empty.instance_type, empty.instance_collection, empty.location.x = "COLLECTION", brick, x
    pair.objects.link(empty)
group = bpy.data.node_groups.new("Stack", "GeometryNodeTree")
for name, kind, side in (
    ("Geometry", "Geometry", "INPUT"),
    ("Floors", "Int", "INPUT"),
    ("Geometry", "Geometry", "OUTPUT"),
):
    group.interface.new_socket(name, in_out=side, socket_type=f"NodeSocket{kind}")
group.interface.items_tree["Floors"].default_value = 2
kinds = ("NodeGroupInput", "GeometryNodeMeshLine", "GeometryNodeInstanceOnPoints", "NodeGroupOutput")
given, line, copies, result = map(group.nodes.new, kinds)
group.links.new(given.outputs["Floors"], line.inputs["Count"])
group.links.new(line.outputs[0], copies.inputs["Points"])
group.links.new(given.outputs["Geometry"], copies.inputs["Instance"])
group.links.new(copies.outputs[0], result.inputs[0])
tower = cube("Tower", (1, 1, 1), (9, 9, 9), bpy.data.materials["Clay"])
tower.modifiers.new("Nodes", "NODES").node_group = group
tower.driver_add("location", 0).driver.expression = f"open({here + '/ran'!r}, 'w').write('')"
bpy.ops.wm.save_as_mainfile(filepath=f"{here}/kit.blend")
os._exit(0)
