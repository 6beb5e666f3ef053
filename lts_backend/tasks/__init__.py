"""Vision tasks: their models and metrics."""
