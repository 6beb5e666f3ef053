"""Ray beside the local workers on the same cores, and how fast one driver can feed workers that return at once."""

import argparse
import tempfile
import time
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from statistics import median
from typing import Any

import ray

import lts_backend as lts
from lts_backend.datasets.record import Labelling
from lts_backend.datasets.writing import DatasetWriter, Encoder
from lts_backend.render import cluster
from lts_backend.render.actor import code_digest

STREET = lts.load_grammar(str(files("lts_backend.assets") / "street" / "grammar.yaml"))
ENCODER = Encoder("coco", Labelling(STREET.classes), STREET.classes)
_ROUNDS, _FED, _WORKERS = 5, 20_000, 100


def timed(renderer: lts.Renderer, shot: lts.Shot, scenes: range) -> tuple[float, float]:
    """Scenes a second, on the clock and of this process's own time."""
    finish = None if shot.quality == "labels" else ENCODER.of_frame
    with tempfile.TemporaryDirectory() as folder:
        writer, began, used = DatasetWriter(Path(folder), ENCODER), time.perf_counter(), time.process_time()
        for made in renderer.results(STREET, scenes, shot, 0, finish):
            if finish:
                writer.add(made)
        return len(scenes) / (time.perf_counter() - began), len(scenes) / (time.process_time() - used)


def beside_local(address: str) -> None:
    with lts.Renderer() as local, lts.Renderer(lts.Hardware(cluster=address)) as remote:
        for shot, count in ((lts.Shot((96, 72), "labels", objects=False), 300), (lts.Shot((416, 128)), 30)):
            rates = [[timed(each, shot, range(count))[0] for each in (local, remote)] for _ in range(1 + _ROUNDS)][1:]
            ratios = ", ".join(f"{there / here:.2f}" for here, there in rates)
            print(
                f"{shot.quality}: {median(here for here, _ in rates):.1f} a second here; Ray's share of that: {ratios}"
            )


def feed(address: str) -> None:
    shot = lts.Shot((416, 128))
    with lts.Renderer() as renderer:
        made, code = next(renderer.results(STREET, [0], shot, 0, ENCODER.of_frame)), code_digest()

    class Instant:
        def __init__(self, *_: object) -> None:
            pass

        def ready(self) -> dict[str, Any]:
            return {"code": code, "node": "", "gpus": []}

        def run(self, _: object, scenes: Sequence[int]) -> list[dict[Path, bytes]]:
            return [{path.with_stem(str(index % 1000)): each for path, each in made.items()} for index in scenes]

        def close(self) -> None:
            pass

    cluster.Cluster.actor, cluster.Cluster.needs = Instant, {"num_cpus": 0}
    with lts.Renderer(lts.Hardware(workers=_WORKERS, cluster=address)) as renderer:
        while sum(each["State"] == "ALIVE" for each in ray._private.state.actors().values()) < _WORKERS:
            time.sleep(1)
        clock, own = timed(renderer, shot, range(_FED))
    print(f"{_WORKERS} instant workers, and {sum(map(len, made.values())) // 1000} kB an image:")
    print(f"{clock:.0f} written a second, or {own:.0f} for each second of the driver's own time")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address", help="of a Ray cluster that has this machine's cores, and no others")
    given = parser.parse_args()
    beside_local(given.address)
    feed(given.address)
