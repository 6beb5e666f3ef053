"""Pieces of photos in Blender, and in learning."""

import shutil

import numpy as np
import pytest
from PIL import Image
from scenes import TOY, grammar_of

import lts_backend as lts
from lts_backend import yamlfile
from lts_backend.datasets.names import ClassMap
from lts_backend.datasets.reading import read_dataset
from lts_backend.files import digest_of
from lts_backend.grammar.reader import parse_grammar
from lts_backend.learn.simulator import BlenderSimulator
from lts_backend.progress import silent
from lts_backend.stage.models.sheets import index_bytes
from lts_backend.textures.dressing import dress, undress

SKY = {"asset": "builtin:sky", "clouds": 0, "zenith": [1, 1, 1], "horizon": [1, 1, 1], "label": "sky"}


@pytest.fixture(scope="module")
def renderer():
    with lts.Renderer(lts.Hardware(workers=1)) as started:
        yield started


def sheet(folder, pixels, place=(0, 0, 1, 1)):
    """With a bright border that must never show."""
    height, width, _ = pixels.shape
    padded = np.pad(np.pad(pixels, [(2, 2), (2, 2), (0, 0)], "edge"), [(8, 20), (30, 4), (0, 0)], constant_values=255)
    Image.fromarray(padded.astype(np.uint8)).save(folder / "sheet.png")
    rows = [("digest", [32, 10, 32 + width, 10 + height], list(place))]
    (folder / "sheet.json").write_bytes(index_bytes(padded.shape[1::-1], rows))
    return str(folder / "sheet.png")


def rendered(renderer, *children, scenes=1, **options):
    return list(renderer.frames(grammar_of(*children, **options), range(scenes), lts.Shot((96, 96), "final")))


QUARTERS = np.array([[(160, 0, 0), (0, 160, 0)], [(0, 0, 160), (0, 0, 160)]]).repeat(16, 0).repeat(16, 1)


def test_a_piece_stands_upright_on_a_model_and_keeps_its_label(renderer, tmp_path):
    box = {"asset": "builtin:box", "label": "box", "y": 2, "z": -0.5, "photo": sheet(tmp_path, QUARTERS)}
    (frame,) = rendered(renderer, SKY, box)
    assert frame.colour[[40, 40, 56], [40, 56, 48]].argmax(axis=1).tolist() == [0, 1, 2]
    assert frame.colour[34:62, 34:62].min(axis=2).max() < 60 and frame.classes[48, 48] == 1


def test_a_piece_on_the_ground_takes_perspective_and_shadow(renderer, tmp_path):
    stripes = np.array([(150, 150, 30), (150, 30, 30)])[np.arange(32) // 8 % 2][None].repeat(32, 0)
    ground = {
        "asset": "builtin:ground",
        "label": "ground",
        "z": -1,
        "photo": sheet(tmp_path, stripes, (0.4, 0.8, 0.6, 1)),
    }
    sun = {"asset": "builtin:sun", "elevation": 90, "strength": 3}
    roof = {"asset": "builtin:plane", "x": -2, "y": 1, "z": 3, "width": 4, "length": 2}
    (frame,) = rendered(renderer, SKY | {"brightness": 0.2}, sun, ground, roof)
    green = frame.colour[..., 1] > 0.6 * frame.colour[..., 0]
    far, near = (np.count_nonzero(np.diff(green[row])) for row in (71, 94))
    assert far == pytest.approx(2 * near, rel=0.2)
    assert frame.colour[90, 5:40, 0].mean() < 0.6 * frame.colour[90, 56:90, 0].mean()


def test_a_backdrop_is_one_picture_across_sky_and_ground_and_has_no_label(renderer, tmp_path):
    worn = {"backdrop": sheet(tmp_path, QUARTERS)}
    frames = rendered(renderer, SKY | worn, {"asset": "builtin:ground", "label": "ground", "z": -1, **worn}, scenes=6)
    corners = {tuple(frame.colour[[20, 20, 80], [20, 80, 48]].argmax(axis=1).tolist()) for frame in frames}
    assert corners == {(0, 1, 2), (1, 0, 2)}
    assert all(
        (frame.classes == 255).all() and frame.colour[20, 20].max() == pytest.approx(160, abs=2) for frame in frames
    )


def test_learning_uses_more_of_textures_that_help_and_shows_only_photos_that_it_never_scores(
    toy_experiment, tmp_path, monkeypatch
):
    lts.generate(parse_grammar(TOY), 60, tmp_path / "photos", format="masks", quality="draft", seed=9)
    text = TOY.replace("[0.8, 0.2, 0.1]", "[0.3, 0.38, 0.18]")  # its own box hides in the floor
    document = yamlfile.parse(text, "grammar").value
    files = dress(document, parse_grammar(text), read_dataset(tmp_path / "photos"), ClassMap(), silent)
    for name, content in (files | {"grammar.yaml": yamlfile.dump(document).encode()}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    shown, frames = set(), BlenderSimulator._frames

    def watched(self, grammar, *rest):
        made, whole = (
            frames(self, grammar, *rest),
            lts.load_grammar(tmp_path / "grammar.yaml").pieces if not shown else {},
        )
        sheets.update(whole)
        worn = [node.attributes for frame in made for node in frame.graph.nodes if "photo" in node.attributes]
        shown.update(sheets[each["photo"]][piece] for each in worn for piece in each["pieces"])
        return made

    sheets = {}
    monkeypatch.setattr(BlenderSimulator, "_frames", watched)
    result = lts.learn_grammar(shutil.copy(toy_experiment, tmp_path), tmp_path / "run", budget=800)
    scored = {
        digest_of([tmp_path / "photos" / "images" / name])
        for side in ("learning", "held_out")
        for name in result["photos"][side]
    }
    assert len(shown) == result["photos"]["lending"] == 60 - len(scored) and not shown & scored
    learned = lts.load_grammar(result["learned"])
    assert learned.policy["box.photo"].weights[1] > 0.7 and len(learned.photos) == 60
    undress(document, learned)
    assert yamlfile.dump(document) == text
