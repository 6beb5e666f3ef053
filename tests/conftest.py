import json
import os
import shutil
from importlib.resources import files

import pytest
from click.testing import CliRunner
from filelock import FileLock
from hypothesis import settings
from scenes import TOY

import lts_backend as lts
from lts_backend.cli.console import perform
from lts_backend.cli.main import main
from lts_backend.grammar.reader import parse_grammar

settings.register_profile("seeded", derandomize=True, max_examples=30, deadline=None, database=None)
settings.register_profile("thorough", settings.get_profile("seeded"), max_examples=500)
settings.load_profile("seeded")

# Each of pytest-xdist's processes keeps to its own cores, since the idle threads of torch and Blender spin.
if (name := os.environ.get("PYTEST_XDIST_WORKER")) and hasattr(os, "sched_setaffinity"):
    cores, count = sorted(os.sched_getaffinity(0)), int(os.environ["PYTEST_XDIST_WORKER_COUNT"])
    os.sched_setaffinity(0, cores[int(name.removeprefix("gw")) % len(cores) :: count])


def pytest_collection_modifyitems(items):
    """Quick files go last, so that no process is left waiting for another."""
    items.sort(key=lambda item: item.path.parent.name in ("datasets", "grammar", "studio"))


@pytest.fixture(scope="session", autouse=True)
def model_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("lts_backend.grammar.model_files.CACHE", tmp_path_factory.mktemp("cache"))
        yield


@pytest.fixture(scope="session")
def street():
    return lts.load_grammar(files("lts_backend.assets") / "street" / "grammar.yaml")


@pytest.fixture(scope="session")
def desktop_blender():
    if "LTS_BLENDER" not in os.environ:
        pytest.skip("LTS_BLENDER does not name a Blender executable")
    return os.environ["LTS_BLENDER"]


@pytest.fixture(scope="session")
def toy_experiment(tmp_path_factory):
    """Its photos show small boxes on the right; its grammar makes any size anywhere."""
    folder = tmp_path_factory.mktemp("toy")
    hidden = TOY.replace("[-1.5, 1.5]", "[0.8, 1.3]").replace("[0.3, 1.6]", "[0.5, 0.8]")
    lts.generate(parse_grammar(hidden), 30, folder / "photos", format="masks", quality="draft", seed=9)
    (folder / "grammar.yaml").write_text(TOY)
    settings = "format: 1\ngrammar: grammar.yaml\nreal: photos\nbackbone: resnet18.a1_in1k\nworking_pixels: 4096\n"
    settings += "steps: 40\n"
    (folder / "experiment.yaml").write_text(settings)
    return folder / "experiment.yaml"


@pytest.fixture(scope="session")
def toy_run(toy_experiment, tmp_path_factory):
    """The first of pytest-xdist's processes to need it learns it, and the others take a copy."""
    own, base = toy_experiment.with_name("run"), tmp_path_factory.getbasetemp()
    shared = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "toy-run"
    with FileLock(f"{shared}.lock"):
        if shared.exists():
            shutil.copytree(shared, own)
        result = lts.learn_grammar(toy_experiment, own, budget=700)
        shutil.copytree(own, shared, dirs_exist_ok=True)
    return result


@pytest.fixture
def command(monkeypatch):
    """Runs `lts ... --json`, and returns the one object that it printed. That must also make lines for a person."""

    def described(job, describe, as_json):
        result = perform(job, describe, as_json)
        assert "".join(describe(result))
        return result

    monkeypatch.setattr("lts_backend.cli.main.perform", described)

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, [*map(str, arguments), "--json"], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return json.loads(result.stdout)

    return run
