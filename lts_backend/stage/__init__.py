"""Scene graphs as Blender scenes. This package is a guest in Blender: relative imports, bpy and numpy only."""
