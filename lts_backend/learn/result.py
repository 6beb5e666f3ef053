"""What a run found, as the plain data of `result.json`."""

from typing import Any

import numpy as np

from ..grammar.distributions import Angle, Distribution
from ..grammar.distributions.angle import wrapped
from ..grammar.sampling import unplaced
from ..grammar.schema import Grammar, Parameter, Policy
from ..tasks.intervals import gain_interval, interval, resampled_scores
from .guard import PRIOR, Ruling
from .target import Target

FORMAT = 1
_TRANSFORMED_SCENES, _PLOT_CELLS = 200, 36


def scores(ruling: Ruling, target: Target) -> dict[str, Any]:
    """The verdict, and the held-out scores behind it."""
    arms = {PRIOR: ruling.candidates[PRIOR], "learned": ruling.learned}
    arms |= {} if ruling.real is None else {"real": ruling.real}
    resampled = {arm: resampled_scores(tallies, target.groups, ruling.metric) for arm, tallies in arms.items()}
    found: dict[str, Any] = {
        arm: {
            "score": ruling.metric(tallies.sum(axis=0)),
            "interval": interval(resampled[arm], target.groups),
            "per_class": target.trainer.task.per_class(tallies.sum(axis=0)) if target.trainer else {},
        }
        for arm, tallies in arms.items()
    }
    gains = resampled["learned"] - resampled[PRIOR]
    gain = {
        "score": found["learned"]["score"] - found[PRIOR]["score"],
        "interval": gain_interval(gains, target.groups, ruling.repeats),
    }
    metric = target.trainer.task.metric_name if target.trainer else None
    outcome, sentence = verdict(found, gain, ruling.chosen.name == PRIOR, metric, bool(target.labels_alone))
    if ruling.judged:
        outcome, sentence = judges_verdict(ruling.judged, ruling.chosen.name)
    return {
        "outcome": outcome,
        "verdict": sentence,
        "metric": metric or ("likeness" if target.labels_alone else "coverage"),
        "judged": ruling.judged,
        "box_padding": target.conventions.padding,
        "scores": found,
        "gain": gain,
        "chosen": ruling.chosen.name,
        "prior_share": ruling.chosen.prior_share,
        "candidates": {name: ruling.metric(each.sum(axis=0)) for name, each in ruling.candidates.items()},
        "training_frames": ruling.frames,
    }


def verdict(
    found: dict[str, Any], gain: dict[str, Any], kept_prior: bool, metric: str | None, labels_alone: bool = False
) -> tuple[str, str]:
    """Unlabelled photos have no metric, and nor do labels alone."""
    if kept_prior:
        return "prior kept", "Nothing beat the prior on the held-out photos, so the prior is kept."
    change = f"{100 * found['learned']['score']:.1f} against the prior's {100 * found[PRIOR]['score']:.1f}"
    if labels_alone:
        return "cannot tell", (
            "Cannot tell whether the learned grammar trains a better model, since there are no photos; "
            f"its layout has a likeness to the held-out labels of {change}."
        )
    if not metric:
        return "cannot tell", (
            "Cannot tell whether the learned grammar trains a better model, since the photos have no labels; "
            f"its renders cover the held-out photos with a similarity of {change}."
        )
    change = f"of {change}"
    if gain["interval"] and gain["interval"][0] > 0:
        return "better", f"The learned grammar trains a better model: {metric} {change}, on held-out photos."
    if gain["interval"] and gain["interval"][1] < 0:
        return "worse", f"The learned grammar trains a worse model: {metric} {change}, on held-out photos."
    reason = (
        "is within the noise of the held-out photos and of training"
        if gain["interval"]
        else "rests on too few held-out photos"
    )
    return "cannot tell", f"Cannot tell whether the learned grammar trains a better model: {metric} {change} {reason}."


def judges_verdict(judged: dict[str, float], chosen: str) -> tuple[str, str]:
    """One score each has no interval."""
    if chosen == PRIOR:
        return "prior kept", f"Your judge scored nothing above the prior's {judged[PRIOR]:g}, so the prior is kept."
    return "judged", (
        f"Your judge scores the learned grammar {judged[chosen]:g} against the prior's {judged[PRIOR]:g}. "
        "Confirm that on photos which the judge never saw."
    )


def transformed_values(grammar: Grammar) -> dict[str, np.ndarray]:
    """What the transformer makes of each parameter that it rewrites, over many scenes."""
    if grammar.transformer is None:
        return {}
    values: dict[str, list[float]] = {name: [] for name in grammar.transformer.mutable}
    for index in range(_TRANSFORMED_SCENES):
        nodes = unplaced(grammar, 0, index).nodes
        grammar.transformer.apply(nodes, grammar.learnable_prior)
        for node in nodes:
            for key, name in node.sources.items():
                values.get(name, []).append(node.attributes[key])
    return {name: np.array(each) for name, each in values.items() if each}


def as_drawn(grammar: Grammar, transformed: dict[str, np.ndarray]) -> Grammar:
    """With no transformer, but distributions fitted to what it makes."""
    policy: Policy = grammar.policy
    fitted = {name: policy[name].fit(each) for name, each in transformed.items()}
    return grammar.with_policy({**policy, **fitted}, grammar.prior_share)


def changes(learned: Grammar, truth: Grammar | None, transformed: dict[str, np.ndarray]) -> list[dict[str, Any]]:
    """Each learnable parameter before and after, biggest change first."""
    rows, policy, hidden = [], learned.policy, truth.policy if truth else {}
    for name in learned.learnable:
        parameter = learned.parameters[name]
        row: dict[str, Any] = {
            "name": name,
            "change": parameter.prior.distance(policy[name]),
            "prior": _summary(parameter, parameter.prior),
            "learned": _summary(parameter, policy[name]),
            "keys": parameter.keys,
            "family": parameter.prior.keys[0],
            "limits": parameter.prior.limits,
            "plot": _plot(parameter.prior, policy[name], transformed.get(name)),
        }
        if hidden and hidden[name] != parameter.prior:
            row["truth"] = _summary(parameter, hidden[name])
            row["recovered"] = 1 - _gap(parameter, policy[name], hidden[name]) / _gap(
                parameter, parameter.prior, hidden[name]
            )
        rows.append(row)
    return sorted(rows, key=lambda row: -row["change"])


def _plot(prior: Distribution, learned: Distribution, transformed: np.ndarray | None) -> dict[str, list[float]]:
    """Probabilities in equal steps between the limits. What a transformer makes is counted, and not fitted."""
    masses = {"prior": prior.tabulate(_PLOT_CELLS)[1], "learned": learned.tabulate(_PLOT_CELLS)[1]}
    if transformed is not None:
        values = wrapped(transformed) if isinstance(prior, Angle) else transformed
        masses["learned"] = np.histogram(values, len(masses["prior"]), prior.limits)[0] / len(values)
    return {arm: mass.round(4).tolist() for arm, mass in masses.items()}


def _summary(parameter: Parameter, distribution: Distribution) -> dict[str, Any]:
    if parameter.options:
        return {"options": list(parameter.options), "weights": distribution.tabulate()[1].tolist()}
    return dict(zip(("mean", "deviation"), distribution.moments(), strict=True))


def _gap(parameter: Parameter, first: Distribution, second: Distribution) -> float:
    """How far probability must move to turn one into the other; total variation where values have no order."""
    if parameter.options or isinstance(first, Angle):
        return first.distance(second) + 1e-12
    return float(np.abs(np.cumsum(first.tabulate()[1] - second.tabulate()[1])).sum()) + 1e-12
