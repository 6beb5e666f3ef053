"""The report's pictures, as data addresses and SVG coordinates."""

import base64
import io
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from ..grammar.distributions import Distribution

_STAGE_COLOURS = {"prior": "#7b8794", "explore": "#d98324", "search": "#d98324", "matching": "#d98324"}
_LEARNED_COLOUR = "#1769c2"
PLOT_WIDTH, PLOT_HEIGHT = 200, 40


def photo_address(image: np.ndarray) -> str:
    stream = io.BytesIO()
    Image.fromarray(image).save(stream, "JPEG", quality=88)
    return _address("image/jpeg", stream)


def curve_address(points: Sequence[Mapping[str, Any]], measure: str) -> str:
    figure = Figure(figsize=(8, 2.8), layout="constrained")
    axes = figure.subplots()
    axes.plot([point["seconds"] for point in points], [point["score"] for point in points], color="#c9d0d8")
    for stage, group in groupby(points, lambda point: point["stage"]):
        seconds, scores = zip(*((point["seconds"], point["score"]) for point in group), strict=True)
        axes.plot(
            seconds,
            scores,
            "o",
            ms=6 if len(points) < 40 else 2,
            color=_STAGE_COLOURS.get(stage, _LEARNED_COLOUR),
            label=stage,
        )
    axes.set(xlabel="Seconds", ylabel=measure, xlim=(0, None))
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right upper", frameon=False)
    stream = io.BytesIO()
    figure.savefig(stream, format="png", dpi=150)
    return _address("image/png", stream)


def outlines(distributions: Mapping[str, Distribution]) -> dict[str, str]:
    """Each distribution as the points of an SVG polygon, on one scale."""
    masses = {name: each.tabulate(60)[1] for name, each in distributions.items()}
    tallest, result = max(mass.max() for mass in masses.values()), {}
    for name, mass in masses.items():
        edges = np.linspace(0, PLOT_WIDTH, len(mass) + 1)
        xs, heights = (edges[:-1] + edges[1:]) / 2, mass / tallest * (PLOT_HEIGHT - 2)
        if distributions[name].discrete:
            xs, heights = np.repeat(edges, 2)[1:-1], np.repeat(heights, 2)
        points = [(xs[0], 0), *zip(xs, heights, strict=True), (xs[-1], 0)]
        result[name] = " ".join(f"{x:.1f},{PLOT_HEIGHT - height:.1f}" for x, height in points)
    return result


def _address(kind: str, stream: io.BytesIO) -> str:
    return f"data:{kind};base64,{base64.b64encode(stream.getvalue()).decode()}"
