"""`lts preview`."""

from pathlib import Path
from typing import Any

from PIL.PngImagePlugin import PngInfo

from ..errors import DatasetError, LtsError, OutputError
from ..files import atomic
from ..grammar.schema import Grammar
from ..imagefile import opened
from ..progress import Forecast, Progress, silent
from ..render.frame import Engine, Shot
from ..render.hardware import Hardware
from ..render.pool import Renderer
from ..report.sheet import contact_sheet
from .arguments import as_grammar, check_seed, checked_engine, checked_size, fitted_size

_TILE_WIDTH, _MOST_SCENES, _MOST_PIXELS = 384, 100, 40_000_000
_SIGNATURE = "Software", "lts preview"


def preview(
    grammar: Grammar | str | Path,
    out: str | Path = "preview.png",
    *,
    count: int = 8,
    size: tuple[int, int] | None = None,
    engine: Engine = "cycles",
    seed: int = 0,
    hardware: Hardware | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Write a contact sheet of the first scenes, with their labels. Only an earlier sheet is ever overwritten."""
    grammar, path = as_grammar(grammar, hardware), Path(out)
    check_seed(seed)
    size = checked_size(size or fitted_size(grammar.size, _TILE_WIDTH))
    if not 1 <= count <= _MOST_SCENES or count * size[0] * size[1] > _MOST_PIXELS:
        raise LtsError(f"A contact sheet holds 1 to {_MOST_SCENES} scenes, and {_MOST_PIXELS:,} pixels of them.")
    if path.suffix.lower() != ".png":
        raise OutputError(f"{path}: a contact sheet's name must end in .png")
    if path.exists() and not _is_sheet(path):
        raise OutputError(f"{path} exists and is not a contact sheet. Name another file.")
    frames, shot = [], Shot(size, engine=checked_engine(engine))
    with Renderer(hardware, scenes=count) as renderer:
        forecast = Forecast(count, together=renderer.crew.size)
        for frame in renderer.frames(grammar, range(count), shot, seed):
            frames.append(frame)
            progress(f"Rendering: {forecast(len(frames))}", len(frames) / count)
    signed = PngInfo()
    signed.add_text(*_SIGNATURE)
    with atomic(path) as partial:
        contact_sheet(frames, grammar.classes).save(partial, "PNG", pnginfo=signed)
    return {"out": str(path), "scenes": count, "renderer": renderer.description}


def _is_sheet(path: Path) -> bool:
    try:
        with opened(path) as image:
            return _SIGNATURE in image.info.items()
    except DatasetError:
        return False
