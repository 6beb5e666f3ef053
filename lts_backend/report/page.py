"""`report.html`: one page that needs no other file."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from ..grammar.schema import Grammar
from . import plots
from .examples import Pictures


def report_page(result: Mapping[str, Any], learned: Grammar, truth: Grammar | None, pictures: Pictures) -> str:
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
    environment.filters |= {"signed": lambda gain: f"{100 * gain:+z.1f}", "percent": lambda share: f"{share:.0%}"}
    return environment.get_template("report.html").render(
        **result,
        labelled=labelled,
        rows=rows,
        plot_size=(plots.PLOT_WIDTH, plots.PLOT_HEIGHT),
        samples={heading: _addresses(images) for heading, images in pictures.samples.items()},
        failing=list(map(_addresses, pictures.failing)),
        unlike=_addresses(pictures.unlike),
        curve_plot=plots.curve_address(result["curve"], result["measure"]),
    )


def _addresses(images: Sequence[np.ndarray]) -> list[str]:
    return list(map(plots.photo_address, images))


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
