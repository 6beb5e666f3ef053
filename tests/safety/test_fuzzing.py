"""Damaged files are read, or refused with a message. `--hypothesis-profile thorough` tries far more."""

import re
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import exports
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scenes import TOY, grammar_of, mask_folder

import lts_backend as lts
from lts_backend.datasets.reading import read_dataset
from lts_backend.grammar.schema import PLACEMENT
from lts_backend.stage.models import MODELS
from lts_backend.tasks.labels import Labeller
from lts_backend.tasks.photos import photo_and_labels

pytestmark = pytest.mark.filterwarnings("ignore::ruamel.yaml.error.ReusedAnchorWarning")
ODD = [
    *(b"0", b"-1", b"1", b"0.5", b"255", b"1e9", b"-1e9", b"1e-9", b"1e999", b"9" * 30, b"9" * 400, b"NaN", b".nan"),
    *(b"", b"null", b"true", b"[]", b"{}", b"[[1]]", b'{"a": 1}', b'""', b'"\\u0000"', b'"\\ud800"', b"\xff", b"\n"),
    *(b"../..", b"/", b"~none", b"x" * 300, b"*a", b"&a [*a]", b"!!set {a}", b"2020-01-01", b"<<", b"<a>", b"\xc2\xb2"),
]
TOKEN = re.compile(rb'"[^"\n]*"|[-\w./]+|\[[^][{}]*\]|\{[^{}]*\}')
EDITS = st.lists(st.tuples(st.integers(0, 10**6), st.sampled_from(ODD)), min_size=1, max_size=2)
LAYOUTS = ["roboflow_yolo", "roboflow_darknet", "roboflow_coco", "roboflow_voc", "roboflow_masks", "cvat_coco"]
LAYOUTS += ["cvat_masks", "ultralytics", "kitti", "run_lengths"]
RICH = """\
format: 1
start: scene
size: [56, 56]
classes: [car, road]
max_depth: 5
prior_share: 0.5
rules:
  scene: {children: [road, {rule: {choice: [sky, sky]}, count: {poisson: 1, min: 1, max: 1}}]}
  sky: {asset: "builtin:sky", zenith: {colour: {hue: {angle: [9, 9]}, saturation: 1, value: 1}}, horizon: "#102030"}
  camera: {asset: "builtin:camera", lane: 1, z: &high {uniform: [1, 2], learned: {beta: [2, 3]}}}
  road: {asset: "builtin:road", label: road, bend: {normal: [0, 9], min: -9}, children: [camera, {rule: van, count: 2}]}
  van: {one_of: car, scale: *high, gap: {mixture: [1, {uniform: [1, 2]}], weights: [1, 2], learn: false}}
  car: {asset: "builtin:box", label: car, solid: true, distance: 9, set: {Surface.Color: [1, 0, 0]}}
"""


def damaged(content, edits):
    for place, junk in edits:
        if tokens := list(TOKEN.finditer(content)):
            start, end = tokens[place % len(tokens)].span()
            content = content[:start] + junk + content[end:]
    return content


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    for name in LAYOUTS:
        getattr(exports, name)(folder / name)
    mask_folder(folder / "photos", 3, ("sky", "floor", "void"))
    (folder / "grammar.yaml").write_text(TOY)
    (folder / "map.yaml").write_text("sky: ignore\n")
    return folder


@pytest.mark.parametrize("layout", LAYOUTS)
@given(st.integers(0, 99), EDITS, st.integers(0, 9))
def test_datasets(samples, layout, which, edits, cut):
    with tempfile.TemporaryDirectory() as scratch, suppress(lts.LtsError):
        folder = shutil.copytree(samples / layout, Path(scratch, "set"))
        files = sorted(filter(Path.is_file, folder.rglob("*")))
        path = files[which % len(files)]
        content = damaged(path.read_bytes(), edits)
        path.write_bytes(content[: len(content) // 2] if cut == 9 else content)
        assert lts.inspect(folder)["images"] > 0
        dataset = read_dataset(folder)
        for task in filter(dataset.classes_for, ("segment", "detect")):
            labeller = Labeller(task, dataset.classes_for(task))
            for example in dataset.examples:
                assert photo_and_labels(dataset, example, (8, 8), labeller)[1].mask.shape == (8, 8)


@given(EDITS)
def test_grammars(samples, edits):
    (samples / "damaged.yaml").write_bytes(damaged(RICH.encode(), edits))
    try:
        assert lts.check(samples / "damaged.yaml")["rules"] >= 2
    except lts.LtsError as error:
        assert "damaged.yaml" in str(error)


@given(EDITS)
def test_experiments(samples, edits):
    text = b"format: 1\ngrammar: grammar.yaml\nreal: photos\ntask: segment\nclasses: [floor]\nbudget: 10m\nsteps: 5\n"
    text += b"class_map: map.yaml\nlts: {k: 2}\nmetasim: {stages: [[box.x]], layers: [4, 4]}\n"
    text += b'judge: {command: [a, "{dataset}"], images: 3}\ntruth: grammar.yaml\nlabelled: true\n'
    (samples / "experiment.yaml").write_bytes(
        damaged(text, [edit for edit in edits if edit[1] not in (b"/", b"../..")])
    )
    with suppress(lts.LtsError):
        assert lts.check(samples / "experiment.yaml")["photos"] == 3


@given(st.sampled_from(sorted(MODELS)), st.data())
def test_extreme_attributes(asset, data):
    keys = st.sampled_from(sorted({*MODELS[asset].attributes} or {"x"})) | st.sampled_from(sorted(PLACEMENT))
    values = data.draw(st.dictionaries(keys, st.sampled_from([0, 1e-6, 0.02, 1, -1, 3, 90, 1000, 1e9]), max_size=3))
    rule = {"asset": asset, **({"solid": True} if MODELS[asset].has_mesh else {}), **values}
    road = {"asset": "builtin:road", "children": [{"rule": "thing", "count": {"choice": [0, 2], "weights": [0, 1]}}]}
    with suppress(lts.LtsError):
        graph = lts.sample(grammar_of(road, thing=rule))
        assert all(abs(value) < float("inf") for node in graph.placed for row in node.matrix for value in row)
