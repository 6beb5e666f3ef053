"""Progress on standard error, and the result on standard output."""

import json
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any, NoReturn

import click

from ..errors import EXPECTED, explained
from ..progress import Progress

_SECONDS_BETWEEN_LINES = 10


def perform(job: Callable[[Progress], dict[str, Any]], describe: Callable[[Any], list[str]], as_json: bool) -> Any:
    """Run a command's job and print its result, or its error with no traceback."""
    try:
        with _progress() as progress, redirect_stdout(sys.stderr):
            result = job(progress)
    except EXPECTED as error:
        _fail(explained(error), 1, as_json)
    except KeyboardInterrupt:
        _fail("Interrupted. Repeat the command to continue.", 130, as_json)
    click.echo(json.dumps(result) if as_json else _printable("\n".join(describe(result))))
    return result


def _printable(text: str) -> str:
    """A file's name may hold codes that a terminal would obey."""
    return re.sub(r"[\0-\t\v-\x1f\x7f-\x9f\ud800-\udfff]", lambda code: ascii(code[0])[1:-1], text)


def _fail(message: str, status: int, as_json: bool) -> NoReturn:
    click.echo(_printable(f"Error: {message}"), err=True)
    if as_json:
        click.echo(json.dumps({"error": message}))
    sys.exit(status)


@contextmanager
def _progress() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _Lines()
        return
    from rich import progress as rich
    from rich.console import Console

    columns = rich.TextColumn("{task.description:<34}", markup=False), rich.BarColumn(), rich.TaskProgressColumn()
    clock = rich.TimeRemainingColumn()
    with rich.Progress(
        *columns, clock, console=Console(stderr=True), transient=True, refresh_per_second=2, speed_estimate_period=120
    ) as bar:
        task = bar.add_task("", total=1, visible=False)
        yield lambda activity, done: bar.update(task, description=activity, completed=done, visible=True)


class _Lines:
    """For logs: a line now and then."""

    def __init__(self) -> None:
        self._last = time.monotonic() - _SECONDS_BETWEEN_LINES + 2

    def __call__(self, activity: str, done: float) -> None:
        if time.monotonic() - self._last >= _SECONDS_BETWEEN_LINES:
            self._last = time.monotonic()
            click.echo(f"[{done:4.0%}] {activity}", err=True)
