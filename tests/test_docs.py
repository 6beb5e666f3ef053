import re
from pathlib import Path

import lts_backend as lts
from lts_backend.stage.models import MODELS

ROOT = Path(__file__).parents[1]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def example(name, language):
    return re.search(rf"```{language}\n(.*?)```", page(name), re.DOTALL)[1]


def test_the_grammar_example_is_valid(tmp_path):
    (tmp_path / "grammar.yaml").write_text(example("grammar.md", "yaml"))
    assert lts.check(tmp_path / "grammar.yaml")["classes"] == ["sky", "road", "car"]


def test_the_python_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(example("commands.md", "python"), {})
    assert lts.inspect("street/coco")["images"] == 2


def test_the_reference_has_every_asset_and_attribute():
    for asset, model in MODELS.items():
        (row,) = re.findall(rf"^\|[^|]*`{asset.removeprefix('builtin:')}`.*", page("grammar.md"), re.MULTILINE)
        assert [name for name in model.attributes if f"`{name}`" not in row] == []
        assert [name for name in model.materials if name not in row] == []


def test_links_lead_somewhere():
    for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        links = re.findall(r"\]\((?!http)([^)#]+)", path.read_text(encoding="utf-8"))
        assert [link for link in links if not (path.parent / link).exists()] == []
