"""`report.html`: one page that needs no other file."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from ..grammar.schema import Grammar
from . import plots


def report_page(
    result: Mapping[str, Any], learned: Grammar, truth: Grammar | None, samples: Mapping[str, Sequence[np.ndarray]]
) -> str:
    """`samples` holds a row of images under each heading."""
    policies = {"prior": learned.prior, "learned": learned.policy} | ({"truth": truth.policy} if truth else {})
    rows = []
    for row in result["parameters"]:
        name, parameter = row["name"], learned.parameters[row["name"]]
        shown = {arm: policy[name] for arm, policy in policies.items() if arm in row}
        ends = (
            (parameter.options[0], parameter.options[-1]) if parameter.options else map(_number, parameter.prior.limits)
        )
        rows.append({**row, "outlines": plots.outlines(shown), "ends": list(ends)})
    labelled = "real" in result["scores"]
    environment = Environment(loader=PackageLoader(__package__, ""), autoescape=True, undefined=StrictUndefined)
    environment.filters |= {"points": lambda score: f"{100 * score:.1f}", "summary": _summary}
    return environment.get_template("report.html").render(
        **result,
        labelled=labelled,
        rows=rows,
        plot_size=(plots.PLOT_WIDTH, plots.PLOT_HEIGHT),
        samples={heading: [plots.photo_address(image) for image in images] for heading, images in samples.items()},
        curve_plot=plots.curve_address(result["curve"], result["measure"]),
    )


def _summary(value: Mapping[str, Any]) -> str:
    if "options" in value:
        return ", ".join(
            f"{option}:\u00a0{weight:.0%}" for option, weight in zip(value["options"], value["weights"], strict=True)
        )
    # The mean is shown to the precision of the deviation.
    decimals = max(0, 1 - int(np.floor(np.log10(value["deviation"])))) if value["deviation"] else 0
    return f"{value['mean']:z.{decimals}f}\u00a0±\u00a0{value['deviation']:.{decimals}f}"


def _number(value: float) -> str:
    return f"{value:g}"
