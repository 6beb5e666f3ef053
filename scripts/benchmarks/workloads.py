"""Small and large inputs for `interfaces.py`, made up on the spot."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

import lts_backend as lts

_PHOTO_SIZE, _RENDERED = (480, 360), 20


def write_workloads(folder: Path) -> None:
    lts.init(folder / "street")
    for count in (10, 1000):
        _write_grammar(folder / f"objects-{count}", {"asset": "builtin:hatchback"}, count, (320, 240))
    _write_grammar(folder / "small", {"asset": "builtin:hatchback"}, 3, (32, 32))
    _write_grammar(folder / "4k", {"asset": "builtin:hatchback"}, 10, (3840, 2160))
    _write_grammar(folder / "million", {"asset": "rock.stl", "size": 5}, 1, (320, 240))
    _write_rock(folder / "million" / "rock.stl")
    lts.generate(
        folder / "street/grammar.yaml", _RENDERED, folder / "seen", format="masks", size=_PHOTO_SIZE, quality="draft"
    )
    for count in (20, 5000):
        _write_photos(folder / "seen", folder / f"photos-{count}", count)
        lts.init(folder / f"street-{count}", real=folder / f"photos-{count}")


def _write_grammar(folder: Path, model: dict[str, Any], count: int, size: tuple[int, int]) -> None:
    reach = 3.5 * count**0.5
    place = {"x": {"uniform": [-reach, reach]}, "y": {"uniform": [-reach, reach]}, "yaw": {"uniform": [0, 360]}}
    rules = {
        "scene": {"children": ["camera", "sky", "sun", "ground", {"rule": "thing", "count": count}]},
        "camera": {"asset": "builtin:camera", "y": -2 * reach, "z": 2 * reach, "pitch": -45},
        **{name: {"asset": f"builtin:{name}"} for name in ("sky", "sun", "ground")},
        "thing": {**model, "label": "thing", "solid": True, **place},
    }
    folder.mkdir()
    (folder / "grammar.yaml").write_text(json.dumps({"format": 1, "start": "scene", "size": size, "rules": rules}))


def _write_rock(path: Path) -> None:
    """A rippled ball of a million triangles, as a binary STL."""
    up, around = np.meshgrid(np.linspace(-1.57, 1.57, 501), np.linspace(0, 2 * np.pi, 1001), indexing="ij")
    radius = 1 + 0.05 * np.sin(40 * up) * np.sin(30 * around)
    grid = (radius * [np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)]).transpose(1, 2, 0)
    halves = [grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:]], [grid[:-1, :-1], grid[1:, 1:], grid[1:, :-1]]
    faces = np.zeros(1_000_000, dtype=[("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    faces["corners"] = np.moveaxis(np.array(halves), 1, -2).reshape(-1, 3, 3)
    path.write_bytes(bytes(80) + len(faces).to_bytes(4, "little") + faces.tobytes())


def _write_photos(rendered: Path, folder: Path, count: int) -> None:
    """Each is a render, shifted and dimmed in its own way."""
    rng = np.random.default_rng(count)
    pairs = [
        [np.asarray(Image.open(rendered / kind / f"{at:06d}.png")) for kind in ("images", "masks")]
        for at in range(_RENDERED)
    ]
    for kind in ("images", "masks"):
        (folder / kind).mkdir(parents=True)
    (folder / "classes.txt").write_bytes((rendered / "classes.txt").read_bytes())
    for number in range(count):
        shift = rng.integers(-60, 60, 2).tolist()
        photo, mask = (np.roll(each, shift, (0, 1)) for each in pairs[number % _RENDERED])
        Image.fromarray((photo * rng.uniform(0.7, 1)).astype(np.uint8)).save(folder / "images" / f"{number}.jpg")
        Image.fromarray(mask).save(folder / "masks" / f"{number}.png")
