"""Learning from boxes as people draw them."""

import json

import numpy as np
import pytest
from exports import put
from PIL import Image, ImageDraw
from scenes import card, grammar_of

import lts_backend as lts
from lts_backend.datasets.padding import fitted_padding
from lts_backend.datasets.reading import read_dataset
from lts_backend.tasks import backbone, defaults
from lts_backend.tasks.resolution import pixels_for

ROAD = """\
format: 1
start: scene
size: [300, 100]
rules:
  scene: {children: [camera, {rule: car, count: {poisson: 3, min: 1, max: 8}}]}
  camera: {asset: "builtin:camera", fov: 80, z: %s}
  car: {asset: "builtin:box", label: Car, scale: 1.5, solid: true, x: {uniform: [-5, 5], learn: false}, y: %s}
"""


def discs(folder, padding, side=60, size=(640, 480), grain=4):
    """A YOLO set of dark discs on a light ground."""
    rng = np.random.default_rng(0)
    put(folder / "classes.txt", "disc")
    for index in range(16):
        image = Image.fromarray(rng.normal(170, grain, size[::-1]).clip(0, 255).astype(np.uint8))
        x, y = rng.integers(100, 380, 2).tolist()
        ImageDraw.Draw(image).ellipse((x, y, x + side - 1, y + side - 1), 40)
        image.save(folder / f"{index}.bmp")
        box = np.array([x + side / 2, y + side / 2, *[side + 2 * padding] * 2]) / np.tile(size, 2)
        put(folder / f"{index}.txt", "0 " + " ".join(map(str, box)))
    return read_dataset(folder)


@pytest.mark.parametrize(("padding", "grain", "fitted"), [(12, 4, 12), (0, 4, 0), (12, 30, 12), (12, 100, 0)])
def test_padding_is_fitted_where_objects_stand_out(padding, grain, fitted, tmp_path):
    assert fitted_padding(discs(tmp_path, padding, grain=grain)) * 640 == pytest.approx(fitted, abs=0.7)


def test_padding_is_applied_on_export_only_when_asked(tmp_path):
    grammar = grammar_of(card("a"), top={"box_padding": 0.05, "size": [80, 80]})
    for loose, box in ((False, [30, 30, 20, 20]), (True, [26, 26, 28, 28])):
        lts.generate(grammar, 1, tmp_path / str(loose), loose_boxes=loose, hardware=lts.Hardware(workers=1))
        assert json.loads((tmp_path / str(loose) / "annotations.json").read_text())["annotations"][0]["bbox"] == box


def test_resolution_follows_the_objects_size(tmp_path):
    small, large = (discs(tmp_path / str(side), 0, side, (1000, 500)) for side in (20, 200))
    assert pixels_for(large, 2000, 8, 10**6) == 2000
    assert pixels_for(small, 1000, 8, 10**6) == pytest.approx(400 * 200, rel=1e-3)
    assert pixels_for(small, 1000, 80, 10**6) == 1000 * 500


def test_tiles_keep_each_cells_place(monkeypatch):
    model, image = backbone.Backbone(defaults.BACKBONE), np.full((1, 56, 280, 3), 200, dtype=np.uint8)
    image[0, 14:28, 210:224] = 255, 0, 0
    monkeypatch.setattr(backbone, "_TILE", 10)
    features = model.features(image)[0].astype(float)
    assert features.shape[:2] == (4, 20)
    unusual = np.linalg.norm(features - np.median(features, axis=(0, 1)), axis=2)
    assert np.unravel_index(unusual.argmax(), unusual.shape) == (1, 15)


def test_auto_finds_the_cameras_height_from_boxes_with_no_photos(tmp_path):
    (tmp_path / "hidden.yaml").write_text(ROAD % (3, "{uniform: [10, 18]}"))
    lts.generate(tmp_path / "hidden.yaml", 80, tmp_path / "set", format="yolo", size=(150, 50), quality="draft")
    for path in [*(tmp_path / "set" / "images").iterdir(), tmp_path / "set" / "lts.json"]:
        path.unlink()
    (tmp_path / "grammar.yaml").write_text(ROAD % ("{uniform: [0.5, 4]}", "{uniform: [8, 40]}"))
    (tmp_path / "experiment.yaml").write_text("format: 1\ngrammar: grammar.yaml\nreal: set\n")
    result = lts.learn_grammar(tmp_path / "experiment.yaml", tmp_path / "run", budget=1200)
    learned = {row["name"]: row["learned"] for row in result["parameters"]}
    assert learned["camera.z"]["mean"] == pytest.approx(3, abs=0.25) and learned["camera.z"]["deviation"] < 0.4
    assert learned["car.y"]["mean"] == pytest.approx(14, rel=0.2)
    assert "there are no photos" in result["verdict"] and result["cost"]["label_renders"] > 1100
    with pytest.raises(lts.LtsError, match="needs photos"):
        lts.learn_grammar(tmp_path / "experiment.yaml", tmp_path / "other", method="lts")
