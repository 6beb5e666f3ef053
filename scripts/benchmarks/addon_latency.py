"""Times the installed add-on in a real window: blender -P scripts/benchmarks/addon_latency.py -- PHOTOS.

It prints the median and the longest of each measure in milliseconds, and closes Blender.
"""

import importlib
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import bpy

addon = importlib.import_module("bl_ext.user_default.learning_to_simulate")
times: defaultdict[str, list[float]] = defaultdict(list)
_REPEATS, _RULES = 20, 200


def timed(name: str, work: Callable[[], Any]) -> None:
    began = time.perf_counter()
    work()
    times[name].append(1000 * (time.perf_counter() - began))


def time_panels(label: list[str]) -> None:
    """Each redraw of the sidebar begins with the first panel."""
    for each in addon.order.CLASSES:
        if issubclass(each, bpy.types.Panel):
            each.draw = _timed_draw(each.draw, label, each.bl_idname == "LTS_PT_grammar")


def _timed_draw(draw: Any, label: list[str], first: bool) -> Any:
    def timed_draw(self: Any, context: Any) -> None:
        name = f"Redraw, {label[0]}"
        timed(name, lambda: draw(self, context))
        if not first and len(times[name]) > 1:
            times[name][-2:] = [sum(times[name][-2:])]

    return timed_draw


def until_settled(name: str) -> Iterator[float]:
    waits = [0.0]
    while waits[-1] < addon.IDLE_SECONDS:
        yield waits[-1]
        timed(name, lambda: waits.append(addon.tick()))


def next_scene() -> None:
    addon.session.project().index += 1
    addon.session.settle()


def measure(folder: Path) -> Iterator[float]:
    project, label = addon.session.project(), ["street"]
    bpy.app.timers.unregister(addon.tick)
    time_panels(label)
    project.folder = str(folder)
    bpy.ops.lts.start(source="street")
    with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]):
        bpy.ops.lts.preview()
    timed("The first preview", addon.session.settle)
    for number in range(1, _REPEATS):
        yield 0.2
        timed("A new preview", next_scene)
        addon.session.edit(project, "set_value", keys=["rules", "camera", "z"], value=1 + number / 10)
        timed("An edit, to its preview", addon.session.settle)
    for project.index in range(_REPEATS, 2 * _REPEATS):
        yield from until_settled("Tick, previewing")
    with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]):
        bpy.ops.lts.preview()
    body = {"asset": "builtin:box", "x": {"uniform": [0, 1]}}
    text = project.draft.replace(
        "children: [weather,", f"children: [{', '.join(f'r{n}' for n in range(_RULES))}, weather,"
    )
    project.draft, label[0] = text + "".join(f"  r{number}: {body}\n" for number in range(_RULES)), "200 more rules"
    for project.row in range(_REPEATS):
        yield from until_settled("Tick, 200 more rules")
        yield 0.2
    bpy.ops.lts.reload()
    project.photos, project.page, project.minutes, label[0] = sys.argv[-1], "learn", 0.75, "learning"
    bpy.ops.lts.learn()
    while addon.jobs.running("learn"):
        timed("Tick, learning", addon.tick)
        yield 0.1
    print(addon.jobs.JOBS["learn"].message)


def main() -> float | None:
    if (wait := next(steps, None)) is None:
        for name, each in times.items():
            print(f"{name}: {statistics.median(each):.1f}, {max(each):.1f}", flush=True)
        bpy.ops.wm.quit_blender()
    return wait


steps = measure(Path(tempfile.mkdtemp(dir=bpy.app.tempdir)))
bpy.app.timers.register(main, first_interval=10)  # time to open the sidebar's Simulate tab
