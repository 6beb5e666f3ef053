"""One module a format.

A reader is `read(listing)`, which gives None for another format's files. A writer is `image_path(record, labelling)`,
`encode(record, labelling)`, which touches no file, and `finish(root, labelling, outputs)`.
"""

from types import ModuleType

from . import classes, coco, kitti, masks, photos, voc, yolo

READERS = (masks.read, coco.read, voc.read, kitti.read, yolo.read, classes.read, photos.read)
WRITERS: dict[str, ModuleType] = {
    "coco": coco,
    "yolo": yolo,
    "kitti": kitti,
    "voc": voc,
    "masks": masks,
    "classes": classes,
}
