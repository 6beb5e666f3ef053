"""What a scene stores, so that undo and the .blend keep it: the draft, the edits on their way to it, and settings."""

import json
from math import degrees, radians
from pathlib import Path
from typing import Any

import bpy
from bpy import props

from . import session

_PATHS = {"options": {"PATH_SUPPORTS_BLEND_RELATIVE"}} if bpy.app.version >= (4, 5) else {}


def _asked(self: Any, context: Any) -> None:
    session.step()


def _use_photo_textures(self: Any, used: bool) -> None:
    session.edit(self, "use_photo_textures", used=used, photos=self.photo_folder(), labelled=self.labelled)


def _widget(make: Any, read: Any, write: Any, blank: Any, **options: Any) -> Any:
    """A property with no storage. It shows its slot's value, and turns a change into an edit of that value alone."""

    def get(self: Any) -> Any:
        slot = session.slot(self.number)
        return read(self, slot["value"]) if slot and isinstance(slot["value"], type(blank) | kind) else blank

    def put(self: Any, value: Any) -> None:
        if (slot := session.slot(self.number)) and value != get(self):
            slot["value"] = write(self, value)
            session.edit(self.id_data.lts, "set_value", keys=slot["keys"], value=slot["value"])

    kind = int if isinstance(blank, float) else type(blank)
    return make(name="Value", get=get, set=put, **options)


def _same(self: Any, value: Any) -> Any:
    return value


def _metres(self: Any) -> float:
    units = self.id_data.unit_settings
    return 1.0 if units.system == "NONE" else units.scale_length


def _options(self: Any, context: Any, typed: str) -> list[str]:
    return slot["options"] if (slot := session.slot(self.number)) else []


class Slot(bpy.types.PropertyGroup):
    """One of the form's widgets, in each shape that it may take."""

    number: props.IntProperty()
    as_number: _widget(props.FloatProperty, _same, _same, 0.0, precision=3)
    as_share: _widget(props.FloatProperty, _same, _same, 0.0, precision=3, soft_min=0, soft_max=1, subtype="FACTOR")
    as_length: _widget(
        props.FloatProperty,
        lambda self, metres: metres / _metres(self),
        lambda self, units: units * _metres(self),
        0.0,
        precision=3,
        subtype="DISTANCE",
    )
    as_angle: _widget(
        props.FloatProperty,
        lambda _, each: radians(each),
        lambda _, each: degrees(each),
        0.0,
        subtype="ANGLE",
        step=100,
    )
    as_whole: _widget(props.IntProperty, _same, _same, 0)
    as_flag: _widget(props.BoolProperty, _same, _same, False)
    as_colour: _widget(
        props.FloatVectorProperty,
        _same,
        lambda _, colour: [round(each, 4) for each in colour],
        [0.0, 0.0, 0.0],
        subtype="COLOR_GAMMA",
        min=0,
        max=1,
    )
    as_text: _widget(props.StringProperty, _same, _same, "")
    as_word: _widget(props.StringProperty, _same, _same, "", search=_options)
    as_file: _widget(
        props.StringProperty,
        _same,
        lambda _, path: bpy.path.abspath(path) if path.startswith("//") else path,
        "",
        subtype="FILE_PATH",
        **_PATHS,
    )


class Row(bpy.types.PropertyGroup):
    """Of a list. It holds only the name that the list's filter reads."""


def _selected_row(self: Any) -> int:
    places, selected = [row["place"] for row in session.view().get("tree", ())], json.loads(self.selected)
    return places.index(selected) if selected in places else 0


def _select_row(self: Any, index: int) -> None:
    if 0 <= index < len(rows := session.view().get("tree", ())):
        self.selected = json.dumps(rows[index]["place"])
        session.step()


def _rename(self: Any, name: str) -> None:
    session.edit(self, "rename", place=json.loads(self.selected), name=name)


def _items(**described: str) -> list[tuple[str, str, str]]:
    return [(key, *text.split(": ", 1)) for key, text in described.items()]  # type: ignore[misc]


class Project(bpy.types.PropertyGroup):
    home: props.PointerProperty(type=bpy.types.Scene)  # of a preview scene, whose project that one holds
    file: props.StringProperty()
    draft: props.StringProperty()
    base: props.StringProperty()  # the digest of the file as the draft knows it
    pending: props.StringProperty()  # edits, one JSON line each
    selected: props.StringProperty(default="null")
    slots: props.CollectionProperty(type=Slot)
    tree: props.CollectionProperty(type=Row)
    row: props.IntProperty(name="Rule", get=_selected_row, set=_select_row)
    rule_name: props.StringProperty(
        name="Name", get=lambda self: (json.loads(self.selected) or [""])[0] or "", set=_rename
    )
    folder: props.StringProperty(
        name="Folder", description="For the new grammar. By default, one beside this file", subtype="DIR_PATH", **_PATHS
    )

    page: props.EnumProperty(
        name="Page",
        items=_items(
            rules="Rules: Edit the grammar",
            learn="Learn: Learn its values from photos",
            review="Review: See and overrule what was learned",
            generate="Render: Generate a labelled dataset",
        ),
    )
    seed: props.IntProperty(name="Seed", description="Of the preview and of the dataset", min=0, update=_asked)
    index: props.IntProperty(name="Scene", description="The image's number in the dataset", min=0, update=_asked)
    region: props.BoolProperty(name="Placement", description="Mark where the selected rule puts things", update=_asked)
    shown: props.EnumProperty(
        name="Show",
        items=_items(
            own="Yours: The grammar as you have it",
            prior="Prior: Your distributions, with nothing learned",
            learned="Learned: What the run learned",
            untransformed="Before: What the run learned, before its Distribution Transformer acts",
        ),
        update=_asked,
    )

    photos: props.StringProperty(
        name="Photos",
        description="Real photos, labelled in any common format or not at all",
        subtype="DIR_PATH",
        **_PATHS,
    )
    labelled: props.BoolProperty(name="Use Their Labels", description="If the photos have any", default=True)
    photo_textures: props.BoolProperty(
        name="Photo Textures",
        description="Cut textures from the photos. Renders and datasets will then hold pieces of them",
        get=lambda self: bool(session.view().get("textured")),
        set=_use_photo_textures,
    )
    method: props.EnumProperty(
        name="Method",
        items=_items(
            auto="Auto: Votes and per-object rewards. The fastest",
            lts="Learning To Simulate: The paper's method. It needs labels",
            metasim="Meta-Sim: The paper's method. It learns placements alone",
            random="Random Search: The best of some random settings",
        ),
    )
    minutes: props.FloatProperty(
        name="Minutes", description="How long to learn for", default=10, min=0.5, step=100, precision=1
    )
    learning: props.StringProperty()  # the request of an unfinished job, which repeating continues

    run: props.StringProperty()
    parameters: props.CollectionProperty(type=Row)
    parameter: props.IntProperty(name="Parameter", update=_asked)

    count: props.IntProperty(name="Images", default=100, min=1, max=10_000_000)
    format: props.EnumProperty(
        name="Format",
        items=_items(
            coco="COCO: Boxes and masks",
            yolo="YOLO: Boxes",
            kitti="KITTI: Boxes in 2D and 3D, with calibration",
            voc="Pascal VOC: Boxes",
            masks="Masks: A class for each pixel",
            classes="Class Folders: A class for each image",
        ),
    )
    quality: props.EnumProperty(
        name="Quality", items=_items(final="Final: For training", draft="Draft: Faster and softer")
    )
    engine: props.EnumProperty(
        name="Engine", items=_items(cycles="Cycles: True light, on any machine", eevee="Eevee: Quick only on a GPU")
    )
    split: props.BoolProperty(name="Validation Split", description="Keep a fifth of the images apart")
    loose_boxes: props.BoolProperty(name="Loose Boxes", description="Pad boxes as much as those of your photos are")
    out: props.StringProperty(
        name="Folder",
        description="For the dataset. By default, a new one beside the grammar",
        subtype="DIR_PATH",
        **_PATHS,
    )
    generating: props.StringProperty()  # as `learning`

    def photo_folder(self) -> str:
        return str(Path(bpy.path.abspath(self.photos)).resolve()) if self.photos else ""


CLASSES = (Slot, Row, Project)
