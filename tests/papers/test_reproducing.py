import gzip

import numpy as np
import pytest
from scenes import mask_folder

import lts_backend as lts
from lts_backend.api.initialising import template_text
from lts_backend.datasets.mnist import read_mnist
from lts_backend.errors import DatasetError
from lts_backend.grammar.reader import parse_grammar, reshaped
from lts_backend.learn.settings import read_settings
from lts_backend.papers.study import _SMOKE, NAMES, SCHEDULES, edited, load_study
from lts_backend.yamlfile import dump, parse


@pytest.fixture(scope="module")
def mnist(tmp_path_factory):
    """In MNIST's format: digit d is a bar of brightness 100 + d, or 200 + d in the test files."""
    folder, digits = tmp_path_factory.mktemp("mnist"), np.arange(1100, dtype=np.uint8) % 10
    for split, brightness in (("train", 100), ("t10k", 200)):
        pictures = np.zeros((len(digits), 28, 28), dtype=np.uint8)
        pictures[:, 2:12, 10:18] = brightness + digits[:, None, None]
        (folder / f"{split}-images-idx3-ubyte.gz").write_bytes(gzip.compress(bytes(16) + pictures.tobytes()))
        (folder / f"{split}-labels.idx1-ubyte").write_bytes(bytes(8) + digits.tobytes())
    return folder


def test_a_digit_is_drawn_upright_with_its_own_pixels(mnist, tmp_path):
    text = template_text("digits", "grammar.yaml").replace("[0, 6]", "[0, 0.01]").replace("[0, 0.7]", "[0, 0.001]")
    assert lts.init(tmp_path, "digits", models=mnist)["task"] == "classify"
    with lts.Renderer(lts.Hardware(workers=1)) as renderer:
        (frame,) = renderer.frames(parse_grammar(text, str(tmp_path / "g.yaml")), [0], lts.Shot((32, 32)))
    (digit,) = frame.objects
    assert digit.box == [12, 4, 20, 14]
    assert frame.colour[8, 16].tolist() == [100 + int(digit.label)] * 3 and not frame.colour[16:].any()


def test_missing_mnist_files_are_named(tmp_path):
    with pytest.raises(DatasetError, match="no file named train-images"):
        read_mnist(tmp_path, "train")


@pytest.mark.parametrize("name", NAMES[1:])
def test_every_arm_of_every_schedule_is_valid(name, mnist, tmp_path):
    lts.init(tmp_path, "digits", models=mnist)
    grammars = {}
    for study in (load_study(name, schedule, None) for schedule in SCHEDULES):
        for arm in study.arms.values():
            text = edited(template_text(arm["template"], "grammar.yaml"), arm["edits"])
            grammar = grammars[text] = grammars.get(text) or parse_grammar(text, str(tmp_path / "g.yaml"))
            read_settings(parse(dump(arm["experiment"]), name).mapping(), grammar)
            assert reshaped(grammar, study.hidden).policy != grammar.prior


def test_mixtures_draws_boundaries_and_auto_nears_the_truth(command, tmp_path):
    result = command("reproduce", "mixtures", "--out", tmp_path, "--arm", "prior", "--arm", "auto")
    assert result["arms"]["prior"][0]["score"] < 0.6 and result["arms"]["auto"][0]["score"] > 0.85
    more = lts.reproduce("mixtures", tmp_path, arms=["auto", "true parameters"])
    assert more["arms"]["auto"] == result["arms"]["auto"] and more["arms"]["true parameters"][0]["score"] > 0.98
    assert "| auto |" in (tmp_path / "table.md").read_text() and (tmp_path / "samples.png").exists()


def test_mnist_keeps_training_target_and_test_digits_apart(mnist, tmp_path):
    result = lts.reproduce("mnist-translation", tmp_path, schedule="smoke", models=mnist, arms=["metasim"])
    assert result["arms"]["metasim"][0]["cost"]["updates"] > 0
    stacks = [
        np.concatenate([np.load(path) for path in tmp_path.glob(f"{name}/digits/*")])
        for name in ("scene", "photos-scene", "test-scene")
    ]
    assert [(len(each), each.max()) for each in stacks] == [(1100, 109), (1000, 209), (100, 209)]
    (digit,) = lts.inspect(tmp_path / "test")["sizes"]
    assert digit == "64x64"


@pytest.mark.parametrize(
    ("name", "arm"), [("car-counting", "adversarial lts"), ("aerial", "auto"), ("driving", "metasim: and task loss")]
)
def test_an_arm_runs_from_search_to_table(name, arm, tmp_path, monkeypatch):
    monkeypatch.setitem(_SMOKE, "size", [84, 56])
    (row,) = lts.reproduce(name, tmp_path, schedule="smoke", arms=[arm])["arms"][arm]
    assert (row["train_images"], row["test_images"]) == (6, 6) and row["cost"]["renders"] >= 100
    assert f"| {arm} |" in (tmp_path / "table.md").read_text()


def test_segmentation_takes_the_users_photos(tmp_path):
    real, test = (mask_folder(tmp_path / name, seed=seed) for seed, name in enumerate(("real", "test")))
    with pytest.raises(lts.LtsError, match="others to score on"):
        lts.reproduce("segmentation", tmp_path / "out", real=real, test=real)
    result = lts.reproduce(
        "segmentation", tmp_path / "out", schedule="smoke", real=real, test=test, arms=["the photos themselves"]
    )
    assert list(result["arms"]["the photos themselves"][0]["per_class"]) == ["sky", "road"]
    assert not (tmp_path / "out" / "photos").exists()
