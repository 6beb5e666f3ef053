"""Runs in Blender, for `interfaces.py`: installs the add-on, presses one job's button and times it."""

import importlib
import json
import sys
import time
from pathlib import Path

import bpy

folder, (command, (subject,), options) = Path(sys.argv[-2]), json.loads(sys.argv[-1])
bpy.ops.extensions.package_install_files(filepath=str(next(folder.glob("*.zip"))), repo="user_default")
addon = importlib.import_module("bl_ext.user_default.learning_to_simulate")
project, home = addon.session.project(), (folder / subject).parent
addon.operators.files.adopt(project, str(home / "grammar.yaml"))
addon.session.settle()
project.out, project.count = str(folder / "out"), options.get("count", 1)
project.quality = options.get("quality", "final")
if command in ("learn", "pack"):
    project.photos = str(folder / home.name.replace("street", "photos"))
if command == "learn":  # the panel's own budget is a time
    start = addon.jobs.start
    addon.jobs.start = lambda kind, request: start(kind, request | {"budget": options["budget"]})

kind, began = command.replace("preview", "sheet"), time.perf_counter()
getattr(bpy.ops.lts, kind)()
while addon.jobs.running(kind):
    addon.tick()
    time.sleep(0.1)
if addon.jobs.JOBS[kind].outcome != "finished":
    raise RuntimeError(addon.jobs.JOBS[kind].message)
print("Seconds from the click:", time.perf_counter() - began, flush=True)
