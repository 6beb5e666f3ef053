"""A task with the network that does it."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..progress import Progress, silent
from .backbone import DEVICE
from .classify import Classify
from .count import Count
from .detect import Detect
from .labels import Sample
from .networks.cells import Frozen, Local, ResNet18, ResNet50, Small, Spatial
from .networks.mask_rcnn import MaskRcnn
from .networks.model import Model, seeded
from .segment import Segment
from .task import Task

TASKS: dict[str, type[Task]] = {task.name: task for task in (Segment, Detect, Count, Classify)}
NETWORKS: dict[str, type[Model]] = {
    "frozen": Frozen,
    "spatial": Spatial,
    "small": Small,
    "local": Local,
    "resnet18": ResNet18,
    "resnet50": ResNet50,
    "mask_rcnn": MaskRcnn,
}


@dataclass(frozen=True)
class Trainer:
    task: Task
    network: type[Model] = Frozen
    steps: int | None = None  # by default, the network's own

    def untrained(self, channels: int, seed: int) -> Model:
        with seeded(seed):
            return self.network(self.task, channels).to(DEVICE)

    def trained(self, samples: Sequence[Sample], seed: int, progress: Progress = silent) -> Model:
        """A fresh model."""
        model = self.untrained(samples[0].inputs.shape[-1], seed)
        with seeded(seed):
            model.fit(samples, self.steps or model.steps, progress)
        return model
