"""`lts generate`."""

import shutil
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from ..datasets import record
from ..datasets.dataset import TRAIN, Dataset
from ..datasets.description import CUT_FROM, contents_notice
from ..datasets.formats import WRITERS
from ..datasets.formats.classes import check_names
from ..datasets.names import ClassMap, absent_from
from ..datasets.reading import read_dataset
from ..datasets.splits import dealt, parse_shares
from ..datasets.writing import REAL, DatasetWriter, Encoder, shot_for
from ..errors import DatasetError, LtsError, OutputError, unknown
from ..files import claim, digest_of
from ..grammar.schema import Grammar
from ..progress import Forecast, Progress, data_size, silent
from ..render.frame import Engine, Quality
from ..render.hardware import Hardware
from ..render.pool import Renderer
from .arguments import (
    as_grammar,
    check_seed,
    checked_engine,
    checked_quality,
    checked_size,
    data_digest,
    grammar_digest,
    written_classes,
)

_MOST_IMAGES = 10_000_000
_FIRST_FEW, _BLOCK = 8, 4096  # images that tell a dataset's size, and the bytes in which disks store files


def generate(
    grammar: Grammar | str | Path,
    count: int,
    out: str | Path,
    *,
    format: str = "coco",
    size: tuple[int, int] | None = None,
    quality: Quality = "final",
    engine: Engine = "cycles",
    classes: Sequence[str] = (),
    class_map: str | Path | None = None,
    split: str | Sequence[float] | None = None,
    with_real: str | Path | None = None,
    polygons: bool = False,
    loose_boxes: bool = False,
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
    if format not in WRITERS:
        raise LtsError(unknown("format", format, WRITERS))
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
    if loose_boxes and (polygons or format in ("masks", "classes")):
        raise LtsError("Only boxes can be loose, and these labels have none.")
    theirs = _classes_of(real, format) if real else ()
    names = written_classes(renaming.classes(grammar.classes), classes or theirs)
    labelling = record.Labelling(names, polygons, (grammar.box_padding or 0.0) if loose_boxes else 0.0)
    if format == "classes":
        check_names(labelling)
    photos = {f"{REAL}{number:06d}": each for number, each in enumerate(dealt(real, shares) if real else ())}
    if grammar.photos:
        grammar = grammar.without_photos({digest_of([each.image]) for each in photos.values() if each.split != TRAIN})
    labelling = replace(labelling, notice=contents_notice(len(grammar.photos), len(photos)))
    size, maps = checked_size(size or grammar.size), ["depth"] * depth + ["normals"] * normals
    shot = shot_for(format, size, checked_quality(quality))
    shot = replace(shot, occlusion=shot.occlusion or occlusion, normals=normals, engine=checked_engine(engine))
    shot = replace(
        shot, unmeasured=tuple(each for each in grammar.classes if labelling.kind(renaming(each) or "") is None)
    )
    settings = {
        **{"command": "generate", "grammar": grammar_digest(grammar), "dataset format": format, "size": size},
        **{"quality": quality, "engine": engine, "occlusion": occlusion, "seed": seed, "class map": renaming.renamed},
        **{"maps": maps, "split": shares, "real photos": real and data_digest(list(photos.values()))},
        **asdict(labelling),
        CUT_FROM: sorted(grammar.photos),
    }
    encoder = Encoder(format, labelling, grammar.classes, renaming, tuple(maps), (1.0,) if real else shares)
    with claim(folder, settings):
        writer = DatasetWriter(folder, encoder)
        written = writer.written()
        rendered = {int(stem) for stem in written if stem.isdecimal()}
        if max(rendered, default=0) >= count:
            raise OutputError(
                f"{folder} already holds {max(rendered) + 1} images. Ask for as many, or name a new folder."
            )
        with Renderer(hardware, scenes=count - len(rendered)) as renderer:
            for done, stem in enumerate(sorted(photos.keys() - written)):
                assert real is not None
                progress(f"Copying photos: {done:,} of {len(photos):,}", 0)
                writer.add(encoder.of_record(record.of_example(real, photos[stem], stem, labelling)))
            wanted = (index for index in range(count) if index not in rendered)
            images = renderer.results(grammar, wanted, shot, seed, encoder.of_frame)
            _write(images, writer, len(rendered), count, renderer.crew.size, progress)
        progress("Writing the labels", 1)
        writer.finish([*map(record.stem_of, range(count)), *photos])
    return {
        "out": str(folder),
        "format": format,
        "images": count,
        "rendered": count - len(rendered),
        "real_photos": len(photos),
        "textured_from": len(grammar.photos),
        "splits": Counter(filter(None, [*map(encoder.split, range(count)), *(each.split for each in photos.values())])),
        "classes": list(labelling.classes),
        "missing_classes": absent_from(renaming.classes(grammar.labels), labelling.classes),
        "size": list(shot.size),
        "renderer": renderer.description + ", and Eevee" * (engine == "eevee"),
        "seconds": time.monotonic() - started,
    }


def _write(
    images: Iterable[dict[Path, bytes]],
    writer: DatasetWriter,
    before: int,
    count: int,
    workers: int,
    progress: Progress,
) -> None:
    """Say early how long it will take and how large it will be, and stop early if the disk cannot hold it."""
    forecast, stored = Forecast(count, before, workers), 0
    progress(f"Rendering: {forecast(before)}", before / count)
    for fresh, files in enumerate(images, 1):
        writer.add(files)
        stored += sum(len(content) + _BLOCK // 2 for content in files.values())
        done, each = before + fresh, stored / fresh
        if fresh == _FIRST_FEW and 0 < (free := shutil.disk_usage(writer.folder).free) < each * (count - done):
            raise OutputError(
                f"The rest of the dataset needs about {data_size(each * (count - done))}, and the disk of "
                f"{writer.folder} has {data_size(free)} free. Make room or ask for fewer images, and try again."
            )
        progress(f"Rendering: {forecast(done)}; about {data_size(each * count)} in all", done / count)


def _classes_of(real: Dataset, format: str) -> tuple[str, ...]:
    task = {"masks": "segment", "classes": "classify"}.get(format, "detect")
    if not real.photographed or not real.classes_for(task):
        raise DatasetError(real.lacking(task) if real.photographed else f"{real.folder} holds labels, but no images")
    return real.classes_for(task)
