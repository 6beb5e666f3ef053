"""Worker pools, and frames and labels from their passes. No Blender and no torch in this process."""
