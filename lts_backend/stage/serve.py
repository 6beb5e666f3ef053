"""A worker's life: answer JSON lines from standard input, and end as soon as that closes, as when the parent dies."""

import json
import os
import shutil
import threading
import traceback
from queue import SimpleQueue
from typing import Any, TextIO

import bpy

from . import compat
from .cycles import Cycles
from .devices import enable_gpu
from .foreign import ModelError
from .importing import describe
from .needs import check_readable
from .scene import Stage
from .sets import describe_set
from .shoot import Shooter

_SURVEYS: dict[str, Any] = {"model": describe, "set": describe_set, "textures": check_readable}


def serve() -> None:
    requests, replies = os.fdopen(os.dup(0), encoding="utf-8"), os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # on Windows, libraries do not load while a thread waits on it
    os.dup2(2, 1)  # Blender's own chatter goes to the log
    settings, waiting = json.loads(requests.readline()), SimpleQueue[str]()
    threading.Thread(target=_listen, args=(requests, waiting, settings["folder"]), daemon=True).start()
    version = ".".join(map(str, bpy.app.version))
    if bpy.app.version < compat.OLDEST:
        _send(replies, {"error": f"Blender {version} is too old: lts needs 4.2 or later."})
        return
    preferences = bpy.context.preferences.addons["cycles"].preferences
    cards = [] if settings["device"] == "cpu" else enable_gpu(preferences, settings["slot"])
    bpy.data.batch_remove(list(bpy.data.objects))  # the factory file's cube, lamp and camera
    # In a scene that is not the current one, which Blender would also evaluate for a viewport at every render.
    stage = Stage(bpy.data.scenes.new("lts"), rendered=True, memory=settings["memory"])
    shooter = Shooter(stage, Cycles(stage.scene, settings["threads"], on_gpu=bool(cards)))
    _send(replies, {"version": version, "gpus": cards, "denoiser": compat.has_denoiser(), "channels": compat.CHANNELS})
    for line in iter(waiting.get, None):
        try:
            request = json.loads(line)
            if survey := _SURVEYS.get(request.pop("describe", None)):
                reply = survey(**request, folder=settings["folder"])
            else:
                reply = {"scenes": [shooter.shoot(request["shot"], **scene) for scene in request["scenes"]]}
        except ModelError as error:
            reply = {"error": str(error)}
        except Exception:
            reply = {"error": traceback.format_exc()}
        _send(replies, reply)


def _listen(requests: TextIO, waiting: SimpleQueue[str], folder: str) -> None:
    for line in requests:
        waiting.put(line)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


def _send(replies: TextIO, message: dict[str, Any]) -> None:
    # The marker sets replies apart from what Blender printed before this script began.
    replies.write(f"\nlts:{json.dumps(message)}\n")
    replies.flush()
