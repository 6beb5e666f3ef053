"""The grammar language: reading, sampling and scoring. No Blender and no torch."""
