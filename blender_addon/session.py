"""Keeps what the sidebar and the viewport show in step with the scene's project, without ever waiting on the backend.

Whenever the project differs from what was last described, the backend is asked again. So undo, loading a file and
switching scenes need no code of their own.
"""

import json
import os
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import bpy

from . import backend, pictures, viewport
from .channel import BackendError, Channel
from .stage.foreign import ModelError

Message = dict[str, Any]


@dataclass
class _State:
    channel: Channel | None = None
    ready: bool = False
    asked: Message | None = None  # and not yet answered
    described: Message | None = None  # the project as `view` has it
    view: Message = field(default_factory=dict)
    run: Message = field(default_factory=dict)  # the open run, under the key `of`
    building: Iterator[None] | None = None  # the preview, a slice at a time
    notice: str = ""
    failure: str = ""  # the backend is not started again until the artist asks


_state = _State()


def project() -> Any:
    scene = bpy.context.scene
    return (scene.lts.home or scene).lts


def view() -> Message:
    return _state.view


def run() -> Message:
    return _state.run


def trouble() -> tuple[str, str]:
    """Why the backend failed, and why the last edit did."""
    return _state.failure, _state.notice


def slot(number: int) -> Message | None:
    slots = _state.view.get("slots", ())
    return slots[number] if number < len(slots) else None


def edit(owner: Any, edit: str, /, **details: Any) -> None:
    """It is stored with the scene at once, so that the undo step has it."""
    owner.pending += json.dumps({"edit": edit, **details}) + "\n"
    _state.notice = ""
    step()


def show_again() -> None:
    """With a preview built afresh."""
    viewport.release()
    _state.described = _state.building = None


def step() -> bool:
    """Take an answer, and ask what is next. Return whether one is awaited."""
    if _state.building:
        _build()
        return True
    if _state.failure or not (_state.asked or (project().file and backend.python())):
        return False
    try:
        for reply in _replies():
            _take(reply)
        if _state.ready and not _state.asked and (request := _next_request()):
            _send(request)
    except BackendError as error:
        close()
        _state.failure = str(error)
        redraw()
        return False
    return bool(_state.asked or _state.building) or not _state.ready


def settle() -> None:
    """Wait until every edit is in the draft."""
    while step():
        time.sleep(0 if _state.building else 0.002)
    if _state.failure:
        raise BackendError(_state.failure)


def call(do: str, **details: Any) -> Message:
    """Ask, and wait."""
    settle()
    while not _state.ready:
        _replies()
        time.sleep(0.002)
    _send({"do": do, **details})
    try:
        while not (replies := _replies()):
            time.sleep(0.002)
    finally:
        _state.asked = None
    if "error" in replies[0]:
        raise BackendError(replies[0]["error"])
    return replies[0]["result"]


def close() -> None:
    if _state.channel:
        _state.channel.close()
    vars(_state).update(vars(_State()))


def redraw() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas if window.screen else ():
            for region in area.regions if area.type in ("VIEW_3D", "PREFERENCES") else ():
                if region.type == "UI" or area.type == "PREFERENCES":
                    region.tag_redraw()


def _build() -> None:
    try:
        if _state.building and viewport.is_open() and next(_state.building, True) is None:
            return
    except ModelError as error:
        _state.notice = str(error)
    except ReferenceError:  # the artist deleted part of the preview
        show_again()
    _state.building = None


def _replies() -> list[Message]:
    _state.channel = _state.channel or backend.start()
    replies = _state.channel.received()
    if replies and "ready" in replies[0]:
        if replies.pop(0)["ready"] != backend.PROTOCOL:
            raise BackendError("The backend is of another version than this add-on. Update it in the preferences.")
        _state.ready = True
    return replies


def _send(request: Message) -> None:
    assert _state.channel is not None
    _state.asked = request
    _state.channel.send({key: value for key, value in request.items() if not key.startswith("_")})


def _next_request() -> Message | None:
    if not (owner := project()).file:
        return None
    if owner.run != _state.run.get("of", ""):
        _state.run = {}
        if owner.run and _state.channel:
            return {"do": "review", "run": owner.run, "pictures": tempfile.mkdtemp(dir=_state.channel.folder)}
    return None if (request := _request(owner)) == _state.described else request


def _request(owner: Any) -> Message:
    """Keys that begin with an underscore are not sent."""
    scene = {key: getattr(owner, key) for key in ("seed", "index", "region", "shown")}
    names = [row["name"] for row in _state.run.get("parameters", ())]
    return {
        "do": "refresh",
        **{key: getattr(owner, key) for key in ("file", "draft", "base")},
        "edits": [json.loads(line) for line in owner.pending.splitlines()],
        "selected": json.loads(owner.selected),
        "scene": scene if viewport.is_open() else None,
        "run": owner.run if names else "",
        "parameter": names[owner.parameter] if owner.parameter < len(names) else "",
        "blender": backend.renderer(),
        "_scene": owner.id_data.name,
        "_modified": os.stat(owner.file).st_mtime_ns if os.path.exists(owner.file) else None,  # noqa: PTH110, PTH116
    }


def _take(reply: Message) -> None:
    asked, _state.asked, owner = _state.asked, None, project()
    assert asked is not None
    if asked["do"] == "review":
        pictures.forget()
        _state.run = {"of": asked["run"], **reply.get("result", reply)}
        show_again()
    else:
        now = _request(owner)
        same = all(now[key] == asked[key] for key in ("file", "draft", "base", "_scene"))
        if same and now["edits"][: len(asked["edits"])] == asked["edits"]:
            _describe(owner, asked, now, reply)
    redraw()


def _describe(owner: Any, asked: Message, now: Message, reply: Message) -> None:
    if "error" in reply:
        _state.view, _state.described = {"unreadable": reply["error"]}, asked
        return
    found = reply["result"]
    owner.draft, owner.base = found.pop("draft"), found.pop("base")
    owner.pending = "".join(owner.pending.splitlines(keepends=True)[len(asked["edits"]) :])
    _state.notice = found["notice"] or _state.notice
    if now["selected"] == asked["selected"] and "selected" in found:
        owner.selected = json.dumps(found["selected"])
    if "scene" in found and viewport.is_open():
        _state.building = viewport.show(**found.pop("scene"))
    if not owner.pending:  # or a value that is being dragged would jump back
        _state.view = found
        _fill_lists(owner)
    updated = {
        "draft": owner.draft,
        "base": owner.base,
        "edits": [],
        "selected": found.get("selected", now["selected"]),
    }
    _state.described = asked | updated


def _fill_lists(owner: Any) -> None:
    for number in range(len(owner.slots), len(_state.view.get("slots", ()))):
        owner.slots.add().number = number
    rules = [row["place"][0] or "" for row in _state.view.get("tree", ())]
    for rows, names in (
        (owner.tree, rules),
        (owner.parameters, [row["name"] for row in _state.run.get("parameters", ())]),
    ):
        if rows.keys() != names:
            rows.clear()
            for name in names:
                rows.add().name = name
