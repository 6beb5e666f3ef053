"""A linear head with a closed form: a quick score for a set of renders, and what each part of them adds to it."""

import numpy as np
import torch

from .segment import class_weights, point_labels

_RIDGE = 0.01
_TEMPERATURE = 0.08  # of the softmax that makes IoU differentiable
_IMAGES_A_PASS = 64
_SHAKES = 16


class Probe:
    """Weighted ridge regression from a cell's features to the share of each class in it."""

    def __init__(
        self, features: np.ndarray, masks: np.ndarray, classes: int, weights: np.ndarray | None = None
    ) -> None:
        """`weights` says how much each image counts."""
        self._features, self._classes = features, classes
        self._shares = self._class_shares(features, masks)
        self._balance = (
            torch.from_numpy(class_weights(self._shares.sum(dim=(0, 1)).numpy())) / self._shares[..., 0].numel()
        )
        glimpse = torch.from_numpy(features[:_IMAGES_A_PASS]).float().flatten(0, 2)
        self._mean, self._deviation = glimpse.mean(dim=0), glimpse.std(dim=0) + 1e-3
        self._weights = torch.ones(len(features)) if weights is None else torch.tensor(weights).float()
        self._hessian = _RIDGE * torch.eye(features.shape[-1] + 1, dtype=torch.float64)
        moments = torch.zeros(features.shape[-1] + 1, classes, dtype=torch.float64)
        for part in self._passes():
            cells, counted = self._cells(features[part]).flatten(0, 1), self._counted(part).flatten(0, 1)
            self._hessian += (cells * counted.sum(dim=1, keepdim=True)).T @ cells
            moments += cells.T @ counted
        self._head = torch.linalg.solve(self._hessian, moments).float()

    def score(self, features: np.ndarray, masks: np.ndarray) -> float:
        """A smooth mean IoU over the cells of these images."""
        return float(_soft_iou(self._cells(features) @ self._head, self._class_shares(features, masks)))

    def influence(self, features: np.ndarray, masks: np.ndarray, folds: int = 1) -> np.ndarray:
        """The derivative of `score` on these images by the weight of each class in each training cell.

        It is (images, cells, classes, folds), as if the class filled the cell. Folds of these images add up.
        """
        cells = self._cells(features)
        outputs = (cells @ self._head).requires_grad_()
        (pull,) = torch.autograd.grad(_soft_iou(outputs, self._class_shares(features, masks)), outputs)
        pairs = zip(cells.tensor_split(folds), pull.tensor_split(folds), strict=True)
        directions = self._solved(torch.stack([own.flatten(0, 1).T @ its.flatten(0, 1) for own, its in pairs], dim=-1))
        influences = []
        for part in self._passes():
            training = self._cells(self._features[part])
            along = torch.tensordot(training, directions, 1)
            fitted = (along * (training @ self._head)[..., None]).sum(dim=2, keepdim=True)
            influences.append((along - fitted) * self._balance[:, None])
        return torch.cat(influences).numpy()

    def scarcity(self, features: np.ndarray, masks: np.ndarray) -> np.ndarray:
        """For each class, the variance that its examples being few puts into the outputs on these images.

        Influence cannot see this, since weighting an example up is not drawing a fresh one. Doubling some images and
        dropping the others adds as much error again as chance has already put into the head.
        """
        signs = torch.from_numpy(np.random.default_rng(0).choice([-1, 1], (len(self._features), _SHAKES, 1)))
        amounts = self._counted(slice(None)).sum(dim=1)[:, None]
        # Each class keeps its total weight, or the pull that all its examples share would pass for chance.
        signs = signs - (signs * amounts).sum(dim=0) / amounts.sum(dim=0).clamp(min=1e-30)
        shakes = torch.zeros(*self._head.shape, self._classes, _SHAKES)
        for part in self._passes():
            training, counted = self._cells(self._features[part]), self._counted(part)
            errors = (torch.eye(self._classes) - (training @ self._head)[:, :, None]) * counted[..., None]
            shakes += torch.einsum("ndkc,nsk->dkcs", torch.einsum("nid,nikc->ndkc", training, errors), signs[part])
        cells, shares = self._cells(features).flatten(0, 1), self._class_shares(features, masks).flatten(0, 1)
        counted = shares @ torch.from_numpy(class_weights(shares.sum(dim=0).numpy())) / len(cells)
        shakes = self._solved(shakes)
        return (shakes * torch.tensordot((cells.T * counted) @ cells, shakes, 1)).sum(dim=(0, 2)).mean(dim=1).numpy()

    def _solved(self, pulls: torch.Tensor) -> torch.Tensor:
        return torch.linalg.solve(self._hessian, pulls.flatten(1).double()).float().reshape(pulls.shape)

    def _counted(self, part: slice) -> torch.Tensor:
        return self._shares[part] * self._balance * self._weights[part, None, None]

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


def _soft_iou(outputs: torch.Tensor, truth: torch.Tensor) -> torch.Tensor:
    predicted, truth = torch.softmax(outputs.flatten(0, 1) / _TEMPERATURE, dim=1), truth.flatten(0, 1)
    right, true = (predicted * truth).sum(dim=0), truth.sum(dim=0)
    union = truth.sum(dim=1) @ predicted + true - right
    return (right / (union + 1e-9)).sum() / (true > 0).sum().clamp(min=1)
