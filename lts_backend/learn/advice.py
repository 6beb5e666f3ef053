"""What to do after a run: the classes that fail, the limits that bind, the photos out of reach, and the best mix."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..grammar.distributions import Angle
from ..grammar.schema import Grammar, Policy
from ..tasks.intervals import interval, resampled_scores
from ..tasks.labels import in_shares
from ..tasks.task import Task
from .guard import Ruling, best, cross_fitted
from .observations import samples
from .rewards import coverage
from .target import Target

REAL_SHARES = (0.25, 0.5, 0.75)
_POOR, _BEHIND = 0.5, 0.05  # a class fails below this score, or this far below what real photos reach
_MOST_CLASSES, _EXAMPLES, _MOST_UNLIKE = 5, 3, 4
_EDGE, _PILED = 0.15, 0.4  # a parameter is pressed if this share of its range holds this much, and twice the prior's
_OUTLYING = 2.5  # robust deviations


def advice(ruling: Ruling, target: Target, grammar: Grammar, searched: Sequence[Policy], seed: int) -> dict[str, Any]:
    """`searched` are policies that the search reached, whether or not the guard kept them."""
    failing = []
    if target.task and ruling.real is not None:
        names, chosen = [photo.name for photo in target.held_out_photos], ruling.candidates[ruling.chosen.name]
        shown = np.array([np.bincount(mask.ravel(), minlength=256) for mask in target.held_out["masks"]])
        failing = failing_classes(target.task, chosen, ruling.real, names, shown)
    return {
        "failing_classes": failing,
        "pressed_parameters": pressed_parameters(grammar, searched),
        "unlike_photos": [] if target.labels_alone else _unlike_photos(ruling, target),
        "mixing": _mixing(ruling, target, seed),
    }


def failing_classes(
    task: Task, learned: np.ndarray, real: np.ndarray, photos: Sequence[str], shown: np.ndarray
) -> list[dict[str, Any]]:
    """Those furthest behind real photos first, each with the photos without which it would score best.

    `shown` is how much of each class each photo holds.
    """
    total = learned.sum(axis=0)
    ours, theirs = task.class_scores(total), task.class_scores(real.sum(axis=0))
    blame = np.nan_to_num(np.array([task.class_scores(total - each) for each in learned]) - ours)
    failing = np.flatnonzero((ours < _POOR) | (theirs - ours > _BEHIND))
    rows = []
    for kind in failing[np.argsort((ours - theirs)[failing], kind="stable")][:_MOST_CLASSES].tolist():
        # A class that is never found loses nothing by any one photo, so those that show most of it stand in.
        worst = np.lexsort((-shown[:, kind], -blame[:, kind]))[:_EXAMPLES].tolist()
        rows.append(
            {
                "class": task.classes[kind],
                "score": float(ours[kind]),
                "real": float(theirs[kind]),
                "behind": bool(theirs[kind] - ours[kind] > _BEHIND),
                "photos": [{"name": photos[index], "held_out": index} for index in worst],
            }
        )
    return rows


def pressed_parameters(grammar: Grammar, searched: Sequence[Policy]) -> list[dict[str, Any]]:
    """Only against limits that the author could widen."""
    rows = []
    for name, prior in grammar.learnable_prior.items():
        if isinstance(prior, Angle):
            continue
        grid, usual = prior.tabulate()
        for end, limit, movable in zip(("lower", "upper"), prior.limits, grammar.parameters[name].movable, strict=True):
            near = np.abs(grid - limit) <= _EDGE * np.ptp(prior.limits)
            piled = max((float(policy[name].tabulate()[1] @ near) for policy in searched), default=0) if movable else 0
            if piled >= max(_PILED, 2 * usual @ near):
                rows.append({"name": name, "end": end, "limit": float(limit), "share": piled})
    return sorted(rows, key=lambda row: -row["share"])


def outliers(similarities: np.ndarray) -> list[int]:
    """Those far below the rest, lowest first."""
    middle = np.median(similarities)
    edge = middle - _OUTLYING * 1.4826 * np.median(np.abs(similarities - middle))
    return [index for index in similarities.argsort()[:_MOST_UNLIKE].tolist() if similarities[index] < edge]


def _unlike_photos(ruling: Ruling, target: Target) -> list[dict[str, Any]]:
    photos = np.concatenate([target.learning["content"], target.held_out["content"]])
    covered, paths = coverage(ruling.training["content"], photos), [*target.learning_photos, *target.held_out_photos]
    return [
        {
            "name": paths[index].name,
            "index": index,
            "coverage": float(covered[index]),
            "usual": float(np.median(covered)),
        }
        for index in outliers(covered)
    ]


def _mixing(ruling: Ruling, target: Target, seed: int) -> dict[str, Any] | None:
    """The gain is cross-fitted, since the best of several shares flatters itself."""
    if target.trainer is None or ruling.real is None:
        return None
    photos, renders, scored = (samples(each, target.reads) for each in (target.known, ruling.training, target.held_out))
    mixes = {
        str(share): target.trainer.trained(in_shares([photos, renders], [share, 1 - share]), seed).tallies(scored)
        for share in REAL_SHARES
    }
    metric, groups, alone = ruling.metric, target.groups, ruling.real
    fair = cross_fitted(mixes, groups, metric)
    ends = interval(resampled_scores(fair, groups, metric) - resampled_scores(alone, groups, metric), groups)
    every = {"0.0": ruling.candidates[ruling.chosen.name], **mixes, "1.0": alone}
    return {
        "outcome": "helps" if ends and ends[0] > 0 else "harms" if ends and ends[1] < 0 else "cannot tell",
        "real_share": float(best(mixes, np.ones(len(groups), bool), metric)),
        "gain": {"score": metric(fair.sum(axis=0)) - metric(alone.sum(axis=0)), "interval": ends},
        "scores": [{"real_share": float(share), "score": metric(each.sum(axis=0))} for share, each in every.items()],
    }
