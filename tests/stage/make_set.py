"""Runs under the bpy wheel: writes a hand-built set, a model with a Python driver, and one from the future."""

import sys
from pathlib import Path

import bpy

folder = Path(sys.argv[1])
bpy.data.batch_remove(list(bpy.data.objects))


def cube(name, size, at):
    bpy.ops.mesh.primitive_cube_add(size=1, location=at)
    bpy.context.object.name, bpy.context.object.scale = name, size
    return bpy.context.object


cube("Room", (20, 20, 8), (0, 4, 2))
cube("Table", (4, 2, 0.2), (0, 5, -1.1))
cube("Crate", (1, 1, 1), (1, 5, -0.5))
shelf = bpy.data.collections.new("Shelf")
shelf.objects.link(board := cube("Board", (1, 0.1, 1), (0, 0, 0)))
bpy.context.scene.collection.objects.link(bpy.data.objects.new("Lamp", bpy.data.lights.new("Lamp", "POINT")))
next(each for each in board.users_collection if each != shelf).objects.unlink(board)
for name, x in (("Left", -2), ("Right", 2)):
    bpy.context.scene.collection.objects.link(holder := bpy.data.objects.new(name, None))
    holder.instance_type, holder.instance_collection, holder.location = "COLLECTION", shelf, (x, 4.05, 2)
bpy.ops.wm.save_as_mainfile(filepath=str(folder / "set.blend"), compress=False)

saved, version = (folder / "set.blend").read_bytes(), "{}{:02}".format(*bpy.app.version).encode()
(folder / "future.blend").write_bytes(saved.replace(version, b"%d" % (int(version) + 9), 1))
