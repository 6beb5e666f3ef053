import json
import sys

import pytest

import lts_backend as lts

# It likes boxes on the left, where the photos have them on the right.
JUDGE = """\
import json, pathlib, sys
pathlib.Path(__file__).with_name("ran").touch()

def score(folder):
    boxes = [each for each in json.loads((folder / "annotations.json").read_text())["annotations"] if each["node"] == 4]
    return -sum(each["bbox"][0] for each in boxes) / max(len(boxes), 1)

if __name__ == "__main__":
    print("training...")
    print(score(pathlib.Path(sys.argv[1].removeprefix("data="))))
"""


@pytest.fixture
def judged(toy_experiment, tmp_path):
    def write(judge, more=""):
        (tmp_path / "my judge.py").write_text(JUDGE)
        text = toy_experiment.read_text().replace("steps: 40", "steps: 5")
        for name in ("grammar.yaml", "photos"):
            text = text.replace(f": {name}", f": {json.dumps(str(toy_experiment.with_name(name)))}")
        (tmp_path / "experiment.yaml").write_text(f"{text}judge: {json.dumps({'images': 6, **judge})}\n{more}")
        return tmp_path / "experiment.yaml"

    return write


def test_check_never_runs_the_judge_and_lts_follows_it(judged, tmp_path, capsys):
    path = judged({"python": "my judge.py:score"}, "lts: {m: 3}")
    assert "score() in" in lts.check(path)["judge"] and not (tmp_path / "ran").exists()
    result = lts.learn_grammar(path, tmp_path / "run", method="lts", budget=160)
    assert "this will run score() in" in capsys.readouterr().err
    assert result["outcome"] == "judged" and result["judged"]["lts"] > result["judged"]["prior"]
    assert next(row for row in result["parameters"] if row["name"] == "box.x")["learned"]["mean"] < -0.5
    assert "Your judge" in (tmp_path / "run" / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("method", ["auto", "random", "metasim"])
def test_a_command_chooses_for_every_method(judged, tmp_path, method):
    settings = "metasim: {reconstruction_steps: 5, batch: 2, task_scenes: 2, task_loss: jointly, updates: 2}"
    path = judged({"command": [sys.executable, "my judge.py", "data={dataset}"]}, settings)
    result = lts.learn_grammar(path, tmp_path / "run", method=method, budget=100)
    assert result["chosen"] == max(result["judged"], key=result["judged"].get) and max(result["judged"].values()) < 0


@pytest.mark.parametrize(
    ("judge", "message"),
    [
        ({"python": "none.py:score"}, "a file that exists"),
        ({"command": ["train"]}, "one argument must hold"),
        ({"command": [sys.executable, "-c", "print('nan')", "{dataset}"]}, "gave 'nan' where one finite number"),
    ],
)
def test_a_bad_judge_is_named(judged, tmp_path, judge, message):
    with pytest.raises(lts.LtsError, match=message):
        lts.learn_grammar(judged(judge), tmp_path / "run", method="lts", budget=100)
