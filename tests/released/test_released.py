"""Each folder here was written by the release that names it, and is never edited. Every later one must open it."""

import shutil
from pathlib import Path

import pytest
from scenes import contents

import lts_backend as lts
from lts_backend.files import read_json
from lts_backend.studio.review import describe

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/experiment.yaml"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "release")


def test_its_grammar_and_experiment_open_whole(release):
    found, result = lts.check(release / "experiment.yaml"), read_json(release / "run" / "result.json")
    assert (found["photos"], found["learnable"]) == (6, len(result["parameters"]))
    grammar = lts.load_grammar(release / "grammar.yaml")
    stored = lts.SceneGraph.from_dict(read_json(release / "photos" / "scenes" / "000000.json"))
    assert stored.draws.keys() <= grammar.parameters.keys() and lts.log_prob(grammar, stored) > -100
    assert grammar.policy["sensor.exposure"].shape() == {"beta": [3, 2]}


def test_its_run_is_returned_unchanged_reviewed_and_generated_from(release, tmp_path):
    before, stored = contents(release), read_json(release / "run" / "result.json")
    result = lts.learn_grammar(release / "experiment.yaml", release / "run", method=stored["method"])
    assert result.items() >= stored.items() and contents(release) == before
    assert describe(str(release / "run"), str(tmp_path))["verdict"] == stored["verdict"]
    assert list(lts.load_grammar(result["learned"]).transformer.mutable) == stored["transformed"]
    assert lts.generate(result["learned"], 1, tmp_path / "set", quality="draft")["images"] == 1


def test_its_dataset_is_extended(release):
    assert (
        lts.generate(release / "grammar.yaml", 7, release / "photos", format="masks", quality="draft")["rendered"] == 1
    )
