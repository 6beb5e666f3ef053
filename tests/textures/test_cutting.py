"""What is cut from photos, and what a dataset then says."""

import json
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scenes import mask_folder

import lts_backend as lts
from lts_backend.datasets.reading import read_dataset
from lts_backend.files import digest_of
from lts_backend.textures.cutting import BARE, PLAIN, pieces_of


def boxed_folder(folder, count=4):
    """Grey tables, each with one red part."""
    for name in ("images", "labels"):
        (folder / name).mkdir(parents=True)
    for index in range(count):
        photo = np.full((100, 100, 3), 110 + index, dtype=np.uint8)
        photo[40:60, 10 + 10 * index : 30 + 10 * index] = 250, 0, 0
        Image.fromarray(photo).save(folder / "images" / f"{index}.png")
        (folder / "labels" / f"{index}.txt").write_text(f"0 {0.2 + 0.1 * index} 0.5 0.2 0.2\n")
    (folder / "classes.txt").write_text("block\n")
    return folder


def first_pieces(real):
    return pieces_of(real, real.examples[0])


@given(st.integers(0, 10**6))
def test_a_piece_shows_its_own_class_alone(tmp_path_factory, seed):
    folder, rng = mask_folder(tmp_path_factory.mktemp("photos"), 1), np.random.default_rng(seed)
    mask = np.asarray(Image.fromarray(rng.random((4, 5), dtype=np.float32)).resize((64, 48), Image.BICUBIC)) > 0.5
    Image.fromarray(mask.astype(np.uint8)).save(folder / "masks" / "0.png")
    Image.fromarray(np.uint8([(0, 0, 200), (200, 0, 0)])[mask.astype(int)]).save(folder / "images" / "0.png")
    pieces = first_pieces(read_dataset(folder))
    assert pieces
    for kind, _, pixels, (left, top, right, bottom) in pieces:
        assert (pixels.argmax(axis=2) == {"sky": 2, "road": 0}[kind]).all()
        assert pixels.shape[:2] == (round(48 * (bottom - top)), round(64 * (right - left)))


def test_a_backdrop_has_its_objects_painted_out(tmp_path):
    real = read_dataset(boxed_folder(tmp_path))
    pieces = {piece.kind: piece for piece in first_pieces(real)}
    assert pieces["block"].place == [0.1, 0.4, 0.3, 0.6] and (pieces["block"].pixels[..., 1] == 0).all()
    assert pieces[BARE].pixels.shape == (100, 100, 3) and np.ptp(pieces[BARE].pixels) == 0
    plain = first_pieces(real.unlabelled())
    assert {piece.kind for piece in plain} == {PLAIN} and not any(np.ptp(piece.pixels) for piece in plain)


@pytest.mark.parametrize("asked", [False, True])
def test_a_dataset_says_whether_it_holds_pieces_of_photos(command, tmp_path, asked):
    photos = boxed_folder(tmp_path / "photos")
    started = command(
        "init", tmp_path / "start", "--template", "tabletop", "--real", photos, *["--photo-textures"] * asked
    )
    assert len(list((tmp_path / "start").rglob("*.jpg"))) == 2 * asked
    packed = command("pack", started["grammar"], "--out", tmp_path / "packed")["file"]
    shutil.rmtree(tmp_path / "start")
    made = command("generate", packed, "-n", 1, "--size", "32x32", "--out", tmp_path / "out")
    assert started["textured_from"] == made["textured_from"] == 4 * asked
    described = json.loads(next((tmp_path / "out").glob("*annotations*.json")).read_text())["info"]["description"]
    for text in (described, (tmp_path / "out" / "README.md").read_text()):
        assert ("hold pieces of 4 real photos" in text) == asked == ("without photo textures" not in text)


def test_no_score_comes_from_a_photo_that_was_cut(tmp_path):
    photos = mask_folder(tmp_path / "photos", 8)
    grammar = lts.init(tmp_path / "start", real=photos, photo_textures=True)["grammar"]
    made = lts.generate(grammar, 1, tmp_path / "renders", format="masks", quality="draft")
    with pytest.raises(lts.LtsError, match=r"holds pieces of .*0\.png"):
        lts.evaluate(made["out"], photos)
    mixed = lts.generate(grammar, 1, tmp_path / "mixed", format="masks", quality="draft", with_real=photos)
    assert 0 < mixed["textured_from"] == 8 - mixed["splits"]["val"] < 8


def test_validation_photos_are_never_cut(tmp_path):
    for seed, split in enumerate(("train", "val", "test")):
        mask_folder(tmp_path / "photos" / split, 3, seed=seed)
    grammar = lts.load_grammar(lts.init(tmp_path / "start", real=tmp_path / "photos", photo_textures=True)["grammar"])
    assert grammar.photos == {digest_of([each]) for each in (tmp_path / "photos" / "train" / "images").iterdir()}


def test_a_rule_does_not_inherit_the_photos_of_another_class(tmp_path):
    photos = mask_folder(tmp_path / "photos", classes=("sky", "pedestrian", "void"))
    grammar = lts.load_grammar(lts.init(tmp_path / "start", real=photos, photo_textures=True)["grammar"])
    nodes = [node for index in range(12) for node in lts.sample(grammar, 0, index).nodes]
    assert {node.label for node in nodes if "photo" in node.attributes} == {"sky", "pedestrian"}
    assert "bicyclist" in {node.label for node in nodes}


def test_faults_are_named(tmp_path):
    with pytest.raises(lts.LtsError, match="Name those with --real"):
        lts.init(tmp_path / "none", photo_textures=True)
    with pytest.raises(lts.LtsError, match="No piece"):
        lts.init(tmp_path / "none", real=mask_folder(tmp_path / "odd", classes=("a", "b", "void")), photo_textures=True)
    assert not (tmp_path / "none").exists()
    grammar = lts.init(tmp_path / "start", real=mask_folder(tmp_path / "photos"), photo_textures=True)["grammar"]
    index = next((tmp_path / "start").rglob("*.json"))
    for text in ("", "[]", index.read_text().replace('"size": [', '"size": [-'), '{"pieces": 1}'):
        index.write_text(text)
        with pytest.raises(lts.LtsError, match="must list the pieces"):
            lts.check(grammar)
