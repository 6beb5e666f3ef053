"""The files that a grammar names: models, sets, images, sheets and stacks of pictures."""

import glob
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import DatasetError, FileError, unknown
from ..imagefile import check_pixels, high_range_size, opened
from ..stage.models.files import SUFFIXES, file_and_part, suffix_of
from ..stage.models.model import File
from ..stage.models.pictures import LARGEST_SIDE, open_stack
from ..stage.models.sheets import index_of, read_sheet
from ..yamlfile import Field
from .model_files import survey, survey_set

_IMAGES = (".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".bmp", ".hdr", ".exr")


@dataclass(frozen=True)
class Matches(Field):
    """A path with `*`, which stands for a list of files."""

    suffixes: tuple[str, ...] = ()

    def items(self, length: int | None = None) -> list[Field]:
        pattern = glob.escape(str(self.path().absolute())).replace("[*]", "*")
        paths = sorted(path for path in glob.glob(pattern) if Path(path).suffix.lower() in self.suffixes)  # noqa: PTH207
        if not paths:
            self.fail(f"no {', '.join(self.suffixes)} file matches {self.path()}")
        return [Field(path, self.file, self.line, self.keys) for path in paths]


def matching(field: Field, wanted: File) -> Matches:
    suffixes = {"model": SUFFIXES, "stack": (".npy",), "set": (".blend",)}.get(wanted.kind, _IMAGES)
    return Matches(field.value, field.file, field.line, field.keys, suffixes)


def checked_file(field: Field, wanted: File) -> tuple[str, list[str]]:
    """Its absolute path, which workers can open from anywhere, and all the files that it stands for."""
    if field.text().startswith("builtin:"):
        return field.text(wanted.built_in, "name"), []
    if wanted.built_in and "." not in field.value:
        field.fail(unknown("name", field.value, wanted.built_in))
    path = str(field.path().resolve())
    if not Path(file_and_part(path)[0]).is_file():
        field.fail(
            f"there is no file {file_and_part(path)[0]}" + " Write {choice: ...} round a pattern." * ("*" in path)
        )
    check = {"model": _model, "image": _image, "sheet": _sheet, "stack": _stack, "set": _set}[wanted.kind]
    try:
        return path, check(path)
    except (FileError, DatasetError, OSError) as error:
        field.fail(str(error))


def _model(asset: str) -> list[str]:
    if suffix_of(asset) not in SUFFIXES:
        raise FileError(f"{asset} is not a model. These are: {', '.join(SUFFIXES)}")
    return survey(asset).files


def _set(path: str) -> list[str]:
    if not path.lower().endswith(".blend"):
        raise FileError(f"{path} is not a .blend file, which a set must be")
    return survey_set(path).files


def _image(path: str) -> list[str]:
    """Blender would draw one that it cannot read in pink."""
    if size := high_range_size(Path(path)):
        check_pixels(path, *size)
    else:
        with opened(Path(path)) as image:
            if image.format in ("GIF", "AVIF"):
                raise FileError(f"{path} is not an image that Blender reads. These are: {', '.join(_IMAGES)}")
    return [path]


def _sheet(path: str) -> list[str]:
    try:
        read_sheet(path)
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise FileError(
            f"{index_of(path)} must list the pieces in {path}, as --photo-textures writes it ({error})"
        ) from None
    return [*_image(path), str(index_of(path))]


def _stack(path: str) -> list[str]:
    open_stack.cache_clear()
    try:
        stack = open_stack(path)
    except (ValueError, EOFError):
        raise FileError(f"{path} is not a NumPy .npy file") from None
    shaped = isinstance(stack, np.ndarray) and stack.ndim >= 3 and stack.shape[3:] in ((), (3,)) and stack.size
    if not shaped or stack.dtype != np.uint8 or max(stack.shape[1:3]) > LARGEST_SIDE:
        raise FileError(
            f"{path} must hold uint8 pictures, as (N, H, W) or (N, H, W, 3), of up to {LARGEST_SIDE} a side"
        )
    return [path]
