"""An experiment's results as a Markdown table."""

from collections.abc import Mapping, Sequence
from statistics import mean
from typing import Any

Row = dict[str, Any]
Rows = Mapping[str, Sequence[Row]]  # each arm's, one a seed
_COSTS = ("renders", "updates", "seconds")


def figure_of(row: Row) -> float:
    """As the papers give it: an error for counting, and otherwise points."""
    return 1 / row["score"] - 1 if row["task"] == "count" else 100 * row["score"]


def heading_of(row: Row) -> str:
    return "Mean absolute error" if row["task"] == "count" else row["metric"][0].upper() + row["metric"][1:]


def markdown(arms: Rows, highlighted: str | None) -> str:
    """`highlighted` names a class that gets its own column."""
    first = next(iter(arms.values()))
    digits, singled = 3 if first[0]["task"] == "count" else 1, highlighted in first[0].get("per_class", ())
    lines = []
    for name, rows in arms.items():
        figures = [figure_of(row) for row in rows]
        cells = {"Arm": name, heading_of(rows[0]): f"{mean(figures):.{digits}f}"}
        if len(rows) > 1:
            cells["Each seed"] = ", ".join(f"{each:.{digits}f}" for each in figures)
        elif rows[0].get("interval"):
            ends = sorted(figure_of(rows[0] | {"score": end}) for end in rows[0]["interval"])
            cells["95% interval"] = " to ".join(f"{end:.{digits}f}" for end in ends)
        if singled:
            cells[f"For {highlighted}"] = f"{100 * mean(row['per_class'][highlighted] for row in rows):.1f}"
        for key in _COSTS:
            cells[key.capitalize()] = f"{mean(row['cost'][key] for row in rows):,.0f}" if "cost" in rows[0] else ""
        lines.append(cells)
    return table_text(lines)


def table_text(lines: Sequence[Mapping[str, str]]) -> str:
    """Each line has its cells by heading."""
    table = [list(lines[0]), ["---"] * len(lines[0]), *(list(cells.values()) for cells in lines)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in table)
