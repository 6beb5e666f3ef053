import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scenes import mask_folder
from sklearn.metrics import jaccard_score

import lts_backend as lts
from lts_backend.tasks import intervals
from lts_backend.tasks.labels import Labels, Sample
from lts_backend.tasks.probe import Probe
from lts_backend.tasks.segment import Segment, agreement, point_labels
from lts_backend.tasks.trainer import Trainer


@given(st.integers(0, 1000))
def test_mean_iou_matches_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    truth, predicted = rng.choice([0, 1, 3, 255], (3, 9, 9)), rng.integers(0, 4, (3, 9, 9))
    total = sum(agreement(*pair, 4) for pair in zip(truth, predicted, strict=True))
    known = truth != 255
    assert Segment("abcd").score(total) == pytest.approx(
        jaccard_score(truth[known], predicted[known], labels=[0, 1, 3], average="macro")
    )


def test_an_interval_resamples_groups_and_not_their_copies():
    values = np.random.default_rng(0).normal(size=50)
    tallies, groups = np.repeat(np.c_[values, np.ones(50)], 9, axis=0), np.repeat(np.arange(50), 9)
    resampled = intervals.resampled_scores(tallies, groups, lambda total: total[0] / total[1])
    low, high = intervals.interval(resampled, groups)
    assert high - low == pytest.approx(2 * 1.96 * values.std() / 50**0.5, rel=0.1)
    assert intervals.interval(resampled, groups % 3) is None


def striped(count, seed, noise):
    """Masks with detail finer than a cell, and features that hold it."""
    rng = np.random.default_rng(seed)
    kinds = rng.integers(0, 3, (count, 3, 5))
    patterns = np.array([np.zeros((8, 8)), np.tile([1] * 4 + [0] * 4, (8, 1)), np.full((8, 8), 2)], dtype=np.uint8)
    masks = patterns[kinds].swapaxes(2, 3).reshape(count, 24, 40)
    return (np.eye(6)[kinds] + rng.normal(0, noise, (count, 3, 5, 6))).astype(np.float16), masks


def test_the_head_learns_detail_within_cells():
    train, test = (
        [Sample(x, Labels(mask)) for x, mask in zip(*striped(20, seed, 0.05), strict=True)] for seed in (0, 1)
    )
    model = Trainer(Segment("abcd")).trained(train, 0)
    assert model.task.score(model.tallies(test).sum(axis=0)) > 0.93


def test_influence_is_the_derivative_of_the_score():
    (features, masks), photos = striped(12, 0, 0.4), striped(30, 1, 0.4)
    masks[3] = np.where(features[3].argmax(axis=-1) == 1, 0, 2 - masks[3, ::8, ::8]).repeat(8, 0).repeat(8, 1)
    shares = (point_labels(masks, features.shape[1:3])[..., None] == np.arange(3)).mean(axis=-2).reshape(12, -1, 3, 1)
    influence = (Probe(features, masks, 3).influence(*photos, folds=4) * shares).sum(axis=(1, 2, 3))
    assert influence.argmin() == 3
    for index in (0, 3, 7):
        up, down = (Probe(features, masks, 3, 1 + step * np.eye(12)[index]).score(*photos) for step in (0.05, -0.05))
        assert influence[index] == pytest.approx((up - down) / 0.1, rel=0.03, abs=2e-5)


def test_scarcity_is_the_variance_between_training_sets():
    def plain(count, seed):
        kinds = (rng := np.random.default_rng(seed)).integers(0, 3, (count, 6, 8), dtype=np.uint8)
        return (np.eye(6)[kinds] + rng.normal(0, 0.4, (count, 6, 8, 6))).astype(np.float16), kinds

    photos, probes = plain(30, 99), [Probe(*plain(40, seed), 3) for seed in range(24)]
    outputs = np.array([(each._cells(photos[0]) @ each._head).numpy() for each in probes])
    estimates = [each.scarcity(*photos).sum() for each in probes]
    assert np.mean(estimates) == pytest.approx(outputs.var(axis=0, ddof=1).sum(axis=-1).mean(), rel=0.3)


def test_shares_decide_between_training_sets_that_disagree(tmp_path):
    right, test = mask_folder(tmp_path / "right", 12), mask_folder(tmp_path / "test", seed=1)
    wrong = mask_folder(tmp_path / "wrong", 12, classes=("road", "sky", "void"), seed=2)
    for network in ("frozen", "local"):
        options = {"network": network, "steps": 40, "pixels": 2048, "backbone": "resnet18.a1_in1k"}
        assert lts.evaluate([right, wrong], test, shares=[1, 30], **options)["score"] < 0.3
        assert lts.evaluate([right, wrong], test, shares=[30, 1], **options)["score"] > 0.6
    for shares in ([1], [1, 0], [1, float("nan")], [1, 1000]):
        with pytest.raises(lts.LtsError, match="one share above 0"):
            lts.evaluate([right, wrong], test, shares=shares)


def test_evaluate_matches_classes_by_name_and_scores_an_untrained_one_zero(tmp_path):
    train = mask_folder(tmp_path / "train", classes=("SKY", "Road", "bonnet"))
    test = mask_folder(tmp_path / "test", classes=("sky", "road", "kerb", "never seen"), seed=1)
    result = lts.evaluate(train, test)
    assert list(result["per_class"]) == ["sky", "road", "kerb"]
    assert result["per_class"]["sky"] > 0.9 and result["per_class"]["kerb"] == 0
    assert result["score"] == pytest.approx(sum(result["per_class"].values()) / 3)
    assert result["interval"][0] <= result["score"] <= result["interval"][1]
    assert result["untrained_classes"] == ["kerb"]
    swapped = mask_folder(tmp_path / "swapped", classes=("road", "sky", "void"))
    with pytest.raises(lts.LtsError, match="each image is scored on"):
        lts.evaluate(swapped, train)
    assert lts.evaluate(swapped, test, backbone="resnet18.a1_in1k")["score"] < 0.05
