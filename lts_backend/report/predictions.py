"""A model's prediction, drawn on its photo."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..datasets.images import resize_mask
from ..datasets.palette import PALETTE
from ..render.frame import UNLABELLED
from ..tasks.labels import Labels, Prediction

_CONFIDENT = 0.3
_MARKS = np.array([(0, 0, 0), (255, 30, 30), (40, 110, 255), (40, 220, 80)])  # none, missed, wrongly claimed and right


def mistakes(photo: np.ndarray, found: Prediction, labels: Labels, classes: Sequence[str], kind: int) -> np.ndarray:
    """Where a model is wrong about one class. Its boxes are shares of the image."""
    size = photo.shape[1], photo.shape[0]
    if found.mask is not None:
        marks = resize_mask((labels.mask == kind) + 2 * ((found.mask == kind) & (labels.mask != UNLABELLED)), size)
        return np.where(marks[..., None], 0.45 * photo + 0.55 * _MARKS[marks], photo).astype(np.uint8)
    found = found._replace(boxes=None if found.boxes is None else found.boxes[found.boxes[:, 0] == kind])
    return np.asarray(drawn(photo, found, (1, 1), labels.boxes[labels.boxes[:, 0] == kind, 1:], classes))


def drawn(
    photo: np.ndarray, found: Prediction, own: tuple[int, int], truth: np.ndarray, classes: Sequence[str]
) -> Image.Image:
    """`own` is the photo's size before it was resized. True boxes, as shares of it, are thin and white."""
    image, font = Image.fromarray(photo), ImageFont.load_default(14)
    if found.mask is not None:
        image = Image.blend(image, Image.fromarray(PALETTE[resize_mask(found.mask, image.size)]), 0.5)
    draw, scale = ImageDraw.Draw(image), np.tile(image.size, 2)

    def write(at: tuple[float, float], text: str) -> None:
        draw.text(at, text, "white", font, stroke_width=2, stroke_fill="black")

    if found.boxes is not None:
        for box in truth * scale:
            draw.rectangle(box.tolist(), outline="white")
        for kind, *corners, confidence in found.boxes[found.boxes[:, -1] >= _CONFIDENT].tolist():
            left, top, right, bottom = (corners * scale / np.tile(own, 2)).tolist()
            draw.rectangle((left, top, right, bottom), outline=tuple(PALETTE[int(kind) % 255].tolist()), width=2)
            write((left, max(top - 17, 0)), f"{classes[int(kind)]} {confidence:.2f}")
    if found.counts is not None:
        write((4, 2), "\n".join(f"{name}: {count}" for name, count in zip(classes, found.counts, strict=True) if count))
    if found.kind is not None:
        write((4, 2), classes[found.kind])
    return image
