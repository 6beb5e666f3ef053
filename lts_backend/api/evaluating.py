"""`lts evaluate`."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import asdict
from itertools import islice
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..datasets.copies import copies_among
from ..datasets.dataset import TEST, VAL, Dataset, Example
from ..datasets.description import photos_cut_for
from ..datasets.difficulty import LEVELS
from ..datasets.groups import evenly_spread
from ..datasets.images import image_bytes, read_photo
from ..datasets.names import ClassMap, absent_from, distinct, share_a_class
from ..datasets.reading import read_dataset
from ..errors import DatasetError, LtsError, unknown
from ..files import claim, digest_of, write_bytes
from ..progress import Progress, part, silent
from ..report.predictions import drawn
from ..tasks import defaults
from ..tasks.intervals import interval, resampled_scores
from ..tasks.labels import in_shares
from ..tasks.predictor import Predictor, Recipe
from ..tasks.resolution import pixels_for
from ..tasks.task import Task
from .arguments import check_seed, fitted_size

_MOST_TRAINING_PIXELS = 2000 * defaults.EVALUATION_PIXELS  # from each set, which bounds memory
_OBJECT_SIDE, _FEWEST_PIXELS, _MOST_PIXELS = 28, 1024, 1920 * 1080
_MOST_DRAWN, _DRAWN_SIDE = 100, 800
_MOST_UNEVEN = 100  # the largest share of training, over the least
Folders = str | Path | Sequence[str | Path]


class Evaluation(NamedTuple):
    result: dict[str, Any]
    task: Task
    tallies: np.ndarray  # one row a test image
    groups: np.ndarray  # likewise


def evaluate(train: Folders, test: Folders, **options: Any) -> dict[str, Any]:
    """Train a fresh model on one or more datasets, and score it on every class of the test set, or on those named.

    The options are those of `evaluation`.
    """
    return evaluation(train, test, **options).result


def evaluation(
    train: Folders,
    test: Folders,
    *,
    task: str | None = None,
    classes: Sequence[str] = (),
    class_map: str | Path | None = None,
    shares: Sequence[float] = (),
    difficulty: str | None = None,
    network: str | None = None,
    steps: int | None = None,
    pixels: int | None = None,
    backbone: str = defaults.BACKBONE,
    out: str | Path | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Evaluation:
    """`shares` are of training, one for each dataset. Without them, every image counts alike."""
    check_seed(seed)
    if steps is not None and not 1 <= steps <= defaults.MOST_STEPS:
        raise LtsError(f"The number of steps must be 1 to {defaults.MOST_STEPS:,}.")
    if pixels is not None and not _FEWEST_PIXELS <= pixels <= _MOST_PIXELS:
        raise LtsError(f"The number of pixels must be {_FEWEST_PIXELS:,} to {_MOST_PIXELS:,}.")
    renaming = ClassMap.load(class_map)
    targets = [_scored_part(each) for each in _read(test, renaming)]
    sources = [_training_part(each, targets) for each in _read(train, renaming)]
    task, test = task or targets[0].natural_task, " and ".join(str(each.folder) for each in targets)
    network = network or defaults.network_for(task)
    defaults.check_pairing(task, network)
    scorable, trained = (distinct([n for each in side for n in _classes(each, task)]) for side in (targets, sources))
    if strangers := [name for name in classes if not share_a_class([name], scorable)]:
        raise DatasetError(f"{test}: {unknown('class', strangers[0], scorable)}")
    classes = distinct(classes) or scorable
    if not share_a_class(classes, trained):
        raise DatasetError(
            f"The training data ({', '.join(trained)}) has none of {test}'s classes ({', '.join(classes)})."
        )
    _check_shares(shares, len(sources))
    _check_difficulty(difficulty, task, targets)
    _check_textures(sources, targets)
    pixels = pixels or max(pixels_for(each, defaults.EVALUATION_PIXELS, _OBJECT_SIDE, _MOST_PIXELS) for each in targets)
    recipe = Recipe(task, classes, network, backbone, pixels)
    trainer, testing = recipe.trainer(steps), [(target, each) for target in targets for each in target.examples]
    read = [[str(each.folder.resolve()), len(each.examples)] for each in (*sources, *targets)]
    settings = {"command": "evaluate", "datasets": read, "steps": steps, "seed": seed, "class map": renaming.renamed}
    weighing = {"shares": list(shares), "difficulty": difficulty}
    with nullcontext() if out is None else claim(Path(out), settings | weighing | asdict(recipe)):
        progress("Loading the model", 0)
        chosen = [_affordable(source, recipe) for source in sources]
        training = [(source, example) for source, own in zip(sources, chosen, strict=True) for example in own]
        reading = recipe.samples(training, False, part(progress, 0, 0.5))
        samples = in_shares([list(islice(reading, len(own))) for own in chosen], shares or list(map(len, chosen)))
        model = trainer.trained(samples, seed, part(progress, 0.5, 0.8))
        tallies = model.tallies(recipe.samples(testing, True, part(progress, 0.8, 0.95), difficulty))
        if out is not None:
            _keep(Predictor(recipe, model, samples[0].inputs.shape[-1]), testing, Path(out), part(progress, 0.95, 1))
    per_class = trainer.task.per_class(tallies.sum(axis=0))
    if not per_class:
        raise DatasetError(f"{test}: nothing is labelled")
    groups = np.concatenate([each.groups(each.examples) + at * len(testing) for at, each in enumerate(targets)])
    result = {
        "task": task,
        "metric": trainer.task.metric_name,
        "score": trainer.task.score(tallies.sum(axis=0)),
        "interval": interval(resampled_scores(tallies, groups, trainer.task.score), groups),
        "per_class": per_class,
        "untrained_classes": absent_from(trained, list(per_class)),
        "train_images": len(training),
        "test_images": len(testing),
        "network": backbone if network == "frozen" else network,
        "model": out and str(Path(out, "model.safetensors")),
        "predictions": out and str(Path(out, "predictions")),
    }
    return Evaluation(result, trainer.task, tallies, groups)


def _check_shares(shares: Sequence[float], datasets: int) -> None:
    if shares and (len(shares) != datasets or not all(0 < max(shares) / _MOST_UNEVEN <= each < inf for each in shares)):
        raise LtsError(
            f"Give one share above 0 for each of the {datasets} training sets, none over {_MOST_UNEVEN} times another."
        )


def _check_difficulty(difficulty: str | None, task: str, targets: Sequence[Dataset]) -> None:
    if difficulty is not None and difficulty not in LEVELS:
        raise LtsError(unknown("difficulty", difficulty, LEVELS))
    if difficulty and (task != "detect" or any(each.format != "kitti" for each in targets)):
        raise LtsError("Only detection on labels in the kitti format has levels of difficulty.")


def _check_textures(sources: Sequence[Dataset], targets: Sequence[Dataset]) -> None:
    for source in sources:
        if cut := photos_cut_for(source.folder):
            for photo in (example.image for target in targets for example in target.examples):
                if digest_of([photo]) in cut:
                    raise DatasetError(
                        f"{source.folder} holds pieces of {photo}, which would flatter its score. "
                        "Score on photos that no texture was cut from."
                    )


def _read(folders: Folders, class_map: ClassMap) -> list[Dataset]:
    datasets = [read_dataset(each, class_map) for each in ([folders] if isinstance(folders, str | Path) else folders)]
    for dataset in datasets:
        if not dataset.photographed:
            raise DatasetError(f"{dataset.folder} holds labels, but no images")
    return datasets


def _scored_part(dataset: Dataset) -> Dataset:
    """Its test split, or else its val split, or else all of it."""
    parts = ([each for each in dataset.examples if each.split == split] for split in (TEST, VAL))
    return dataset.holding(next(filter(None, parts), dataset.examples))


def _training_part(dataset: Dataset, targets: Sequence[Dataset]) -> Dataset:
    """Without its test split, and without any copy of an image that is scored."""
    examples = [each for each in dataset.examples if each.split != TEST]
    scored = copies_among([each.image for each in examples], [each.image for one in targets for each in one.examples])
    if not (examples := [each for each in examples if each.image not in scored]):
        raise DatasetError(f"{dataset.folder} has nothing to train on: each image is scored on, or in its test split")
    return dataset.holding(examples)


def _affordable(dataset: Dataset, recipe: Recipe) -> list[Example]:
    width, height = recipe.size(dataset.size(dataset.examples[0]))
    return [
        dataset.examples[at] for at in evenly_spread(len(dataset.examples), _MOST_TRAINING_PIXELS // (width * height))
    ]


def _classes(dataset: Dataset, task: str) -> tuple[str, ...]:
    if classes := dataset.classes_for(task):
        return classes
    raise DatasetError(dataset.lacking(task))


def _keep(predictor: Predictor, testing: Sequence[tuple[Dataset, Example]], folder: Path, progress: Progress) -> None:
    predictor.save(folder / "model.safetensors")
    for done, index in enumerate(chosen := evenly_spread(len(testing), _MOST_DRAWN)):
        progress("Drawing predictions", done / len(chosen))
        dataset, example = testing[index]
        own = dataset.size(example)
        photo = read_photo(example.image, fitted_size(own, _DRAWN_SIDE))
        picture = drawn(photo, predictor(example.image), own, dataset.boxes(example), predictor.classes)
        write_bytes(folder / "predictions" / f"{index:04d}-{example.image.stem[:60]}.jpg", image_bytes(picture, ".jpg"))
