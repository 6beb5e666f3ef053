import time
from types import SimpleNamespace

import numpy as np
import pytest
from scenes import grammar_of

from lts_backend.learn.budget import Budget
from lts_backend.learn.loop import Loop
from lts_backend.learn.methods.lts import Lts
from lts_backend.learn.settings import LtsSettings, Settings
from lts_backend.progress import silent


class Graphs:
    """A simulator whose samples are the scene graphs themselves."""

    def observe(self, request, scenes):
        return [{} for _ in scenes], {"nothing": np.zeros(len(scenes))}

    images = samples = staticmethod(list)


class KnownReward(Lts):
    """Best with four things a scene, of scale 0.8, all at x = 9."""

    def _rewards(self, datasets, seed):
        rewards = []
        for graphs in datasets:
            scales, places = (np.array([x for each in graphs for x in each.draws[key]]) for key in ("a.scale", "a.x"))
            rewards.append(places.mean() - 3 * np.abs(scales - 0.8).mean() - abs(len(scales) / len(graphs) - 4) / 2)
        return np.array(rewards)


@pytest.mark.parametrize("seed", range(3))
def test_lts_recovers_continuous_categorical_and_count_parameters(seed, tmp_path):
    thing = {"scale": {"uniform": [0.1, 1]}, "x": {"choice": [0, 9]}}
    grammar = grammar_of({"rule": "a", "count": {"poisson": 1, "min": 1, "max": 9}}, a=thing)
    budget, settings = Budget.parse(10**6), Settings(lts=LtsSettings(k=8, m=8, deviation=0.3, updates=60))
    method = KnownReward(grammar, SimpleNamespace(learning={}, size=(1, 1), judge=None), budget, settings, seed)
    Loop(method, Graphs(), budget, tmp_path, time.monotonic()).run(silent)
    policy = method.candidates()[-1].batch.request.policy
    assert method.updates == 60
    assert policy["scene/a.count"].moments()[0] == pytest.approx(4, abs=0.8)
    assert policy["a.scale"].moments()[0] == pytest.approx(0.8, abs=0.1)
    assert policy["a.x"].weights[1] > 0.9
