"""Mask R-CNN with a ResNet-101 feature pyramid, as in Meta-Sim."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor
from torchvision.models import resnet101
from torchvision.models.detection import MaskRCNN
from torchvision.models.detection.backbone_utils import BackboneWithFPN
from torchvision.ops import FrozenBatchNorm2d

from ..backbone import DEVICE, pretrained
from ..labels import Labels, Prediction, Sample
from ..task import Task
from .model import Network, image_batches

_IMAGES_A_STEP = 2
_STAGES = {f"layer{stage + 1}": str(stage) for stage in range(4)}


class MaskRcnn(Network):
    steps, rate, decay = 3000, 1e-4, 1e-2

    def __init__(self, task: Task, channels: int) -> None:
        super().__init__(task, channels)
        trunk = resnet101(norm_layer=FrozenBatchNorm2d)
        trunk.load_state_dict(pretrained("resnet101.a1_in1k").state_dict())
        pyramid = BackboneWithFPN(trunk, _STAGES, [256, 512, 1024, 2048], 256)
        self.detector = MaskRCNN(pyramid, len(task.classes) + 1, box_score_thresh=0.01)

    def _losses(self, samples: Sequence[Sample], steps: int) -> Iterator[Tensor]:
        for batch in image_batches(samples, _IMAGES_A_STEP, steps):
            chosen = [samples[index] for index in batch]
            losses = self.detector(self._images(chosen), [_target(each.labels, each.inputs.shape) for each in chosen])
            yield torch.stack(list(losses.values())).sum()

    def _steps_an_epoch(self, samples: Sequence[Sample]) -> float:
        return len(samples) / _IMAGES_A_STEP

    def _predictions(self, samples: Iterable[Sample]) -> Iterator[tuple[Sample, Prediction]]:
        for sample in samples:
            found = {key: each.cpu() for key, each in self.detector(self._images([sample]))[0].items()}
            boxes = found["boxes"] / torch.tensor(sample.inputs.shape[1::-1]).repeat(2)
            yield sample, Prediction(boxes=torch.column_stack([found["labels"] - 1, boxes, found["scores"]]).numpy())

    def _images(self, samples: Sequence[Sample]) -> list[Tensor]:
        """They keep their working size, where the detector would enlarge them to 800 pixels."""
        sides = samples[0].inputs.shape[:2]
        self.detector.transform.min_size, self.detector.transform.max_size = (min(sides),), max(sides)
        return [torch.tensor(sample.inputs, device=DEVICE).permute(2, 0, 1) / 255 for sample in samples]


def _target(labels: Labels, shape: tuple[int, ...]) -> dict[str, Tensor]:
    """Objects with no outline fill their boxes."""
    boxes = labels.boxes[:, 1:] * np.tile(shape[1::-1], 2).astype(np.float32)
    masks = np.zeros((len(boxes), *shape[:2]), dtype=np.uint8)
    for row, (left, top, right, bottom) in enumerate(boxes.round().astype(int).tolist()):
        masks[row] = labels.instances == row + 1
        masks[row, top:bottom, left:right] |= not masks[row].any()
    arrays = {"boxes": boxes, "labels": labels.boxes[:, 0].astype(np.int64) + 1, "masks": masks}
    return {key: torch.tensor(each, device=DEVICE) for key, each in arrays.items()}
