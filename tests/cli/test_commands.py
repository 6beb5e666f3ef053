import subprocess
import sys

import pytest
from click.testing import CliRunner
from PIL import Image
from scenes import TOY, mask_folder

import lts_backend as lts
from lts_backend.api.initialising import template_text
from lts_backend.cli.main import main
from lts_backend.learn.experiment import load_experiment


@pytest.mark.parametrize("name", main.commands)
def test_help_has_an_example_that_parses(name):
    example = CliRunner().invoke(main, [name, "--help"]).output.partition("Example:")[2].split()
    assert example[:2] == ["lts", name]
    main.commands[name].make_context(name, example[2:])


def test_help_loads_no_heavy_library():
    code = "import sys, lts_backend.cli.main; print({'torch', 'numpy', 'bpy'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_init_takes_classes_and_size_from_the_photos(command, tmp_path):
    names = ("Sky", 'yes: "no" #1', "void")
    photos = mask_folder(tmp_path / "mes données: #1", classes=names)
    result = command("init", tmp_path / "street", "--template", "street", "--real", photos)
    experiment = load_experiment(result["experiment"])
    assert (experiment.classes, experiment.grammar.size) == (names[:2], (64, 48))
    assert command("check", result["experiment"])["missing_classes"] == [names[1]]
    (tmp_path / "street" / "grammar.yaml").write_text("my edits")
    assert "already exists" in command("init", tmp_path / "street", "--real", photos, status=1)["error"]
    assert (tmp_path / "street" / "grammar.yaml").read_text() == "my edits"


def test_a_fault_gives_a_message_and_no_traceback(tmp_path):
    (tmp_path / "g.yaml").write_text(TOY.replace("scale:", "scael:"))
    done = subprocess.run([sys.executable, "-m", "lts_backend", "check", "g.yaml"], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stdout) == (1, b"")
    assert done.stderr.strip() == b"Error: g.yaml:14: rules.box.scael: unknown key 'scael'. Did you mean 'scale'?"


def test_doctor_gives_the_fix_for_what_fails_and_goes_on(command):
    checks = {each["name"]: each for each in command("doctor", "--blender", "no-such-blender", status=1)["checks"]}
    assert [name for name, each in checks.items() if not each["ok"]] == ["Blender"]
    assert "--blender" in checks["Blender"]["detail"]


def test_every_command_prints_its_result_for_a_person(toy_experiment, toy_run, tmp_path):
    photos, grammar = toy_experiment.with_name("photos"), toy_run["learned"]
    for arguments, expected in (
        (["init", tmp_path / "new"], "set 'real'"),
        (["check", toy_experiment], "30 labelled photos"),
        (["preview", grammar, "-n", 2, "--size", "200x100", "--out", tmp_path / "sheet.png"], "Wrote 2 scenes"),
        (["learn", toy_experiment, "--out", toy_experiment.with_name("run"), "--budget", 700], toy_run["verdict"]),
        (["generate", grammar, "-n", 5, "--out", tmp_path / "set"], "5 images of 56x56, as coco"),
        (["inspect", tmp_path / "set"], "5 images, 15 objects, 3 classes"),
        (["evaluate", "--train", tmp_path / "set", "--train", tmp_path / "set", "--test", photos], "training on 10"),
    ):
        assert expected in CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False).stdout
    assert Image.open(tmp_path / "sheet.png").width > 800


def test_the_demo_needs_no_input_and_says_that_its_target_is_simulated(command, tmp_path, monkeypatch):
    monkeypatch.setattr("lts_backend.api.demonstrating._PHOTOS", 40)
    monkeypatch.setattr("lts_backend.api.demonstrating._DATASET_IMAGES", 2)
    unguarded = {"experiment.yaml": "guard: false\nsteps: 40\n"}  # so few renders would not convince the guard
    monkeypatch.setattr(
        "lts_backend.api.demonstrating.template_text",
        lambda template, name: template_text(template, name) + unguarded.get(name, ""),
    )
    result = command("demo", "--out", tmp_path, "--budget", 260)
    assert "The target is simulated" in (tmp_path / "run" / "report.html").read_text(encoding="utf-8")
    assert result["working_size"] == [196, 140]
    recovered = {row["name"]: row["recovered"] for row in result["parameters"] if "truth" in row}
    assert len(recovered) == 10 and recovered["camera.pitch"] > 0.3
    assert lts.inspect(result["dataset"])["images"] == 2
