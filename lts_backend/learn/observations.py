"""What the learner knows of a set of images, whether photos or renders."""

from collections.abc import Sequence

import numpy as np

from ..tasks.backbone import Backbone
from ..tasks.labels import Labels, Sample
from ..tasks.task import Task
from . import views

# Arrays with one row an image: the views that can be had, and with images, their `features` and labels.
Observations = dict[str, np.ndarray]
LABEL_VIEWS = ("layout", "patches", "sizes")


def observe(
    images: np.ndarray | None, labels: Sequence[Labels], task: Task | None, backbone: Backbone | None
) -> Observations:
    """Describe (N, H, W, 3) images at the working size, their labels for a task, or both."""
    seen, regions = labelled(labels) if task else {}, task.regions if task else 0
    if task:
        size = views.label_size(labels[0].mask.shape[::-1])
        seen["layout"] = views.layout(seen["masks"], regions)
        seen["patches"] = np.array([views.patches(mask, regions, size) for mask in seen["masks"]])
    if task and task.name != "segment" and (backbone is None or not task.whole_image):
        seen["sizes"] = np.array([views.sizes(each.boxes, len(task.classes)) for each in labels])
    if images is None or backbone is None:
        return {view: seen[view] for view in (*LABEL_VIEWS, *["boxes"] * (backbone is None)) if view in seen}
    masks = seen.get("masks", [None] * len(images))
    features = backbone.features(images)
    if task and not task.whole_image:
        pairs = zip(images, seen["masks"], strict=True)
        seen["surfaces"] = np.array([views.surfaces(image, mask, regions) for image, mask in pairs])
    return seen | {
        "images": images,
        "features": features,
        "content": views.content(features),
        "look": np.array([views.look(image, mask, regions) for image, mask in zip(images, masks, strict=True)]),
        "speckle": np.array([views.speckle(image) for image in images]),
        "glance": views.glance(images),
        "figure": np.array([views.figure(image) for image in images]),
    }


def labelled(labels: Sequence[Labels]) -> Observations:
    seen = {"masks": np.array([each.mask for each in labels]), "boxes": padded([each.boxes[None] for each in labels])}
    outlines = [each.instances for each in labels if each.instances is not None]
    return seen | ({"instances": np.array(outlines)} if len(outlines) == len(labels) else {})


def samples(seen: Observations, reads: str) -> list[Sample]:
    """For a network that reads `images`, or `features`."""
    instances = seen.get("instances", [None] * len(seen[reads]))
    rows = zip(seen[reads], seen["masks"], seen["boxes"], instances, strict=True)
    return [Sample(inputs, Labels(mask, boxes[boxes[:, 0] >= 0], each)) for inputs, mask, boxes, each in rows]


def joined(parts: Sequence[Observations]) -> Observations:
    columns = {key: [part[key] for part in parts] for key in parts[0]}
    return {
        key: padded(column) if key in ("boxes", "placements", "reaches") else np.concatenate(column)
        for key, column in columns.items()
    }


def taken(seen: Observations, rows: slice | np.ndarray) -> Observations:
    return {key: values[rows] for key, values in seen.items()}


def padded(parts: Sequence[np.ndarray]) -> np.ndarray:
    """(N, K, columns) rows as one array, in which spare rows are -1."""
    most = max(part.shape[1] for part in parts)
    return np.concatenate(
        [np.pad(part, ((0, 0), (0, most - part.shape[1]), (0, 0)), constant_values=-1) for part in parts]
    )
