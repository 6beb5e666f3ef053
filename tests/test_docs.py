import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import indent

from scenes import mask_folder

import lts_backend as lts
from lts_backend.bpy_wheel import bpy_python
from lts_backend.cli.main import main
from lts_backend.stage.models import MODELS

ROOT = Path(__file__).parents[1]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def examples(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


def example(name, language):
    return examples(name, language)[0]


def test_the_grammar_example_is_valid(tmp_path):
    (tmp_path / "grammar.yaml").write_text(example("grammar.md", "yaml"))
    assert lts.check(tmp_path / "grammar.yaml")["classes"] == ["sky", "road", "car"]


def test_the_experiment_and_class_map_examples_are_valid(tmp_path):
    mask_folder(tmp_path / "photos", classes=("sky", "Van", "Misc"))
    (tmp_path / "grammar.yaml").write_text(example("grammar.md", "yaml"))
    (tmp_path / "map.yaml").write_text(example("datasets.md", "yaml"))
    (tmp_path / "experiment.yaml").write_text("".join(examples("commands.md", "yaml")) + "class_map: map.yaml\n")
    checked = lts.check(tmp_path / "experiment.yaml")
    assert checked["photos"] == 6 and "train.py" in checked["judge"]
    assert lts.inspect(tmp_path / "photos", class_map=tmp_path / "map.yaml")["classes"] == ["sky", "Car"]


def test_the_examples_of_models_and_sets_are_sampled(tmp_path):
    for script in ("make_models.py", "make_set.py"):
        subprocess.run([bpy_python(), ROOT / "tests" / "stage" / script, tmp_path], check=True, capture_output=True)
    (tmp_path / "models" / "cars").mkdir(parents=True)
    for made, name in (("pin.stl", "models/screw.stl"), ("chair.glb", "models/cars/a.glb")):
        shutil.copy(tmp_path / made, tmp_path / name)
    rules = example("models.md", "yaml") + examples("grammar.md", "yaml")[-1]
    rules = rules.replace("Chair", "Left").replace("mug.glb", "chair.glb, size: 0.1")
    rules += 'scene: {children: [camera, screw, car, tower, set]}\ncamera: {asset: "builtin:camera"}\n'
    (tmp_path / "grammar.yaml").write_text("format: 1\nstart: scene\nrules:\n" + indent(rules, "  "))
    labels = [node.label for node in lts.sample(lts.load_grammar(tmp_path / "grammar.yaml")).placed]
    assert labels.count("mug") == 5 and {"screw", "chair"} < set(labels)


def test_the_python_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(example("commands.md", "python"), {})
    assert lts.inspect("street/coco")["images"] == 2


def test_the_tutorial_runs(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    subprocess.run([sys.executable, ROOT / "scripts" / "examples" / "screws.py", "models"], check=True)
    hidden = lts.init("hidden", models="models", size=(64, 64))["grammar"]
    lts.generate(hidden, 12, "export", format="yolo", quality="draft", split="2/1/1", seed=9)
    for line in re.findall(r"^lts (.*)", page("tutorial.md"), re.MULTILINE):
        briefly = line.replace("10m", "100").replace("-n 500", "-n 4").replace("--out parts/preview", "-n 1 --out p")
        result = command(*shlex.split(briefly.replace("evaluate", "evaluate --steps 1 --pixels 4096")))
        if line.startswith("init"):
            with Path(result["experiment"]).open("a") as experiment:
                experiment.write("working_pixels: 4096\nsteps: 10\n")
    assert result["splits"] == {"train": 10, "val": 3, "test": 3} and result["classes"][0] == "black_screw"
    exec(example("tutorial.md", "python"), {})
    assert "_screw" in capsys.readouterr().out and len(list(Path("parts/detector/predictions").iterdir())) == 3


def test_every_command_in_the_manual_parses():
    for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for line in re.findall(r"^lts (.*)", path.read_text(encoding="utf-8"), re.MULTILINE):
            name, *arguments = shlex.split(line, comments=True)
            assert main.commands[name].make_context(name, arguments).params


def test_the_reference_has_every_asset_and_attribute():
    tables = page("grammar.md").partition("## Built-in assets")[2]
    for asset, model in MODELS.items():
        (row,) = re.findall(rf"^\|[^|]*`{asset.removeprefix('builtin:')}`.*", tables, re.MULTILINE)
        assert [name for name in model.attributes if f"`{name}`" not in row] == []
        assert [name for name in model.materials if name not in row] == []


def test_links_lead_somewhere():
    for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        links = re.findall(r"\]\((?!http)([^)#]+)", path.read_text(encoding="utf-8"))
        assert [link for link in links if not (path.parent / link).exists()] == []
