import runpy
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from exports import photo, put
from scenes import mask_folder

import lts_backend as lts


@pytest.fixture(scope="module")
def screws(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", ["", str(folder)])
        runpy.run_path(Path(__file__).parents[2] / "scripts" / "examples" / "screws.py", run_name="__main__")
    return folder


def export(folder, names, rows):
    put(folder / "classes.txt", "\n".join(names))
    for name in "abcd":
        photo(folder / f"{name}.png", name)
        put(folder / f"{name}.txt", "\n".join(rows))
    return folder


def test_models_are_matched_measured_and_shown_as_the_labels_show_them(screws, tmp_path):
    names = ["nut", "Long Screw", "vis: #noire"]
    real = export(tmp_path / "real", names, ["1 .5 .5 .3 .1"] * 9 + ["2 .5 .5 .3 .1"])
    put(tmp_path / "map.yaml", "black_screw: 'vis: #noire'\nshort screw: ignore")
    made = lts.init(tmp_path / "new", real=real, models=screws, class_map=tmp_path / "map.yaml")
    assert [(each["class"], round(each["size"][0], 3)) for each in made["models"]] == [
        (names[2], 0.035), (names[1], 0.057), (None, 0.043),
    ]  # fmt: skip
    assert made["missing_classes"] == lts.check(made["experiment"])["missing_classes"] == ["nut"]
    grammar = lts.load_grammar(made["grammar"])
    assert list(grammar.classes) == names and grammar.prior["parts/long_screw.count"].limits[1] >= 9
    assert grammar.prior["black_screw.scale"].limits[1] > 57 / 36
    with lts.Renderer(lts.Hardware(workers=1)) as renderer:
        frames = list(renderer.frames(grammar, range(6), lts.Shot((80, 40), "labels")))
    boxes = np.array([each.full_box for frame in frames for each in frame.objects if each.label == names[1]])
    assert np.median(np.hypot(*(boxes[:, 2:] - boxes[:, :2]).T)) / 80 == pytest.approx(0.3, rel=0.3)


def test_models_that_match_no_class_are_refused_with_the_way_forward(screws, tmp_path):
    with pytest.raises(lts.LtsError, match="--class-map"):
        lts.init(tmp_path / "new", real=export(tmp_path / "real", ["nut"], ["0 .5 .5 .3 .1"]), models=screws)
    assert not (tmp_path / "new").exists()


def test_the_street_takes_kittis_camera_its_counts_and_a_model_of_a_car(screws, tmp_path):
    for name in "abcd":
        photo(tmp_path / "kitti" / "image_2" / f"{name}.png", name)
        put(tmp_path / "kitti" / "label_2" / f"{name}.txt", "Cyclist 0 0 0 1 1 9 9\n" * 10 + "Car 0 0 0 1 1 9 9")
        put(tmp_path / "kitti" / "calib" / f"{name}.txt", "P2: 25 0 18 0 0 25 9 0 0 0 1 0")
    put(tmp_path / "map.yaml", "bicyclist: Cyclist")
    shutil.copy(screws / "long_screw.stl", tmp_path / "RedCar2.STL")
    options = {"real": tmp_path / "kitti", "models": tmp_path / "RedCar2.STL", "class_map": tmp_path / "map.yaml"}
    made = lts.init(tmp_path / "new", "street", **options)
    grammar = lts.load_grammar(made["grammar"])
    assert made["missing_classes"] == [] and grammar.prior["road/cyclist.count"].limits[1] == 15
    assert made["models"][0]["class"] == "car" and 4 < made["models"][0]["size"][0] < 5.5
    with lts.Renderer(lts.Hardware(workers=1)) as renderer:
        (frame,) = renderer.frames(grammar, [0], lts.Shot(grammar.size, "labels"))
    assert frame.intrinsics == pytest.approx(np.array([[25, 0, 18], [0, 25, 9], [0, 0, 1]]), abs=0.01)
    assert any(node.asset.endswith("RedCar2.STL") for node in frame.graph.placed if node.label == "car")


def test_photos_in_folders_that_name_no_class_are_unlabelled(tmp_path):
    for name in ("monday/a", "monday/b", "tuesday/c"):
        photo(tmp_path / "real" / f"{name}.png", name[-1])
    assert not lts.check(lts.init(tmp_path / "new", real=tmp_path / "real")["experiment"])["labelled"]


def test_init_describes_photos_that_have_no_boxes(command, tmp_path):
    assert command("init", tmp_path / "street", "--real", mask_folder(tmp_path / "photos"))["box_padding"] is None
