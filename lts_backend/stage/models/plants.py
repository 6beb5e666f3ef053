"""Trees, bushes and hedges."""

from collections.abc import Iterator
from random import Random

import numpy as np

from .mesh import Builder, coat
from .model import Model, Shape, Word, share, size

_BARK = coat("Bark")
_HEIGHT, _CLEARANCE = 10.0, 2.3  # of a tree, and of the room beneath its crown
_SHADES = (0.6, 0.8, 1.0, 1.15, 1.35)
_UP = np.array([0.0, 0.0, 1.0])
_SPREADS = {"round": 1.0, "tall": 0.5, "conifer": 0.0}
Limb = tuple[np.ndarray, np.ndarray, int]  # start, end, and how many forks lie below it


def _generator(rng: Random) -> np.random.Generator:
    return np.random.default_rng(rng.getrandbits(64))


def _leaves(mesh: Builder, centres: np.ndarray, reach: float, light: np.ndarray, rng: np.random.Generator) -> None:
    """`light`, from 0 to 1, makes clumps of lighter and darker ones."""
    corners = centres[:, None] + rng.uniform(-reach, reach, (len(centres), 3, 3))
    shades = ((light + rng.normal(0, 0.18, len(light))).clip(0, 0.99) * len(_SHADES)).astype(int)
    for index in np.unique(shades):
        mesh.shards(corners[shades == index], coat("Leaves", _SHADES[index]))


def _twigs(mesh: Builder, starts: np.ndarray, ends: np.ndarray, width: float, rng: np.random.Generator) -> None:
    aside = np.cross(ends - starts, rng.normal(size=starts.shape))
    aside *= width / 2 / np.linalg.norm(aside, axis=1, keepdims=True)
    mesh.shards(np.stack([starts - aside, starts + aside, ends], axis=1), _BARK)


def _limbs(
    start: np.ndarray, direction: np.ndarray, level: int, spread: float, rng: np.random.Generator
) -> Iterator[Limb]:
    """The first of each fork carries on, and the others turn aside."""
    for fork in range(5 if level == 0 else 3):
        heading = direction + rng.normal(0, spread * (0.75 if fork else 0.2), 3) + 0.2 * _UP
        heading[2] = max(heading[2], 0.3 if level == 0 else -0.25)
        heading /= np.linalg.norm(heading)
        end = start + heading * rng.uniform(1.9, 2.9) * 0.72**level
        yield start, end, level
        if level < 3:
            yield from _limbs(start + (end - start) * rng.choice([1, 1, 0.6]), heading, level + 1, spread, rng)


def _tree(mesh: Builder, shape: Shape, seeds: Random) -> None:
    rng = _generator(seeds)
    if shape.style == "conifer":
        _conifer(mesh, rng)
        return
    fork, girth = np.array([*rng.uniform(-0.15, 0.15, 2), _CLEARANCE + 0.2]), rng.uniform(0.13, 0.26)
    mesh.tube((0, 0, -0.2), fork.tolist(), girth, _BARK, taper=0.75)
    limbs = list(_limbs(fork, _UP, 0, _SPREADS[shape.style], rng))
    starts, ends, levels = (np.array(each) for each in zip(*limbs, strict=True))
    starts, ends = (
        fork + (each - fork) * (_HEIGHT - 0.7 - fork[2]) / (ends[:, 2].max() - fork[2]) for each in (starts, ends)
    )
    for start, end, level in zip(starts[levels < 3], ends[levels < 3], levels[levels < 3], strict=True):
        mesh.tube(start.tolist(), end.tolist(), girth * 0.55 ** (level + 1), _BARK, taper=0.6, sides=3)
    starts, ends, floor = starts[levels > 1], ends[levels > 1], (-np.inf, -np.inf, _CLEARANCE + 0.4)
    if count := round(20 * (1 - shape.foliage)):  # leaves would hide them
        roots = (starts + rng.random((count, len(starts), 1)) * (ends - starts)).reshape(-1, 3)
        tips = roots + np.tile(ends - starts, (count, 1)) * 0.6 + rng.normal((0, 0, 0.15), 0.42, roots.shape)
        _twigs(mesh, np.vstack([starts, roots]), np.maximum(np.vstack([ends, tips]), floor), 0.028, rng)
    if count := round(14 * shape.foliage**1.6):
        centres = np.maximum(ends.repeat(count, axis=0) + rng.normal(0, 0.36, (count * len(ends), 3)), floor)
        _leaves(mesh, centres, 0.22 + 0.14 * shape.foliage, rng.random(len(ends)).repeat(count), rng)


def _conifer(mesh: Builder, rng: np.random.Generator) -> None:
    base, reach = rng.uniform(0.8, 2.5), rng.uniform(1.6, 2.8)
    mesh.tube((0, 0, -0.2), (0, 0, _HEIGHT), 0.2, _BARK, taper=0.1)
    mesh.tube((0, 0, base + 0.4), (0, 0, _HEIGHT - 1), reach * 0.45, coat("Leaves", 0.35), taper=0.02)
    below, turn = np.sqrt(rng.random(110)), rng.uniform(0, 2 * np.pi, 110)
    out = rng.uniform(0.3, 1, (14, 1)) * below * reach * rng.uniform(0.7, 1.15, 110)
    centres = np.dstack(
        [out * np.cos(turn), out * np.sin(turn), _HEIGHT - 0.3 - below * (_HEIGHT - base - 0.7) - out / 4]
    )
    _leaves(mesh, centres.reshape(-1, 3), 0.33, np.tile(0.45 * rng.random(110), 14), rng)


def _bush(mesh: Builder, shape: Shape, seeds: Random) -> None:
    rng = _generator(seeds)
    tips = rng.normal(size=(40, 3))
    tips = tips / np.linalg.norm(tips, axis=1, keepdims=True) * rng.uniform(0.6, 1, (40, 1)) * (1.2, 1.2, 0.9) + (
        0,
        0,
        0.9,
    )
    count = round(4 + 12 * (1 - shape.foliage))
    around = tips.repeat(count, axis=0) + rng.normal(0, 0.22, (40 * count, 3))
    _twigs(mesh, around * rng.uniform(0, 0.6, (len(around), 1)), around, 0.03, rng)
    if count := round(22 * shape.foliage):
        centres = tips.repeat(count, axis=0) + rng.normal(0, 0.2, (40 * count, 3))
        _leaves(mesh, centres, 0.1 + 0.08 * shape.foliage, rng.random(40).repeat(count), rng)


def _hedge(mesh: Builder, shape: Shape, seeds: Random) -> None:
    rng = _generator(seeds)
    mesh.ball((0, 0, 0.45), (0.5, 1.95, 0.85), coat("Leaves", 0.55))
    directions = rng.normal(0, (1, 1.6, 1), (900, 3))
    directions[:, 2] = np.abs(directions[:, 2])
    centres = directions / np.linalg.norm(directions, seeds.choice([3, 8]), axis=1, keepdims=True) * (0.5, 1.85, 1.35)
    _leaves(mesh, centres, 0.15, 0.5 + 0.25 * np.sin(centres @ rng.normal(0, 2, 3)), rng)


_FOLIAGE, _WOODY = share(1, step=0.5), ("Leaves", "Bark")
MODELS = {
    "tree": Model(
        {"height": size(_HEIGHT, "xyz"), "foliage": _FOLIAGE, "style": Word(tuple(_SPREADS))},
        _tree,
        _WOODY,
        variants=3,
        waist=_CLEARANCE,
    ),
    "bush": Model({"height": size(2, "xyz"), "foliage": _FOLIAGE}, _bush, _WOODY, variants=2),
    "hedge": Model({"length": size(4, "y"), "width": size(1.3, "x"), "height": size(1.5, "z")}, _hedge, ("Leaves",), 2),
}
