"""Votes read the sensor, and each class's colour and grain, off photos."""

from random import Random

import numpy as np
import pytest
from scenes import card, grammar_of
from scipy.ndimage import gaussian_filter

import lts_backend as lts
from lts_backend.grammar.distributions import Uniform
from lts_backend.learn import views
from lts_backend.learn.requests import Batch, Request
from lts_backend.learn.votes import vote
from lts_backend.render.sensor import develop
from lts_backend.stage.models import SENSOR, SKY, shape_of

SENSOR_PRIOR = {
    "contrast": Uniform(0.7, 1.8),
    "vignette": Uniform(0, 2),
    "compression": Uniform(0, 0.9),
    "exposure": Uniform(-1, 1),
}


def place(distribution):
    return (distribution.moments()[0] - distribution.low) / (distribution.high - distribution.low)


def developed(policy, count, seed):
    rng, pixels = Random(seed), np.random.default_rng(seed)
    draws, images = [{name: [each.sample(rng)] for name, each in policy.items()} for _ in range(count)], []
    for scene in draws:
        light = 0.15 * np.exp(gaussian_filter(pixels.normal(0, 5, (48, 64, 3)), (1.5, 1.5, 1))).astype(np.float32)
        sensor = shape_of(SENSOR, {"noise": 0.01} | {name: each[0] for name, each in scene.items()})
        images.append(develop(light, light[..., 0], shape_of(SKY, {}), sensor, pixels))
    seen = {
        "look": np.array([views.look(each, None, 0) for each in images]),
        "speckle": np.array(list(map(views.speckle, images))),
    }
    return Batch(Request("test", policy, "draft", 1), draws, seen, 0, count)


@pytest.mark.parametrize("name", ["contrast", "vignette", "compression"])
def test_votes_find_the_sensor(name):
    prior = SENSOR_PRIOR[name]
    photos = developed(SENSOR_PRIOR | {name: Uniform(prior.low, prior.high, 16, 4)}, 50, 1).seen
    voted = SENSOR_PRIOR
    for seed in range(2, 5):
        voted = vote(developed(voted, 300, seed), photos, SENSOR_PRIOR, located=True)
    assert place(voted[name]) == pytest.approx(0.8, abs=0.12)
    assert all(place(each) == pytest.approx(0.5, abs=0.12) for other, each in voted.items() if other != name)


def test_votes_find_each_classes_colour_and_grain():
    colour = {"colour": {"hue": 20, "saturation": {"uniform": [0, 1]}, "value": 0.6}}
    cards = [
        card(name, x=x, y=2, width=1, height=1.5, set={"Surface.Color": colour, "Surface.Grain": {"uniform": [0, 1]}})
        for name, x in (("a", -1), ("b", 1))
    ]
    grammar = grammar_of({"asset": "builtin:sky"}, *cards)
    shapes = {
        "thing1.Surface.Grain": (16, 4),
        "thing2.Surface.Grain": (4, 16),
        "thing2.Surface.Color.saturation": (16, 4),
    }

    def batch(renderer, policy, count, seed):
        frames = list(renderer.frames(grammar.with_policy(policy), range(count), lts.Shot((48, 32)), seed))
        seen = {"surfaces": np.array([views.surfaces(each.colour, each.classes, 2) for each in frames])}
        return Batch(Request("test", policy, "draft", 1), [each.graph.draws for each in frames], seen, 0, count)

    with lts.Renderer(lts.Hardware(workers=1)) as renderer:
        photos = batch(
            renderer, grammar.prior | {name: Uniform(0, 1, *each) for name, each in shapes.items()}, 40, 1
        ).seen
        voted = vote(batch(renderer, grammar.prior, 150, 0), photos, grammar.prior, located=True)
    assert [place(each) for each in voted.values()] == pytest.approx([0.5, 0.8, 0.8, 0.2], abs=0.14)
