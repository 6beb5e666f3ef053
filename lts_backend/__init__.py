"""Learning to Simulate: learn a scene grammar from real photos, and render labelled datasets with Blender."""

from importlib import import_module
from typing import Any

# Names load on first use, so that a command pays only for the libraries it needs.
_HOMES = {
    "check": "api.checking",
    "demo": "api.demonstrating",
    "doctor": "api.diagnosing",
    "evaluate": "api.evaluating",
    "generate": "api.generating",
    "init": "api.initialising",
    "inspect": "api.inspecting",
    "learn_grammar": "api.learning",
    "pack": "api.packing",
    "preview": "api.previewing",
    "reproduce": "papers.reproducing",
    "FrameStream": "api.streaming",
    "load_model": "tasks.predictor",
    "LtsError": "errors",
    "SceneGraph": "grammar.graph",
    "load_grammar": "grammar.reader",
    "log_prob": "grammar.sampling",
    "sample": "grammar.sampling",
    "Frame": "render.frame",
    "Shot": "render.frame",
    "Hardware": "render.hardware",
    "Renderer": "render.pool",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
