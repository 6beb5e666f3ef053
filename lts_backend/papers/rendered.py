"""Runs an experiment's arms through the very commands that a user would: learn, generate and evaluate."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .. import yamlfile
from ..api.arguments import fitted_size
from ..api.digits import digit_stacks, mnist_folder
from ..api.evaluating import evaluate
from ..api.generating import generate
from ..api.initialising import template_text, with_setting, write_new
from ..api.learning import learn_grammar
from ..datasets.images import image_size, read_photo
from ..datasets.mnist import read_mnist
from ..datasets.reading import read_dataset
from ..files import reference
from ..grammar.reader import load_grammar, reshaped
from ..grammar.schema import Grammar
from ..grammar.writer import save_grammar
from ..progress import Progress, part
from ..render.frame import Quality
from ..render.hardware import Hardware
from . import figures
from .study import PHOTOS_SEED, TEST_SEED, TRAINING_SEED, Arm, Study, edited, merged

_TARGET_DIGITS = 1000
_SHOWN = 8


@dataclass(frozen=True)
class Rendered:
    study: Study
    folder: Path
    hardware: Hardware | None
    real: tuple[Path, Path] | None  # the user's photos to learn from and to score on
    mnist: str | Path | None

    def prepare(self, progress: Progress) -> None:
        """Write the grammars, and render the target and the test set unless the user brought them."""
        shared = self.study.shared
        stacks: dict[str, dict[str, bytes]] = {"scene": {}}
        if shared["template"] == "digits":
            source = mnist_folder(self.mnist)
            pictures, digits = read_mnist(source, "t10k")
            stacks = {
                "scene": digit_stacks(*read_mnist(source, "train")),
                "photos-scene": digit_stacks(pictures[:_TARGET_DIGITS], digits[:_TARGET_DIGITS]),
                "test-scene": digit_stacks(pictures[_TARGET_DIGITS:], digits[_TARGET_DIGITS:]),
            }
        for name, contents in stacks.items():
            write_new(self.folder / name, contents | {"grammar.yaml": self._grammar_text(shared).encode()})
            hidden = reshaped(load_grammar(self.folder / name / "grammar.yaml"), self.study.hidden)
            save_grammar(hidden, self.folder / name / "hidden.yaml")
        for name, seed, span in () if self.real else (("photos", PHOTOS_SEED, (0, 0.2)), ("test", TEST_SEED, (0.2, 1))):
            scene = self.folder / (f"{name}-scene" if len(stacks) > 1 else "scene")
            self._generate(scene / "hidden.yaml", shared[name], self.folder / name, seed, part(progress, *span))

    def run(self, arm: Arm, seed: int, out: Path, progress: Progress) -> dict[str, Any]:
        """A fresh model's scores, and what finding the arm's parameters cost."""
        row: dict[str, Any] = {}
        grammar = self.folder / "scene" / ("hidden.yaml" if arm["source"] == "truth" else f"{arm.folder}.yaml")
        if arm["source"] is None:
            write_new(grammar.parent, {grammar.name: self._grammar_text(arm).encode()})
        if arm["method"]:
            result = self._learn(arm, grammar, seed, out, part(progress, 0, 0.5))
            row = {"cost": result["cost"], "curve": result["curve"], "measure": result["measure"]}
            grammar, progress = Path(result["learned"]), part(progress, 0.5, 1)
        options = {key: arm["experiment"][key] for key in ("task", "network", "classes") if key in arm["experiment"]}
        sweep = {}
        for count in [0] if arm["source"] == "photos" else arm["train"]:
            dataset = out / f"{count}-images" if count else self._photos[0]
            if count:
                self._generate(grammar, count, dataset, TRAINING_SEED + seed, part(progress, 0, 0.6))
            scores = evaluate(
                dataset, self._photos[1], **options, steps=arm["steps"], seed=seed, progress=part(progress, 0.6, 1)
            )
            sweep[scores["train_images"]] = scores["score"]
        return {**row, **scores, "sweep": list(sweep.items())}

    def draw(self, arms: Iterable[tuple[Arm, Path]], path: Path) -> None:
        sets = {"target": self._photos[0]}
        sets |= {arm.name: out / f"{arm['train'][-1]}-images" for arm, out in arms if arm["source"] != "photos"}
        figures.samples({name: _first_images(folder) for name, folder in sets.items()}, path)

    @property
    def _photos(self) -> tuple[Path, Path]:
        return self.real or (self.folder / "photos", self.folder / "test")

    def _grammar_text(self, arm: Arm) -> str:
        text = edited(template_text(arm["template"], "grammar.yaml"), arm["edits"])
        size = arm["size"]
        if self.real:
            size = fitted_size(read_dataset(self.real[0]).usual_size(), max(size))
        return with_setting(text, "size", list(size))

    def _generate(self, grammar: Grammar | Path, count: int, out: Path, seed: int, progress: Progress) -> None:
        format = "masks" if self.study.shared["experiment"]["task"] == "segment" else "coco"
        quality: Quality = self.study.shared["quality"] or "draft"
        generate(
            grammar, count, out, format=format, quality=quality, seed=seed, hardware=self.hardware, progress=progress
        )

    def _learn(self, arm: Arm, grammar: Path, seed: int, out: Path, progress: Progress) -> dict[str, Any]:
        """Only `auto` has a guard: the other methods' results stand as they are."""
        paths = {"grammar": grammar, "real": self._photos[0]}
        paths |= {} if self.real else {"truth": self.folder / "scene" / "hidden.yaml"}
        experiment = {
            "format": 1,
            **{key: reference(path, out, within=self.folder) for key, path in paths.items()},
            "budget": arm["budget"],
            "working_pixels": max(arm["size"][0] * arm["size"][1], 1024),
            "guard": arm["method"] == "auto",
        }
        plain = json.loads(json.dumps(merged(experiment, arm["experiment"])))
        write_new(out, {"experiment.yaml": yamlfile.dump(plain).encode()})
        return learn_grammar(
            out / "experiment.yaml",
            out / "run",
            method=arm["method"],
            seed=seed,
            hardware=self.hardware,
            progress=progress,
        )


def _first_images(folder: Path) -> list[np.ndarray]:
    images = [example.image for example in read_dataset(folder).examples[:_SHOWN]]
    return [read_photo(image, fitted_size(image_size(image), 192)) for image in images]
