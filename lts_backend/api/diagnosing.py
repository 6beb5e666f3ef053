"""`lts doctor`."""

import platform
from collections.abc import Callable
from importlib import import_module
from typing import Any

from ..errors import LtsError
from ..progress import Progress, silent
from ..render.hardware import Hardware
from ..tasks import defaults

_LIBRARIES = (
    "numpy", "scipy", "PIL", "OpenEXR", "pycocotools.mask", "ruamel.yaml", "networkx", "psutil", "safetensors",
    "jinja2", "matplotlib", "torch", "torchvision", "timm",
)  # fmt: skip
_REINSTALL = "Reinstall with 'python scripts/bootstrap.py', or 'pip install .' in the project's folder."
_TEST_SCENE = """
format: 1
start: scene
rules:
  scene: {children: [camera, box]}
  camera: {asset: "builtin:camera", y: -3, z: 0.5}
  box: {asset: "builtin:box", label: box}
"""


def doctor(*, hardware: Hardware | None = None, progress: Progress = silent) -> dict[str, Any]:
    """Try everything that the commands need. The detail of a check that fails holds its fix.

    Each check imports what it uses, so that one broken library does not hide the other results.
    """
    trials: dict[str, Callable[[], str]] = {
        "Python": platform.python_version,
        "Libraries": _libraries,
        "Blender": lambda: _blender(hardware),
        "Weights": _weights,
    }
    checks = []
    for done, (name, trial) in enumerate(trials.items()):
        progress(f"Checking: {name}", done / len(trials))
        try:
            checks.append({"name": name, "ok": True, "detail": trial()})
        except Exception as error:  # a broken installation raises anything
            detail = str(error) if isinstance(error, LtsError) else f"{error}. {_REINSTALL}"
            checks.append({"name": name, "ok": False, "detail": detail})
    return {"ok": all(check["ok"] for check in checks), "checks": checks}


def _libraries() -> str:
    for name in _LIBRARIES:
        import_module(name)
    return ", ".join(f"{name} {import_module(name).__version__}" for name in ("numpy", "torch", "timm"))


def _blender(hardware: Hardware | None) -> str:
    from ..grammar.reader import parse_grammar
    from ..render.frame import Shot
    from ..render.pool import Renderer

    with Renderer(hardware) as renderer:
        (frame,) = renderer.frames(parse_grammar(_TEST_SCENE), [0], Shot((32, 32)))
    if [thing.label for thing in frame.objects] != ["box"]:
        raise LtsError(f"{renderer.description} labelled a test scene wrongly. Try another Blender, or --device cpu.")
    notes = [f"{renderer.description} rendered a test scene."]
    if not renderer.about["gpus"]:
        notes.append("No GPU is in use; if there is one, install its driver to render faster.")
    if not renderer.about["denoiser"]:
        notes.append(
            "This build has no denoiser, so it takes four times the samples; builds from blender.org have one."
        )
    return " ".join(notes)


def _weights() -> str:
    from ..tasks.backbone import DEVICE, Backbone

    Backbone(defaults.BACKBONE)
    return f"{defaults.BACKBONE} loaded on the {'GPU' if DEVICE.type == 'cuda' else 'CPU'}."
