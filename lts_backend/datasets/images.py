"""Image files."""

import zlib
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps

from ..imagefile import opened

_SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp"}


def is_image(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES


def image_size(path: Path) -> tuple[int, int]:
    """Width and height, as EXIF orientation turns the photo."""
    with opened(path) as image:
        # Looking for EXIF in a PNG that has none decodes all its pixels.
        tagged = image.format != "PNG" or "exif" in image.info
        sideways = tagged and image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        return (image.height, image.width) if sideways else image.size


def read_photo(path: Path, size: tuple[int, int]) -> np.ndarray:
    """(H, W, 3) uint8, upright and resized."""
    with opened(path) as stored:
        image = ImageOps.exif_transpose(stored)
        if image.mode.startswith("I"):  # converting would clip 16-bit grey to white
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        return np.asarray(image.convert("RGB").resize(size, Image.Resampling.BICUBIC))


def resize_mask(mask: np.ndarray, size: tuple[int, ...]) -> np.ndarray:
    """By nearest neighbour, over the last two axes."""
    columns, rows = (
        ((np.arange(new) + 0.5) * old / new).astype(int) for new, old in zip(size, mask.shape[::-1], strict=False)
    )
    return mask[..., rows[:, None], columns]


def image_bytes(pixels: Image.Image, suffix: str) -> bytes:
    """A JPEG or a PNG."""
    if suffix == ".jpg":
        pixels.save(encoded := BytesIO(), "JPEG", quality=95, subsampling=0)
    else:  # in a third of the time, and on photos no larger
        pixels.save(encoded := BytesIO(), "PNG", compress_type=zlib.Z_RLE)
    return encoded.getvalue()
