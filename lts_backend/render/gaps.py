"""People label a tree's crown or a railing whole, with what shows through it."""

from collections.abc import Sequence

import numpy as np

from ..grammar.graph import Node


def with_gaps_filled(instances: np.ndarray, depth: np.ndarray, nodes: Sequence[Node], focal: float) -> np.ndarray:
    """Each node takes what lies behind its gaps, where they are narrower than its `fill_gaps`. `focal` is in pixels."""
    if not any(node.attributes.get("fill_gaps") for node in nodes):
        return instances
    from scipy.ndimage import find_objects, maximum_filter, minimum_filter

    filled, nearest = instances.copy(), depth.copy()
    for node, box in zip(nodes, find_objects(instances), strict=False):
        if box is None or not (metres := node.attributes.get("fill_gaps")):
            continue
        own = instances[box] == node.id + 1
        distance = depth[box][own].mean()
        if reach := min(round(metres * focal / distance / 2), max(own.shape)):
            grown = maximum_filter(np.pad(own, reach), 2 * reach + 1)
            gaps = minimum_filter(grown, 2 * reach + 1)[reach:-reach, reach:-reach] & (nearest[box] > distance)
            filled[box][gaps], nearest[box][gaps] = node.id + 1, distance
    return filled
