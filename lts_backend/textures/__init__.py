"""Photo textures: pieces cut from the user's photos, and the rules that wear them."""
