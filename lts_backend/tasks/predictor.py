"""A task model with all that stands between it and a photo, and its file."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from ..datasets.dataset import Dataset, Example
from ..datasets.images import image_size, read_photo, resize_mask
from ..errors import FileError
from ..files import write_bytes
from ..progress import Forecast, Progress
from .backbone import Backbone, working_size
from .labels import Conventions, Labeller, Labels, Prediction, Sample
from .networks.model import Model, Network
from .photos import photo_and_labels
from .trainer import NETWORKS, TASKS, Trainer

_FORMAT = 1


@dataclass(frozen=True)
class Recipe:
    """How photos reach a model."""

    task: str
    classes: Sequence[str]
    network: str
    backbone: str
    pixels: int

    def trainer(self, steps: int | None = None) -> Trainer:
        return Trainer(TASKS[self.task](self.classes), NETWORKS[self.network], steps)

    def samples(
        self,
        examples: Sequence[tuple[Dataset, Example]],
        scored: bool,
        progress: Progress,
        difficulty: str | None = None,
    ) -> Iterator[Sample]:
        """Labels that are scored keep their own size."""
        labeller = Labeller(self.task, self.classes, Conventions(difficulty=difficulty))
        forecast = Forecast(len(examples), together=4)
        for done, (dataset, example) in enumerate(examples):
            progress(f"{'Scoring' if scored else 'Reading'} images: {forecast(done)}", done / len(examples))
            image, labels = photo_and_labels(dataset, example, self.size(dataset.size(example)), labeller, scored)
            assert labels is not None
            yield Sample(self.inputs(image), labels)

    def inputs(self, image: np.ndarray) -> np.ndarray:
        return self._frozen.features(image[None])[0] if self._frozen else image

    def size(self, own: tuple[int, int]) -> tuple[int, int]:
        """A frozen backbone gains from small images being enlarged, and a network that trains on pixels does not."""
        pixels = self.pixels if self._frozen else min(own[0] * own[1], self.pixels)
        return working_size(own, pixels, (self._frozen or NETWORKS[self.network]).stride)

    @cached_property
    def _frozen(self) -> Backbone | None:
        return Backbone(self.backbone) if NETWORKS[self.network].reads == "features" else None


@dataclass(frozen=True)
class Predictor:
    """Call it with a photo's path."""

    recipe: Recipe
    model: Model
    channels: int

    @property
    def classes(self) -> Sequence[str]:
        return self.recipe.classes

    def __call__(self, photo: str | Path) -> Prediction:
        assert isinstance(self.model, Network)
        own = image_size(Path(photo))
        image = read_photo(Path(photo), self.recipe.size(own))
        found = self.model.predict(Sample(self.recipe.inputs(image), Labels(np.zeros(image.shape[:2], np.uint8))))
        return found._replace(
            mask=None if found.mask is None else resize_mask(found.mask, own),
            boxes=None if found.boxes is None else found.boxes * (1, *own, *own, 1),
        )

    def save(self, path: Path) -> None:
        about = json.dumps({"format": _FORMAT, "channels": self.channels, **asdict(self.recipe)})
        weights = {key: each.cpu().contiguous() for key, each in self.model.state_dict().items()}
        write_bytes(path, save(weights, {"lts": about}))


def load_model(path: str | Path) -> Predictor:
    """One that `lts evaluate` saved."""
    try:
        with safe_open(path, "pt") as file:
            about: dict[str, Any] = json.loads(file.metadata()["lts"])
            weights = {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118
        if about.pop("format") > _FORMAT:
            raise FileError(f"{path} was saved by a later lts. Upgrade lts.")
        channels, recipe = about.pop("channels"), Recipe(**about)
        model = recipe.trainer().untrained(channels, 0)
        model.load_state_dict(weights)
    except (OSError, SafetensorError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise FileError(f"{path} is not a model that 'lts evaluate' saved ({error})") from None
    return Predictor(recipe, model, channels)
