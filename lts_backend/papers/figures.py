"""The plots of an experiment."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from ..files import atomic
from .table import Rows, figure_of, heading_of

_Points = tuple[np.ndarray, np.ndarray]  # positions, and classes
_CLASS_COLOURS = ListedColormap(["#1769c2", "#d98324"])


def scores(arms: Rows, path: Path) -> None:
    """Each arm's score; how each search went; and the sweep over the final dataset's size, if there is one."""
    first = {name: rows[0] for name, rows in arms.items()}
    searched = {name: row for name, row in first.items() if "curve" in row}
    swept = {name: row for name, row in first.items() if len(row.get("sweep", ())) > 1}
    names = ["scores", *(["sweep"] if swept else [])]
    layout: list[Any] = [[name] * max(len(searched), 1) for name in names] + ([list(searched)] if searched else [])
    figure = Figure(figsize=(max(8, 2.6 * len(searched)), 3 * len(layout)), layout="constrained")
    panels, heading = figure.subplot_mosaic(layout), heading_of(next(iter(first.values())))
    for position, rows in enumerate(arms.values()):
        figures = [figure_of(row) for row in rows]
        panels["scores"].barh(position, np.mean(figures), color="#9fc3ec")
        panels["scores"].plot(figures, [position] * len(figures), "o", color="#1f2933", ms=3)
    panels["scores"].set(yticks=range(len(arms)), yticklabels=list(arms), xlabel=f"{heading}; a dot is a seed")
    panels["scores"].invert_yaxis()
    for name, row in searched.items():
        panels[name].plot(*zip(*((each["renders"], each["score"]) for each in row["curve"]), strict=True), ".-", ms=3)
        panels[name].set(xlabel="Renders", ylabel=row["measure"], xlim=(0, None))
        panels[name].locator_params(axis="x", nbins=3)
        panels[name].set_title(name, fontsize=10)
    for name, row in swept.items():
        sizes, figures = zip(*((size, figure_of(row | {"score": score})) for size, score in row["sweep"]), strict=True)
        panels["sweep"].plot(sizes, figures, "o-", label=name)
        panels["sweep"].set(xlabel="Images in the final dataset", ylabel=heading, xticks=sizes)
        panels["sweep"].legend(frameon=False)
    _save(figure, path)


def samples(rows: Mapping[str, Sequence[np.ndarray]], path: Path) -> None:
    height, width, _ = next(iter(rows.values()))[0].shape
    figure = Figure(figsize=(11, len(rows) * (1.4 * height / width + 0.3)), layout="constrained")
    for axes, (name, images) in zip(figure.subplots(len(rows), squeeze=False)[:, 0], rows.items(), strict=True):
        alike = [image for image in images if image.shape == images[0].shape]
        axes.imshow(np.hstack([np.pad(image, ((0, 0), (0, 4), (0, 0)), constant_values=255) for image in alike]))
        axes.set_title(name, loc="left", fontsize=10)
        axes.set_axis_off()
    _save(figure, path)


def boundaries(
    arms: Mapping[str, tuple[Callable[[np.ndarray], np.ndarray], _Points]], test: _Points, reach: float, path: Path
) -> None:
    """Each arm's decision boundary, under the test points and under the points that it trained on."""
    figure = Figure(figsize=(2.8 * len(arms) + 0.5, 5.8), layout="constrained")
    grid = np.meshgrid(*[np.linspace(-reach, reach, 150)] * 2)
    columns = figure.subplots(2, len(arms), sharex=True, sharey=True, squeeze=False).T
    for column, (name, (predict, training)) in zip(columns, arms.items(), strict=True):
        regions = predict(np.reshape(grid, (2, -1)).T).reshape(grid[0].shape)
        for axes, (points, classes), shown in zip(column, (test, training), ("test", "training"), strict=True):
            axes.contourf(*grid, regions, [-0.5, 0.5, 1.5], cmap=_CLASS_COLOURS, alpha=0.2)
            axes.scatter(*points[:600].T, c=classes[:600], cmap=_CLASS_COLOURS, s=4)
            axes.set_title(f"{name}: {shown} points", fontsize=9)
    _save(figure, path)


def _save(figure: Any, path: Path) -> None:
    with atomic(path) as partial:
        figure.savefig(partial, format="png", dpi=110)
