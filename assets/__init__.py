"""Template grammars and experiments."""
