import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lts_backend.errors import LtsError
from lts_backend.learn.budget import Budget
from lts_backend.learn.guard import PRIOR, best, cross_fitted
from lts_backend.learn.result import verdict
from lts_backend.learn.target import held_out
from lts_backend.tasks.intervals import gain_interval


def mean(total):
    return total[0] / total[1]


def test_choosing_among_equal_candidates_does_not_flatter_the_score():
    rng, groups, picked, fair = np.random.default_rng(0), np.arange(40) // 2, [], []
    for _ in range(200):
        tallies = {name: np.c_[rng.normal(size=40), np.ones(40)] for name in (PRIOR, "a", "b", "c", "d")}
        picked.append(mean(tallies[best(tallies, np.ones(40, dtype=bool), mean)].sum(axis=0)))
        fair.append(mean(cross_fitted(tallies, groups, mean).sum(axis=0)))
    assert np.mean(picked) > 0.15 and abs(np.mean(fair)) < 0.04


def test_luck_in_training_seldom_passes_for_a_gain():
    rng, groups, claims = np.random.default_rng(0), np.arange(40), {0.0: [], 0.4: []}
    for truth, claimed in claims.items():
        for _ in range(300):
            repeats = rng.normal([[0], [truth]], 0.05, (2, 3))
            gains = rng.normal(rng.normal(truth, 0.05, 4).max() - rng.normal(0, 0.05), 0.01, 1000)  # the best of 4
            claimed.append(gain_interval(gains, groups, repeats)[0] > 0)
    assert np.mean(claims[0.0]) < 0.08 and np.mean(claims[0.4]) > 0.95  # the photos' interval alone: 0.7


def test_the_prior_wins_a_tie():
    assert best({PRIOR: np.ones((3, 2)), "other": np.ones((3, 2))}, np.ones(3, dtype=bool), mean) == PRIOR


@pytest.mark.parametrize(
    ("interval", "kept_prior", "metric", "outcome"),
    [
        ([0.01, 0.2], False, "accuracy", "better"),
        ([-0.2, -0.01], False, "accuracy", "worse"),
        ([-0.01, 0.2], False, "accuracy", "cannot tell"),
        (None, False, "accuracy", "cannot tell"),
        ([0.01, 0.2], False, None, "cannot tell"),
        ([0, 0], True, "accuracy", "prior kept"),
    ],
)
def test_the_verdict_claims_no_more_than_the_interval(interval, kept_prior, metric, outcome):
    scores = {PRIOR: {"score": 0.5}, "learned": {"score": 0.6}}
    assert verdict(scores, {"interval": interval}, kept_prior, metric)[0] == outcome


@given(st.integers(2, 200), st.integers(1, 4))
def test_whole_groups_are_held_out_and_neither_side_is_empty(count, size):
    out = held_out(np.arange(count).repeat(size)).reshape(count, size)
    assert (out == out[:, :1]).all()
    assert 0 < out[:, 0].sum() < count and abs(out[:, 0].sum() - 0.4 * count) <= 1


def test_a_budget_is_a_time_or_a_count():
    assert [Budget.parse(text) for text in ("90s", "10M", "1.5 h", 2000)] == [
        Budget(90, True), Budget(600, True), Budget(5400, True), Budget(2000, False),
    ]  # fmt: skip
    for text, message in (("soon", "not a budget"), ("-5m", "not a budget"), ("10", "too small")):
        with pytest.raises(LtsError, match=message):
            Budget.parse(text)
