"""The add-on's long work. Each job has its own copy of the draft, so editing can go on."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import lts_backend as api

from .. import yamlfile
from ..api.initialising import photo_size
from ..datasets.reading import read_dataset
from ..errors import LtsError
from ..files import reference, write_new
from ..grammar.model_files import measure_with
from ..grammar.reader import parse_grammar
from ..grammar.schema import Grammar
from ..grammar.writer import grammar_files, save_grammar
from ..learn.glimpse import Glimpse
from ..render.hardware import Hardware
from .draft import Draft
from .photos import lent_settings
from .values import set_value

Send = Callable[[dict[str, Any]], None]
_SECONDS_BETWEEN_REPORTS, _SAME_SHAPE = 0.2, 0.02


class Reporter:
    def __init__(self, send: Send) -> None:
        self._send, self._last, self._glimpses = send, 0.0, 0

    def __call__(self, activity: str, done: float) -> None:
        if time.monotonic() - self._last > _SECONDS_BETWEEN_REPORTS:
            self._last = time.monotonic()
            self._send({"activity": activity, "done": done})

    def show(self, glimpse: Glimpse, folder: str) -> None:
        from ..report.thumbnails import curve_picture, samples_picture

        self._glimpses += 1
        drawn = {"curve": curve_picture(glimpse.curve, glimpse.measure), "samples": samples_picture(glimpse.images)}
        for name, picture in drawn.items():
            picture.save(f"{folder}/{name}-{self._glimpses}.png")
        self._send({"pictures": {name: f"{folder}/{name}-{self._glimpses}.png" for name in drawn}})


def learn(
    progress: Reporter, file: str, draft: str, blender: str | None, out: str, pictures: str, real: dict, **options: Any
) -> dict[str, Any]:
    if not (experiment := Path(out, "experiment.yaml")).exists():
        _write_experiment(file, draft, blender, experiment, **real)
    # The panel writes none, but a .blend from anyone may name the run to continue.
    if "judge" in yamlfile.parse(yamlfile.read_text(experiment), str(experiment)).mapping():
        raise LtsError(f"{experiment} names a judge, which is a program. If you trust it, use 'lts learn'.")
    found = api.learn_grammar(
        experiment,
        Path(out, "run"),
        **options,
        hardware=Hardware(blender=blender),
        progress=progress,
        watch=lambda glimpse: progress.show(glimpse, pictures),
    )
    return {"out": out, "message": found["verdict"]}


def generate(progress: Reporter, file: str, draft: str, blender: str | None, **options: Any) -> dict[str, Any]:
    made = api.generate(
        _grammar(file, draft, blender), **options, hardware=Hardware(blender=blender), progress=progress
    )
    return {"out": made["out"], "message": f"Wrote {made['images']:,} images in {made['seconds']:.0f} s."}


def sheet(progress: Reporter, file: str, draft: str, blender: str | None, out: str, seed: int) -> dict[str, Any]:
    api.preview(_grammar(file, draft, blender), out, seed=seed, hardware=Hardware(blender=blender), progress=progress)
    return {"out": out, "message": "Rendered the contact sheet."}


def pack(
    progress: Reporter, file: str, draft: str, blender: str | None, out: str, pictures: str, real: dict | None
) -> dict[str, Any]:
    source = Path(pictures, "experiment.yaml" if real else "grammar.yaml")
    if real:
        _write_experiment(file, draft, blender, source, **real)
    else:
        save_grammar(_grammar(file, draft, blender), source)
    made = api.pack(source, out, blender=blender, progress=progress)
    return {"out": out, "message": f"Packed {made['files']:,} files, of {made['bytes'] / 1e6:,.1f} MB."}


def _grammar(file: str, draft: str, blender: str | None) -> Grammar:
    measure_with(blender)
    return parse_grammar(draft, file)


def _write_experiment(file: str, text: str, blender: str | None, path: Path, photos: str, labelled: bool) -> None:
    """With its grammar, which takes the photos' shape."""
    grammar, (width, height) = _grammar(file, text, blender), photo_size(read_dataset(photos).usual_size())
    if min(width, height) > 4 and abs(grammar.size[0] / grammar.size[1] * height / width - 1) > _SAME_SHAPE:
        set_value(draft := Draft(text, file), ["size"], [width, height])
        draft.edited()
        grammar = replace(grammar, text=draft.text)
    settings = {"format": 1, "grammar": "grammar.yaml", "real": reference(Path(photos), path.parent)}
    lent = lent_settings(file, photos)
    settings |= {
        key: reference(each.path(), path.parent) if key == "class_map" else each.value for key, each in lent.items()
    }
    if not labelled:
        settings = {key: each for key, each in settings.items() if key != "classes"} | {"labelled": False}
    files = grammar_files(grammar, path.with_name("grammar.yaml"))
    write_new(path.parent, files | {path.name: yamlfile.dump(settings).encode()})
