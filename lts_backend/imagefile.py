"""Opens images that may be anyone's."""

import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from PIL import Image

from .errors import DatasetError

MAX_PIXELS = 16_384**2
# Pillow goes by a file's contents, and would hand some other kinds to a program such as Ghostscript.
_FORMATS = ("JPEG", "PNG", "BMP", "TIFF", "WEBP", "GIF", "AVIF")
_UNREADABLE = OSError, SyntaxError, ValueError, TypeError, NotImplementedError
_HEADER_BYTES = 1_000_000
# Its own limit, which is twice this setting, would refuse a phone's largest photos.
Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS and max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)


@contextmanager
def opened(path: Path) -> Iterator[Image.Image]:
    try:
        with Image.open(path, formats=_FORMATS) as image:
            check_pixels(path, *image.size)
            yield image
    except Image.DecompressionBombError:
        raise _too_large(path) from None
    except _UNREADABLE as error:
        raise DatasetError(f"{path}: not a readable image ({error})") from None


def high_range_size(path: Path) -> tuple[int, int] | None:
    """Of a Radiance or OpenEXR image, which Pillow does not read."""
    with path.open("rb") as file:
        head = file.read(_HEADER_BYTES)
    if head.startswith(b"#?") and (sides := re.search(rb"\n[-+][XY] (\d{1,9}) [-+][XY] (\d{1,9})", head)):
        return int(sides[2]), int(sides[1])
    if head.startswith(b"v/1\x01") and (window := re.search(rb"(?s)dataWindow\0box2i\0.{4}(.{16})", head)):
        left, top, right, bottom = struct.unpack("<4i", window[1])
        return right - left + 1, bottom - top + 1
    return None


def check_texture(path: Path, name: str) -> None:
    """Refuses one past the limit by its header. Whether it is an image at all is for Blender to say."""
    if size := high_range_size(path):
        check_pixels(name, *size)
        return
    try:
        with suppress(*_UNREADABLE), Image.open(path, formats=(*_FORMATS, "TGA", "DDS", "PSD", "JPEG2000")) as image:
            check_pixels(name, *image.size)
    except Image.DecompressionBombError:
        raise _too_large(name) from None


def check_pixels(path: Path | str, width: float, height: float) -> None:
    if max(width, 1) * max(height, 1) > MAX_PIXELS:
        raise _too_large(path)


def _too_large(path: Path | str) -> DatasetError:
    return DatasetError(f"{path}: the image is past the limit of {MAX_PIXELS:,} pixels")
