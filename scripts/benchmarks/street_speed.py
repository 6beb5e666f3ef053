"""How fast the street template is sampled and rendered, and how soon the commands answer."""

import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.resources import files
from itertools import count, islice
from pathlib import Path
from statistics import median
from timeit import repeat
from typing import Any

import lts_backend as lts
from lts_backend.machine import core_count

PATH = str(files("lts_backend.assets") / "street" / "grammar.yaml")
STREET, LTS = lts.load_grammar(PATH), Path(sys.executable).with_name("lts")
_SEEDS = count()


def seconds(work: Callable[[], Any], rounds: int = 3) -> float:
    """The median, after a round to warm up."""
    return median(repeat(work, number=1, repeat=1 + rounds)[1:])


def sample(seed: int) -> None:
    for index in range(300):
        lts.sample(STREET, seed, index)


def render(renderer: lts.Renderer, shot: lts.Shot, scenes: int) -> None:
    list(renderer.frames(STREET, range(scenes), shot, next(_SEEDS)))


def first_image(*options: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        line = [str(LTS), "generate", PATH, "--out", folder, *options]
        process = subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while not Path(folder, "scenes", "000000.json").exists():
            if process.poll():
                sys.exit("lts generate failed")
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        process.wait()


def main() -> None:
    with ProcessPoolExecutor(cores := core_count()) as pool:
        rate = 300 * cores / seconds(lambda: list(pool.map(sample, islice(_SEEDS, cores))))
        print(f"Scene graphs a second: {rate:.0f}")
    with lts.Renderer() as renderer:
        for shot, scenes in ((lts.Shot((96, 72), "labels", objects=False), 300), (lts.Shot((224, 168)), 24)):
            rate = scenes / seconds(partial(render, renderer, shot, scenes))
            print(f"Frames a second, {shot.quality} at {shot.size}: {rate:.1f}")
    for words in (["--help"], ["check", PATH]):
        print(f"lts {words[0]}: {seconds(partial(subprocess.check_output, [LTS, *words]), 9):.2f} s")
    for options in ("-n 100", "-n 100 --quality draft", "-n 100 --size 416x128"):
        print(f"First image with {options}: {seconds(partial(first_image, *options.split())):.1f} s")


if __name__ == "__main__":
    main()
