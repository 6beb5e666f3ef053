"""These tests run in Blender's own Python, with the add-on installed from its zip."""

import importlib
import json
import os
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

PACKAGE = "bl_ext.user_default.learning_to_simulate"


@pytest.fixture(scope="session")
def inputs():
    return SimpleNamespace(**{key: Path(each) for key, each in json.loads(os.environ["LTS_TEST_INPUTS"]).items()})


@pytest.fixture(scope="session")
def addon(inputs):
    import bpy

    bpy.ops.extensions.package_install_files(filepath=str(inputs.zip), repo="user_default", enable_on_install=True)
    yield importlib.import_module(PACKAGE)
    bpy.ops.preferences.addon_disable(module=PACKAGE)


class Artist:
    """Does what the sidebar's widgets do. Timers do not fire without a window, so it ticks in their place."""

    def __init__(self, addon, folder):
        self.addon, self.folder = addon, folder

    @property
    def project(self):
        return self.addon.session.project()

    @property
    def view(self):
        self.addon.session.settle()
        return self.addon.session.view()

    @property
    def text(self):
        return self.view and self.project.draft

    def select(self, rule):
        self.project.row = next(at for at, row in enumerate(self.view["tree"]) if row["place"][0] == rule)

    def widget(self, *keys):
        number = next(at for at, slot in enumerate(self.view["slots"]) if slot["keys"][-len(keys) :] == list(keys))
        return self.project.slots[number]

    def edit(self, **edit):
        import bpy

        bpy.ops.lts.edit(edit=json.dumps(edit))

    def wait(self, kind, until=lambda job: not job.running):
        job, deadline = self.addon.jobs.JOBS[kind], time.monotonic() + 240
        while not until(job):
            assert job.running and time.monotonic() < deadline, job.message
            self.addon.tick()
            time.sleep(0.02)
        return job

    def finish(self, kind):
        job = self.wait(kind)
        assert job.outcome == "finished", job.message
        return Path(job.out)


@pytest.fixture
def artist(addon, tmp_path):
    import bpy

    bpy.ops.wm.read_homefile(use_factory_startup=True)
    folder = tmp_path / "scène 1"
    bpy.context.scene.lts.folder = str(folder)
    yield Artist(addon, folder)
    addon.jobs.close()
