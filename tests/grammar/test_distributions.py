from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from lts_backend.grammar.distributions import Angle, Choice, Normal, Poisson, Uniform

EXAMPLES = [Uniform(2, 10, 2.0, 5.0), Normal(1, 2, -1, 8), Angle(170, 25), Choice((0.2, 0, 0.5, 0.3)), Poisson(3, 1, 6)]
each_family = pytest.mark.parametrize("distribution", EXAMPLES, ids=lambda each: type(each).__name__)


def draws(distribution, count=4000):
    rng = Random(0)
    return np.array([distribution.sample(rng) for _ in range(count)], dtype=float)


def test_log_probabilities_match_scipy():
    uniform, normal, angle, choice, poisson = EXAMPLES
    at = np.array([3.0, 4.0, 6.0])
    assert uniform.log_prob(at) == pytest.approx(stats.beta.logpdf(at, 2, 5, 2, 8))
    assert normal.log_prob(at) == pytest.approx(stats.truncnorm.logpdf(at, -1, 3.5, 1, 2))
    per_radian = stats.vonmises.logpdf(np.radians(at), np.radians(25) ** -2, np.radians(170))
    assert angle.log_prob(at) == pytest.approx(per_radian + np.log(np.pi / 180))
    assert np.exp(choice.log_prob(np.arange(4))) == pytest.approx([0.2, 0, 0.5, 0.3])
    kept = stats.poisson.cdf(6, 3) - stats.poisson.cdf(0, 3)
    assert poisson.log_prob(at) == pytest.approx(stats.poisson.logpmf(at, 3) - np.log(kept))
    for bounded in (uniform, normal, poisson):
        assert bounded.log_prob(np.array([11.0])) == -np.inf


@each_family
def test_samples_follow_the_log_probability(distribution):
    grid, mass = distribution.tabulate()
    below = (draws(distribution)[:, None] <= grid).mean(axis=0)
    assert np.abs(below - np.cumsum(mass)).max() < 0.03


@each_family
def test_score_is_the_gradient_of_log_probability(distribution):
    at, vector = draws(distribution, 20), distribution.vector
    for column, step in enumerate(np.eye(len(vector)) * 1e-5):
        up, down = (distribution.with_vector(vector + sign * step).log_prob(at) for sign in (1, -1))
        assert distribution.score(at)[:, column] == pytest.approx((up - down) / 2e-5, abs=1e-4)


@each_family
def test_a_weighted_fit_recovers_the_distribution(distribution):
    wide = distribution.with_vector(distribution.vector * 0.1)
    at = draws(wide, 20_000)
    fitted = wide.fit(at, np.exp(distribution.log_prob(at) - wide.log_prob(at)))
    assert wide.distance(distribution) > 0.1 > 0.03 > fitted.distance(distribution)


def test_an_angle_is_fitted_across_the_wrap_and_from_the_far_side():
    fitted = Angle(0, 10).fit(np.array([175.0, -175.0, 170.0, -170.0]))
    assert abs(fitted.mean) == pytest.approx(180, abs=0.1)
    assert fitted.spread == pytest.approx(7.9, abs=0.3)


@each_family
@given(shift=st.lists(st.floats(-1e6, 1e6), min_size=3, max_size=3))
def test_no_shape_leaves_the_limits(distribution, shift):
    moved = distribution.with_vector(distribution.vector + shift[: len(distribution.vector)])
    at = draws(moved, 50)
    assert distribution.limits[0] <= at.min() <= at.max() <= distribution.limits[1]
    assert np.isfinite(distribution.log_prob(at)).all()
    assert np.isfinite(moved.log_prob(at)).all()
