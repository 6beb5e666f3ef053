"""Images a second beside BlenderProc 2.8, at equal quality. docs/speed.md gives the method."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from statistics import median
from typing import Any, get_args

import numpy as np
from peer_scene import poses, write_scene
from PIL import Image

import lts_backend as lts
from lts_backend.datasets.record import Labelling, stem_of
from lts_backend.datasets.writing import DatasetWriter, Encoder
from lts_backend.render.frame import UNLABELLED, Quality
from lts_backend.stage.qualities import cycles_settings

_SCORED_PIXELS, _STRIP_PIXELS, _TIMED_PIXELS = 200_000, 60_000, 400_000
_ROUNDS, _LEAST_AGREEMENT, _MOST_SAMPLES = 3, 0.97, 1024


@dataclass(frozen=True)
class Setting:
    samples: int
    bounces: int
    denoiser: str | None
    threshold: float = 0  # of adaptive sampling
    cycles: dict[str, Any] = field(default_factory=dict)


_REFERENCE = Setting(256, 12, "INTEL")
# Where each search over sample counts begins.
_FAMILIES = [
    *(Setting(1, bounces, "INTEL") for bounces in (2, 1, 3)),
    *(Setting(4, bounces, None) for bounces in (2, 1)),
    Setting(32, 2, None, threshold=0.1),
]


class Peer:
    """BlenderProc, which ends when this program does."""

    def __init__(self, runner: str, log: Path, scene: dict[str, Any]) -> None:
        (heard, said), (replies, answered), self._log = os.pipe(), os.pipe(), log
        command = [runner, str(Path(__file__).with_name("peer_render.py")), str(heard), str(answered)]
        subprocess.Popen(command, stdout=log.open("w"), stderr=subprocess.STDOUT, pass_fds=(heard, answered))
        os.close(answered)
        os.close(heard)
        self._said, self._replies = os.fdopen(said, "w"), os.fdopen(replies)
        self._tell(scene)

    def seconds(self, trial: dict[str, Any]) -> float:
        self._tell(trial)
        return float(self._replies.readline() or sys.exit(f"BlenderProc failed:\n{self._log.read_text()[-2000:]}"))

    def _tell(self, message: dict[str, Any]) -> None:
        with suppress(BrokenPipeError):  # reported when its reply is due
            print(json.dumps(message), file=self._said, flush=True)


class Contest:
    def __init__(self, runner: str, size: tuple[int, int], folder: Path) -> None:
        self.size, self._folder, self._numbers = size, folder, count()
        pixels = size[0] * size[1]
        self.grammar = write_scene(folder)
        self.scored, self.timed = (min(max(each // pixels, 4), 96) for each in (_SCORED_PIXELS, _TIMED_PIXELS))
        self._peer = Peer(runner, folder / "log.txt", poses(self.grammar, self.timed) | {"size": size})
        self._tried: dict[str, tuple[float, float]] = {}
        # A large frame is scored on a strip, at another place in each, since its reference would take an hour.
        width = min(_STRIP_PIXELS // size[1], size[0])
        self._strips = [slice(at, at + width) for at in np.linspace(0, size[0] - width, self.scored).astype(int)]
        if width == size[0]:
            self._reference = _images(self.theirs(_REFERENCE, frames=[0, self.scored])[0])
        else:
            self._reference = [self._converged(frame, strip) for frame, strip in enumerate(self._strips)]

    def theirs(self, setting: Setting, **more: Any) -> tuple[Path, float]:
        """Its dataset, and its seconds for each image."""
        out = self._fresh()
        return out, self._peer.seconds({**vars(setting), "frames": [0, self.timed], "out": str(out), **more})

    def ours(self, renderer: lts.Renderer, quality: Quality) -> tuple[Path, float, float]:
        """As `lts generate` does it. The last is the share of the workers' time that Cycles took."""
        encoder = Encoder("coco", Labelling(self.grammar.classes), self.grammar.classes)
        shot, out, workers = lts.Shot(self.size, quality), self._fresh(), renderer.crew.size
        list(renderer.frames(self.grammar, [0] * 2 * workers, shot))
        scenes, writer = list(range(self.timed)) * workers, DatasetWriter(out, encoder)
        began, before = time.perf_counter(), renderer.crew.cycles_seconds
        for files in renderer.results(self.grammar, scenes, shot, 0, encoder.of_frame):
            writer.add(files)
        writer.finish(map(stem_of, scenes))
        seconds = time.perf_counter() - began
        return out, seconds / len(scenes), (renderer.crew.cycles_seconds - before) / workers / seconds

    def psnr(self, dataset: Path) -> float:
        scored = zip(_images(dataset), self._reference, self._strips, strict=False)
        errors = [np.mean((image[:, strip] - reference[:, strip]) ** 2) for image, reference, strip in scored]
        return float(-10 * np.log10(np.mean(errors)))

    def tried(self, setting: Setting) -> tuple[float, float]:
        """Its PSNR and seconds."""
        if repr(setting) not in self._tried:
            dataset, seconds = self.theirs(setting)
            self._tried[repr(setting)] = self.psnr(dataset), seconds
            print(f"{setting}: {self._tried[repr(setting)][0]:.2f} dB, {1000 * seconds:.0f} ms", file=sys.stderr)
        return self._tried[repr(setting)]

    def _converged(self, frame: int, strip: slice) -> np.ndarray:
        margin = 16  # for the denoiser
        shares = np.clip([(strip.start - margin) / self.size[0], (strip.stop + margin) / self.size[0]], 0, 1)
        return _images(self.theirs(_REFERENCE, frames=[frame, frame + 1], strip=shares.tolist())[0])[0]

    def _fresh(self) -> Path:
        (folder := self._folder / str(next(self._numbers))).mkdir()
        return folder


def _images(dataset: Path) -> list[np.ndarray]:
    return [np.asarray(Image.open(path).convert("RGB")) / 255 for path in sorted(dataset.glob("images/*.png"))]


def best_match(contest: Contest, psnr: float) -> list[tuple[Setting, float]]:
    """BlenderProc's quickest way to this PSNR: one setting, or a weighted pair that lies either side of it."""
    best, least = list[tuple[Setting, float]](), np.inf
    for upper in _FAMILIES:
        lower = None
        while contest.tried(upper)[0] < psnr and contest.tried(upper)[1] < least and upper.samples < _MOST_SAMPLES:
            lower, upper = upper, replace(upper, samples=2 * upper.samples)
        if contest.tried(upper)[0] < psnr:
            continue
        mix = [(upper, 1.0)]
        if lower:
            # PSNR follows the logarithm of the samples, and time follows the samples.
            doublings = (psnr - contest.tried(lower)[0]) / (contest.tried(upper)[0] - contest.tried(lower)[0])
            mix = [(lower, 2 - 2**doublings), (upper, 2**doublings - 1)]
        if (seconds := sum(weight * contest.tried(setting)[1] for setting, weight in mix)) < least:
            best, least = mix, seconds
    return best or sys.exit(f"BlenderProc reaches {psnr:.1f} dB with no setting.")


def compared(contest: Contest, renderer: lts.Renderer, quality: Quality) -> dict[str, Any]:
    psnr = contest.psnr(contest.ours(renderer, quality)[0])
    mix, own = best_match(contest, psnr), cycles_settings(quality, contest.size)
    identical = Setting(own["samples"], own["max_bounces"], None, cycles=own)
    rounds = []
    for _ in range(_ROUNDS):  # in turns, so that a busy moment falls on both
        _, ours, share = contest.ours(renderer, quality)
        theirs = sum(weight * contest.theirs(setting)[1] for setting, weight in mix)
        dataset, same = contest.theirs(identical)
        rounds.append((theirs / ours, same / ours, share, 1 / ours, 1 / theirs))
    names = "ratio", "ratio_identical_settings", "share_in_cycles", "images_per_second", "peer_images_per_second"
    return dict(zip(names, map(median, zip(*rounds, strict=True)), strict=True)) | {
        "ratios": [each[0] for each in rounds],
        "psnr": psnr,
        "peer_psnr": psnr if len(mix) > 1 else contest.tried(mix[0][0])[0],
        "peer_psnr_identical_settings": contest.psnr(dataset),
        "peer_settings": [{**vars(setting), "weight": weight} for setting, weight in mix],
        "label_agreement": _agreement(contest, renderer, dataset),
    }


def _agreement(contest: Contest, renderer: lts.Renderer, theirs: Path) -> float:
    """Had the two drawn different scenes, our PSNR would be low, and any of its settings would match that."""
    frames = renderer.frames(contest.grammar, range(contest.timed), lts.Shot(contest.size, "labels"))
    ours = np.array([np.where(frame.classes == UNLABELLED, 0, frame.classes + 1) for frame in frames])
    if (agreement := float(np.mean(ours == np.load(theirs / "categories.npy")))) < _LEAST_AGREEMENT:
        sys.exit(f"The two drew different scenes: their labels agree on {agreement:.1%} of the pixels.")
    return agreement


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runner", required=True, help="a program that runs a BlenderProc script with arguments")
    parser.add_argument("--size", default="416x128", metavar="WxH")
    parser.add_argument("--keep", metavar="DIR", help="leave every trial's images in this new folder")
    parser.add_argument("--json", action="store_true")
    given = parser.parse_args()
    width, height = map(int, given.size.lower().split("x"))
    with tempfile.TemporaryDirectory() as scratch, lts.Renderer(lts.Hardware("cpu")) as renderer:
        (folder := Path(given.keep or Path(scratch, "trials")).resolve()).mkdir(parents=True)
        contest = Contest(given.runner, (width, height), folder)
        found = {each: compared(contest, renderer, each) for each in get_args(Quality) if each != "labels"}
    if given.json:
        print(json.dumps({**found["final"], "size": [width, height], "quality": "final", "draft": found["draft"]}))
        return
    for quality, each in found.items():
        print(
            f"{quality}: {each['ratio']:.2f} times BlenderProc's images a second at {each['psnr']:.1f} dB, and "
            f"{each['ratio_identical_settings']:.2f} at identical settings; {each['share_in_cycles']:.0%} in Cycles"
        )


if __name__ == "__main__":
    main()
