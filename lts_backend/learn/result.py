"""What a run found, as the plain data of `result.json`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..grammar.distributions import Angle, Distribution
from ..grammar.schema import Grammar, Parameter
from ..tasks.metrics import interval, per_class, resampled_scores
from .guard import PRIOR, Ruling
from .observations import Batch, taken
from .rewards import quick_score
from .target import Target

FORMAT = 1


def scores(ruling: Ruling, target: Target) -> dict[str, Any]:
    """The verdict, and the held-out scores behind it."""
    arms = {PRIOR: ruling.candidates[PRIOR], "learned": ruling.learned}
    arms |= {} if ruling.real is None else {"real": ruling.real}
    resampled = {arm: resampled_scores(tallies, target.groups, ruling.metric) for arm, tallies in arms.items()}
    found: dict[str, Any] = {
        arm: {
            "score": ruling.metric(tallies.sum(axis=0)),
            "interval": interval(resampled[arm], target.groups),
            "per_class": per_class(tallies.sum(axis=0), target.classes) if target.classes else {},
        }
        for arm, tallies in arms.items()
    }
    gain = {
        "score": found["learned"]["score"] - found[PRIOR]["score"],
        "interval": interval(resampled["learned"] - resampled[PRIOR], target.groups),
    }
    outcome, sentence = verdict(found, gain, ruling.chosen.name == PRIOR, bool(target.classes))
    return {
        "outcome": outcome,
        "verdict": sentence,
        "metric": "mean IoU" if target.classes else "coverage",
        "scores": found,
        "gain": gain,
        "chosen": ruling.chosen.name,
        "prior_share": ruling.chosen.prior_share,
        "candidates": {name: ruling.metric(each.sum(axis=0)) for name, each in ruling.candidates.items()},
        "training_frames": ruling.frames,
    }


def verdict(found: dict[str, Any], gain: dict[str, Any], kept_prior: bool, labelled: bool) -> tuple[str, str]:
    if kept_prior:
        return "prior kept", "Nothing beat the prior on the held-out photos, so the prior is kept."
    change = f"{100 * found['learned']['score']:.1f} against the prior's {100 * found[PRIOR]['score']:.1f}"
    if not labelled:
        return "cannot tell", (
            "Cannot tell whether the learned grammar trains a better model, since the photos have no labels; "
            f"its renders cover the held-out photos with a similarity of {change}."
        )
    if gain["interval"] and gain["interval"][0] > 0:
        return "better", f"The learned grammar trains a better model: mean IoU {change}, on held-out photos."
    reason = "is within the noise of the held-out photos" if gain["interval"] else "rests on too few held-out photos"
    return "cannot tell", f"Cannot tell whether the learned grammar trains a better model: mean IoU {change} {reason}."


def changes(learned: Grammar, truth: Grammar | None) -> list[dict[str, Any]]:
    """Each learnable parameter before and after, biggest change first."""
    rows, policy, hidden = [], learned.policy, truth.policy if truth else {}
    for name in learned.learnable:
        parameter = learned.parameters[name]
        row: dict[str, Any] = {
            "name": name,
            "change": parameter.prior.distance(policy[name]),
            "prior": _summary(parameter, parameter.prior),
            "learned": _summary(parameter, policy[name]),
        }
        if hidden and hidden[name] != parameter.prior:
            row["truth"] = _summary(parameter, hidden[name])
            row["recovered"] = 1 - _gap(parameter, policy[name], hidden[name]) / _gap(
                parameter, parameter.prior, hidden[name]
            )
        rows.append(row)
    return sorted(rows, key=lambda row: -row["change"])


def curve(batches: Sequence[Batch], target: Target) -> list[dict[str, Any]]:
    """A quick score on the learning photos for each batch of images, all from the same number of them."""
    renders = np.cumsum([len(batch) for batch in batches]).tolist()
    drafts = [(batch, done) for batch, done in zip(batches, renders, strict=True) if "features" in batch.seen]
    frames = slice(min(len(batch) for batch, _ in drafts))
    return [
        {
            "stage": batch.request.stage,
            "renders": done,
            "seconds": batch.seconds,
            "score": quick_score(taken(batch.seen, frames), target),
        }
        for batch, done in drafts
    ]


def _summary(parameter: Parameter, distribution: Distribution) -> dict[str, Any]:
    if parameter.options:
        return {"options": list(parameter.options), "weights": distribution.tabulate()[1].tolist()}
    return dict(zip(("mean", "deviation"), distribution.moments(), strict=True))


def _gap(parameter: Parameter, first: Distribution, second: Distribution) -> float:
    """How far probability must move to turn one into the other; total variation where values have no order."""
    if parameter.options or isinstance(first, Angle):
        return first.distance(second) + 1e-12
    return float(np.abs(np.cumsum(first.tabulate()[1] - second.tabulate()[1])).sum()) + 1e-12
