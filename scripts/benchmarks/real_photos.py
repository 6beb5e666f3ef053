"""Every method on CamVid, KITTI and the screws, through init, learn, generate and evaluate.

Repeating the command continues it. `results.md` is brought up to date after each arm.
"""

import argparse
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, product
from pathlib import Path
from typing import Any

from real_plan import ARMS, SECOND_MODEL, SUITES, Arm, Suite
from real_tables import Scored, results_page, store

import lts_backend as lts
from lts_backend import yamlfile
from lts_backend.api.evaluating import evaluation
from lts_backend.datasets.dataset import Dataset, Example
from lts_backend.datasets.groups import evenly_spread
from lts_backend.datasets.listing import visible_files
from lts_backend.datasets.reading import read_dataset
from lts_backend.files import claim, write_text
from lts_backend.learn.target import held_out

_TRAINING_SEED = 1000  # of the scenes to train on, which are none of those that learning rendered


@dataclass(frozen=True)
class Fold:
    suite: Suite
    folder: Path
    fit: Path
    test: Sequence[Path]
    options: argparse.Namespace

    def run(self, name: str, arm: Arm, seed: int) -> dict[str, Scored]:
        """By model."""
        out, photos = self.folder / f"{name}-{seed}", self._photos(arm)
        train, shares, learned = [photos] * arm.real, list[float](), None
        if arm.rendered:
            grammar = self._started(name, arm, photos)
            if arm.method:
                experiment, budget = grammar.with_name("experiment.yaml"), self.options.budget
                learned = lts.learn_grammar(experiment, out / "run", method=arm.method, budget=budget, seed=seed)
                grammar = Path(learned["learned"])
            count = self.options.images or self.suite.images
            lts.generate(
                grammar, count, out / "renders", quality="draft", seed=_TRAINING_SEED + seed, **self.suite.generating
            )
            train.append(out / "renders")
        if learned and arm.real:
            shares = [share := learned["advice"]["mixing"]["real_share"], 1 - share]
        confirming = arm.second_model and self.suite.second_model and seed == 0
        networks = {"first": None} | ({"second": SECOND_MODEL} if confirming else {})
        scoring = self.suite.scoring | ({"steps": self.options.steps} if self.options.steps else {})
        return {
            model: Scored.of(
                evaluation(train, self.test, shares=shares, network=network, seed=seed, **scoring), learned
            )
            for model, network in networks.items()
        }

    def _photos(self, arm: Arm) -> Path:
        if arm.photos == "ten":
            real = read_dataset(self.fit)
            return copied(
                real, [real.examples[at] for at in evenly_spread(len(real.examples), 10)], self.folder / "ten"
            )
        return self.fit / "images" if arm.photos == "unlabelled" else self.fit

    def _started(self, name: str, arm: Arm, photos: Path) -> Path:
        """The grammar that `lts init` writes, which is the prior."""
        folder, models = self.folder / name / "start", self.folder / "models"
        if not (done := folder / "done").exists():
            shutil.rmtree(folder, ignore_errors=True)
            if self.suite.models:
                subprocess.run(
                    [sys.executable, Path(__file__).parents[1] / "examples" / "screws.py", models], check=True
                )
            lts.init(folder, real=photos, models=models if self.suite.models else None, photo_textures=arm.textured)
            grammar, experiment = (_document(folder / file) for file in ("grammar.yaml", "experiment.yaml"))
            for rule, key in product(grammar["rules"].values(), arm.without):
                rule.pop(key, None)
            experiment.update({"classes": self.suite.scoring["classes"]} if "classes" in self.suite.scoring else {})
            write_text(folder / "grammar.yaml", yamlfile.dump(grammar))
            write_text(folder / "experiment.yaml", yamlfile.dump(experiment))
            done.touch()
        return folder / "grammar.yaml"


def _document(path: Path) -> Any:
    return yamlfile.parse(yamlfile.read_text(path), str(path)).value


def copied(real: Dataset, kept: Sequence[Example], folder: Path) -> Path:
    """Some of a dataset's photos, with their labels and all else that is in its folder."""
    dropped, source = (
        {each.image.stem for each in real.examples} - {each.image.stem for each in kept},
        real.folder.resolve(),
    )
    for path in [*visible_files(source), *real.beside]:
        if path.stem not in dropped:
            (copy := folder / path.relative_to(source.parent)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
    return folder / source.name


def folds_of(name: str, options: argparse.Namespace) -> list[Fold]:
    suite, source, folds = SUITES[name], options.data.resolve() / name, []
    for fit, tests in suite.folds[:1] if options.trial else suite.folds:
        folder, photos, scored = options.out.resolve() / name / fit, source / fit, [source / each for each in tests]
        if options.trial:
            real = read_dataset(photos)
            out = held_out(real.groups(real.examples))
            photos, *scored = (
                copied(real, list(compress(real.examples, side)), folder / part)
                for part, side in (("learning", ~out), ("held-out", out))
            )
        folds.append(Fold(suite, folder, photos, scored, options))
    return folds


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds camvid, kitti and screws")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--scores", type=Path, help="where scores are kept, if not in --out; those there are not run")
    parser.add_argument("--trial", action="store_true", help="score on held-out fit photos, and never on test images")
    parser.add_argument("--dataset", action="append", choices=SUITES, help="run only this; repeat for more")
    parser.add_argument("--arm", action="append", choices=ARMS, help="run only this; repeat for more")
    parser.add_argument("--seeds", type=int, default=3, help="the most to run")
    parser.add_argument("--budget", default="10m", help="of each method")
    parser.add_argument("--images", type=int, help="to render for each arm, in place of the dataset's own number")
    parser.add_argument("--steps", type=int, help="of training, in place of each model's own")
    options = parser.parse_args(arguments)
    settings = {key: getattr(options, key) for key in ("trial", "budget", "images", "steps")}
    scores = options.scores or options.out / "scores"
    with claim(options.out, {"command": "real photos", **settings}):
        folds = {suite: folds_of(suite, options) for suite in options.dataset or SUITES}
        for seed, suite, name in product(range(options.seeds), folds, options.arm or ARMS):
            file = scores / f"{suite}.{name}.{seed}.json"
            if suite in ARMS[name].suites and seed < ARMS[name].seeds and not file.exists():
                print(f"{suite}: {name}, seed {seed}", flush=True)
                each = [fold.run(name, ARMS[name], seed) for fold in folds[suite]]
                store(file, {model: Scored.pooled([own[model] for own in each]) for model in each[0]})
                write_text(options.out / "results.md", results_page(scores))
    print(results_page(scores))


if __name__ == "__main__":
    try:
        main()
    except lts.LtsError as error:
        sys.exit(str(error))
