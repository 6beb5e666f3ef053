"""What the Blender add-on asks of the backend."""
