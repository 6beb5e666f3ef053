"""Learning To Simulate (Ruiz, Schulter and Chandraker, ICLR 2019): REINFORCE on the simulator's parameters."""

from copy import deepcopy
from typing import Any

import numpy as np

from ...grammar.distributions import Distribution
from ...grammar.sampling import sample
from ...grammar.schema import Parameter, Policy
from ...tasks.labels import Sample
from ..checkpoint import Arrays
from ..requests import Update
from .iterative import Iterative, moving_average

_SCALE_DECAY = 0.9


class Lts(Iterative):
    """The policy is a Gaussian over all the learnable shapes, each in units that move a draw by about a deviation."""

    name, measure, needs_labels = "lts", "Mean reward", True

    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        self._priors = self.grammar.learnable_prior
        priors = self._priors.values()
        self._units = np.concatenate([_units(each) for each in priors])
        self._bounds = np.hstack([_bounds(each) for each in priors]) / self._units
        self._mean = np.concatenate([_start(self.grammar.parameters[name]) for name in self._priors]) / self._units
        self._baseline = self._square = np.nan

    def update(self, done: float, first_scene: int) -> Update:
        settings, rng, judge = self.settings.lts, self.rng(), self.target.judge
        noise = rng.standard_normal((settings.k, len(self._mean)))
        grammars = [self.grammar.with_policy(self._policy(self._mean + settings.deviation * each)) for each in noise]
        scenes = range(first_scene, first_scene + settings.m)
        graphs = [sample(grammar, self.seed, index) for grammar in grammars for index in scenes]

        def learn(_: np.ndarray, samples: list[Sample]) -> float:
            parts = [slice(start, start + settings.m) for start in range(0, len(graphs), settings.m)]
            if judge:
                rewards = np.array([judge(graphs[part]) for part in parts])
            else:
                rewards = self._rewards([samples[part] for part in parts], int(rng.integers(2**31)))
            self._ascend(noise, rewards, done)
            return float(rewards.mean())

        return Update("search", (), (), learn, len(graphs)) if judge else Update("search", (), graphs, learn)

    def result(self) -> tuple[Policy, None]:
        return self._policy(self._mean), None

    def state(self) -> Arrays:
        return super().state() | {"mean": self._mean, "averages": np.array([self._baseline, self._square])}

    def restore(self, state: Arrays) -> None:
        super().restore(state)
        self._mean, (self._baseline, self._square) = state["mean"], state["averages"]

    def _rewards(self, datasets: list[list[Sample]], seed: int) -> np.ndarray:
        settings, trainer, rewards, best = self.settings.lts, self.target.trainer, list[float](), None
        assert trainer is not None
        for dataset in datasets:
            channels = dataset[0].inputs.shape[-1]
            model = deepcopy(self.warm_model) if settings.fine_tune else trainer.untrained(channels, seed)
            rewards.append(self.reward(model, dataset, settings.epochs, seed))
            best = model if rewards[-1] == max(rewards) else best
        if settings.fine_tune:
            self._warm = best
        return np.array(rewards)

    def _ascend(self, noise: np.ndarray, rewards: np.ndarray, done: float) -> None:
        """Advantages are scaled by their running size, so that one step size suits any metric."""
        settings = self.settings.lts
        self._baseline = moving_average(self._baseline, rewards.mean(), 1)
        advantages = rewards - self._baseline
        self._square = moving_average(self._square, np.square(advantages).mean(), _SCALE_DECAY)
        gradient = policy_gradient(noise, advantages, settings.deviation) / (np.sqrt(self._square) + 1e-9)
        self._mean = (self._mean + settings.rate * (1 - done / 2) * settings.deviation**2 * gradient).clip(
            *self._bounds
        )
        self._baseline = moving_average(self._baseline, rewards.mean(), settings.baseline_decay)

    def _policy(self, parameters: np.ndarray) -> Policy:
        ends = np.cumsum([len(each.vector) for each in self._priors.values()])
        vectors = zip(self._priors.items(), np.split(parameters * self._units, ends[:-1]), strict=True)
        return {**self.grammar.prior, **{name: prior.with_vector(vector) for (name, prior), vector in vectors}}


def policy_gradient(noise: np.ndarray, advantages: np.ndarray, deviation: float) -> np.ndarray:
    """Of the expected reward, with respect to the mean of a Gaussian that drew `mean + deviation * noise`."""
    return advantages @ noise / (deviation * len(noise))


def _start(parameter: Parameter) -> np.ndarray:
    """What was learned before, refitted since an edit may have closed some of a choice's options."""
    return (parameter.prior.fit(*parameter.learned.tabulate()) if parameter.learned else parameter.prior).vector


def _bounds(prior: Distribution) -> np.ndarray:
    return np.reshape(prior.vector_bounds, (2, -1)) * np.ones(len(prior.vector))


def _units(prior: Distribution) -> np.ndarray:
    """One over the root of each coordinate's Fisher information, or a quarter of its range if that is less."""
    draws, mass = prior.tabulate()
    low, high = prior.vector_bounds
    return np.minimum((mass @ np.square(prior.score(draws)) + 1e-12) ** -0.5, (high - low) / 4)
