"""Whole runs, in Blender, on photos of small boxes that stand on the right."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import lts_backend as lts
from lts_backend.errors import FileError, OutputError


def moments(result, name):
    return lts.load_grammar(result["learned"]).policy[name].moments()


def changed(experiment, folder, old="", new=""):
    shutil.copytree(experiment.with_name("photos"), folder / "photos")
    shutil.copy(experiment.with_name("grammar.yaml"), folder)
    (folder / "experiment.yaml").write_text(experiment.read_text().replace(old, new))
    return folder / "experiment.yaml"


def test_auto_recovers_the_hidden_values_and_beats_the_prior(toy_run):
    assert moments(toy_run, "box.x")[0] == pytest.approx(1.05, abs=0.2)
    assert moments(toy_run, "box.scale")[0] == pytest.approx(0.65, abs=0.15)
    assert toy_run["gain"]["score"] > 0
    *stages, last = (point["stage"] for point in toy_run["curve"])
    assert set(stages) == {"prior", "explore", "refine"} and last in ("refine", "transformer")
    assert toy_run["cost"]["renders"] == 700
    assert not set(toy_run["photos"]["learning"]) & set(toy_run["photos"]["held_out"])


def test_the_learned_grammar_keeps_comments_priors_and_locks(toy_run, toy_experiment):
    learned, prior = lts.load_grammar(toy_run["learned"]), lts.load_grammar(toy_experiment.with_name("grammar.yaml"))
    assert "# where it stands" in learned.text
    assert learned.prior == prior.prior and learned.policy["box.yaw"] == prior.policy["box.yaw"]


def test_a_finished_run_is_returned_and_never_overwritten(toy_run, toy_experiment):
    folder = Path(toy_run["learned"]).parent
    assert lts.learn_grammar(toy_experiment, folder, budget=700) == toy_run
    with pytest.raises(OutputError, match=r"other settings \(seed\)"):
        lts.learn_grammar(toy_experiment, folder, budget=700, seed=1)


def test_an_interrupted_run_ends_as_an_unbroken_one(toy_run, toy_experiment, tmp_path):
    def interrupt(activity, done):
        if activity.startswith("Refine"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        lts.learn_grammar(toy_experiment, tmp_path, budget=700, progress=interrupt)
    assert not (tmp_path / "learned.yaml").exists()
    activities = []
    resumed = lts.learn_grammar(toy_experiment, tmp_path, budget=700, progress=lambda text, _: activities.append(text))
    assert not any(text.startswith("Explore") for text in activities)
    assert Path(resumed["learned"]).read_text() == Path(toy_run["learned"]).read_text()


def test_held_out_photos_never_reach_the_search(toy_run, toy_experiment, tmp_path):
    experiment = changed(toy_experiment, tmp_path)
    for name in toy_run["photos"]["held_out"]:
        path = tmp_path / "photos" / "masks" / name
        Image.fromarray(np.asarray(Image.open(path))[::-1, ::-1]).save(path)
    other = lts.learn_grammar(experiment, tmp_path / "run", budget=700)
    assert [point["score"] for point in other["curve"]] == [point["score"] for point in toy_run["curve"]]
    assert other["scores"]["prior"]["score"] < toy_run["scores"]["prior"]["score"] / 2


def test_unlabelled_photos_teach_too_but_give_no_verdict(toy_experiment, tmp_path):
    experiment = changed(toy_experiment, tmp_path, "real: photos", "real: photos/images")
    result = lts.learn_grammar(experiment, tmp_path / "run", budget=500)
    assert (result["outcome"], result["metric"]) == ("cannot tell", "coverage")
    assert moments(result, "box.x")[0] > 0.5 and moments(result, "box.scale")[0] < 0.85


def test_random_search_lists_the_classes_that_the_grammar_lacks(toy_experiment, tmp_path):
    experiment = changed(toy_experiment, tmp_path)
    (tmp_path / "photos" / "classes.txt").write_text("<b>cloud</b>\nFloor\nbox\n")
    result = lts.learn_grammar(experiment, tmp_path / "run", method="random", budget=200)
    assert result["missing_classes"] == ["<b>cloud</b>"]
    assert result["scores"]["learned"]["per_class"]["<b>cloud</b>"] == 0
    assert result["scores"]["real"]["per_class"]["<b>cloud</b>"] > 0.8
    assert [point["stage"] for point in result["curve"]] == ["prior", *["search"] * 16, "best"]
    worst = result["advice"]["failing_classes"][0]
    assert worst["class"] == "<b>cloud</b>" and {each["name"] for each in worst["photos"]} < {
        *result["photos"]["held_out"]
    }
    page = Path(result["report"]).read_text()
    assert "&lt;b&gt;cloud" in page and "<b>cloud" not in page and "Add a rule with this label" in page


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("experiment.yaml", "real: photos", "real: fotos", r"experiment\.yaml:3: real: .*no such folder"),
        ("experiment.yaml", "real: photos", "real: photos\nclasses: [bx]", "Did you mean 'box'"),
        ("experiment.yaml", "real: photos", "real: photos\nclasses: []", "at least one class"),
        ("experiment.yaml", "format: 1", "format: 2", "Upgrade lts"),
        ("grammar.yaml", "label: ", "label: my ", "no class in common"),
        ("grammar.yaml", "]}", "], learn: false}", "nothing in this grammar can be learned"),
    ],
)
def test_a_bad_experiment_is_refused_before_anything_is_written(toy_experiment, tmp_path, file, old, new, message):
    experiment = changed(toy_experiment, tmp_path)
    (tmp_path / file).write_text((tmp_path / file).read_text().replace(old, new))
    with pytest.raises(FileError, match=message):
        lts.learn_grammar(experiment, tmp_path / "run")
    assert not (tmp_path / "run").exists()
