"""Square pictures for Blender's sidebar, which shows them as icons on a dark ground."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

_SIDE, _MARGIN, _FOOT = 256, 12, 34
_GROUND, _TEXT = (34, 34, 34), (215, 215, 215)
_COLOURS = {"prior": (190, 190, 190), "learned": (70, 160, 255)}


def distribution_picture(
    plot: Mapping[str, Sequence[float]], limits: Sequence[float], options: Sequence[str] | None
) -> Image.Image:
    """Histograms of the prior and the learned values, on one scale."""
    picture, draw = _blank()
    tallest, bottom = max(map(max, plot.values())), _SIDE - _FOOT
    for arm, colour in _COLOURS.items():
        edges = np.linspace(_MARGIN, _SIDE - _MARGIN, len(plot[arm]) + 1)
        tops = bottom - np.array(plot[arm]) / tallest * (bottom - _FOOT)
        outline = [*zip(np.repeat(edges, 2)[1:-1].tolist(), np.repeat(tops, 2).tolist(), strict=True)]
        draw.polygon([(_MARGIN, bottom), *outline, (_SIDE - _MARGIN, bottom)], (*colour, 110))
        draw.line(outline, colour, 3)
    _ends(draw, 6, ["Prior", "Learned"], list(_COLOURS.values()))
    _ends(draw, bottom + 6, [options[0][:10], options[-1][:10]] if options else [f"{end:.3g}" for end in limits])
    return picture


def curve_picture(points: Sequence[Mapping[str, Any]], measure: str) -> Image.Image:
    picture, draw = _blank()
    _ends(draw, 6, [measure or "No score yet", ""])
    if points:
        seconds, scores = np.array([(point["seconds"], point["score"]) for point in points]).T
        across = _MARGIN + seconds / seconds.max() * (_SIDE - 2 * _MARGIN)
        down = np.interp(scores, [scores.min() - 1e-9, scores.max() + 1e-9], [_SIDE - _FOOT - _MARGIN, _FOOT + _MARGIN])
        draw.line(line := np.column_stack([across, down]).tolist(), _COLOURS["learned"], 3)
        for point in line:
            draw.circle(point, 5 if len(line) < 30 else 1, _COLOURS["learned"])
        _ends(draw, _SIDE - _FOOT + 6, [f"{scores[0]:.3f} to {scores[-1]:.3f}", f"{seconds.max():.0f} s"])
    return picture


def samples_picture(images: Sequence[np.ndarray]) -> Image.Image:
    picture, half = _blank()[0], _SIDE // 2
    for number, image in enumerate(images[:4]):
        tile = ImageOps.pad(Image.fromarray(image), (half - 2, half - 2), color=_GROUND)
        picture.paste(tile, (number % 2 * half + 1, number // 2 * half + 1))
    return picture


def _blank() -> tuple[Image.Image, ImageDraw.ImageDraw]:
    picture = Image.new("RGB", (_SIDE, _SIDE), _GROUND)
    return picture, ImageDraw.Draw(picture, "RGBA")


def _ends(draw: ImageDraw.ImageDraw, top: float, texts: Sequence[str], colours: Sequence[Any] = (_TEXT,) * 2) -> None:
    for text, colour, left, anchor in zip(texts, colours, (_MARGIN, _SIDE - _MARGIN), ("la", "ra"), strict=True):
        draw.text((left, top), text, colour, ImageFont.load_default(20), anchor)
