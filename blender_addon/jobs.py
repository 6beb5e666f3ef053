"""Long work, each job in a process of its own."""

import json
from dataclasses import dataclass, field
from typing import Any

import bpy

from . import backend, session
from .channel import BackendError, Channel

_STORED = {"learn": "learning", "generate": "generating"}  # the project's properties for those that can continue


@dataclass
class Job:
    channel: Channel
    request: dict[str, Any] | None  # until it is sent
    scene: str
    out: str
    activity: str = "Starting"
    done: float = 0.0
    pictures: dict[str, str] = field(default_factory=dict)
    outcome: str = ""  # finished, failed or cancelled
    message: str = ""

    @property
    def running(self) -> bool:
        return not self.outcome


JOBS: dict[str, Job] = {}


def start(kind: str, request: dict[str, Any] | None = None) -> None:
    """Without a request, `install`."""
    if kind in JOBS:
        JOBS.pop(kind).channel.close()
    channel, owner = backend.start() if request else backend.start_installing(), session.project()
    if kind in _STORED:
        setattr(owner, _STORED[kind], json.dumps(request))
    if request:
        # Ours come last, since a stored request is from the .blend, which may be anyone's.
        request = request | {"do": kind, "blender": backend.renderer()}
        request |= {"pictures": channel.folder} if kind in ("learn", "pack") else {}
    JOBS[kind] = Job(channel, request, owner.id_data.name, request["out"] if request else "")
    session.redraw()


def unfinished(owner: Any, kind: str) -> dict[str, Any] | None:
    return json.loads(getattr(owner, _STORED[kind]) or "null") if kind in _STORED else None


def running(kind: str) -> bool:
    return kind in JOBS and JOBS[kind].running


def cancel(kind: str) -> None:
    _end(JOBS[kind], "cancelled", "Cancelled.")


def poll() -> None:
    for kind, job in JOBS.items():
        try:
            for message in job.channel.received() if job.running else ():
                _take(kind, job, message)
                session.redraw()
        except BackendError as error:
            _end(job, "failed", str(error))
            session.redraw()


def close() -> None:
    for job in JOBS.values():
        job.channel.hang_up()
    while JOBS:
        JOBS.popitem()[1].channel.close()


def _take(kind: str, job: Job, message: dict[str, Any]) -> None:
    if "ready" in message and job.request:
        job.channel.send(job.request)
        job.request = None
    elif "error" in message:
        offline = " Blender is set to stay offline: allow Online Access." * (
            "pretrained weights" in message["error"] and not bpy.app.online_access
        )
        _end(job, "failed", message["error"] + offline)
    elif "result" in message:
        _end(job, "finished", message["result"]["message"])
        _finished(kind, job)
    else:
        vars(job).update(message)


def _end(job: Job, outcome: str, message: str) -> None:
    job.outcome, job.message = outcome, message
    job.channel.hang_up()


def _finished(kind: str, job: Job) -> None:
    if kind == "install":
        backend.forget()
        session.close()
    elif kind in _STORED and (scene := bpy.data.scenes.get(job.scene)):
        stored = unfinished(scene.lts, kind)
        if stored and stored["out"] == job.out:  # another file may have been opened since
            setattr(scene.lts, _STORED[kind], "")
            if kind == "learn":
                scene.lts.run, scene.lts.parameter = job.out, 0
                scene.lts.page = "review" if scene.lts.page == "learn" else scene.lts.page
