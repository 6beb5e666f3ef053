"""Opens images that may be anyone's."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image

from .errors import DatasetError

MAX_PIXELS = 16_384**2
# Pillow goes by a file's contents, and would hand some other kinds to a program such as Ghostscript.
_FORMATS = ("JPEG", "PNG", "BMP", "TIFF", "WEBP", "GIF", "AVIF")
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
    except (OSError, SyntaxError, ValueError, TypeError) as error:
        raise DatasetError(f"{path}: not a readable image ({error})") from None


def check_pixels(path: Path, width: float, height: float) -> None:
    if max(width, 1) * max(height, 1) > MAX_PIXELS:
        raise _too_large(path)


def _too_large(path: Path) -> DatasetError:
    return DatasetError(f"{path}: the image is past the limit of {MAX_PIXELS:,} pixels")
