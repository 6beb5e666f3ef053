"""The scene of the BlenderProc benchmark: model files that both programs import, and a grammar that poses them."""

import json
from pathlib import Path
from typing import Any

import numpy as np

import lts_backend as lts
from lts_backend.grammar.schema import Grammar
from lts_backend.stage.models import build_mesh, mesh_key
from lts_backend.stage.models.surfaces import SURFACES
from lts_backend.stage.shading import linear

FOV, SUN, SKY = 70, 2.0, (0.66, 0.72, 0.8)
# How many of each model, and how far left or right and how far ahead they stand, in metres.
_ROSTER = {
    "building": (8, 45, (45, 75)),
    "tree": (6, 30, (22, 50)),
    "hatchback": (5, 14, (7, 35)),
    "suv": (4, 14, (7, 35)),
    "van": (3, 14, (9, 35)),
    "person": (10, 9, (5, 25)),
    "street_lamp": (4, 14, (10, 35)),
}


def write_scene(folder: Path) -> Grammar:
    rules: dict[str, Any] = {
        "camera": {"asset": "builtin:camera", "fov": FOV, "z": {"uniform": [1.4, 2.5]}, "yaw": {"uniform": [-8, 8]}},
        "sky": {"asset": "builtin:sky", "zenith": SKY, "horizon": SKY, "clouds": 0},
        "sun": {"asset": "builtin:sun", "strength": SUN, "warmth": 0},
        "ground": {"asset": _write_model(folder, "ground"), "up": "z"},
    }
    rules["sun"] |= {"elevation": {"uniform": [25, 65]}, "azimuth": {"uniform": [90, 270]}}
    children: list[Any] = list(rules)
    for name, (count, aside, ahead) in _ROSTER.items():
        place = {"x": {"uniform": [-aside, aside]}, "y": {"uniform": ahead}, "yaw": {"uniform": [0, 360]}}
        rules[name] = {"asset": _write_model(folder, name), "up": "z", "label": name, **place}
        children.append({"rule": name, "count": count})
    document = {"format": 1, "start": "scene", "rules": {"scene": {"children": children}, **rules}}
    (folder / "grammar.yaml").write_text(json.dumps(document))
    return lts.load_grammar(folder / "grammar.yaml")


def poses(grammar: Grammar, count: int) -> dict[str, Any]:
    """All that BlenderProc is told of the first scenes."""
    scenes = [[vars(node) for node in lts.sample(grammar, 0, index).placed if node.asset] for index in range(count)]
    return {"fov": FOV, "sun": SUN, "sky": linear(SKY).tolist(), "scenes": scenes}


def _write_model(folder: Path, name: str) -> str:
    """A built-in model as an OBJ that stands on its origin, with a plain material for each of its colours."""
    mesh = build_mesh(mesh_key(f"builtin:{name}", 0, {})[0])
    low, high = mesh.bounds
    lines = [f"mtllib {name}.mtl", *(f"v {x} {y} {z}" for x, y, z in mesh.vertices - [*(low + high)[:2] / 2, low[2]])]
    coats, worn = np.unique(
        np.column_stack([mesh.material_indices, (mesh.tints * 3).round() / 3]), axis=0, return_inverse=True
    )
    library = []
    for number, (slot, *tint) in enumerate(coats):
        surface = SURFACES[mesh.materials[int(slot)]]
        colour = " ".join(map(str, (linear(surface.colour) * linear(tint)).clip(0.02, 0.6)))
        library += [f"newmtl {name}{number}", f"Kd {colour}", "Ks 0.5 0.5 0.5", f"Pr {surface.roughness}", "illum 2"]
        lines += [
            f"usemtl {name}{number}",
            *(f"f {a} {b} {c}" for a, b, c in mesh.triangles[worn.ravel() == number] + 1),
        ]
    (folder / f"{name}.mtl").write_text("\n".join(library) + "\n")
    (folder / f"{name}.obj").write_text("\n".join(lines) + "\n")
    return f"{name}.obj"
