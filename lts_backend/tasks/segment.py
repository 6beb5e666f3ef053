"""Semantic segmentation: a small head, trained afresh, on frozen features."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import nn
from torch.nn.functional import cross_entropy, interpolate, pixel_shuffle

from ..datasets.images import resize_mask
from ..render.frame import UNLABELLED
from .backbone import DEVICE
from .metrics import tally

# Each feature cell predicts a grid of this many points a side, which keeps poles and outlines that a cell would lose.
_POINTS = 4
_HIDDEN, _STEPS, _CELLS_A_STEP, _RATE, _DROPOUT = 128, 400, 1024, 4e-3, 0.2


def point_labels(masks: np.ndarray, grid: tuple[int, ...]) -> np.ndarray:
    """(N, H, W) masks as (N, rows, columns, points) labels, for features on that grid."""
    rows, columns = grid
    points = resize_mask(masks, (columns * _POINTS, rows * _POINTS)).reshape(-1, rows, _POINTS, columns, _POINTS)
    return points.swapaxes(2, 3).reshape(-1, rows, columns, _POINTS**2)


def class_weights(counts: np.ndarray) -> np.ndarray:
    """Mean IoU values a rare class as it does a common one; weighting by the full inverse would overpredict it."""
    shares = counts / max(counts.sum(), 1)
    weights = np.where(counts > 0, (shares + 1e-3) ** -0.5, 0)
    return (weights / max(weights @ shares, 1e-9)).astype(np.float32)


class Segmenter:
    """Trains as it is made, for the same number of steps whatever the data."""

    def __init__(self, features: np.ndarray, labels: np.ndarray, classes: int, seed: int = 0) -> None:
        """`features` is (..., channels) and `labels` (..., points), from `point_labels`."""
        cells = torch.from_numpy(features.reshape(-1, features.shape[-1]))
        targets = torch.from_numpy(labels.reshape(len(cells), -1))
        counts = np.bincount(labels.ravel(), minlength=256)[:classes]
        self._classes, self._untrained = classes, torch.tensor(counts == 0, device=DEVICE)
        glimpse = cells[:: len(cells) // 20_000 + 1].float().to(DEVICE)
        self._mean, self._deviation = glimpse.mean(dim=0), glimpse.std(dim=0, correction=0) + 1e-3
        with torch.random.fork_rng(devices=[DEVICE] if DEVICE.type == "cuda" else []):
            torch.manual_seed(seed)
            layers = nn.Linear(cells.shape[1], _HIDDEN), nn.ReLU(), nn.Dropout(_DROPOUT)
            self._head = nn.Sequential(*layers, nn.Linear(_HIDDEN, classes * _POINTS**2)).to(DEVICE)
            self._train(cells, targets, torch.tensor(class_weights(counts), device=DEVICE))

    @torch.no_grad()
    def predict(self, features: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
        """One image's (rows, columns, channels) features, to a mask of this height and width."""
        logits = pixel_shuffle(self._logits(torch.from_numpy(features)).permute(2, 0, 1)[None], _POINTS)
        logits[:, self._untrained] = -1e9
        fine = interpolate(logits.contiguous(memory_format=torch.channels_last), shape, mode="bilinear")
        return fine[0].cpu().numpy().argmax(axis=0)

    def tallies(self, features: Iterable[np.ndarray], masks: Iterable[np.ndarray]) -> np.ndarray:
        """(N, 3, classes), for `metrics`."""
        pairs = zip(features, masks, strict=True)
        return np.array([tally(mask, self.predict(grid, mask.shape), self._classes) for grid, mask in pairs])

    def _logits(self, cells: torch.Tensor) -> torch.Tensor:
        return self._head((cells.to(DEVICE).float() - self._mean) / self._deviation)

    def _train(self, cells: torch.Tensor, targets: torch.Tensor, weights: torch.Tensor) -> None:
        optimiser = torch.optim.AdamW(self._head.parameters(), _RATE, weight_decay=0.1)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, total_steps=_STEPS, pct_start=0.1)
        for chosen in torch.randint(len(cells), (_STEPS, _CELLS_A_STEP)):
            logits = self._logits(cells[chosen]).unflatten(1, (self._classes, -1))
            truth = targets[chosen].to(DEVICE).long()
            loss = cross_entropy(logits, truth, weights, ignore_index=UNLABELLED, reduction="sum") / truth.numel()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
        self._head.eval()
