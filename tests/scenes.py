"""Small grammars and datasets for tests."""

import json

import numpy as np
from PIL import Image

from lts_backend.grammar.reader import parse_grammar

# At the origin, looking along +Y. With a 90 degree view, a thing at y = 1 and x = 1 is on the image's right edge.
CAMERA = {"asset": "builtin:camera", "fov": 90}

TOY = """\
format: 1
start: scene
size: [56, 56]
rules:
  scene:
    children: [camera, sky, floor, box]
  camera: {asset: "builtin:camera", y: -4, z: 1}
  sky: {asset: "builtin:sky", label: sky}
  floor: {asset: "builtin:ground", label: floor}
  box:
    asset: builtin:box
    label: box
    x: {uniform: [-1.5, 1.5]}   # where it stands
    scale: {uniform: [0.3, 1.6]}
    yaw: {angle: [0, 20], learn: false}
    set:
      Surface.Color: [0.8, 0.2, 0.1]
"""


def grammar_of(*children, camera=None, top=None, **rules):
    """A grammar whose root has a camera and these children: rules' names, entries, or rules with no name."""
    entries = ["camera"]
    for index, child in enumerate(children):
        if isinstance(child, dict) and "rule" not in child:
            rules[f"thing{index}"], child = child, f"thing{index}"
        entries.append(child)
    rules = {"scene": {"children": entries}, "camera": {**CAMERA, **(camera or {})}, **rules}
    return parse_grammar(json.dumps({"format": 1, "start": "scene", **(top or {}), "rules": rules}))


def card(label, x=0, y=4, z=0, width=2, height=2, **more):
    """A rectangle that faces the camera."""
    return {"asset": "builtin:plane", "label": label, "x": x, "y": y, "z": z, "pitch": 90,
            "width": width, "length": height, **more}  # fmt: skip


def mask_folder(folder, count=6, classes=("sky", "road", "void"), seed=0):
    """Noisy photos, blue above grey, with their masks."""
    rng = np.random.default_rng(seed)
    for name in ("images", "masks"):
        (folder / name).mkdir(parents=True)
    for index in range(count):
        mask = np.zeros((48, 64), dtype=np.uint8)
        mask[16 + index % 16 :] = 1
        mask[-2:] = 2
        photo = np.array([(90, 150, 220), (90, 90, 90), (30, 30, 30)])[mask] + rng.integers(-30, 30, (48, 64, 3))
        Image.fromarray(photo.astype(np.uint8)).save(folder / "images" / f"{index}.png")
        Image.fromarray(mask).save(folder / "masks" / f"{index}.png")
    (folder / "classes.txt").write_text("\n".join(classes) + "\n", encoding="utf-8")
    return folder


def contents(folder):
    """Of each file that is not hidden."""
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}
