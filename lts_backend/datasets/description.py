"""What a generated dataset says of itself, above all whether it holds anything of the user's photos."""

from collections.abc import Collection
from pathlib import Path

from ..files import MANIFEST, read_json, write_text
from .record import Labelling

CUT_FROM = "textures cut from"  # in the manifest: the digests of photos


def contents_notice(cut_from: int, real_photos: int) -> str:
    said = []
    if cut_from:
        said.append(f"Its renders hold pieces of {cut_from:,} real photos, as textures and backdrops.")
    if real_photos:
        said.append(f"It holds {real_photos:,} real photos.")
    if not said:
        return "It was made without photo textures, and no real photo was added to it."
    return " ".join([*said, "Share it only as you would share those photos."])


def describe_dataset(folder: Path, format: str, labelling: Labelling) -> None:
    listed = "".join(f"    {name}\n" for name in labelling.classes)
    about = f"A labelled dataset in the {format} format, rendered in Blender by Learning to Simulate."
    write_text(folder / "README.md", f"{about}\n\n{labelling.notice}\n\nIts classes:\n\n{listed}")


def photos_cut_for(folder: Path) -> Collection[str]:
    """Of a generated dataset, or of one split of it."""
    for manifest in filter(Path.is_file, (folder / MANIFEST, folder.resolve().parent / MANIFEST)):
        try:
            return set(read_json(manifest)[CUT_FROM])
        except (OSError, ValueError, LookupError, TypeError, RecursionError):
            continue
    return ()
