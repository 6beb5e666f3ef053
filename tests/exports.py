"""The same three labelled photos, laid out as each tool exports them."""

import json

import numpy as np
from PIL import Image

CLASSES = ("Vis à bois", "nut")
SIZE = 40, 20
# Each photo's split, and its objects as a class and a box on pixel edges.
PHOTOS = {
    "été 1": ("train", [(0, (4, 2, 20, 10)), (1, (30, 10, 40, 20))]),
    "b": ("val", [(1, (10, 4, 14, 8))]),
    "c": ("test", [(0, (20, 10, 30, 18))]),
}


def put(path, text):
    """As Windows saves it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(("\ufeff" + text + "\n\n").replace("\n", "\r\n").encode())


def photo(path, name):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.random.default_rng(ord(name[0])).integers(0, 255, (*SIZE[::-1], 3), dtype=np.uint8)).save(path)
    (path.parent / ".DS_Store").write_text("junk")


def yolo_rows(things):
    return "\n".join(f"{k} {(a + c) / 80} {(b + d) / 40} {(c - a) / 40} {(d - b) / 20}" for k, (a, b, c, d) in things)


def coco_text(files, first=1, categories=(), sized=True, **more):
    """`files` has each photo's name in the JSON."""
    size = dict(zip(("width", "height"), SIZE if sized else (None, None), strict=True))
    images = [{"id": at, "file_name": file, **size} for at, file in enumerate(files.values())]
    annotations = [
        {"image_id": at, "category_id": kind + first, "bbox": [a, b, c - a, d - b], **more}
        for at, name in enumerate(files)
        for kind, (a, b, c, d) in PHOTOS[name][1]
    ]
    categories = [*categories, *({"id": at, "name": n, "supercategory": "nut"} for at, n in enumerate(CLASSES, first))]
    return json.dumps({"images": images, "annotations": annotations, "categories": categories})


def voc_text(things):
    corners = "<bndbox><xmin>{}</xmin><ymin>{}</ymin><xmax>{}.0</xmax><ymax>{}</ymax></bndbox>".format
    part = f"<part><name>head</name>{corners(1, 1, 2, 2)}</part>"
    objects = (
        f"<object>{part}<name>{CLASSES[k]}</name>{corners(a + 1, b + 1, c, d)}</object>\n" for k, (a, b, c, d) in things
    )
    return f"<annotation>\n<size><width>40</width><height>20</height></size>\n{''.join(objects)}</annotation>"


def mask_of(things):
    mask = np.zeros(SIZE[::-1], dtype=np.uint8)
    for kind, (left, top, right, bottom) in things:
        mask[top:bottom, left:right] = kind + 1
    return mask


def roboflow_names():
    for name, (split, things) in PHOTOS.items():
        yield name, split.replace("val", "valid"), f"{name}_jpg.rf.{ord(name[0]):032x}", things


def roboflow_yolo(folder):
    entries = "train: ../train/images\nval: ../valid/images\ntest: ../test/images\ndownload: import os"
    put(folder / "data.yaml", f"{entries}\nnames: {list(CLASSES)}")
    put(folder / "README.roboflow.txt", "Exported.")
    for name, split, stem, things in roboflow_names():
        photo(folder / split / "images" / f"{stem}.jpg", name)
        put(folder / split / "labels" / f"{stem}.txt", yolo_rows(things))


def roboflow_darknet(folder):
    for name, split, stem, things in roboflow_names():
        photo(folder / split / f"{stem}.JPG", name)
        put(folder / split / f"{stem}.TXT", yolo_rows(things))
        put(folder / split / "_darknet.labels", "\n".join(CLASSES))


def roboflow_coco(folder):
    for name, split, stem, _ in roboflow_names():
        photo(folder / split / f"{stem}.jpg", name)
        parent = {"id": 0, "name": "nut", "supercategory": "none"}
        put(folder / split / "_annotations.coco.json", coco_text({name: f"{stem}.jpg"}, categories=[parent]))


def roboflow_voc(folder):
    for name, split, stem, things in roboflow_names():
        photo(folder / split / f"{stem}.jpg", name)
        put(folder / split / f"{stem}.xml", voc_text(things))


def roboflow_masks(folder):
    for name, split, stem, things in roboflow_names():
        photo(folder / split / f"{stem}.jpg", name)
        Image.fromarray(mask_of(things)).save(folder / split / f"{stem}_mask.png")
        put(folder / split / "_classes.csv", f"Pixel Value, Class\n0, background\n1, {CLASSES[0]}\n2, nut")


def cvat_coco(folder):
    for name, (split, _) in PHOTOS.items():
        subset = {"train": "Train", "val": "Validation", "test": "Test"}[split]
        photo(folder / "images" / subset / "frame_0.PNG", name)
        text = coco_text({name: "frame_0.PNG"}, iscrowd=1, attributes={})
        put(folder / "annotations" / f"instances_{subset}.json", text)


def cvat_voc(folder):
    for name, (split, things) in PHOTOS.items():
        photo(folder / "JPEGImages" / f"{name}.jpg", name)
        put(folder / "Annotations" / f"{name}.xml", voc_text(things))
        put(folder / "ImageSets" / "Main" / f"{split}.txt", name)
    put(folder / "labelmap.txt", "# label:color_rgb:parts:actions\nnut:1,2,3::")


def cvat_masks(folder):
    colours = np.array([(0, 0, 0), (250, 50, 83), (1, 1, 1)], dtype=np.uint8)
    for name, (split, things) in PHOTOS.items():
        photo(folder / "JPEGImages" / f"{name}.jpg", name)
        for kind in ("SegmentationClass", "SegmentationObject"):
            (folder / kind).mkdir(exist_ok=True)
            Image.fromarray(colours[mask_of(things)]).save(folder / kind / f"{name}.png")
        put(folder / "ImageSets" / "Segmentation" / f"{split}.txt", name)
    put(folder / "labelmap.txt", f"# label:color_rgb\nbackground:0,0,0::\n{CLASSES[0]}:250,50,83::\nnut:1,1,1::")


def darknet(folder):
    put(folder / "obj.names", "\n".join(CLASSES))
    for name, (split, things) in PHOTOS.items():
        photo(folder / "obj" / f"{name}.jpg", name)
        put(folder / "obj" / f"{name}.txt", yolo_rows(things))
        put(folder / f"{split}.txt", f"data\\obj\\{name}.jpg")


def ultralytics(folder):
    places = {"train": "images/day", "val": "images/night", "test": "images/fog"}
    names = f"names:\n  1: nut\n  0: {CLASSES[0]}"
    put(folder / "set.YML", f"train: [images/day]\nval: /home/someone/set/images/night\ntest: kept.txt\n{names}")
    put(folder / "kept.txt", "./images/fog/c.png")
    for name, (split, things) in PHOTOS.items():
        photo(folder / places[split] / f"{name}.png", name)
        put(folder / places[split].replace("images", "labels") / f"{name}.txt", yolo_rows(things))


def kitti(folder):
    for name, (split, things) in PHOTOS.items():
        part = folder / {"train": "training", "val": "val", "test": "testing"}[split]
        photo(part / "image_2" / "000000.png", name)
        rows = (f"{CLASSES[k].replace(' ', '_')} 0 0 0 {a} {b} {c} {d} 1 1 1 0 0 9 0" for k, (a, b, c, d) in things)
        put(part / "label_2" / "000000.txt", "\n".join(rows))


def label_studio_coco(folder):
    for name in PHOTOS:
        photo(folder / "images" / f"{name}.jpg", name)
    files = {name: f"..\\..\\label-studio\\upload\\1\\{name}.jpg" for name in PHOTOS}
    put(folder / "result.json", coco_text(files, first=0, sized=False))


def label_studio_yolo(folder):
    put(folder / "classes.txt", "\n".join(CLASSES))
    put(folder / "notes.json", '{"categories": []}')
    for name, (_, things) in PHOTOS.items():
        photo(folder / "images" / f"{name}.jpg", name)
        put(folder / "labels" / f"{name}.txt", yolo_rows(things))


def run_lengths(folder):
    """COCO, with a mask in each of its two forms."""
    photo(folder / "a.png", next(iter(PHOTOS)))
    masks = [{"size": SIZE[::-1], "counts": counts} for counts in ([40, 20, 740], "X1d0Tg0")]
    things = [{"image_id": 1, "category_id": 1, "segmentation": each} for each in masks]
    image = {"id": 1, "file_name": "a.png"}
    put(
        folder / "a.json",
        json.dumps({"images": [image], "annotations": things, "categories": [{"id": 1, "name": "a"}]}),
    )
