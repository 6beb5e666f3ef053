"""Answers the add-on's requests, one JSON line each, and ends as soon as its standard input closes."""

import _thread
import json
import os
import sys
import threading
import time
import traceback
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import Any, TextIO

from ..errors import EXPECTED, FileError, explained
from . import files, jobs, review, starting
from .refreshing import refresh

PROTOCOL = 1
_GRACE_SECONDS = 2
_QUESTIONS: dict[str, Any] = {
    "refresh": refresh,
    "save": files.save,
    "start": starting.start,
    "review": review.describe,
}
_JOBS: dict[str, Any] = {"learn": jobs.learn, "generate": jobs.generate, "sheet": jobs.sheet, "pack": jobs.pack}


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), encoding="utf-8"), os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    waiting: SimpleQueue[str] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, waiting), daemon=True).start()
    _send(replies, {"ready": PROTOCOL})
    while line := waiting.get():
        _send(replies, _answer(json.loads(line), partial(_send, replies)))


def _listen(requests: TextIO, waiting: SimpleQueue[str]) -> None:
    for line in requests:
        waiting.put(line)
    waiting.put("")
    _thread.interrupt_main()  # which lets a job end its workers
    time.sleep(_GRACE_SECONDS)
    os._exit(1)


def _answer(request: dict[str, Any], send: jobs.Send) -> dict[str, Any]:
    name = request.pop("do")
    try:
        return {"result": _JOBS[name](jobs.Reporter(send), **request) if name in _JOBS else _QUESTIONS[name](**request)}
    except EXPECTED as error:
        return {"error": (isinstance(error, FileError) and error.reason) or explained(error)}
    except Exception as error:
        traceback.print_exc()
        return {"error": f"The backend failed: {error!r}"}


def _send(replies: TextIO, message: dict[str, Any]) -> None:
    replies.write(json.dumps(message) + "\n")
    replies.flush()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        main()
    sys.stderr.flush()
