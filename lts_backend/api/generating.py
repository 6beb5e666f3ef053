"""`lts generate`."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..datasets import record
from ..datasets.dataset import TRAIN, Dataset
from ..datasets.formats import WRITERS
from ..datasets.formats.classes import check_names
from ..datasets.names import ClassMap, absent_from, distinct, share_a_class
from ..datasets.reading import read_dataset
from ..datasets.splits import dealt, parse_shares, split_of
from ..datasets.writing import REAL, DatasetWriter
from ..errors import DatasetError, LtsError, OutputError, unknown
from ..files import claim
from ..grammar.schema import MAX_CLASSES, Grammar
from ..progress import Progress, silent
from ..render.frame import Quality, Shot
from ..render.hardware import Hardware
from ..render.pool import Renderer
from .arguments import as_grammar, check_seed, checked_size, data_digest, grammar_digest

_MOST_IMAGES = 10_000_000


def generate(
    grammar: Grammar | str | Path,
    count: int,
    out: str | Path,
    *,
    format: str = "coco",
    size: tuple[int, int] | None = None,
    quality: Quality = "final",
    classes: Sequence[str] = (),
    class_map: str | Path | None = None,
    split: str | Sequence[float] | None = None,
    with_real: str | Path | None = None,
    polygons: bool = False,
    occlusion: bool = False,
    depth: bool = False,
    normals: bool = False,
    seed: int = 0,
    hardware: Hardware | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Render a labelled dataset into `out`. Repeating a call continues it, and a larger count extends it."""
    started, grammar, folder = time.monotonic(), as_grammar(grammar, hardware), Path(out)
    check_seed(seed)
    for kind, word, valid in (("format", format, WRITERS), ("quality", quality, ("draft", "final"))):
        if word not in valid:
            raise LtsError(unknown(kind, word, valid))
    if not 1 <= count <= _MOST_IMAGES:
        raise LtsError(f"The number of images must be 1 to {_MOST_IMAGES:,}.")
    if not grammar.classes:
        raise LtsError(f"{grammar.file}: no rule has a label, so the dataset would have no labels.")
    if occlusion and format not in ("coco", "kitti"):
        raise LtsError(f"The {format} format has no place for occlusion. Use coco or kitti.")
    if polygons and format != "yolo":
        raise LtsError("Only the yolo format has a choice of boxes or polygons.")
    renaming, shares = ClassMap.load(class_map), None if split is None else parse_shares(split)
    real = None if with_real is None else read_dataset(with_real, renaming)
    labelling = record.Labelling(_classes(renaming.classes(grammar.classes), classes, real, format), polygons)
    if format == "classes":
        check_names(labelling)
    photos = {f"{REAL}{number:06d}": each for number, each in enumerate(dealt(real, shares) if real else ())}
    size, maps = checked_size(size or grammar.size), ["depth"] * depth + ["normals"] * normals
    shot = Shot(size, quality, format != "masks", occlusion or format == "kitti", normals)
    settings = {
        **{"command": "generate", "grammar": grammar_digest(grammar), "dataset format": format, "size": size},
        **{"quality": quality, "occlusion": occlusion, "seed": seed, "class map": renaming.renamed, "maps": maps},
        **{"split": shares, "real photos": real and data_digest(list(photos.values())), **vars(labelling)},
    }
    splits = [TRAIN if real else split_of(index, shares) if shares else None for index in range(count)]
    with claim(folder, settings):
        writer = DatasetWriter(folder, format, labelling, maps)
        written = writer.written()
        rendered = {int(stem) for stem in written if stem.isdigit()}
        if max(rendered, default=0) >= count:
            raise OutputError(
                f"{folder} already holds {max(rendered) + 1} images. Ask for as many, or name a new folder."
            )
        with Renderer(hardware) as renderer:
            for done, stem in enumerate(sorted(photos.keys() - written)):
                assert real is not None
                progress(f"Copying photos: {done:,} of {len(photos):,}", 0)
                writer.add(record.of_example(real, photos[stem], stem, labelling))
            wanted = (index for index in range(count) if index not in rendered)
            for done, frame in enumerate(renderer.frames(grammar, wanted, shot, seed), len(rendered) + 1):
                made = record.of_frame(frame, grammar.classes, renaming, labelling)
                writer.add(replace(made, split=splits[frame.graph.index]))
                progress(f"Rendering: {done:,} of {count:,}", done / count)
        writer.finish([*map(record.stem_of, range(count)), *photos])
    return {
        "out": str(folder),
        "format": format,
        "images": count,
        "rendered": count - len(rendered),
        "real_photos": len(photos),
        "splits": Counter(filter(None, [*splits, *(each.split for each in photos.values())])),
        "classes": list(labelling.classes),
        "missing_classes": absent_from(renaming.classes(grammar.classes), labelling.classes),
        "size": list(shot.size),
        "renderer": renderer.description,
        "seconds": time.monotonic() - started,
    }


def _classes(made: Sequence[str], asked: Sequence[str], real: Dataset | None, format: str) -> tuple[str, ...]:
    """Those to write, in order: the ones asked for, or else the real photos', or else the grammar's."""
    task = {"masks": "segment", "classes": "classify"}.get(format, "detect")
    if real and not (real.photographed and real.classes_for(task)):
        raise DatasetError(real.lacking(task) if real.photographed else f"{real.folder} holds labels, but no images")
    classes = distinct(asked) or (real.classes_for(task) if real else tuple(made))
    if len(classes) > MAX_CLASSES or not all(name.strip() and name.isprintable() for name in classes):
        raise LtsError(f"Name at most {MAX_CLASSES} classes, each with one line of text.")
    if not share_a_class(made, classes):
        raise LtsError(f"The grammar makes none of {', '.join(classes)}. Match its {', '.join(made)} with --class-map.")
    return classes
