"""What every task model shares: how it is trained and tuned."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from math import ceil
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from ...progress import Forecast, Progress, silent
from ..backbone import DEVICE
from ..labels import Prediction, Sample
from ..task import Task

_TUNING_RATE = 0.25  # of the peak rate


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    with torch.random.fork_rng(devices=[DEVICE] if DEVICE.type == "cuda" else []):
        torch.manual_seed(seed)
        yield


class Model(nn.Module, ABC):
    reads: ClassVar[str] = "images"  # or the backbone's `features`
    stride: ClassVar[int] = 8  # a cell's side, in its inputs' own pixels or cells
    steps: ClassVar[int]  # of training afresh, unless told otherwise
    steps_in_a_run: ClassVar[int | None] = None  # fewer, where a run could not afford to train it a dozen times

    def __init__(self, task: Task, channels: int) -> None:
        """`channels` are those of its inputs."""
        super().__init__()
        self.task = task

    @abstractmethod
    def fit(self, samples: Sequence[Sample], steps: int, progress: Progress = silent) -> None:
        """Train for the same number of steps whatever the data."""

    @abstractmethod
    def tune(self, samples: Sequence[Sample], epochs: int) -> None:
        """Go on training, gently."""

    @abstractmethod
    def tallies(self, samples: Iterable[Sample]) -> np.ndarray:
        """One row a sample."""


class Network(Model):
    """A model that trains by gradient descent."""

    rate: ClassVar[float]
    decay: ClassVar[float] = 0.1

    def fit(self, samples: Sequence[Sample], steps: int, progress: Progress = silent) -> None:
        self._descend(samples, steps, fresh=True, progress=progress)

    def tune(self, samples: Sequence[Sample], epochs: int) -> None:
        self._descend(samples, ceil(epochs * self._steps_an_epoch(samples)), fresh=False, progress=silent)

    def tallies(self, samples: Iterable[Sample]) -> np.ndarray:
        self.eval()
        with torch.no_grad():
            return np.array([self.task.tally(found, sample.labels) for sample, found in self._predictions(samples)])

    def predict(self, sample: Sample) -> Prediction:
        self.eval()
        with torch.no_grad():
            return next(self._predictions([sample]))[1]

    def _descend(self, samples: Sequence[Sample], steps: int, fresh: bool, progress: Progress) -> None:
        self.train()
        optimiser = torch.optim.AdamW(self.parameters(), self.rate * _TUNING_RATE, weight_decay=self.decay, fused=True)
        rates = _one_cycle(steps) if fresh else np.full(steps, _TUNING_RATE)
        forecast = Forecast(steps, together=10)
        for step, (rate, loss) in enumerate(zip(rates.tolist(), self._losses(samples, steps), strict=True)):
            progress(f"Training: step {forecast(step)}", step / steps)
            optimiser.param_groups[0]["lr"] = self.rate * rate
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()

    @abstractmethod
    def _losses(self, samples: Sequence[Sample], steps: int) -> Iterator[Tensor]:
        """The loss of each step's batch."""

    @abstractmethod
    def _steps_an_epoch(self, samples: Sequence[Sample]) -> float: ...

    @abstractmethod
    def _predictions(self, samples: Iterable[Sample]) -> Iterator[tuple[Sample, Prediction]]: ...


def relative_weights(samples: Sequence[Sample]) -> np.ndarray:
    """The least is 1."""
    weights = np.array([sample.weight for sample in samples])
    return weights / weights.min()


def image_batches(samples: Sequence[Sample], size: int, steps: int) -> Iterator[list[int]]:
    """Random batches of indices, each of images that have one shape."""
    by_shape: dict[tuple[int, ...], list[int]] = {}
    copies = np.diff(relative_weights(samples).cumsum().round(), prepend=0).astype(int).tolist()
    for index, sample in enumerate(samples):
        by_shape.setdefault(sample.inputs.shape, []).extend([index] * copies[index])
    waiting: list[list[int]] = []
    for _ in range(steps):
        if not waiting:
            shuffled = (torch.tensor(each)[torch.randperm(len(each))] for each in by_shape.values())
            batches = [part.tolist() for each in shuffled for part in each.tensor_split(max(len(each) // size, 1))]
            waiting = [batches[index] for index in torch.randperm(len(batches))]
        yield waiting.pop()


def _one_cycle(steps: int) -> np.ndarray:
    """Shares of the peak rate: up for a tenth of the steps, then down along a cosine."""
    done = (np.arange(steps) + 0.5) / steps
    return np.where(done < 0.1, done / 0.1, (1 + np.cos(np.pi * (done - 0.1) / 0.9)) / 2)
