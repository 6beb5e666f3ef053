"""The names of tasks and networks, and what is used unless told otherwise. Importing this loads no torch."""

from ..errors import LtsError, unknown

TASKS = ("segment", "detect", "count", "classify")
NETWORKS = ("frozen", "spatial", "small", "local", "resnet18", "resnet50", "mask_rcnn")
BACKBONE = "vit_small_patch14_dinov2.lvd142m"
LEARNING_PIXELS = 224 * 168
EVALUATION_PIXELS = 336 * 252
MOST_STEPS = 10_000_000


def network_for(task: str) -> str:
    return "spatial" if task == "detect" else "frozen"


def check_pairing(task: str, network: str) -> None:
    for kind, word, valid in (("task", task, TASKS), ("network", network, NETWORKS)):
        if word not in valid:
            raise LtsError(unknown(kind, word, valid))
    if network == "mask_rcnn" and task != "detect":
        raise LtsError("The mask_rcnn network does only the detect task.")
