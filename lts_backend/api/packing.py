"""`lts pack`."""

import os
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from .. import yamlfile
from ..datasets.dataset import Dataset
from ..datasets.images import is_image
from ..datasets.listing import visible_files
from ..datasets.reading import read_dataset
from ..errors import DatasetError, OutputError
from ..files import atomic, claim, digest_of, write_text
from ..grammar.model_files import measure_with
from ..grammar.reader import load_grammar
from ..grammar.schema import Grammar
from ..grammar.writer import save_grammar
from ..learn.experiment import load_experiment
from ..progress import Forecast, Progress, data_size, silent
from ..stage.models.files import PACKED
from .arguments import grammar_digest

_LABEL_SUFFIXES = (".txt", ".json", ".xml", ".csv", ".yaml", ".yml", ".names", ".labels")
Copies = dict[Path, Path]  # from each file of the pack to its original


def pack(
    experiment: str | Path, out: str | Path, *, blender: str | None = None, progress: Progress = silent
) -> dict[str, Any]:
    """Copy an experiment, or a grammar alone, with every file that it needs, under relative paths."""
    measure_with(blender)
    folder, root = Path(out).resolve(), yamlfile.parse(yamlfile.read_text(Path(experiment)), str(experiment))
    fields, copies, judge = root.mapping(), Copies(), None
    grammars: dict[str, Grammar | None]
    if "rules" in fields:
        grammars, real = {"grammar": load_grammar(experiment)}, None
    else:
        loaded = load_experiment(experiment)
        grammars, real, judge = {"grammar": loaded.grammar, "truth": loaded.truth}, loaded.real, loaded.judge
        root.value["real"] = _photos(real, folder, copies)
        if "class_map" in fields:
            copies[folder / "class_map.yaml"], root.value["class_map"] = fields["class_map"].path(), "class_map.yaml"
        if judge and judge.function:
            copies[folder / "judge.py"], root.value["judge"]["python"] = (
                judge.function[0],
                f"judge.py:{judge.function[1]}",
            )
    packed = {name: _relocated(each, folder, name, copies) for name, each in grammars.items() if each}
    settings = {name: grammar_digest(each) for name, each in grammars.items() if each}
    with claim(folder, {"command": "pack", **settings, "files": digest_of([experiment, *copies.values()])}):
        forecast, size = Forecast(len(copies), together=20), sum(each.stat().st_size for each in copies.values())
        for done, (copy, original) in enumerate(copies.items()):
            progress(f"Copying: {forecast(done)}; {data_size(size)} in all", done / len(copies))
            if not copy.exists():
                with atomic(copy) as partial:
                    shutil.copyfile(original, partial)
        for name, grammar in packed.items():
            save_grammar(grammar, folder / f"{name}.yaml", f"{name}.safetensors")
        if real:
            _check_photos(real, folder / root.value["real"])
            root.value.update({name: f"{name}.yaml" for name in packed})
            write_text(folder / "experiment.yaml", yamlfile.dump(root.value))
    return {
        "out": str(out),
        "file": str(Path(out, "experiment.yaml" if real else "grammar.yaml")),
        "files": len(copies),
        "bytes": size,
        "judge": judge and str(judge),
    }


def _relocated(grammar: Grammar, folder: Path, name: str, copies: Copies) -> Grammar:
    """Each named file goes in a folder of its own, with what it needs where it expects that."""
    moved = {}
    behind = {named: grammar.behind[keys] for keys, named in grammar.files.items()}
    for number, (named, files) in enumerate(behind.items(), 1):
        needed = [Path(os.path.normpath(each)) for each in files]
        shared = Path(
            os.path.commonpath([Path(named.partition("*")[0] + "_").parent, *(each.parent for each in needed)])
        )
        home = folder / PACKED / f"{name}-{number}"
        copies |= {home / each.relative_to(shared): each for each in needed}
        moved[named] = str(home / Path(named).relative_to(shared))
    return replace(grammar, files={keys: moved[named] for keys, named in grammar.files.items()})


def _photos(real: Dataset, folder: Path, copies: Copies) -> str:
    """Return their name in the pack. A split's class names may lie in the folder above it."""
    source = real.folder.resolve()
    if folder.is_relative_to(source):
        raise OutputError(f"{folder} is inside the photos' folder. Name another.")
    files = [each for each in visible_files(source) if is_image(each) or each.suffix.lower() in _LABEL_SUFFIXES]
    copies |= {folder / "photos" / each.relative_to(source.parent): each for each in [*files, *real.beside]}
    return f"photos/{source.name}"


def _check_photos(original: Dataset, copy: Path) -> None:
    found = [each.image.resolve() for each in read_dataset(copy).examples]
    if len(found) < len(original.examples) or not all(each.is_relative_to(copy) for each in found):
        raise DatasetError(f"{original.folder} names files outside itself. Give the folder that holds them all.")
