import json
import re
from types import SimpleNamespace

import numpy as np
import pytest
from filelock import FileLock
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from scenes import TOY, contents

import lts_backend as lts
from lts_backend.datasets.reading import read_dataset
from lts_backend.errors import DatasetError, OutputError
from lts_backend.grammar.reader import parse_grammar

SMALL = {"size": (96, 64), "quality": "draft", "hardware": lts.Hardware("cpu", 1)}


def test_coco_loads_in_pycocotools_and_agrees_with_masks(street, tmp_path):
    lts.generate(street, 3, tmp_path / "coco", occlusion=True, **SMALL)
    lts.generate(street, 3, tmp_path / "masks", format="masks", **SMALL)
    coco = COCO(tmp_path / "coco" / "annotations.json")
    assert [category["name"] for category in coco.loadCats(range(1, 13))] == list(street.classes)
    for annotation in coco.anns.values():
        rows, columns = coco.annToMask(annotation).nonzero()
        assert annotation["area"] == len(rows)
        assert annotation["bbox"] == [columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1]
        (x, y, width, height), (left, top, full_width, full_height) = annotation["bbox"], annotation["full_bbox"]
        assert left - 0.6 <= x and x + width <= left + full_width + 0.6
        assert top - 0.6 <= y and y + height <= top + full_height + 0.6
    assert any((annotation["occlusion"] or 0) > 0.5 for annotation in coco.anns.values())
    perfect = [
        {key: each[key] for key in ("image_id", "category_id", "bbox")} | {"score": 1} for each in coco.anns.values()
    ]
    evaluation = COCOeval(coco, coco.loadRes(perfect), "bbox")
    for step in (evaluation.evaluate, evaluation.accumulate, evaluation.summarize):
        step()
    assert evaluation.stats[0] == pytest.approx(1)
    sets = [read_dataset(tmp_path / name) for name in ("coco", "masks")]
    outlined, painted = (np.array([dataset.mask(each) for each in dataset.examples]) for dataset in sets)
    assert np.array_equal(outlined, np.where(painted == 255, len(street.classes), painted))  # its background
    assert lts.inspect(tmp_path / "coco")["objects"] == len(coco.anns)
    stored = lts.SceneGraph.from_dict(json.loads((tmp_path / "coco" / "scenes" / "000002.json").read_text()))
    assert stored.draws == lts.sample(street, 0, 2).draws


def test_an_interrupted_dataset_is_refused_and_then_continued(tmp_path):
    grammar = parse_grammar(TOY)

    def interrupt(activity, done):
        if done >= 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        lts.generate(grammar, 4, tmp_path / "broken", progress=interrupt, **SMALL)
    with pytest.raises(DatasetError, match="unfinished"):
        read_dataset(tmp_path / "broken")
    assert lts.generate(grammar, 6, tmp_path / "broken", **SMALL)["rendered"] == 4
    lts.generate(grammar, 6, tmp_path / "whole", **SMALL)
    assert contents(tmp_path / "broken") == contents(tmp_path / "whole")


def test_nothing_is_overwritten(tmp_path):
    grammar = parse_grammar(TOY)
    lts.generate(grammar, 2, tmp_path / "set", **SMALL)
    before = contents(tmp_path)
    with pytest.raises(OutputError, match="other files"):
        lts.generate(grammar, 2, tmp_path, **SMALL)
    with pytest.raises(OutputError, match=r"other settings \(grammar, seed\)"):
        lts.generate(parse_grammar(TOY.replace("1.6", "1.7")), 2, tmp_path / "set", seed=1, **SMALL)
    with pytest.raises(OutputError, match="already holds 2"):
        lts.generate(grammar, 1, tmp_path / "set", **SMALL)
    with FileLock(tmp_path / "set" / ".lts.lock"), pytest.raises(OutputError, match="Another lts command"):
        lts.generate(grammar, 3, tmp_path / "set", **SMALL)
    with pytest.raises(OutputError, match="not a contact sheet"):
        lts.preview(grammar, tmp_path / "set" / "images" / "000000.png")
    assert contents(tmp_path) == before


def test_a_job_that_could_not_start_does_not_hold_its_folder(tmp_path):
    grammar = parse_grammar(TOY)
    with pytest.raises(lts.LtsError, match="not a program"):
        lts.generate(grammar, 1, tmp_path, seed=5, hardware=lts.Hardware(blender="no-such-blender"))
    assert lts.generate(grammar, 1, tmp_path, **SMALL)["images"] == 1


def test_time_and_size_are_forecast_and_a_small_disk_is_refused_early(tmp_path, monkeypatch):
    grammar, said = parse_grammar(TOY), []
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=5e6))
    with pytest.raises(lts.LtsError, match=r"needs about \d+ MB.* has 5 MB free"):
        lts.generate(grammar, 10_000, tmp_path, **SMALL, progress=lambda activity, _: said.append(activity))
    forecast = re.fullmatch(r"Rendering: 7 of 10,000; [\d.]+ (s|min|h) left; about (\d+) MB in all", said[-1])
    stored = sum(each.stat().st_size + 2048 for each in tmp_path.glob("*/*"))
    assert int(forecast[2]) * 1e6 == pytest.approx(stored / 8 * 10_000, rel=0.1)
    assert lts.generate(grammar, 9, tmp_path, **SMALL)["rendered"] == 1
