"""A folder of photos with no labels."""

from ...errors import DatasetError
from ..dataset import Dataset, Example
from ..images import is_image
from ..listing import LABEL_FOLDERS, Listing

_LABEL_SUFFIXES = (".txt", ".xml", ".json")
_LABEL_FILES = (".coco.json", "annotations.xml", "annotations.csv", "_classes.csv", "_mask.png")


def read(listing: Listing) -> Dataset | None:
    refuse_labels(listing)
    examples = [Example(photo, split=listing.split(photo)) for photo in listing.images]
    return Dataset("photos", listing.folder, examples) if examples else None


def refuse_labels(listing: Listing) -> None:
    """Reading on would ignore someone's labels, or learn from their masks as if from photos."""
    stems = {photo.stem for photo in listing.images}
    for path in listing.files:
        textual = path.suffix.lower() in _LABEL_SUFFIXES
        in_label_folder = (textual or is_image(path)) and not LABEL_FOLDERS.isdisjoint(listing.folders(path))
        if in_label_folder or (textual and path.stem in stems) or path.name.lower().endswith(_LABEL_FILES):
            raise DatasetError(
                f"{listing.folder} holds labels that lts cannot read, such as {listing.name(path)}. Export them as "
                "COCO, YOLO, KITTI, Pascal VOC or masks, or name a folder of photos alone."
            )
