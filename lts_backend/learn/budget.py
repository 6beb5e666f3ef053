"""What a run may spend: a time, or a count of renders."""

import re
from dataclasses import dataclass

from ..errors import LtsError

_SECONDS = {"s": 1, "m": 60, "min": 60, "h": 3600}
_LEAST_SECONDS, _LEAST_RENDERS = 30, 100


@dataclass(frozen=True)
class Budget:
    amount: float
    timed: bool  # seconds, or else renders

    @classmethod
    def parse(cls, text: str | int) -> "Budget":
        match = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) *(s|m|min|h|renders|)", str(text).strip().lower())
        if match is None:
            raise LtsError(f"'{text}' is not a budget. Give a time (90s, 10m, 2h) or a count of renders (2000).")
        budget = cls(float(match[1]) * _SECONDS.get(match[2], 1), match[2] in _SECONDS)
        if budget.amount < (_LEAST_SECONDS if budget.timed else _LEAST_RENDERS):
            raise LtsError(
                f"A budget of {budget} is too small: give {_LEAST_SECONDS}s or {_LEAST_RENDERS} renders or more."
            )
        return budget

    def __str__(self) -> str:
        return f"{self.amount:.0f}s" if self.timed else f"{self.amount:.0f} renders"
