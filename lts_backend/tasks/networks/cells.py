"""Networks that put a small head on a grid of cells, and so can do any task."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from math import ceil
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import adaptive_avg_pool2d

from ..backbone import DEVICE, half_precision, pretrained
from ..labels import Prediction, Sample
from ..task import Task
from .model import Network, image_batches, relative_weights

_HIDDEN, _NARROWED = 128, 48
_JITTER = 2  # pixels
_CELLS_A_STEP = 1024
_PIXELS_A_STEP, _FEWEST_IMAGES = 64 * 32 * 32, 4


class CellModel(Network):
    pooled: ClassVar[int] = 4  # cells a side that are joined into one, for a task on the whole image
    dropout: ClassVar[float] = 0.2
    trained: Tensor

    def __init__(self, task: Task, channels: int) -> None:
        """`channels` are those of a cell."""
        super().__init__(task, channels)
        self.width = channels * (self.pooled**2 if task.whole_image else 1)
        layers = nn.Linear(self.width, _HIDDEN), nn.ReLU(), nn.Dropout(self.dropout)
        self.head = nn.Sequential(*layers, nn.Linear(_HIDDEN, task.outputs))
        self.register_buffer("trained", torch.zeros(len(task.classes), dtype=torch.bool))

    def _cells(self, features: Tensor) -> Tensor:
        """(N, rows, columns, channels), as the task wants them."""
        if not self.task.whole_image:
            return features
        return adaptive_avg_pool2d(features.permute(0, 3, 1, 2).float(), self.pooled).flatten(1)[:, None, None]

    def _targets(self, samples: Sequence[Sample]) -> tuple[list[np.ndarray], np.ndarray]:
        """Each sample's targets, one row a cell, and the classes' frequencies."""
        targets, weights, frequencies = [], relative_weights(samples), np.zeros(len(self.task.classes))
        for (inputs, labels, _), weight in zip(samples, weights, strict=True):
            grid = self.task.targets(labels, tuple(side // self.stride for side in inputs.shape[:2]))
            targets.append(grid.reshape(-1, grid.shape[-1]))
            frequencies += weight * self.task.frequencies(targets[-1], [labels])
        self.trained |= torch.tensor(frequencies > 0, device=DEVICE)
        return targets, frequencies

    def _predictions(self, samples: Iterable[Sample]) -> Iterator[tuple[Sample, Prediction]]:
        trained = self.trained.cpu()
        for shape, alike in groupby(samples, lambda sample: sample.inputs.shape):
            while batch := list(islice(alike, ceil(_PIXELS_A_STEP / max(shape[0] * shape[1], 1024)))):
                outputs = self(torch.from_numpy(np.array([sample.inputs for sample in batch])).to(DEVICE)).cpu()
                for each, sample in zip(outputs, batch, strict=True):
                    yield sample, self.task.predict(each, sample.labels.mask.shape, trained)


class Frozen(CellModel):
    """The head alone, on a frozen backbone's features. Its batches are cells from all over the training set."""

    reads, stride, steps, rate, pooled = "features", 1, 400, 4e-3, 2
    mean: Tensor
    deviation: Tensor

    def __init__(self, task: Task, channels: int) -> None:
        super().__init__(task, channels)
        for name in ("mean", "deviation"):
            self.register_buffer(name, torch.zeros(self.width))

    def forward(self, features: Tensor) -> Tensor:
        return self._outputs(self._cells(features))

    def _outputs(self, cells: Tensor) -> Tensor:
        return self.head(cells.to(DEVICE, torch.float32, copy=True).sub_(self.mean).div_(self.deviation))

    def _losses(self, samples: Sequence[Sample], steps: int) -> Iterator[Tensor]:
        cells = torch.cat([self._cells(torch.from_numpy(sample.inputs)[None]).flatten(0, 2) for sample in samples])
        each, frequencies = self._targets(samples)
        targets = torch.from_numpy(np.concatenate(each))
        if not self.deviation.any():
            glimpse = cells[:: len(cells) // 20_000 + 1].float().to(DEVICE)
            self.mean, self.deviation = glimpse.mean(dim=0), glimpse.std(dim=0, correction=0) + 1e-3
        ends = torch.from_numpy(relative_weights(samples).repeat(list(map(len, each))).cumsum())
        for _ in range(steps):
            chosen = torch.searchsorted(ends, torch.rand(self._cells_a_step, dtype=torch.float64) * ends[-1])
            yield self.task.loss(self._outputs(cells.index_select(0, chosen)), targets[chosen].to(DEVICE), frequencies)

    def _steps_an_epoch(self, samples: Sequence[Sample]) -> float:
        cells = sum(1 if self.task.whole_image else x.shape[0] * x.shape[1] for x, *_ in samples)
        return cells / self._cells_a_step

    @property
    def _cells_a_step(self) -> int:
        return _CELLS_A_STEP // (8 if self.task.whole_image else 1)


class Convolutional(CellModel):
    """Has a trunk of convolutions, and trains on whole images."""

    def __init__(self, task: Task, trunk: nn.Module, channels: int) -> None:
        super().__init__(task, channels)
        self.trunk = trunk.to(memory_format=torch.channels_last)

    def forward(self, images: Tensor) -> Tensor:
        with half_precision():
            features = self.trunk(self._scaled(images.permute(0, 3, 1, 2)))
        return self.head(self._cells(features.permute(0, 2, 3, 1).float()))

    def _scaled(self, inputs: Tensor) -> Tensor:
        return (inputs - 114.0) / 58  # about ImageNet's mean and deviation

    def _images_a_step(self, samples: Sequence[Sample]) -> int:
        height, width, _ = samples[0].inputs.shape
        return max(_PIXELS_A_STEP // (height * width), _FEWEST_IMAGES)

    def _losses(self, samples: Sequence[Sample], steps: int) -> Iterator[Tensor]:
        targets, frequencies = self._targets(samples)
        for batch in image_batches(samples, self._images_a_step(samples), steps):
            images = torch.from_numpy(np.array([samples[index].inputs for index in batch])).to(DEVICE)
            if self.task.whole_image and self.reads == "images":  # its label does not move with it
                images = images.roll(torch.randint(-_JITTER, _JITTER + 1, (2,)).tolist(), (1, 2))
            wanted = torch.from_numpy(np.concatenate([targets[index] for index in batch])).to(DEVICE)
            yield self.task.loss(self(images).flatten(0, 2), wanted, frequencies)

    def _steps_an_epoch(self, samples: Sequence[Sample]) -> float:
        return max(len(samples) // self._images_a_step(samples), 1)


class Small(Convolutional):
    """A few convolutions, from scratch."""

    steps, rate = 1500, 5e-3
    # Each one's channels, kernel and stride.
    layers: ClassVar[tuple[tuple[int, int, int], ...]] = ((32, 5, 2), (32, 3, 1), (64, 3, 2), (64, 3, 1), (64, 3, 2))

    def __init__(self, task: Task, channels: int) -> None:
        trunk = nn.Sequential()
        for width, kernel, stride in self.layers:
            convolution = nn.Conv2d(channels, width, kernel, stride, kernel // 2, bias=False)
            trunk.extend([convolution, nn.BatchNorm2d(width), nn.ReLU()])
            channels = width
        super().__init__(task, trunk, channels)


class Local(Small):
    """Each cell sees 21 pixels a side: a quarter of the aerial template's."""

    stride, dropout, layers = 4, 0.0, Small.layers[:4]


class ResNet50(Convolutional):
    """Pretrained, with its last two stages dilated to keep one cell in eight pixels."""

    steps, rate, decay = 1500, 2e-4, 1e-2
    weights: ClassVar[str] = "resnet50.a1_in1k"

    def __init__(self, task: Task, channels: int) -> None:
        trunk = pretrained(self.weights, output_stride=self.stride, num_classes=0, global_pool="")
        super().__init__(task, trunk, trunk.num_features)


class ResNet18(ResNet50):
    """Small enough to fine-tune on a CPU."""

    weights, stride, steps, rate = "resnet18.a1_in1k", 16, 600, 1e-3


class Spatial(Convolutional):
    """A few convolutions on a frozen backbone's features. One cell alone cannot tell how far its object reaches."""

    reads, stride, steps, rate, dropout, pooled = "features", 1, 2000, 6e-3, 0.0, 2
    steps_in_a_run = 600

    def __init__(self, task: Task, channels: int) -> None:
        narrowing = nn.Dropout2d(0.5), nn.Conv2d(channels, _NARROWED, 1), nn.BatchNorm2d(_NARROWED), nn.ReLU()
        super().__init__(task, nn.Sequential(*narrowing, *map(_Residual, (1, 2, 3, 1))), _NARROWED)

    def _scaled(self, inputs: Tensor) -> Tensor:
        return inputs.float()

    def _images_a_step(self, samples: Sequence[Sample]) -> int:
        return 2 * _FEWEST_IMAGES


class _Residual(nn.Sequential):
    def __init__(self, dilation: int) -> None:
        convolution = nn.Conv2d(_NARROWED, _NARROWED, 3, padding=dilation, dilation=dilation, bias=False)
        super().__init__(convolution, nn.BatchNorm2d(_NARROWED), nn.ReLU())

    def forward(self, input: Tensor) -> Tensor:
        return input + super().forward(input)
