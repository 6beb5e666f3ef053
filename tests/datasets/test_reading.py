import json
import os
import shutil
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scenes import card, grammar_of, mask_folder

import lts_backend as lts
from lts_backend.datasets.dataset import class_lookup
from lts_backend.datasets.groups import group_photos
from lts_backend.datasets.images import image_size, read_photo
from lts_backend.datasets.names import absent_from
from lts_backend.datasets.reading import read_dataset
from lts_backend.errors import DatasetError


def contents(folder):
    dataset = read_dataset(folder)
    return dataset.classes, [example.read_mask().tolist() for example in dataset.examples]


def test_void_is_unlabelled_wherever_it_is_listed(tmp_path):
    classes, masks = contents(mask_folder(tmp_path, classes=("Void", "road", "sky")))
    assert classes == ("road", "sky")
    assert [masks[0][row][0] for row in (0, 30, -1)] == [255, 0, 1]


def test_a_folder_as_people_save_it_reads_the_same(tmp_path):
    clean = contents(mask_folder(tmp_path / "clean", classes=("ciel", "chaussée", "void")))
    folder = mask_folder(tmp_path / "mes données")
    (folder / "classes.txt").unlink()
    (folder / "Classes.TXT").write_bytes("\ufeffciel \r\n\r\nchaussée\r\nvoid\r\n\r\n".encode())
    (folder / "images" / "0.png").rename(folder / "images" / "0É.PNG")
    (folder / "masks" / "0.png").rename(folder / "masks" / unicodedata.normalize("NFD", "0é.png"))
    for name, mode in (("1.png", "RGB"), ("2.png", "I;16"), ("3.png", "P")):
        Image.open(folder / "masks" / name).convert(mode).save(folder / "masks" / name)
    for stray in (".DS_Store", "._1.png", "Thumbs.db"):
        (folder / "images" / stray).write_text("junk")
    (folder / "images").rename(folder / "Images")
    assert contents(folder) == clean


@pytest.mark.parametrize(
    ("mask", "message"),
    [
        (np.full((48, 64), 7), "the value 7 has no line in the list of classes"),
        (np.zeros((24, 32)), "the mask is 32x24, its image 64x48"),
        (np.full((48, 64, 3), (128, 64, 128)), "holds colours"),
        (None, "not a readable image"),
    ],
)
def test_a_bad_mask_is_named(tmp_path, mask, message):
    path = mask_folder(tmp_path) / "masks" / "2.png"
    if mask is None:
        path.write_text("not a picture")
    else:
        Image.fromarray(mask.astype(np.uint8)).save(path)
    with pytest.raises(DatasetError, match=rf"2\.png: .*{message}"):
        lts.inspect(tmp_path)


def test_classes_match_however_their_accents_were_saved():
    grammars, photos = [unicodedata.normalize("NFD", "Chaussée")], ["ciel", "chaussée"]
    assert class_lookup(grammars, photos)[0] == 1
    assert absent_from(grammars, photos) == ["ciel"]


@pytest.mark.parametrize("name", ["wet\xa0road", "濡れた\u3000道", "پیاده\u200cرو"])
def test_a_class_may_hold_any_space_or_a_joiner(tmp_path, name):
    assert contents(mask_folder(tmp_path, classes=("sky", name, "void")))[0] == ("sky", name)
    assert name in grammar_of(card(name)).classes


def test_a_list_of_classes_with_every_cell_quoted(tmp_path):
    clean = contents(mask_folder(tmp_path))
    (tmp_path / "classes.txt").unlink()
    (tmp_path / "_classes.csv").write_text('"Pixel Value","Class"\n"0","sky"\n"1","road"\n"2","void"\n')
    assert contents(tmp_path) == clean


def test_inspect_counts_and_says_what_it_left_out(tmp_path):
    (mask_folder(tmp_path) / "masks" / "4.png").unlink()
    found = lts.inspect(tmp_path)
    assert (found["format"], found["images"], found["classes"]) == ("masks", 5, ["sky", "road"])
    assert found["left_out"] == {"images/4.png": "it has no mask"}
    assert lts.inspect(tmp_path / "images")["format"] == "photos"


def test_labels_that_cannot_be_read_are_never_taken_for_plain_photos(tmp_path):
    images = mask_folder(tmp_path) / "images"
    (images / "0.json").write_text('{"shapes": []}')
    with pytest.raises(DatasetError, match=r"holds labels .* 0\.json"):
        read_dataset(images)


def test_photos_are_upright_and_16_bits_are_scaled(tmp_path):
    exif = Image.Exif()
    exif[274] = 6
    Image.fromarray(np.repeat([[255] * 20 + [0] * 20], 16, axis=0).astype(np.uint8)).save(tmp_path / "a.jpg", exif=exif)
    assert image_size(tmp_path / "a.jpg") == (16, 40)
    assert read_photo(tmp_path / "a.jpg", (16, 40))[[2, 37], 8, 0] == pytest.approx([255, 0], abs=3)
    Image.fromarray(np.full((8, 8), 32768, dtype=np.uint16)).save(tmp_path / "b.png")
    assert (read_photo(tmp_path / "b.png", (8, 8)) == 128).all()


def test_coco_polygons_ids_from_zero_and_background(tmp_path):
    Image.new("RGB", (20, 10)).save(tmp_path / "a.png")
    annotations = [
        {"id": 0, "image_id": 0, "category_id": 0, "segmentation": [[0, 0, 10, 0, 10, 10, 0, 10]]},
        {"id": 1, "image_id": 0, "category_id": 7, "segmentation": [], "bbox": [15, 0, 5, 10]},
    ]
    categories = [{"id": 7, "name": "bus"}, {"id": 0, "name": "car"}]
    data = {"images": [{"id": 0, "file_name": "a.png"}], "annotations": annotations, "categories": categories}
    (tmp_path / "result.json").write_text(json.dumps(data), encoding="utf-8-sig")
    dataset = read_dataset(tmp_path)
    assert dataset.mask_classes == ("bus", "car", "background")
    assert dataset.mask(dataset.examples[0])[5].tolist() == [1] * 10 + [2] * 5 + [255] * 5


def test_neighbouring_frames_and_copies_share_a_group(tmp_path):
    images = mask_folder(tmp_path, count=48) / "images"
    shutil.copy(images / "5.png", images / "copy.png")
    groups = group_photos([example.image for example in read_dataset(images).examples])
    assert groups.tolist() == [index // 2 for index in range(48)] + [2]


def test_photos_from_a_fixed_camera_are_not_all_copies(tmp_path):
    bench = np.random.default_rng(0).integers(0, 255, (18, 24), dtype=np.uint8).repeat(8, 0).repeat(8, 1)
    for index in range(8):
        photo = bench.copy()
        photo[60:72, 20 * index : 20 * index + 12] = 255
        Image.fromarray(photo).save(tmp_path / f"{index}.png")
    Image.open(tmp_path / "2.png").save(tmp_path / "copy.jpg", quality=90)
    assert group_photos(sorted(tmp_path.iterdir())).tolist() == [*range(8), 2]


@pytest.mark.skipif("LTS_DATA" not in os.environ, reason="LTS_DATA does not name the real data")
def test_camvid():
    found = lts.inspect(Path(os.environ["LTS_DATA"], "camvid", "fit"))
    assert (found["images"], len(found["classes"]), found["sizes"]) == (92, 11, {"480x360": 92})
