"""The papers' gradient estimators, against known answers."""

import numpy as np
import pytest
import torch
from scenes import card, grammar_of

import lts_backend as lts
from lts_backend.learn.methods.lts import policy_gradient
from lts_backend.learn.methods.metasim import central_differences, drawn_round
from lts_backend.learn.mmd import DistributionLoss, squared_mmd


def test_the_policy_gradient_points_up_a_quadratic():
    mean, noise = np.array([1.0, -2.0]), np.random.default_rng(0).standard_normal((200_000, 2))
    rewards = -np.square(mean + 0.5 * noise).sum(axis=1)
    assert policy_gradient(noise, rewards - rewards.mean(), 0.5) == pytest.approx(-2 * mean, abs=0.05)


def test_the_task_loss_has_the_expected_rewards_gradient():
    centre = torch.tensor([0.3, 0.8], requires_grad=True)
    drawn, log_prob = drawn_round(centre.expand(100_000, 2), 0.02, np.random.default_rng(0))
    rewards = torch.tensor(drawn @ [3.0, -1.0])
    ((rewards - rewards.mean()) * log_prob.sum(dim=1)).mean().backward()
    assert centre.grad.tolist() == pytest.approx([3, -1], abs=0.05)


def test_the_mmd_between_two_gaussians():
    rng, widths = np.random.default_rng(0), np.array([0.25, 1, 4])
    first, same, moved = (torch.tensor(rng.normal(shift, 1, (2000, 1))) for shift in (0, 0, 2))
    exact = (2 * np.sqrt(widths / (widths + 4)) * (1 - np.exp(-4 / (widths + 4)))).mean()
    assert squared_mmd(first, moved, 1).item() == pytest.approx(exact, rel=0.07)
    assert squared_mmd(first, same, 1).item() == pytest.approx(0, abs=0.002)


def test_differences_carry_a_gradient_across_blender():
    """At y = 4, a metre is ten pixels."""
    with lts.Renderer(lts.Hardware(workers=1)) as renderer:

        def render(x):
            frame = next(renderer.frames(grammar_of(card("a", x=x)), [0], lts.Shot((80, 80), "labels")))
            return (frame.classes == 0)[..., None].astype(np.uint8)

        centre, pair = render(1), np.array([render(1.3), render(0.7)])
    mean_column = np.broadcast_to(np.arange(80)[:, None] / centre.sum(), (1, 80, 80, 1))
    assert central_differences(mean_column, pair, 0.3) == pytest.approx([10])


def test_the_distribution_loss_falls_along_its_gradient_and_sees_position():
    images = np.random.default_rng(0).integers(0, 30, (2, 12, 48, 48, 3)).astype(np.uint8)
    images[0, :, 8:20, 8:20], images[1, :, 24:36, 24:36] = 220, 220
    loss = DistributionLoss(images[0, :8], resize=False)
    value, gradient = loss(images[1, :4])
    assert loss(images[0, 8:])[0] < value / 5
    step = 0.5 * gradient / np.abs(gradient).max()
    assert loss(images[1, :4] - step)[0] - value == pytest.approx(-(step * gradient).sum(), rel=0.2)
