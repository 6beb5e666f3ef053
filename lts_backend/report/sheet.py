"""A contact sheet: each frame beside the same frame with its labels drawn on."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..datasets.palette import PALETTE
from ..render.frame import Frame

_GAP, _LEGEND_ROW, _PAIRS_A_ROW = 6, 24, 2


def contact_sheet(frames: Sequence[Frame], classes: Sequence[str]) -> Image.Image:
    height, width = frames[0].classes.shape
    columns, rows = min(len(frames), _PAIRS_A_ROW), -(-len(frames) // _PAIRS_A_ROW)
    legend = _legend(classes, max(columns * (2 * width + _GAP) + _GAP, 320))
    sheet = Image.new("RGB", (legend.width, legend.height + rows * (height + _GAP)), "white")
    sheet.paste(legend)
    for index, frame in enumerate(frames):
        assert frame.colour is not None
        row, column = divmod(index, _PAIRS_A_ROW)
        left, top = _GAP + column * (2 * width + _GAP), legend.height + row * (height + _GAP)
        sheet.paste(Image.fromarray(frame.colour), (left, top))
        sheet.paste(_labelled(frame, frame.colour, classes), (left + width, top))
    return sheet


def _labelled(frame: Frame, colour: np.ndarray, classes: Sequence[str]) -> Image.Image:
    image = Image.blend(Image.fromarray(colour), Image.fromarray(PALETTE[frame.classes]), 0.55)
    draw = ImageDraw.Draw(image)
    for thing in frame.objects:
        if frame.graph.nodes[thing.id - 1].solid:
            left, top, right, bottom = thing.box
            draw.rectangle(
                (left, top, right - 1, bottom - 1), outline=tuple(PALETTE[classes.index(thing.label)].tolist())
            )
    draw.text((4, 2), str(frame.graph.index), "white", ImageFont.load_default(13), stroke_width=1, stroke_fill="black")
    return image


def _legend(classes: Sequence[str], width: int) -> Image.Image:
    image, font = Image.new("RGB", (width, _LEGEND_ROW * (len(classes) + 2)), "white"), ImageFont.load_default(14)
    draw, left, top = ImageDraw.Draw(image), _GAP, _GAP
    for name, colour in zip(classes, PALETTE.tolist(), strict=False):
        length = round(font.getlength(name)) + 34
        if left + length > width and left > _GAP:
            left, top = _GAP, top + _LEGEND_ROW
        draw.rectangle((left, top + 1, left + 14, top + 15), tuple(colour))
        draw.text((left + 19, top), name, "black", font)
        left += length
    return image.crop((0, 0, width, top + _LEGEND_ROW))
