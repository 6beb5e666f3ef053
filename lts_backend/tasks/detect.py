"""Detection, scored by average precision at an IoU of 0.5."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, smooth_l1_loss
from torchvision.ops import batched_nms, box_convert, box_iou

from ..render.frame import UNLABELLED
from .labels import Labels, Prediction
from .task import Task

_POINTS = 2  # a side, in each cell; each point predicts a box
_RARE = -4.0  # shifts logits so that an untrained point sees nothing
_IGNORED = -1.0  # the target of a point that is not trained
_CORE = 0.3  # points within this share of a box's size from its centre predict it
_CANDIDATES, _MOST_DETECTIONS, _DUPLICATE, _MATCH = 500, 100, 0.4, 0.5
CONFIDENCE_STEPS = 500  # tallies count detections by confidence, which is what lets them add up
_RECALLS = np.linspace(0, 1, 101)


class Detect(Task):
    """A point's outputs are its box (the centre's offset and the log size, in points) and a logit for each class."""

    name, metric_name = "detect", "AP at IoU 0.5"

    @property
    def outputs(self) -> int:
        return _POINTS**2 * (4 + len(self.classes))

    @property
    def regions(self) -> int:
        return len(self.classes) + 1

    def targets(self, labels: Labels, grid: tuple[int, ...]) -> np.ndarray:
        points, extent = _points(grid)
        targets = np.zeros((len(points), 4 + len(self.classes)), dtype=np.float32)
        columns, rows = (points / extent * labels.mask.shape[::-1]).astype(int).T
        targets[labels.mask[rows, columns] == UNLABELLED, 4:] = _IGNORED
        for index, *box in labels.boxes:
            corners = np.reshape(box, (2, 2)) * extent
            size, offsets = corners[1] - corners[0], corners.mean(axis=0) - points
            core = (np.abs(offsets) < _CORE * size).all(axis=1)
            core[np.square(offsets).sum(axis=1).argmin()] = True
            targets[core] = 0
            targets[core, :2], targets[core, 2:4] = offsets[core] / np.sqrt(size + 1), np.log(size)
            targets[core, 4 + int(index)] = 1
        return targets.reshape(*grid, -1)

    def loss(self, outputs: Tensor, targets: Tensor, frequencies: np.ndarray) -> Tensor:
        outputs, targets = (each.reshape(-1, 4 + len(self.classes)) for each in (outputs, targets))
        present, counted = (targets[:, 4:] > 0).any(dim=1), (targets[:, 4:] != _IGNORED).float()
        found = binary_cross_entropy_with_logits(outputs[:, 4:] + _RARE, targets[:, 4:], counted, reduction="sum")
        placed = smooth_l1_loss(outputs[present, :4], targets[present, :4], reduction="sum", beta=0.1)
        return (found + placed) / len(outputs)

    def predict(self, outputs: Tensor, shape: tuple[int, ...], trained: Tensor) -> Prediction:
        points, extent = (torch.tensor(each, dtype=torch.float32) for each in _points(outputs.shape[:2]))
        outputs = outputs.reshape(len(points), -1)
        scores = (outputs[:, 4:] + _RARE).sigmoid().flatten()
        scores, best = (scores * trained.repeat(len(points))).topk(min(_CANDIDATES, len(scores)))
        scores, best = scores[scores > 0.01], best[scores > 0.01]
        at, classes = best // len(self.classes), best % len(self.classes)
        sizes = outputs[at, 2:4].clamp(max=10).exp()
        centres = points[at] + outputs[at, :2] * (sizes + 1).sqrt()
        boxes = box_convert(torch.cat([centres / extent, sizes / extent], dim=1), "cxcywh", "xyxy").clamp(0, 1)
        kept = batched_nms(boxes, scores, classes, _DUPLICATE)[:_MOST_DETECTIONS]
        return Prediction(boxes=torch.column_stack([classes, boxes, scores])[kept].numpy())

    def tally(self, found: Prediction, labels: Labels) -> np.ndarray:
        """One row a class: its hits by confidence, its false alarms likewise, and its number of true objects."""
        rows = torch.tensor(found.boxes)
        classes, boxes, scores = rows[:, 0].long(), rows[:, 1:5], rows[:, 5]
        tally = np.zeros((len(self.classes), 2 * CONFIDENCE_STEPS + 1), dtype=np.int32)
        kinds = labels.boxes[:, 0].astype(int)
        tally[:, -1] = np.bincount(kinds, minlength=len(self.classes))
        overlaps, spared = (
            box_iou(boxes, torch.tensor(each[:, 1:])).numpy() * (classes.numpy()[:, None] == each[:, 0])
            for each in (labels.boxes, labels.spared)
        )
        for row in scores.argsort(descending=True, stable=True).tolist():
            hit = overlaps[row].max(initial=0) >= _MATCH
            if hit:
                overlaps[:, overlaps[row].argmax()] = 0
            elif spared[row].max(initial=0) >= _MATCH:
                spared[:, spared[row].argmax()] = 0
                continue
            elif boxes[row, 3] - boxes[row, 1] < labels.lowest or _ignored(boxes[row].numpy(), labels.mask):
                continue
            step = min(int((1 - scores[row]) * CONFIDENCE_STEPS), CONFIDENCE_STEPS - 1)
            tally[classes[row], step + (0 if hit else CONFIDENCE_STEPS)] += 1
        return tally

    def class_scores(self, total: np.ndarray) -> np.ndarray:
        """COCO's 101-point average."""
        scores = np.full(len(total), np.nan)
        for index in np.flatnonzero(total[:, -1]):
            hits, alarms = total[index, :-1].reshape(2, -1).cumsum(axis=1)
            precision = np.maximum.accumulate((hits / np.maximum(hits + alarms, 1))[::-1])[::-1]
            scores[index] = np.append(precision, 0)[np.searchsorted(hits / total[index, -1], _RECALLS)].mean()
        return scores


def _ignored(box: np.ndarray, mask: np.ndarray) -> bool:
    """Whether most of a box is on a region that is not scored."""
    left, top, right, bottom = (box * np.tile(mask.shape[::-1], 2)).round().astype(int)
    under = mask[top:bottom, left:right]
    return 2 * int(np.count_nonzero(under == UNLABELLED)) > under.size


def _points(grid: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Each point's x and y, cell by cell, and the image's width and height, all in points."""
    row, column, down, across = np.indices((*grid, _POINTS, _POINTS)).reshape(4, -1)
    return np.column_stack([column * _POINTS + across, row * _POINTS + down]) + 0.5, np.array(grid[::-1]) * _POINTS
