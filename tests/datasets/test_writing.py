import json

import exports
import numpy as np
import OpenEXR
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from matplotlib.path import Path as Outline
from PIL import Image
from scenes import card, grammar_of
from scipy.ndimage import binary_fill_holes
from torchvision import datasets

import lts_backend as lts
from lts_backend import yamlfile
from lts_backend.datasets.formats.kitti import read_intrinsics
from lts_backend.datasets.outlines import polygon
from lts_backend.datasets.reading import read_dataset
from lts_backend.datasets.splits import parse_shares, split_of

SMALL = {"size": (64, 64), "quality": "draft", "hardware": lts.Hardware("cpu", 1)}
# The first covers pixels 16 to 32 across and 24 to 40 down; the second 44 to 52 and 28 to 36.
CARDS = grammar_of(card("vis à bois", x=-1), card("nut", x=2, width=1, height=1), card("wall", z=3))
BOXES = {"Vis à bois": [16, 24, 32, 40], "nut": [44, 28, 52, 36]}


@pytest.mark.parametrize(
    ("format", "more"), [("coco", {}), ("yolo", {}), ("yolo", {"polygons": True}), ("kitti", {}), ("voc", {})]
)
def test_each_format_reads_back_with_the_users_classes_and_splits(format, more, tmp_path):
    classes = ["nut", "unmade", "Vis à bois"]
    made = lts.generate(CARDS, 5, tmp_path, format=format, classes=classes, split="60/20/20", **more, **SMALL)
    found, dataset = lts.inspect(tmp_path), read_dataset(tmp_path)
    assert (found["format"], found["classes"], made["missing_classes"]) == (format, classes, ["unmade"])
    assert found["splits"] == made["splits"] == {"train": 3, "val": 1, "test": 1}
    for example in dataset.examples:
        boxes = zip(example.objects, dataset.boxes(example) * 64, strict=True)
        assert {thing.label: box.round(2).tolist() for thing, box in boxes} == BOXES
    assert json.loads((tmp_path / "scenes" / "000004.json").read_text())["index"] == 4


def test_torchvision_loads_voc_coco_and_class_folders(tmp_path):
    lts.generate(CARDS, 2, tmp_path / "VOCdevkit" / "VOC2012", format="voc", split="1/1", **SMALL)
    ((_, target),) = datasets.VOCDetection(tmp_path, image_set="val")
    assert target["annotation"]["object"][0]["bndbox"] == {"xmin": "17", "ymin": "25", "xmax": "32", "ymax": "40"}
    lts.generate(CARDS, 2, tmp_path / "coco", split="1/1", **SMALL)
    ((_, target),) = datasets.CocoDetection(tmp_path / "coco/val/images", tmp_path / "coco/val/annotations.json")
    assert target[0]["bbox"] == [16, 24, 16, 16]
    lts.generate(CARDS, 1, tmp_path / "classes", format="classes", classes=["nut", "vis à bois"], **SMALL)
    assert datasets.ImageFolder(tmp_path / "classes" / "images").classes == ["vis à bois"]
    assert lts.inspect(tmp_path / "classes")["per_class"]["vis à bois"]["images"] == 1
    with pytest.raises(lts.LtsError, match="cannot name a folder"):
        lts.generate(grammar_of(card("../up")), 1, tmp_path / "up", format="classes")


def test_kitti_has_a_box_in_camera_axes_with_depth_and_normals(tmp_path):
    box = {"asset": "builtin:box", "label": "Car", "x": 1, "y": 10, "z": -1.5, "yaw": -90, "length": 4, "width": 2}
    folder = tmp_path / "Kitti" / "raw" / "training"
    lts.generate(grammar_of({**box, "height": 2}), 1, folder, format="kitti", depth=True, normals=True, **SMALL)
    ((_, (car,)),) = datasets.Kitti(tmp_path)
    assert (car["dimensions"], car["location"], car["rotation_y"]) == ([2, 2, 4], [1, 1.5, 10], 0)
    assert (car["alpha"], car["occluded"], car["truncated"]) == (-0.1, 0, 0)
    corner = read_intrinsics(folder / "calib" / "000000.txt") @ [3, 1.5, 9] / 9
    assert car["bbox"][2:] == pytest.approx(corner[:2], abs=0.01)
    depth, normals = (OpenEXR.File(str(folder / name / "000000.exr")) for name in ("depth", "normals"))
    assert depth.channels()["Z"].pixels[[33, 0], 34] == pytest.approx([9, np.inf])
    assert normals.channels()["RGB"].pixels[33, 34] == pytest.approx([0, 0, -1], abs=1e-4)


@pytest.mark.parametrize("format", ["yolo", "coco", "voc", "kitti"])
def test_with_real_validates_on_real_photos_alone(format, tmp_path):
    exports.cvat_voc(tmp_path / "real")
    exif = Image.Exif()
    exif[271] = "a camera's maker"
    Image.new("RGB", exports.SIZE).save(tmp_path / "real" / "JPEGImages" / "b.jpg", exif=exif)
    for count in (1, 2):
        lts.generate(CARDS, count, tmp_path / "set", format=format, with_real=tmp_path / "real", **SMALL)
    dataset = read_dataset(tmp_path / "set")
    assert dataset.classes == exports.CLASSES
    assert lts.inspect(tmp_path / "set")["splits"] == {"train": 3, "val": 1, "test": 1}
    (val,) = (each for each in dataset.examples if each.split == "val")
    assert (dataset.boxes(val) * np.tile(exports.SIZE, 2)).round(3).tolist() == [[10, 4, 14, 8]]
    assert not Image.open(val.image).getexif()
    if format == "yolo":
        listed = yamlfile.parse((tmp_path / "set" / "data.yaml").read_text(), "").value
        assert listed["val"] == "val/images" and "path" not in listed


@given(arrays(bool, (7, 9)).filter(np.any))
def test_one_polygon_covers_exactly_an_objects_parts(pixels):
    # Off the pixels' centres, through which the lines between parts may pass.
    centres = np.argwhere(np.ones_like(pixels))[:, ::-1] + [0.5003, 0.5007]
    assert np.array_equal(Outline(polygon(pixels)).contains_points(centres), binary_fill_holes(pixels).ravel())


@given(st.integers(10, 500), st.sampled_from(["80/20", "0.7,0.2,0.1", "1:1"]))
def test_any_count_is_dealt_in_the_shares_asked_for(count, text):
    shares = parse_shares(text)
    dealt = [split_of(index, shares) for index in range(count)]
    for split, share in zip(("train", "val", "test"), shares, strict=False):
        assert dealt.count(split) == pytest.approx(share * count, abs=3)
