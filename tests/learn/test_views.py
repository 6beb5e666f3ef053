import numpy as np
import pytest

from lts_backend.learn import views


def test_patches_are_counted_for_each_class():
    mask = np.zeros((8, 8), dtype=np.uint8)
    mask[1, [1, 3, 5]], mask[4:6, 2:5], mask[7] = 1, 3, 255
    counts = np.expm1(views.patches(mask, 4, (8, 8))[:, 5:])
    assert counts[:, 0] == pytest.approx([1, 3, 0, 1])
    assert counts[3] == pytest.approx([1, 3, 2, 3, 2])


def test_speckle_sees_noise_and_not_grey_detail():
    rng = np.random.default_rng(0)
    detail = rng.integers(50, 200, (40, 40, 1)).repeat(3, axis=2)
    faint, strong = (
        views.speckle((detail + rng.normal(0, noise, detail.shape)).astype(np.uint8))[0] for noise in (2, 4)
    )
    assert views.speckle(detail.astype(np.uint8))[0] == 0
    assert strong == pytest.approx(2 * faint, rel=0.1)
