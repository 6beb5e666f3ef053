"""The benchmark's scores, stored for each arm and seed, and the tables that are made from them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import numpy as np
from real_plan import ARMS, AUTO, COMPARED, PRIOR, REAL, SUITES

from lts_backend.api.evaluating import Evaluation
from lts_backend.files import read_json, write_json
from lts_backend.papers.table import table_text
from lts_backend.tasks.intervals import resampled_scores
from lts_backend.tasks.task import Task

_MODELS = {"first": "", "second": ", with a ResNet-18 fine-tuned end to end"}
_LEAST_GAP = 0.01
Row = dict[str, Any]  # one arm's scores from one seed and one model


class Scored(NamedTuple):
    task: Task
    tallies: np.ndarray
    groups: np.ndarray
    runs: list[dict[str, Any]]  # what learning reported, for each fold

    @classmethod
    def of(cls, evaluated: Evaluation, learned: Mapping[str, Any] | None) -> "Scored":
        runs = [{key: learned[key] for key in ("cost", "candidates", "chosen", "outcome")}] if learned else []
        return cls(evaluated.task, evaluated.tallies, evaluated.groups, runs)

    @classmethod
    def pooled(cls, folds: Sequence["Scored"]) -> "Scored":
        tasks, tallies, groups, runs = zip(*folds, strict=True)
        apart = [each * len(folds) + fold for fold, each in enumerate(groups)]
        return cls(tasks[0], np.concatenate(tallies), np.concatenate(apart), [run for each in runs for run in each])


def store(path: Path, models: Mapping[str, Scored]) -> None:
    rows = {
        model: {
            "metric": task.metric_name,
            "score": task.score(tallies.sum(axis=0)),
            "per_class": task.per_class(tallies.sum(axis=0)),
            "runs": runs,
            "resampled": resampled_scores(tallies, groups, task.score).round(4).tolist(),
        }
        for model, (task, tallies, groups, runs) in models.items()
    }
    write_json(path, rows)


def results_page(scores: Path) -> str:
    found: dict[tuple[str, str], dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for path in sorted(scores.glob("[!.]*.json")):
        suite, arm, _ = path.stem.split(".")
        for model, row in read_json(path).items():
            found[suite, model][arm].append(row)
    parts = []
    for (suite, model), arms in sorted(found.items()):
        ordered = {name: arms[name] for name in ARMS if name in arms}
        parts += [
            f"### {SUITES[suite].title}{_MODELS[model]}\n",
            *_tables(ordered, SUITES[suite].highlight, model == "first"),
        ]
    return "\n".join(parts)


def _tables(arms: Mapping[str, list[Row]], highlight: str | None, in_full: bool) -> Iterator[str]:
    lines = [_line(name, rows, highlight, in_full) for name, rows in arms.items()]
    yield table_text([{key: line[key] for key in line if any(each[key] for each in lines)} for line in lines])
    if pairs := [pair for pair in COMPARED if arms.keys() >= set(pair)]:
        yield table_text(
            [{"Arm": ARMS[a].title, "Less": ARMS[b].title, **difference(arms[a], arms[b])} for a, b in pairs]
        )
    if arms.keys() >= {PRIOR, AUTO, REAL}:
        prior, auto, real = (_mean(arms[name]) for name in (PRIOR, AUTO, REAL))
        reached = f"reaches {auto / max(real, 1e-9):.0%} of the real photos' score"
        yield f"`auto` {closing(auto - prior, real - prior)}, and {reached}.\n"
    headline = {ARMS[name].title: arms[name] for name in (PRIOR, AUTO, REAL) if name in arms}
    if in_full and headline and len(classes := next(iter(headline.values()))[0]["per_class"]) > 1:
        yield table_text(
            [{"Arm": title} | {name: _of_class(rows, name) for name in classes} for title, rows in headline.items()]
        )
    if in_full and (runs := [run for row in arms.get(AUTO, ()) for run in row["runs"]]):
        stages = [name for name in runs[0]["candidates"] if all(name in run["candidates"] for run in runs)]
        held_out = {name: f"{100 * mean(run['candidates'][name] for run in runs):.1f}" for name in stages}
        yield table_text(
            [
                {
                    "`auto`'s stages": "On held-out fit photos",
                    **held_out,
                    "Kept": "; ".join(run["chosen"] for run in runs),
                }
            ]
        )


def closing(gain: float, gap: float) -> str:
    if gap < _LEAST_GAP:
        return "has no gap to close"
    return f"closes {gain / gap:.0%} of the gap" if gain > 0 else "closes none of the gap"


def _line(name: str, rows: Sequence[Row], highlight: str | None, costs: bool) -> dict[str, str]:
    line = {"Arm": ARMS[name].title, rows[0]["metric"][0].upper() + rows[0]["metric"][1:]: f"{100 * _mean(rows):.1f}"}
    line |= {"95% interval": _ends(_resampled(rows), ".1f")}
    line |= {"Each seed": ", ".join(f"{100 * row['score']:.1f}" for row in rows) if len(rows) > 1 else ""}
    line |= {highlight.capitalize(): _of_class(rows, highlight)} if highlight else {}
    spent = [run["cost"] for row in rows for run in row["runs"]]
    for key in ("seconds", "renders", "updates") if costs else ():
        line[key.capitalize()] = f"{mean(each[key] for each in spent):,.0f}" if spent else ""
    return line


def difference(first: Sequence[Row], second: Sequence[Row]) -> dict[str, str]:
    """Paired, since every arm's resamples are of the same photos."""
    gains = _resampled(first) - _resampled(second)
    return {"Difference": f"{100 * (_mean(first) - _mean(second)):+z.1f}", "95% interval": _ends(gains, "+z.1f")}


def _mean(rows: Sequence[Row]) -> float:
    return mean(row["score"] for row in rows)


def _of_class(rows: Sequence[Row], name: str) -> str:
    return f"{100 * mean(row['per_class'][name] for row in rows):.1f}"


def _resampled(rows: Sequence[Row]) -> np.ndarray:
    return np.mean([row["resampled"] for row in rows], axis=0)


def _ends(resampled: np.ndarray, style: str) -> str:
    return " to ".join(format(end, style) for end in 100 * np.percentile(resampled, [2.5, 97.5]))
