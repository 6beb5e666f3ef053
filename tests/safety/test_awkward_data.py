"""Each case ends in a result, or in a plain message. `learn/test_runs.py` has the experiments that are refused."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from scenes import contents

import lts_backend as lts


@pytest.fixture
def experiment(toy_experiment, tmp_path):
    def write(photos=30, format="masks", more=""):
        lts.generate(
            toy_experiment.with_name("grammar.yaml"), photos, tmp_path / "photos", format=format, quality="draft"
        )
        shutil.copy(toy_experiment.with_name("grammar.yaml"), tmp_path)
        (tmp_path / "experiment.yaml").write_text(toy_experiment.read_text().replace("steps: 40", "steps: 5") + more)
        return tmp_path / "experiment.yaml"

    return write


@pytest.mark.parametrize(("format", "method"), [("masks", "auto"), ("yolo", "auto"), ("masks", "metasim")])
def test_three_photos_and_a_class_with_no_examples(experiment, tmp_path, format, method):
    path = experiment(3, format, "metasim: {reconstruction_steps: 5, batch: 2, task_scenes: 2, updates: 2}")
    names = tmp_path / "photos" / {"masks": "classes.txt", "yolo": "data.yaml"}[format]
    names.write_text(names.read_text() + ("unicorn\n" if format == "masks" else "  3: unicorn\n"))
    before = contents(tmp_path / "photos")
    result = lts.learn_grammar(path, tmp_path / "run", method=method, budget=100)
    assert result["outcome"] in ("cannot tell", "prior kept") and result["gain"]["interval"] is None
    assert result["missing_classes"] == ["unicorn"] and "unicorn" not in result["scores"]["real"]["per_class"]
    assert "too few photos" in Path(result["report"]).read_text(encoding="utf-8")
    assert contents(tmp_path / "photos") == before


@pytest.mark.parametrize("method", ["lts", "metasim"])
def test_a_constant_reward_keeps_the_prior(experiment, tmp_path, method):
    (tmp_path / "judge.py").write_text("def score(folder):\n    return 0\n")
    more = "judge: {python: 'judge.py:score', images: 2}\nlts: {m: 2, updates: 3}\n"
    more += "metasim: {reconstruction_steps: 5, batch: 2, task_scenes: 2, task_loss: jointly, updates: 2}"
    result = lts.learn_grammar(experiment(6, more=more), tmp_path / "run", method=method, budget=100)
    learned = lts.load_grammar(result["learned"])
    assert result["outcome"] == "prior kept" and learned.policy == learned.prior and not learned.transformer


def test_with_no_network_the_message_says_how_to_get_the_weights(toy_experiment, tmp_path):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    command = [sys.executable, "-m", "lts_backend", "learn", toy_experiment, "--out", tmp_path / "run", "--json"]
    done = subprocess.run(command, env=offline, capture_output=True, text=True)
    assert "copy ~/.cache/huggingface" in json.loads(done.stdout)["error"] and "Traceback" not in done.stderr


def test_too_many_classes_are_refused_with_the_way_forward(toy_experiment, tmp_path):
    lts.generate(toy_experiment.with_name("grammar.yaml"), 2, tmp_path / "few", format="yolo", quality="draft")
    lts.generate(toy_experiment.with_name("grammar.yaml"), 2, tmp_path / "many", format="yolo", quality="draft", seed=1)
    with (tmp_path / "many" / "data.yaml").open("a") as file:
        file.writelines(f"  {number}: class {number}\n" for number in range(3, 300))
    with pytest.raises(lts.LtsError, match="300 classes are past the limit of 254"):
        lts.evaluate(tmp_path / "few", tmp_path / "many", network="small")
