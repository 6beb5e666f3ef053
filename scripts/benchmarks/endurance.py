"""Whether memory and the time of a frame stay flat over a long job."""

import argparse
import tempfile
import time
from pathlib import Path

import psutil

import lts_backend as lts
from lts_backend.papers.table import table_text

_PARTS = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--template", default="tabletop")
    parser.add_argument("--frames", type=int, default=20_000)
    options, own = parser.parse_args(), psutil.Process()
    rows: list[dict[str, str]] = []
    marks = [time.monotonic()]

    def watch(_: str, done: float) -> None:
        if done * _PARTS >= len(marks):
            marks.append(time.monotonic())
            rows.append(
                {
                    "Frames": f"{done * options.frames:,.0f}",
                    "ms a frame": f"{1000 * (marks[-1] - marks[-2]) * _PARTS / options.frames:.1f}",
                    "Command, MB": f"{own.memory_info().rss / 1e6:.0f}",
                    "Each worker, MB": ", ".join(f"{each.memory_info().rss / 1e6:.0f}" for each in own.children()),
                }
            )

    with tempfile.TemporaryDirectory() as folder:
        grammar = lts.init(folder, options.template, size=(32, 32))["grammar"]
        lts.generate(grammar, options.frames, Path(folder, "set"), quality="draft", progress=watch)
    print(table_text(rows))


if __name__ == "__main__":
    main()
