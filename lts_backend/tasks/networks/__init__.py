"""The networks that a task can be given to."""
