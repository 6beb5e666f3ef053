"""Classifying, counting and detecting, and the networks."""

import numpy as np
import pytest
import timm
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from sklearn.metrics import accuracy_score, mean_absolute_error, recall_score

from lts_backend.datasets.reading import read_dataset
from lts_backend.tasks.backbone import DEVICE
from lts_backend.tasks.detect import CONFIDENCE_STEPS
from lts_backend.tasks.labels import Conventions, Labeller, Labels, Prediction, Sample
from lts_backend.tasks.networks import mask_rcnn
from lts_backend.tasks.trainer import NETWORKS, TASKS, Trainer

EVERY_CLASS = torch.ones(3, dtype=torch.bool)


def with_boxes(boxes, shape=(1, 1)):
    return Labels(np.zeros(shape, dtype=np.uint8), np.array(boxes, dtype=np.float32).reshape(-1, 5))


@given(st.integers(0, 1000))
@settings(max_examples=10)
def test_average_precision_matches_pycocotools(seed):
    rng, task = np.random.default_rng(seed), TASKS["detect"]("abc")
    confidences = iter((rng.permutation(CONFIDENCE_STEPS) + 0.5) / CONFIDENCE_STEPS)
    total, truths, guesses = 0, [], []
    for image in range(8):
        corners = rng.uniform(0, 0.6, (rng.integers(0, 6), 2))
        true = np.c_[rng.integers(0, 2, len(corners)), corners, corners + rng.uniform(0.2, 0.4, corners.shape)]
        said = np.repeat(true, 2, axis=0) + np.c_[np.zeros(2 * len(true)), rng.normal(0, 0.04, (2 * len(true), 4))]
        said = np.vstack([said, [rng.integers(3), 0.1, 0.1, 0.4, 0.4]])
        scores = [next(confidences) for _ in said]
        total = total + task.tally(Prediction(boxes=np.c_[said, scores].astype(np.float32)), with_boxes(true))
        for rows, listed in ((true, truths), (said, guesses)):
            for (kind, *box), score in zip(rows.tolist(), scores, strict=False):
                bbox = [box[0], box[1], box[2] - box[0], box[3] - box[1]]
                row = {
                    "image_id": image,
                    "category_id": int(kind),
                    "bbox": bbox,
                    "score": score,
                    "area": 1,
                    "iscrowd": 0,
                }
                listed.append({**row, "id": len(listed) + 1})
    coco = COCO()
    coco.dataset = {"info": {}, "images": [{"id": n} for n in range(8)], "categories": [{"id": n} for n in range(3)]}
    coco.dataset["annotations"] = truths
    coco.createIndex()
    evaluation = COCOeval(coco, coco.loadRes(guesses), "bbox")
    for step in (evaluation.evaluate, evaluation.accumulate, evaluation.summarize):
        step()
    assert task.score(total) == pytest.approx(evaluation.stats[1], abs=1e-6)


def test_accuracy_matches_scikit_learn():
    rng, task = np.random.default_rng(0), TASKS["classify"]("abc")
    truth, logits = rng.integers(0, 3, 50), torch.tensor(rng.normal(size=(50, 1, 1, 3)))
    total = sum(
        task.tally(task.predict(each, (), EVERY_CLASS), Labels(np.full((2, 2), true)))
        for each, true in zip(logits, truth, strict=True)
    )
    said = logits.argmax(dim=-1).ravel()
    assert task.score(total) == pytest.approx(accuracy_score(truth, said))
    assert task.class_scores(total) == pytest.approx(recall_score(truth, said, average=None))


def test_counting_error_matches_scikit_learn():
    rng, task = np.random.default_rng(0), TASKS["count"]("abc")
    truth, said, total = rng.integers(0, 4, (30, 3)), rng.integers(1, 4, (30, 3)), 0
    for true, guess in zip(truth, said, strict=True):
        labels = with_boxes([(kind, 0.1, 0.2, 0.7, 0.5) for kind in np.repeat(range(3), true)])
        assert task.targets(labels, (3, 5)).sum(axis=(0, 1)) == pytest.approx(true)
        total = total + task.tally(
            task.predict(torch.tensor(np.log(np.expm1(guess)) + 4)[None, None], (), EVERY_CLASS), labels
        )
    assert 1 / task.score(total) - 1 == pytest.approx(mean_absolute_error(truth, said))


def squares(count, seed, most):
    """Red and green squares, each in a quarter of a 32x32 image."""
    rng, samples = np.random.default_rng(seed), []
    for _ in range(count):
        image, mask, boxes = np.zeros((32, 32, 3), dtype=np.uint8), np.full((32, 32), 2, dtype=np.uint8), []
        for quarter in rng.permutation(4)[: rng.integers(1, most + 1)]:
            kind, side, (left, top) = (
                rng.integers(2),
                rng.integers(8, 13),
                16 * np.array(divmod(quarter, 2)) + rng.integers(0, 4, 2),
            )
            image[top : top + side, left : left + side, kind], mask[top : top + side, left : left + side] = 255, kind
            boxes.append((kind, *np.array([left, top, left + side, top + side]) / 32))
        samples.append(Sample(image, Labels(mask if most > 1 else np.full_like(mask, kind), with_boxes(boxes).boxes)))
    return samples


@pytest.mark.parametrize(
    ("name", "network"), [("classify", "small"), ("count", "small"), ("detect", "small"), ("segment", "local")]
)
def test_each_task_is_learned(name, network):
    most = 1 if name == "classify" else 3
    task = TASKS[name](["red", "green", "black"][: 3 if name == "segment" else 2])
    trainer, test = Trainer(task, NETWORKS[network], 80), squares(40, 1, most)
    assert task.score(trainer.untrained(3, 0).tallies(test).sum(axis=0)) < 0.7
    assert task.score(trainer.trained(squares(128, 0, most), 0).tallies(test).sum(axis=0)) > 0.9


def test_the_local_network_sees_21_pixels():
    model, images = (
        Trainer(TASKS["segment"]("ab"), NETWORKS["local"]).untrained(3, 0).eval(),
        torch.rand(1, 80, 80, 3, device=DEVICE) * 255,
    )
    (gradient,) = torch.autograd.grad(model(images.requires_grad_())[0, 10, 10].sum(), images)
    assert gradient[0].any(dim=2).any(dim=0).sum() == 21


@pytest.mark.parametrize(("name", "network"), [("segment", "resnet50"), ("detect", "mask_rcnn")])
def test_the_papers_networks_train(name, network, monkeypatch):
    monkeypatch.setattr(mask_rcnn, "pretrained", timm.create_model)  # spares a download of ResNet-101's weights
    trainer, samples = Trainer(TASKS[name]("abc"), NETWORKS[network]), squares(2, 0, 3)
    model = trainer.untrained(3, 0)

    def loss():
        torch.manual_seed(0)
        return next(model.train()._losses(samples, 1)).item()

    before = loss()
    model.fit(samples, 3)
    assert loss() < before
    assert len(model.tallies(samples)) == 2


def test_an_ignored_region_is_neither_trained_on_nor_a_false_alarm():
    task, labels = TASKS["detect"]("a"), with_boxes([], (8, 8))
    labels.mask[:, :4] = 255
    left, right = ([[0, x, 0, x + 0.4, 0.4, 0.9]] for x in (0, 0.6))
    assert [task.tally(Prediction(boxes=np.float32(each)), labels).sum() for each in (left, right)] == [0, 1]
    outputs = torch.zeros(2, task.outputs, requires_grad=True)
    task.loss(outputs, torch.from_numpy(task.targets(labels, (1, 2))[0]), None).backward()
    assert outputs.grad.any(dim=1).tolist() == [False, True]


def test_the_spatial_network_finds_boxes_that_no_one_cell_can_tell():
    def as_cells(samples):
        return [
            Sample((image[1::4, 1::4] / 255).astype(np.float16).repeat(8, axis=2), labels)
            for image, labels, _ in samples
        ]

    task, training, test = TASKS["detect"](["red", "green"]), as_cells(squares(128, 0, 2)), as_cells(squares(40, 1, 2))
    frozen, spatial = (
        task.score(Trainer(task, NETWORKS[name], 200).trained(training, 0).tallies(test).sum(axis=0))
        for name in ("frozen", "spatial")
    )
    assert spatial > max(0.8, frozen + 0.2)


def test_kittis_moderate_level_spares_harder_cars_and_vans(tmp_path):
    boxes = {
        "Car 0.0 1": (0, 0, 50, 50), "Car 0.0 2": (100, 0, 150, 50), "Car 0.4 0": (200, 0, 250, 50),
        "Car 0.1 0": (300, 0, 350, 24), "Van 0.0 0": (400, 0, 450, 50), "Truck 0.0 0": (500, 0, 550, 50),
    }  # fmt: skip
    for name in ("image_2", "label_2"):
        (tmp_path / name).mkdir()
    Image.new("RGB", (800, 100)).save(tmp_path / "image_2" / "0.png")
    (tmp_path / "label_2" / "0.txt").write_text(
        "".join(f"{head} 0 {a} {b} {c} {d}\n" for head, (a, b, c, d) in boxes.items())
    )
    real, said = read_dataset(tmp_path), [*boxes.values(), (100, 0, 150, 49), (600, 0, 650, 20)]
    found = Prediction(boxes=np.float32([(0, *np.divide(box, (800, 100) * 2), 0.9) for box in said]))

    def tally(difficulty):
        labels = Labeller("detect", ["Car"], Conventions(difficulty=difficulty)).of_example(real, real.examples[0])
        (row,) = TASKS["detect"](["Car"]).tally(found, labels)
        return *row[:-1].reshape(2, -1).sum(axis=1), row[-1]

    assert tally("moderate") == (1, 2, 1)  # the truck, and a second box on a spared car, are false alarms
    assert tally("hard") == (3, 2, 3) and tally(None) == (4, 4, 4)
