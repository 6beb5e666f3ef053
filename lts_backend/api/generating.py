"""`lts generate`."""

import time
from pathlib import Path
from typing import Any

from ..datasets.formats import WRITERS, DatasetWriter
from ..errors import LtsError, OutputError, unknown
from ..files import claim
from ..grammar.schema import Grammar
from ..progress import Progress, silent
from ..render.frame import Quality, Shot
from ..render.hardware import Hardware
from ..render.pool import Renderer
from .arguments import as_grammar, check_seed, checked_size, grammar_digest

_MOST_IMAGES = 10_000_000


def generate(
    grammar: Grammar | str | Path,
    count: int,
    out: str | Path,
    *,
    format: str = "coco",
    size: tuple[int, int] | None = None,
    quality: Quality = "final",
    occlusion: bool = False,
    seed: int = 0,
    hardware: Hardware | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Render a labelled dataset into `out`. Repeating a call continues it, and a larger count extends it."""
    started, grammar, folder = time.monotonic(), as_grammar(grammar), Path(out)
    check_seed(seed)
    for kind, word, valid in (("format", format, WRITERS), ("quality", quality, ("draft", "final"))):
        if word not in valid:
            raise LtsError(unknown(kind, word, valid))
    if not 1 <= count <= _MOST_IMAGES:
        raise LtsError(f"The number of images must be 1 to {_MOST_IMAGES:,}.")
    if not grammar.classes:
        raise LtsError(f"{grammar.file}: no rule has a label, so the dataset would have no labels.")
    if occlusion and format == "masks":
        raise LtsError("Mask folders have no place for occlusion. Use the coco format.")
    shot = Shot(checked_size(size or grammar.size), quality, objects=format != "masks", occlusion=occlusion)
    settings = {"command": "generate", "grammar": grammar_digest(grammar), "dataset format": format}
    with claim(folder, {**settings, "size": shot.size, "quality": quality, "occlusion": occlusion, "seed": seed}):
        writer = DatasetWriter(folder, format, grammar.classes)
        written = writer.written()
        if written and max(written) >= count:
            raise OutputError(
                f"{folder} already holds {max(written) + 1} images. Ask for as many, or name a new folder."
            )
        wanted = (index for index in range(count) if index not in written)
        with Renderer(hardware) as renderer:
            for done, frame in enumerate(renderer.frames(grammar, wanted, shot, seed), len(written) + 1):
                writer.add(frame)
                progress(f"Rendering: {done:,} of {count:,}", done / count)
        writer.finish(count)
    return {
        "out": str(folder),
        "format": format,
        "images": count,
        "rendered": count - len(written),
        "classes": list(grammar.classes),
        "size": list(shot.size),
        "renderer": renderer.description,
        "seconds": time.monotonic() - started,
    }
