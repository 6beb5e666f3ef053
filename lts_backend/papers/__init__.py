"""The papers' experiments, with `auto` beside each method."""
