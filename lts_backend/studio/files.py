"""Keeps a draft and its file apart until the artist saves, and never loses either."""

import hashlib
from pathlib import Path
from typing import Any

from .. import yamlfile
from ..errors import OutputError
from ..files import write_text
from ..grammar.reader import parse_grammar
from ..grammar.writer import save_grammar
from ..stage.paths import unused

_written: set[str] = set()  # an undo can take a draft back to before a save, which is then no stranger's change


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def reconciled(file: str, draft: str, base: str) -> tuple[str, str, bool]:
    """The draft, the digest of the file as the draft knows it, and whether someone has changed both."""
    if base and not Path(file).exists():
        return draft, "absent", False
    on_disk = yamlfile.read_text(Path(file))
    if (found := digest(on_disk)) == base or on_disk == draft or (base and found in _written):
        return draft, found, False
    if not base or digest(draft) == base:
        return on_disk, found, False
    return draft, base, True


def save(file: str, draft: str, base: str, overwrite: bool = False, to: str | None = None) -> dict[str, Any]:
    """Overwriting keeps the other version beside the file."""
    path, kept = Path(to or file), None
    if path.suffix.lower() not in (".yaml", ".yml"):  # a .blend from anyone holds both the draft and its path
        raise OutputError(f"A grammar's name must end in .yaml, and {path.name} does not. Save it under a new name.")
    if path != Path(file):
        if path.exists():
            raise OutputError(f"{path} already exists. Name a new file.")
        save_grammar(parse_grammar(draft, file), path, f"{path.stem}.safetensors")
        return {"file": str(path), "kept": None}
    _, found, conflict = reconciled(file, draft, base)
    if conflict and not overwrite:
        raise OutputError(f"{path.name} has changed on disk. Reload it, save under a new name, or overwrite it.")
    if conflict:
        kept = unused(path.with_stem(f"{path.stem}-replaced"))
        kept.write_bytes(path.read_bytes())
    if conflict or digest(draft) not in (found, base):
        write_text(path, draft)
        _written.add(digest(draft))
    return {"file": file, "kept": kept and str(kept)}
