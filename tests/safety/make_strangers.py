"""Runs under the bpy wheel: writes models that reach for files which are not theirs, or for too much memory."""

import shutil
import sys
from pathlib import Path

import bpy

here, cube = sys.argv[1], bpy.data.objects["Cube"]
fluid = cube.modifiers.new("Fluid", "FLUID")
fluid.fluid_type = "DOMAIN"
fluid.domain_settings.cache_directory, fluid.domain_settings.resolution_max = f"{here}/cache", 8
bpy.ops.mesh.primitive_cube_add(size=0.5)
flow = bpy.context.object.modifiers.new("Fluid", "FLUID")
flow.fluid_type = "FLOW"
bpy.ops.wm.save_as_mainfile(filepath=f"{here}/fluid.blend")

cube.modifiers.clear()
image = bpy.data.images.new("secret", 1, 1)
image.source, image.filepath = "FILE", f"{here}/secret"
cube.data.materials[0].node_tree.nodes.new("ShaderNodeTexImage").image = image
bpy.ops.wm.save_as_mainfile(filepath=f"{here}/textured.blend")

huge = Path(here, "huge.png").read_bytes()
image.pack(data=huge, data_len=len(huge))
bpy.ops.wm.save_as_mainfile(filepath=f"{here}/packed.blend")
shutil.rmtree(f"{here}/cache", ignore_errors=True)
