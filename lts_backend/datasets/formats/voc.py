"""Pascal VOC: an XML file for each image."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.parsers import expat

from ...errors import DatasetError
from ...files import write_text
from ..dataset import TRAIN, Dataset, Example, Thing
from ..listing import Listing
from ..record import Encoded, Labelling, Output, Record
from .masks import finish as list_classes
from .rows import checked_box, labelled_examples, listed_first, numbers

_CORNERS = ("xmin", "ymin", "xmax", "ymax")
_LINE = "line number"  # no XML name has a space
_ROOT = re.compile(rb"<annotation[\s>]")
_TRUNCATED = 0.15


def read(listing: Listing) -> Dataset | None:
    labels = [path for path in listing.ending(".xml") if _ROOT.search(path.read_bytes())]
    if not labels:
        return None
    examples, left_out = labelled_examples(listing, labels, _example)
    if not listing.images and (sizeless := [each.image for each in examples if not each.extent]):
        raise DatasetError(f"{sizeless[0]} has neither an image nor the size of one")
    return Dataset("voc", listing.folder, examples, listed_first(listing, examples), left_out)


def _parsed(path: Path) -> ElementTree.Element:
    """Each element knows its line."""
    parser, builder = expat.ParserCreate(), ElementTree.TreeBuilder()

    def refuse(*_: object) -> None:
        raise DatasetError(f"{path}:{parser.CurrentLineNumber}: XML entities are not read")

    parser.StartElementHandler = lambda tag, _: builder.start(tag, {_LINE: str(parser.CurrentLineNumber)})
    parser.EndElementHandler, parser.CharacterDataHandler, parser.EntityDeclHandler = builder.end, builder.data, refuse
    try:
        parser.Parse(path.read_bytes(), True)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise DatasetError(f"{path}:{parser.ErrorLineNumber}: not valid XML ({error})") from None
    return builder.close()


def _example(path: Path) -> Example:
    element = root = _parsed(path)
    try:
        width, height = numbers([(root.findtext(f"size/{side}") or "").strip() or 0 for side in ("width", "height")])
        things = []
        for element in root.findall("object"):
            things.append(_thing(element))
    except ValueError as error:
        raise DatasetError(f"{path}:{element.get(_LINE)}: {error}") from None
    return Example(path, things, (width, height) if min(width, height) > 0 else None)


def _thing(element: ElementTree.Element) -> Thing:
    name, *corners = (
        " ".join((element.findtext(key) or "").split()) for key in ("name", *map("bndbox/".__add__, _CORNERS))
    )
    if not name or not all(corners):
        raise ValueError(f"an object needs a name, and a bndbox with {', '.join(_CORNERS)}")
    left, top, right, bottom = checked_box(numbers(corners))
    difficult = (element.findtext("difficult") or "").strip().lower() in ("1", "true")
    return Thing(name, (max(left - 1, 0), max(top - 1, 0), right, bottom), neutral=difficult)


def image_path(record: Record, labelling: Labelling) -> Path:
    return Path("JPEGImages", f"{record.stem}.jpg")


def encode(record: Record, labelling: Labelling) -> Encoded:
    annotation = ElementTree.Element("annotation")
    size = {"width": record.size[0], "height": record.size[1], "depth": 3}
    _fill(annotation, {"folder": "JPEGImages", "filename": f"{record.stem}.jpg", "size": size, "segmented": 0})
    for item in record.items:
        if item.kind is not None:
            left, top, right, bottom = map(round, item.box)
            corners = left + 1, top + 1, max(right, left + 1), max(bottom, top + 1)
            thing = {
                "name": labelling.classes[item.kind],
                "pose": "Unspecified",
                "truncated": int(bool(item.measured and item.measured.truncation > _TRUNCATED)),
                "difficult": int(item.neutral),
                "bndbox": dict(zip(_CORNERS, corners, strict=True)),
            }
            _fill(annotation, {"object": thing})
    ElementTree.indent(annotation)
    text = ElementTree.tostring(annotation, "unicode") + "\n"
    return Encoded({Path("Annotations", f"{record.stem}.xml"): text.encode()}, {})


def _fill(parent: ElementTree.Element, contents: dict[str, Any]) -> None:
    for tag, value in contents.items():
        child = ElementTree.SubElement(parent, tag)
        if isinstance(value, dict):
            _fill(child, value)
        else:
            child.text = str(value)


def finish(root: Path, labelling: Labelling, outputs: Iterable[Output]) -> None:
    stems = defaultdict(list)
    for split, stem, _ in outputs:
        stems[split or TRAIN].append(f"{stem}\n")
    for split, lines in stems.items():
        write_text(root / "ImageSets" / "Main" / f"{split}.txt", "".join(lines))
    list_classes(root, labelling, ())
