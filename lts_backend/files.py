"""Writing that never leaves half a file, and never touches a folder that holds something else."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from .errors import OutputError

MANIFEST = "lts.json"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "lts").expanduser()
_LOCK = ".lts.lock"
_FORMAT = 1


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Give a hidden name to write to, which becomes `path` once the writing succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.unlink(missing_ok=True)  # one that is there may be a link to another file
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        error.filename = error.filename or str(path)  # a full disk names none
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    with atomic(path) as partial:
        partial.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="replace"))  # a file's name may be no valid text


def write_json(path: Path, data: Any, indent: int | None = None) -> None:
    write_text(path, json.dumps(data, indent=indent, allow_nan=False) + "\n")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def read_stored(path: Path, keys: Iterable[str]) -> dict[str, Any]:
    """JSON that lts wrote in an output folder, with at least these keys."""
    try:
        found = read_json(path) if path.is_file() else None
    except (ValueError, RecursionError):
        found = None
    if not isinstance(found, dict) or not found.keys() >= set(keys):
        raise OutputError(f"{path} is damaged, or was not written by lts. Remove it, or name a new or empty folder.")
    return found


def digest_of(paths: Iterable[str | Path]) -> str:
    """Of the files' contents, in order. A missing file counts as empty."""
    digest = hashlib.sha256()
    for path in filter(Path.is_file, map(Path, paths)):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def reference(path: Path, folder: Path, within: Path | None = None) -> str:
    """How a file in `folder` names `path`: relatively if both are `within` one folder, by default its parent."""
    path, folder = path.resolve(), folder.resolve()
    near = path.is_relative_to(within.resolve() if within else folder.parent)
    return Path(os.path.relpath(path, folder)).as_posix() if near else str(path)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make `folder`, and keep other commands from writing it."""
    if folder.exists() and not folder.is_dir():
        raise OutputError(f"{folder} is a file. Name a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / _LOCK, timeout=0).acquire()
    except Timeout:
        raise OutputError(f"Another lts command is writing {folder}. Wait for it, or name another folder.") from None
    with lock:
        yield


@contextmanager
def claim(folder: Path, settings: Mapping[str, Any]) -> Iterator[None]:
    """Hold `folder` for one job. It must be new, empty, or left by a job with the same settings or no output."""
    manifest, wanted = folder / MANIFEST, json.loads(json.dumps({"format": _FORMAT, **settings}))
    if folder.is_dir() and not manifest.exists() and _holds_files(folder):
        raise OutputError(f"{folder} already holds other files. Name a new or empty folder.")
    with locked(folder):
        changed = _changed_settings(manifest, wanted) if manifest.exists() else []
        if not _holds_files(folder):
            write_json(manifest, wanted, indent=2)
        elif changed:
            raise OutputError(
                f"{folder} was written with other settings ({', '.join(changed)}). "
                "Name a new folder, or repeat the first command to continue it."
            )
        for parent, folders, _ in os.walk(folder):
            check_inside(folder, (Path(parent, name) for name in folders))
        yield


def write_new(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Writes nothing if one of the files is there with other contents."""
    with locked(folder):
        check_inside(folder, ((folder / name).parent for name in contents))
        for name, content in contents.items():
            if (folder / name).exists() and (folder / name).read_bytes() != content:
                raise OutputError(f"{folder / name} already exists. Name another folder.")
        for name, content in contents.items():
            write_bytes(folder / name, content)


def check_inside(folder: Path, paths: Iterable[Path]) -> None:
    """Someone else's folder may hold links, which writing would follow."""
    for path in paths:
        if not path.resolve().is_relative_to(folder.resolve()):
            raise OutputError(f"{path} leads out of {folder} by a link. Put a copy in the link's place.")


def _holds_files(folder: Path) -> bool:
    return any(entry.name != MANIFEST and not entry.name.startswith(".") for entry in folder.iterdir())


def _changed_settings(manifest: Path, wanted: dict[str, Any]) -> list[str]:
    found = read_stored(manifest, ("format", "command"))
    return [key for key in wanted if found.get(key) != wanted[key]]
