"""A process that takes JSON lines on a pipe, and ends when that closes, as it does however Blender ends."""

import json
import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

# These describe Blender's own Python and colours, and would break another's.
_BLENDERS_OWN = ("PYTHONHOME", "PYTHONPATH", "OCIO")
_PATIENCE_SECONDS = 5


class BackendError(Exception):
    """Its message is for the artist."""


class Channel:
    """Replies come through a file, since reading one never blocks on any system, and Blender allows no threads."""

    def __init__(self, command: Sequence[str], environment: Mapping[str, str] | None = None) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="lts-", ignore_cleanup_errors=True)
        self.folder = self._folder.name
        replies, self._log, self._unread = Path(self.folder, "replies"), Path(self.folder, "log"), b""
        inherited = {key: value for key, value in os.environ.items() if key not in _BLENDERS_OWN}
        with replies.open("wb") as output, self._log.open("wb") as log:
            try:
                self._process = subprocess.Popen(
                    command,
                    stdin=subprocess.PIPE,
                    stdout=output,
                    stderr=log,
                    env=inherited | dict(environment or {}),
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
            except OSError as error:
                raise BackendError(f"{command[0]} will not start: {error.strerror}") from None
        self._replies = replies.open("rb")

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def send(self, message: Mapping[str, Any]) -> None:
        assert self._process.stdin is not None
        with suppress(OSError):  # a dead process is reported when its reply is due
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
            self._process.stdin.flush()

    def received(self) -> list[dict[str, Any]]:
        """Whatever has come, without waiting."""
        running = self.running
        *lines, self._unread = (self._unread + self._replies.read()).split(b"\n")
        if not lines and not running:
            last = self._log.read_text(errors="replace").strip().splitlines()[-1:]
            raise BackendError(f"The backend stopped with status {self._process.returncode}. {''.join(last)}")
        return [json.loads(line) for line in lines if line.startswith(b"{")]

    def hang_up(self) -> None:
        assert self._process.stdin is not None
        with suppress(OSError):
            self._process.stdin.close()

    def close(self) -> None:
        self.hang_up()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_PATIENCE_SECONDS)
        self._process.kill()
        self._replies.close()
        self._folder.cleanup()
