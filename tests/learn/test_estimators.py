"""Votes, gradients and rewards, against known answers."""

from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lts_backend.grammar.distributions import Angle, Choice, Normal, Poisson, Uniform
from lts_backend.learn.evidence import Draws
from lts_backend.learn.gradient import ascend, draw_rewards, estimate_gradient, importance
from lts_backend.learn.placements import refitted
from lts_backend.learn.requests import Batch, Request
from lts_backend.learn.rewards import witness
from lts_backend.learn.votes import vote

PRIOR = {"size": Uniform(0, 1), "turn": Angle(0, 300), "kind": Choice((0.5, 0.5)), "unseen": Normal(0, 1, -4, 4)}


def batch_of(policy, count, seed=0):
    """A simulator whose images are noisy measurements of every parameter but `unseen`."""
    rng = Random(seed)
    draws = [{name: [each.sample(rng)] for name, each in policy.items()} for _ in range(count)]
    size, turn, kind = (np.array([scene.get(name, [0])[0] for scene in draws]) for name in ("size", "turn", "kind"))
    look = np.column_stack([size + kind, kind, np.cos(np.radians(turn)), np.sin(np.radians(turn)), np.zeros(count)])
    look += np.random.default_rng(seed).normal(0, 0.05, look.shape)
    return Batch(Request("test", policy, "draft", 1), draws, {"look": look}, 0, count)


@given(st.integers(0, 1000), st.floats(-180, 180))
@settings(max_examples=5)
def test_votes_find_hidden_values_wherever_they_are(seed, turn):
    hidden = {**PRIOR, "size": Uniform(0, 1, 16, 4), "turn": Angle(turn, 10), "kind": Choice((0.1, 0.9))}
    photos, policy = batch_of(hidden, 80, seed + 5000).seen, PRIOR
    for step in range(4):
        policy = vote(batch_of(policy, 400, seed + step), photos, PRIOR, located=False)
    mean, deviation = policy["size"].moments()
    assert mean == pytest.approx(0.8, abs=0.07) and 0.05 < deviation < 0.18  # the prior's are 0.5 and 0.29
    assert abs((policy["turn"].mean - turn + 180) % 360 - 180) < 6 and policy["turn"].spread < 20
    assert policy["kind"].weights[1] == pytest.approx(photos["look"][:, 1].mean(), abs=0.1)
    assert policy["unseen"] == PRIOR["unseen"]


@pytest.mark.parametrize(("turn", "found"), [(70, 70), (-120, 60)])
def test_votes_find_the_axis_of_a_thing_that_looks_the_same_turned_half_round(turn, found):
    def symmetric(angle, count, seed):
        batch = batch_of({"turn": angle}, count, seed)
        doubled = np.radians([2 * scene["turn"][0] for scene in batch.draws])
        batch.seen["look"] = np.c_[np.cos(doubled), np.sin(doubled)] + batch.seen["look"][:, :2]
        return batch

    prior, photos = Angle(0, 5), symmetric(Angle(turn, 5), 60, 1).seen
    voted = vote(symmetric(prior.widest(), 100, 0), photos, {"turn": prior}, located=True)["turn"]
    assert voted.mean == pytest.approx(found, abs=8) and voted.spread < 30


def test_votes_move_only_the_named_parameters():
    photos = batch_of({**PRIOR, "size": Uniform(0, 1, 16, 4), "turn": Angle(90, 10)}, 80, 1).seen
    policy = vote(batch_of(PRIOR, 400), photos, {"turn": PRIOR["turn"]}, located=False)
    assert policy["size"] == PRIOR["size"] and policy["turn"] != PRIOR["turn"]


@pytest.mark.parametrize(
    "distribution",
    [Uniform(1, 3, 2, 4), Normal(0.5, 1, -1, 3), Angle(40, 50), Choice((0.2, 0.3, 0.5)), Poisson(3, 0, 6)],
)
def test_the_gradient_estimate_matches_the_exact_gradient(distribution):
    def expected_reward(vector):
        values, mass = distribution.with_vector(vector).tabulate(4000)
        return mass @ reward(values)

    def reward(values):
        return 10 + np.sin(3 * values / np.ptp(distribution.limits))

    draws = Draws(batch_of({"x": distribution}, 20_000).draws, "x")
    gradient, covariance = estimate_gradient(draws, distribution, reward(draws.values)[:, None], np.ones(20_000))
    steps = 1e-4 * np.eye(len(distribution.vector))
    exact = [
        (expected_reward(distribution.vector + h) - expected_reward(distribution.vector - h)) / 2e-4 for h in steps
    ]
    assert (np.abs(gradient - exact) < 4 * np.sqrt(covariance.diagonal())).all()
    assert np.linalg.norm(gradient - exact) < 0.15 * np.linalg.norm(exact)


def test_ascent_follows_a_reward_and_not_its_noise():
    def stepped(*folds):
        rewards = draw_rewards(batch.draws, np.column_stack(folds)[:, None], None)
        return ascend(PRIOR, list(PRIOR), batch.draws, rewards, ones)

    batch = batch_of(PRIOR, 600)
    size, ones = Draws(batch.draws, "size").values, np.ones(600)
    followed = stepped(size + np.random.default_rng(0).normal(0, 0.3, 600))
    assert followed["size"].moments()[0] > 0.6
    assert followed["unseen"].distance(PRIOR["unseen"]) < 0.05
    assert stepped(ones) == stepped(ones * np.nan) == PRIOR
    assert stepped(3 * size, -size, -size)["size"] == PRIOR["size"] != stepped(size, size, size)["size"]


def test_importance_weights_stand_for_a_near_policy_and_give_up_on_a_far_one():
    batch = batch_of(PRIOR, 4000)
    weights = importance(batch, {**PRIOR, "size": Uniform(0, 1, 3, 1)})
    assert np.average(Draws(batch.draws, "size").values, weights=weights) == pytest.approx(0.75, abs=0.01)
    assert weights.sum() == pytest.approx(4000 * 5 / 9, rel=0.05)
    assert importance(batch, {**PRIOR, "size": Uniform(0, 1, 200, 200), "turn": Angle(0, 5)}) is None


def test_the_witness_favours_what_the_renders_lack():
    renders, photos = np.array([[0.0]] * 8 + [[1.0], [5.0]]), np.array([[0.0], [1.0]] * 5)
    plentiful, scarce, unlike = witness(renders, photos, np.ones(10))[[0, 8, 9]]
    assert scarce > unlike > plentiful


def test_boxes_tell_each_of_many_objects_distance():
    def drawn(distance, seed):
        rng = Random(seed)
        far, unseen = np.array([[each.sample(rng) for _ in range(1500)] for each in (distance, Uniform(0, 1))])
        boxes = np.column_stack([0 * far, 0 * far, 0 * far, 0 * far + 1, 2 / far])
        return np.vstack([np.c_[boxes, 0 * far + index, values] for index, values in enumerate((far, unseen))]), boxes

    policy, real = {"distance": Uniform(4, 80), "unseen": Uniform(0, 1)}, drawn(Uniform(4, 80, 2, 5), 9)[1]
    for step in range(4):
        policy = refitted(policy, list(policy), *drawn(policy["distance"], step), real)
    assert policy["distance"].moments() == pytest.approx(Uniform(4, 80, 2, 5).moments(), rel=0.1)
    assert policy["unseen"].distance(Uniform(0, 1)) < 0.02
