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
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    with atomic(path) as partial:
        partial.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_json(path: Path, data: Any, indent: int | None = None) -> None:
    write_text(path, json.dumps(data, indent=indent, allow_nan=False) + "\n")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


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
def claim(folder: Path, settings: Mapping[str, Any]) -> Iterator[None]:
    """Hold `folder` for one job. It must be new, empty, or left by a job with the same settings or no output."""
    manifest, wanted = folder / MANIFEST, json.loads(json.dumps({"format": _FORMAT, **settings}))
    folder.mkdir(parents=True, exist_ok=True)
    if not manifest.exists() and _holds_files(folder):
        raise OutputError(f"{folder} already holds other files. Name a new or empty folder.")
    try:
        lock = FileLock(folder / _LOCK, timeout=0).acquire()
    except Timeout:
        raise OutputError(f"Another lts command is writing {folder}. Wait for it, or name another folder.") from None
    with lock:
        changed = _changed_settings(manifest, wanted) if manifest.exists() else []
        if not _holds_files(folder):
            write_json(manifest, wanted, indent=2)
        elif changed:
            raise OutputError(
                f"{folder} was written with other settings ({', '.join(changed)}). "
                "Name a new folder, or repeat the first command to continue it."
            )
        yield


def _holds_files(folder: Path) -> bool:
    return any(entry.name != MANIFEST and not entry.name.startswith(".") for entry in folder.iterdir())


def _changed_settings(manifest: Path, wanted: dict[str, Any]) -> list[str]:
    try:
        found = read_json(manifest)
    except ValueError:
        found = None
    if not isinstance(found, dict) or not {"format", "command"} <= found.keys():
        raise OutputError(f"{manifest} was not written by lts. Name a new or empty folder.")
    return [key for key in wanted if found.get(key) != wanted[key]]
