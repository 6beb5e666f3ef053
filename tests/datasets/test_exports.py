import os
import shutil
from pathlib import Path

import exports
import numpy as np
import pytest
from exports import CLASSES, PHOTOS, SIZE, mask_of, photo, put
from PIL import Image

import lts_backend as lts
from lts_backend.datasets.borders import border
from lts_backend.datasets.names import ClassMap, class_key
from lts_backend.datasets.reading import read_dataset
from lts_backend.errors import DatasetError, FileError
from lts_backend.learn.experiment import for_learning
from lts_backend.tasks.labels import Labeller
from lts_backend.tasks.photos import photo_and_labels

BOXED = ["roboflow_yolo", "roboflow_darknet", "roboflow_coco", "roboflow_voc", "cvat_coco", "cvat_voc", "darknet"]
BOXED += ["ultralytics", "kitti", "label_studio_coco", "label_studio_yolo"]


@pytest.mark.parametrize("layout", BOXED)
def test_every_export_reads_as_the_same_boxes(layout, tmp_path):
    getattr(exports, layout)(folder := tmp_path / "mes données")
    dataset = read_dataset(folder)
    found = {
        (example.split, class_key(thing.label), thing.neutral, *(box * np.tile(SIZE, 2)).round(6))
        for example in dataset.examples
        for thing, box in zip(example.objects, dataset.boxes(example), strict=True)
    }
    unsplit = layout.startswith("label_studio")
    assert found == {
        (None if unsplit else split, class_key(CLASSES[kind]), False, *box)
        for split, things in PHOTOS.values()
        for kind, box in things
    }
    assert list(map(class_key, dataset.classes)) == list(map(class_key, CLASSES))
    assert len(dataset.examples) == 3 and not dataset.left_out and dataset.natural_task == "detect"


@pytest.mark.parametrize("layout", [exports.roboflow_masks, exports.cvat_masks])
def test_every_export_reads_as_the_same_masks(layout, tmp_path):
    layout(tmp_path)
    dataset = read_dataset(tmp_path)
    assert dataset.classes == ("background", *CLASSES) and not dataset.left_out
    found = {example.split: dataset.mask(example).tolist() for example in dataset.examples}
    assert found == {split: mask_of(things).tolist() for split, things in PHOTOS.values()}


def test_one_split_takes_its_classes_from_the_export(tmp_path):
    exports.roboflow_yolo(tmp_path)
    photo(tmp_path / "valid" / "images" / "empty.jpg", "e")
    put(tmp_path / "valid" / "labels" / "lost.txt", "")
    (tmp_path / "valid" / "images" / "phone.HEIC").touch()
    found = lts.inspect(tmp_path / "valid")
    assert (found["classes"], found["images"], found["objects"], found["empty_images"]) == (list(CLASSES), 2, 1, 1)
    assert found["left_out"] == {"labels/lost.txt": "it has no image", "images/phone.HEIC": "convert it to JPEG or PNG"}


def test_class_folders_with_and_without_splits(tmp_path):
    for name in ("flat/train/a.png", "flat/bus/b.png", "split/train/train/a.png", "split/test/bus/b.png"):
        photo(tmp_path / name, name[-5])
    for name, splits in (("flat", [None, None]), ("split", ["test", "train"])):
        dataset = read_dataset(tmp_path / name)
        assert [(each.objects[0].label, each.split) for each in dataset.examples] == list(
            zip(("bus", "train"), splits, strict=True)
        )
        assert dataset.natural_task == "classify" and not dataset.classes_for("detect")


def test_a_test_photo_and_its_copies_are_never_learned_from(tmp_path):
    exports.roboflow_yolo(tmp_path)
    train = tmp_path / "train" / "images"
    photo(train / "c_jpg.rf.ffff.jpg", "x")
    photo(train / "été 1_jpg.rf.ffff.jpg", "y")
    shutil.copy(next((tmp_path / "test" / "images").glob("*.jpg")), train / "renamed.jpg")
    dataset = for_learning(read_dataset(tmp_path))
    assert [each.image.name[0] for each in dataset.examples] == ["é", "é", "b"]
    assert set(dataset.left_out) == {"train/images/c_jpg.rf.ffff.jpg", "train/images/renamed.jpg"}
    assert dataset.groups(dataset.examples).tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    ("layout", "file", "text", "message"),
    [
        ("darknet", "obj/b.txt", "0 .5 .5 .1 .1\n\n0 .5 .5 .1", r"b\.txt:3: .*found 4 values"),
        ("darknet", "obj/b.txt", "nut .5 .5 .1 .1", r"b\.txt:1: .*'nut'"),
        ("darknet", "obj/b.txt", "2 .5 .5 .1 .1", r"b\.txt:1: there is no class 2"),
        ("darknet", "obj/b.txt", "0 20 10 4 4", r"b\.txt:1: coordinates must be shares"),
        ("darknet", "obj/b.txt", "0 .5 nan .1 .1", r"b\.txt:1: .*not finite"),
        ("kitti", "val/label_2/000000.txt", "Car 0 0 0 9 9 1 1", r"000000\.txt:1: .*negative"),
        ("cvat_voc", "Annotations/b.xml", "<annotation>\n<object><name>a</name></object></annotation>", r"b\.xml:2: "),
        ("cvat_voc", "Annotations/b.xml", "<annotation>\n\n<object>", r"b\.xml:\d: not valid XML"),
        ("cvat_voc", "Annotations/b.xml", '<!DOCTYPE a [<!ENTITY a "b">]><annotation></annotation>', "entities"),
        ("label_studio_coco", "result.json", '{"images": [],\n"annotations": [}', r"result\.json: .*line 2"),
    ],
)
def test_a_broken_row_names_its_file_and_line(layout, file, text, message, tmp_path):
    getattr(exports, layout)(tmp_path)
    put(tmp_path / file, text)
    with pytest.raises(DatasetError, match=message):
        read_dataset(tmp_path)


def test_labels_refer_to_the_upright_photo(tmp_path):
    exports.cvat_voc(tmp_path)
    exif = Image.Exif()
    exif[274] = 6
    Image.new("RGB", SIZE[::-1]).save(tmp_path / "JPEGImages" / "b.jpg", exif=exif)
    assert lts.inspect(tmp_path)["sizes"] == {"40x20": 3}
    Image.new("RGB", SIZE).save(tmp_path / "JPEGImages" / "b.jpg", exif=exif)
    with pytest.raises(DatasetError, match=r"b\.jpg is 20x40 when upright"):
        lts.inspect(tmp_path)


def test_a_class_map_merges_renames_and_ignores(tmp_path):
    exports.darknet(tmp_path / "boxes")
    exports.cvat_masks(tmp_path / "masks")
    put(tmp_path / "merge.yaml", "vis_à_bois: part\nNUT: part")
    assert lts.inspect(tmp_path / "boxes", class_map=tmp_path / "merge.yaml")["per_class"] == {
        "part": {"images": 3, "objects": 4}
    }
    put(tmp_path / "ignore.yaml", "nut: ignore")
    for name, task in (("boxes", "detect"), ("masks", "segment")):
        dataset = read_dataset(tmp_path / name, ClassMap.load(tmp_path / "ignore.yaml"))
        labels = Labeller(task, dataset.classes).of_example(dataset, dataset.examples[0])
        assert "nut" not in dataset.classes and not len(labels.boxes)
        assert np.array_equal(labels.mask == 255, mask_of(PHOTOS["b"][1]) > 0)
    put(tmp_path / "chain.yaml", "a: b\nb: c")
    with pytest.raises(FileError, match=r"chain\.yaml:1: a: 'b' is itself renamed"):
        ClassMap.load(tmp_path / "chain.yaml")


def test_renders_inside_a_folder_of_photos_are_not_taken_for_photos(tmp_path):
    for name in ("a.png", "made/images/b.png"):
        photo(tmp_path / name, "a")
    put(tmp_path / "made" / "lts.json", "{}")
    assert [each.image.name for each in read_dataset(tmp_path).examples] == ["a.png"]


def test_yolo_polygons_are_masks(tmp_path):
    exports.darknet(tmp_path)
    put(tmp_path / "obj" / "b.txt", "1 .25 .2 .35 .2 .35 .4 .25 .4")
    dataset = read_dataset(tmp_path)
    assert np.array_equal(dataset.mask(dataset.examples[0]) == 1, mask_of(PHOTOS["b"][1]) > 0)


def test_labels_with_no_photos(tmp_path):
    put(tmp_path / "label_2" / "0.txt", "Car 0 0 0 10 20 1241 374\nDontCare -1 -1 -10 1 2 3 4")
    found = lts.inspect(tmp_path)
    assert found["labels_only"] and found["sizes"] == {"1242x375": 1}
    assert (found["classes"], found["objects"], found["ignored_regions"]) == (["Car"], 1, 1)


def test_an_exporters_border_is_no_scenery_but_a_dark_photo_is(tmp_path):
    exports.roboflow_yolo(tmp_path)
    turned = Image.new("RGB", (200, 200), (150, 120, 90)).rotate(15)
    dataset = read_dataset(tmp_path)
    turned.save(dataset.examples[0].image)
    image, labels = photo_and_labels(dataset, dataset.examples[0], (50, 50), Labeller("detect", CLASSES))
    assert np.abs(image - np.array([150, 120, 90])).max() < 25 and labels.mask[0, 0] == 255 != labels.mask[25, 25]
    turned.save(tmp_path / "own.jpg")
    night = np.zeros((200, 200), dtype=np.uint8)
    night[150:] = night[:, :20] = night[:, -20:] = 99
    Image.fromarray(night).save(tmp_path / "night_jpg.rf.0.jpg")
    assert not any(border(tmp_path / name, (50, 50)).any() for name in ("own.jpg", "night_jpg.rf.0.jpg"))


@pytest.mark.skipif("LTS_DATA" not in os.environ, reason="LTS_DATA does not name the real data")
def test_real_exports():
    screws, kitti = (lts.inspect(Path(os.environ["LTS_DATA"], name)) for name in ("screws", "kitti/fold_a"))
    assert screws["splits"] == {"train": 210, "val": 20, "test": 10} and screws["augmented_copies"] == 140
    assert (kitti["format"], kitti["images"]) == ("kitti", 44) and "DontCare" not in kitti["classes"]
