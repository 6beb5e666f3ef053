"""A folder of photos with no labels."""

from pathlib import Path

from ..errors import DatasetError
from ..files import MANIFEST
from .dataset import Dataset, Example
from .images import is_image, visible_files

_LABEL_FOLDERS = {"masks", "labels", "annotations", "label_2"}


def read(folder: Path) -> Dataset | None:
    files = visible_files(folder)
    photos = [path for path in files if is_image(path)]
    stems = {photo.stem for photo in photos}
    for path in files:
        # Taking these for plain photos would ignore someone's labels, or learn from their masks as if from photos.
        in_label_folder = _LABEL_FOLDERS & {part.lower() for part in path.relative_to(folder).parts[:-1]}
        beside_photo = path.stem in stems and path.suffix.lower() in (".txt", ".xml")
        if in_label_folder or beside_photo or path.name == MANIFEST or path.name.lower().endswith(".coco.json"):
            raise DatasetError(
                f"{folder} holds labels that lts cannot read from here, such as {path.relative_to(folder)}. Name the "
                "folder that directly holds images/ and masks/, or a COCO file; or a folder of photos alone."
            )
    return Dataset("photos", folder, [Example(photo) for photo in photos]) if photos else None
