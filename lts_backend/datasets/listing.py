"""A dataset's files, found once: which are images, which image each label file is for, and their splits."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import filterfalse
from pathlib import Path, PurePosixPath

from ..errors import DatasetError
from ..files import MANIFEST
from .dataset import SPLITS
from .images import is_image
from .names import plain_name

_SPLIT = re.compile(r"(?:obj_)?(train|val|test)(?:ing|id|idation)?(?:_data|\d*)")
# Folders that say what their files are, and not which images they belong to.
MASK_FOLDERS = frozenset({"masks", "segmentationclass", "segmentationobject"})
LABEL_FOLDERS = MASK_FOLDERS | {"labels", "annotations", "label_2", "calib"}
_ROLES = LABEL_FOLDERS | {"images", "jpegimages", "image_2"}
_LARGEST_TEXT = 64_000_000


def split_named(name: str) -> str | None:
    return match[1] if (match := _SPLIT.fullmatch(plain_name(name))) else None


def visible_files(folder: Path) -> list[Path]:
    """All files under a folder but hidden ones and lts's own output, with frame 9 before frame 10."""
    files, seen = list[str](), set[str]()
    for parent, folders, names in os.walk(folder, followlinks=True):
        if MANIFEST in names and seen:  # renders must not pass for the user's photos
            folders.clear()
            continue
        seen.add(os.path.realpath(parent))
        folders[:] = [
            name
            for name in sorted(folders)
            if not name.startswith((".", "__MACOSX"))
            and not (name == "scenes" and MANIFEST in names)
            and os.path.realpath(f"{parent}/{name}") not in seen
        ]
        files += filterfalse(_endless, (f"{parent}/{name}" for name in names if not name.startswith(".")))
    return list(map(Path, sorted(files, key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(20), path))))


def _endless(path: str) -> bool:
    """A pipe or a device, which reading might never finish."""
    return not os.path.isfile(path) and os.path.exists(path)  # noqa: PTH110, PTH113


def text_rows(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, each with its number."""
    if path.stat().st_size > _LARGEST_TEXT:
        raise DatasetError(f"{path}: larger than the limit of {_LARGEST_TEXT:,} bytes")
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise DatasetError(f"{path}: not UTF-8 text. Save it as UTF-8.") from None
    return ((number, line.strip()) for number, line in enumerate(lines, 1) if line.strip())


def as_written(name: str) -> PurePosixPath:
    """A path that a label file gives, which may come from another machine."""
    return PurePosixPath(name.replace("\\", "/"))


class Listing:
    def __init__(self, folder: Path) -> None:
        self.folder, self.files = folder, visible_files(folder)
        self.beside: set[Path] = set()  # files outside the folder that describe it
        self._depth = len(folder.parts)
        self.images = [path for path in self.files if is_image(path) and MASK_FOLDERS.isdisjoint(self.folders(path))]

    def folders(self, path: Path) -> tuple[str, ...]:
        """Those between the dataset's own and a file, by plain name."""
        return _plain(path.parts[self._depth : -1])

    def name(self, path: Path) -> str:
        return "/".join(path.parts[self._depth :])

    def leave_out(self, masks: Sequence[Path]) -> None:
        """Before any pairing: these files are no photos."""
        self.images = list(filterfalse(set(masks).__contains__, self.images))

    def ending(self, *suffixes: str) -> list[Path]:
        return [path for path in self.files if path.name.lower().endswith(suffixes)]

    def describing(self, pattern: str, fits: Callable[[Path], bool] = bool) -> list[Path]:
        """Files with such a name. One split of an export shares those at the export's root."""
        above = self.folder.resolve().parent
        shared = sorted(filter(Path.is_file, above.iterdir())) if split_named(self.folder.resolve().name) else []
        for files in (self.files, shared):
            if found := [path for path in files if re.fullmatch(pattern, path.name.lower()) and fits(path)]:
                self.beside.update(() if files is self.files else found)
                return found
        return []

    def image_for(self, label: Path, *names: str) -> Path | None:
        """The image that a label file is for: by default, the one with its stem. It is always one of the dataset's."""
        split, written = self._folder_split(label), [as_written(name) for name in names or [label.name]]
        for name in written:
            place = _place((*self.folders(label), *_plain(name.parts[:-1])), name.stem)
            if found := self._by_place.get(place):
                return _one(found, name)
        for name in written:
            found = self._by_stem.get(plain_name(name.stem), [])
            if len(found) == 1 and (None in (split, own := self._folder_split(found[0])) or split == own):
                return found[0]
        return None

    def paired(self, labels: Sequence[Path], suffix: str = "") -> tuple[dict[Path, Path], dict[str, str]]:
        """Each image's label file, and those left out. A label's stem may add a suffix to its image's."""
        found: dict[Path, Path] = {}
        left_out = {}
        for label in labels:
            shortened = re.sub(f"{suffix}(?=\\.\\w+$)", "", label.name, flags=re.IGNORECASE)
            if (image := self.image_for(label, *dict.fromkeys([label.name, shortened]))) is None:
                left_out[self.name(label)] = "it has no image"
                continue
            if (other := found.setdefault(image, label)) != label:
                own = [each for each in (label, other) if self._room(each) == self._room(image)]
                if len(own) != 1:
                    raise DatasetError(f"{label} and {other} both label {image}. Remove one of them.")
                found[image] = own[0]
                left_out[self.name(other if own[0] == label else label)] = "it has no image"
        return found, left_out

    def split(self, image: Path) -> str | None:
        return self._folder_split(image) or self._listed_splits.get(plain_name(image.stem))

    def _folder_split(self, path: Path) -> str | None:
        return next(filter(None, map(split_named, self.folders(path))), None)

    def _room(self, path: Path) -> tuple[str, ...]:
        return _place(self.folders(path), "")

    @cached_property
    def _listed_splits(self) -> dict[str, str]:
        """From lists such as `train.txt`. An image that several list goes to the one that is kept most apart."""
        lists = [(split, path) for path in self.ending(".txt") if (split := split_named(path.stem))]
        return {
            plain_name(as_written(line).stem if is_image(Path(line)) else line): split
            for split, path in sorted(lists, key=lambda pair: SPLITS.index(pair[0]))
            if plain_name(path.stem) not in self._by_stem
            for _, line in text_rows(path)
        }

    @cached_property
    def _by_place(self) -> dict[tuple[str, ...], list[Path]]:
        return _grouped((_place(self.folders(path), path.stem), path) for path in self.images)

    @cached_property
    def _by_stem(self) -> dict[str, list[Path]]:
        return _grouped((plain_name(path.stem), path) for path in self.images)


@lru_cache(maxsize=1024)
def _plain(parts: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(plain_name, parts))


def _place(folders: Sequence[str], stem: str) -> tuple[str, ...]:
    return (*(name for name in folders if name not in _ROLES), plain_name(stem))


def _grouped(pairs: Iterable[tuple]) -> dict:
    groups = defaultdict(list)
    for key, path in pairs:
        groups[key].append(path)
    return dict(groups)


def _one(images: list[Path], name: PurePosixPath) -> Path:
    exact = [path for path in images if plain_name(path.name) == plain_name(name.name)] or images
    if len(exact) > 1:
        raise DatasetError(f"{exact[0]} and {exact[1].name} have the same stem, so labels cannot be paired with them")
    return exact[0]
