"""Each method finds hidden values in Blender, on pictures of an arrow."""

import json
from pathlib import Path

import numpy as np
import pytest

import lts_backend as lts
from lts_backend.errors import FileError
from lts_backend.studio.refreshing import refresh

ARROWS = """\
format: 1
start: scene
size: [32, 32]
rules:
  scene: {children: [camera, sky, arrow]}
  camera: {asset: "builtin:camera", fov: 90, pitch: -90, z: 16}
  sky: {asset: "builtin:sky", brightness: 0, label: sky}
  arrow: {asset: "builtin:picture", stack: arrow.npy, label: arrow, width: 14, length: 14, %s}
"""


def experiment(folder, prior, hidden, settings, photos=60, format="coco"):
    arrow = np.zeros((1, 8, 8), dtype=np.uint8)
    arrow[0, :3], arrow[0, 3:, 3:5] = 255, 140
    np.save(folder / "arrow.npy", arrow)
    for name, text in (("grammar", prior), ("hidden", hidden)):
        (folder / f"{name}.yaml").write_text(text if "rules:" in text else ARROWS % text)
    lts.generate(folder / "hidden.yaml", photos, folder / "photos", quality="draft", format=format, seed=9)
    common = "format: 1\ngrammar: grammar.yaml\nreal: photos\nbackbone: resnet18.a1_in1k\nworking_pixels: 1024\n"
    (folder / "experiment.yaml").write_text(common + settings)
    return folder / "experiment.yaml"


def drawn(result, *keys):
    grammar = lts.load_grammar(result["learned"])
    arrows = [lts.sample(grammar, 5, index).nodes[-1] for index in range(200)]
    return np.array([[node.attributes[key] for key in keys] for node in arrows]).T


def interrupted(path, out, stage, **options):
    def interrupt(activity, done):
        if activity.startswith(stage):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        lts.learn_grammar(path, out, progress=interrupt, **options)
    return lts.learn_grammar(path, out, **options)


def reviewed(folder):
    """The add-on shows the transformer as a histogram, and as one scene before and after it, and can accept it."""
    (row,) = (
        row
        for row in json.loads((folder / "run" / "result.json").read_text())["parameters"]
        if row["name"] == "arrow.x"
    )
    assert np.linspace(-10, 10, 36) @ row["plot"]["learned"] == pytest.approx(5, abs=1.5)

    def x_shown(which, *edits):
        scene = {"seed": 0, "index": 0, "region": False, "shown": which}
        view = refresh(str(folder / "grammar.yaml"), "", "", list(edits), None, scene, str(folder / "run"), "", None)
        return view["scene"]["nodes"][-1]["attributes"]["x"]

    assert x_shown("own") == x_shown("untransformed") < x_shown("learned") - 2
    assert x_shown("own", {"edit": "accept", "run": str(folder / "run")}) == x_shown("learned")


def test_auto_looks_beyond_a_narrow_prior(tmp_path):
    path = experiment(
        tmp_path,
        "yaw: {angle: [0, 5]}",
        "yaw: {angle: [160, 5]}",
        "task: detect\nclasses: [arrow]\nsteps: 30\nguard: false",
    )
    (yaws,) = drawn(lts.learn_grammar(path, tmp_path / "run", budget=900), "yaw")
    assert np.median(np.abs(yaws % 360 - 160)) < 25


def test_auto_learns_a_heading_that_depends_on_the_lane(tmp_path):
    """Independent distributions can send at most half of the arrows the right way."""
    lanes = ARROWS.replace("sky, arrow]", "sky, {rule: {choice: [up, down]}}]") % "y: {uniform: [-4, 4], learn: false}"
    lanes += (
        "  up: {one_of: arrow, x: 8, yaw: {angle: [0, 5]}}\n  down: {one_of: arrow, x: -8, yaw: {angle: [180, 5]}}\n"
    )
    prior = "x: {choice: [-8, 8]}, y: {uniform: [-4, 4], learn: false}, yaw: {angle: [0, 360]}"
    path = experiment(tmp_path, prior, lanes, "network: local\nsteps: 60\nguard: false", photos=200, format="masks")
    result = lts.learn_grammar(path, tmp_path / "run", budget=1600)
    assert result["transformed"] == ["arrow.yaw"]
    x, yaw = drawn(result, "x", "yaw")
    assert np.mean(np.cos(np.radians(yaw)) * x > 0) > 0.85


def test_metasim_moves_the_arrow_and_resumes_to_the_same_weights(tmp_path):
    settings = "task: detect\nclasses: [arrow]\nsteps: 10\nguard: false\n"
    settings += "metasim: {batch: 4, reconstruction_steps: 150, task_scenes: 8, task_share: 0.1, stages: [[arrow.x]]}"
    prior = "x: {normal: [0, 1], min: -10, max: 10}, y: {uniform: [-1, 1]}"
    path = experiment(tmp_path, prior, prior.replace("[0, 1]", "[5, 1]"), settings, photos=30)
    result = lts.learn_grammar(path, tmp_path / "run", method="metasim", budget=600)
    x, y = drawn(result, "x", "y")
    assert x.mean() == pytest.approx(5, abs=1.5) and y.std() == pytest.approx(0.577, abs=0.06)
    assert {point["stage"] for point in result["curve"]} == {"matching", "task loss"}
    reviewed(tmp_path)
    interrupted(path, tmp_path / "again", "Metasim", method="metasim", budget=600)
    assert len({(tmp_path / run / "transformer.safetensors").read_bytes() for run in ("run", "again")}) == 1


def test_lts_fine_tunes_and_resumes(toy_experiment, tmp_path):
    whole = lts.learn_grammar(toy_experiment, tmp_path / "whole", method="lts", budget=160)
    resumed = interrupted(toy_experiment, tmp_path / "resumed", "Lts", method="lts", budget=160)
    assert resumed["candidates"] == whole["candidates"] and resumed["cost"]["updates"] == 4
    assert Path(resumed["learned"]).read_text() == Path(whole["learned"]).read_text()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("lts: {epoch: 2}", r"lts\.epoch: unknown key 'epoch'. Did you mean 'epochs'"),
        ("metasim: {stages: [[box.xx]]}", "Did you mean 'box.x'"),
        ("network: mask_rcnn", "only the detect task"),
        ("task: count", "has no boxes"),
    ],
)
def test_a_bad_setting_is_named(toy_experiment, line, message):
    path = toy_experiment.with_name("bad.yaml")
    path.write_text(toy_experiment.read_text() + line)
    with pytest.raises(FileError, match=message):
        lts.check(path)


def test_metasim_with_a_survey_finds_a_pose_that_is_upside_down(tmp_path):
    settings = "task: detect\nclasses: [arrow]\nsteps: 10\nguard: false\n"
    settings += "metasim: {survey: 2, updates: 2, reconstruction_steps: 150, task_loss: jointly, task_scenes: 4}"
    path = experiment(tmp_path, "yaw: {angle: [0, 5]}", "yaw: {angle: [170, 30]}", settings, photos=20)
    (yaws,) = drawn(lts.learn_grammar(path, tmp_path / "run", method="metasim", budget=900), "yaw")
    assert np.median(np.abs(yaws % 360 - 170)) < 25


def test_auto_finds_an_option_that_the_prior_hardly_ever_draws(tmp_path):
    colours = "x: {uniform: [-8, 8], learn: false}, "
    colours += "set: {Glow.Color: {choice: [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1]], weights: %s}}"
    settings = "task: detect\nclasses: [arrow]\nnetwork: frozen\nsteps: 60\nguard: false"
    path = experiment(tmp_path, colours % [500, 1, 1, 1], colours % [0, 0, 1, 0], settings, photos=30)
    _, learned = lts.load_grammar(lts.learn_grammar(path, tmp_path / "run", budget=1100)["learned"]).policy.values()
    assert learned.weights[2] > 2 * max(np.delete(learned.weights, 2))  # refining keeps some variety


def test_auto_finds_a_quarter_turn_from_pixels_alone_on_a_scant_budget(tmp_path):
    path = experiment(tmp_path, "yaw: {angle: [0, 5]}", "yaw: {angle: [90, 30]}", "guard: false", photos=40)
    for file in (tmp_path / "photos").rglob("*.json*"):
        file.unlink()
    (yaws,) = drawn(lts.learn_grammar(path, tmp_path / "run", budget=400), "yaw")
    assert np.mean(np.abs(yaws - 90) < 60) > 0.25  # half stay with the prior, as they always do without labels
