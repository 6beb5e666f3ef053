"""A linear head with a closed form: a quick score for a set of renders, and each render's influence on that score."""

import numpy as np
import torch

from .segment import class_weights, point_labels

_RIDGE = 0.01
_TEMPERATURE = 0.08  # of the softmax that makes IoU differentiable
_IMAGES_A_PASS = 64


class Probe:
    """Weighted ridge regression from a cell's features to the share of each class in it."""

    def __init__(
        self, features: np.ndarray, masks: np.ndarray, classes: int, weights: np.ndarray | None = None
    ) -> None:
        """`weights` says how much each image counts."""
        self._features, self._classes = features, classes
        self._shares = self._class_shares(features, masks)
        balance = torch.from_numpy(class_weights(self._shares.sum(dim=(0, 1)).numpy()))
        self._cell_weights = (self._shares @ balance)[..., None] / (self._shares.shape[0] * self._shares.shape[1])
        self._shares = self._shares * balance / (self._shares @ balance).clamp(min=1e-9)[..., None]
        glimpse = torch.from_numpy(features[:_IMAGES_A_PASS]).float().flatten(0, 2)
        self._mean, self._deviation = glimpse.mean(dim=0), glimpse.std(dim=0) + 1e-3
        image_weights = torch.ones(len(features)) if weights is None else torch.tensor(weights).float()
        self._hessian = _RIDGE * torch.eye(features.shape[-1] + 1, dtype=torch.float64)
        moments = torch.zeros(features.shape[-1] + 1, classes, dtype=torch.float64)
        for part in self._passes():
            cells = self._cells(features[part])
            weighted = (cells * self._cell_weights[part] * image_weights[part, None, None]).flatten(0, 1).T
            self._hessian += weighted @ cells.flatten(0, 1)
            moments += weighted @ self._shares[part].flatten(0, 1)
        self._head = torch.linalg.solve(self._hessian, moments).float()

    def score(self, features: np.ndarray, masks: np.ndarray) -> float:
        """A smooth mean IoU over the cells of these images."""
        return float(self._soft_iou(self._head, features, masks))

    def influence(self, features: np.ndarray, masks: np.ndarray) -> np.ndarray:
        """The derivative of `score` on these images with respect to each training image's weight."""
        head = self._head.clone().requires_grad_()
        (gradient,) = torch.autograd.grad(self._soft_iou(head, features, masks), head)
        direction = torch.linalg.solve(self._hessian, gradient.double()).float()
        influences = []
        for part in self._passes():
            cells = self._cells(self._features[part])
            residual = (self._shares[part] - cells @ self._head) * self._cell_weights[part]
            influences.append((residual * (cells @ direction)).sum(dim=(1, 2)))
        return torch.cat(influences).numpy()

    def _soft_iou(self, head: torch.Tensor, features: np.ndarray, masks: np.ndarray) -> torch.Tensor:
        truth = self._class_shares(features, masks).flatten(0, 1)
        predicted = torch.softmax(self._cells(features).flatten(0, 1) @ head / _TEMPERATURE, dim=1)
        right, true = (predicted * truth).sum(dim=0), truth.sum(dim=0)
        union = (predicted * truth.sum(dim=1, keepdim=True)).sum(dim=0) + true - right
        return (right / (union + 1e-9)).sum() / (true > 0).sum().clamp(min=1)

    def _passes(self) -> list[slice]:
        return [slice(start, start + _IMAGES_A_PASS) for start in range(0, len(self._features), _IMAGES_A_PASS)]

    def _cells(self, features: np.ndarray) -> torch.Tensor:
        cells = (torch.from_numpy(features).float().flatten(1, 2) - self._mean) / self._deviation
        return torch.nn.functional.pad(cells, (0, 1), value=1.0)

    def _class_shares(self, features: np.ndarray, masks: np.ndarray) -> torch.Tensor:
        labels = point_labels(masks, features.shape[1:3])
        shares = np.stack(
            [(labels == index).mean(axis=-1, dtype=np.float32) for index in range(self._classes)], axis=-1
        )
        return torch.from_numpy(shares).flatten(1, 2)
