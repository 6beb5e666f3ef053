"""The settings of the papers' methods, as an experiment file gives them."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from fnmatch import fnmatchcase
from typing import Any, TypeVar

from ..errors import unknown
from ..grammar.schema import Grammar
from ..yamlfile import Field

_Settings = TypeVar("_Settings", "LtsSettings", "MetaSimSettings")


def _setting(default: Any, read: Callable[[Field], Any]) -> Any:
    return field(default=default, metadata={"read": read})


def _whole(default: int | None, low: int, high: int) -> Any:
    return _setting(default, lambda given: given.integer(low, high))


def _number(default: float, low: float, high: float) -> Any:
    return _setting(default, lambda given: given.number(low, high))


@dataclass(frozen=True)
class LtsSettings:
    k: int = _whole(4, 1, 64)  # parameter vectors an update
    m: int = _whole(8, 1, 1000)  # scenes in each one's dataset
    epochs: int = _whole(8, 1, 10_000)
    fine_tune: bool = _setting(True, Field.flag)
    baseline_decay: float = _number(0.5, 0, 1)
    deviation: float = _number(0.7, 1e-3, 10)  # of the policy, in deviations of a draw from the prior
    rate: float = _number(0.5, 1e-6, 10)
    updates: int | None = _whole(None, 1, 10**7)  # by default, as many as the budget allows


@dataclass(frozen=True)
class MetaSimSettings:
    # Patterns of parameter names, for each stage of distribution matching. A stage keeps those before it.
    stages: tuple[tuple[str, ...], ...] = _setting(
        (("*",),), lambda given: tuple(tuple(each.text() for each in stage.items()) for stage in given.items())
    )
    layers: tuple[int, int] = _setting((16, 10), lambda given: tuple(each.integer(2, 512) for each in given.items(2)))
    reconstruction_steps: int = _whole(1000, 1, 10**6)
    reconstruction_rate: float = _number(0.01, 1e-9, 1)
    batch: int = _whole(8, 2, 256)
    rate: float = _number(0.003, 1e-9, 1)
    step: float = _number(0.03, 1e-4, 0.5)  # of a finite difference, as a share of the attribute's range
    differences: int = _whole(4, 1, 1000)  # attributes of each scene that an update differences, at most
    resize: bool = _setting(False, Field.flag)  # to Inception's 299x299
    survey: int = _whole(1, 1, 36)  # shifts of each of a stage's attributes to try before it
    task_loss: str = _setting("in turn", lambda given: given.text(("in turn", "jointly", "never")))
    task_share: float = _number(0.2, 0, 1)  # of the updates' budget, in turn
    task_scenes: int = _whole(32, 2, 5000)
    task_epochs: int = _whole(2, 1, 10_000)
    noise: float = _number(0.02, 1e-4, 0.5)  # round the decoder's output, for the task loss
    updates: int | None = _whole(None, 1, 10**7)


@dataclass(frozen=True)
class Settings:
    lts: LtsSettings = LtsSettings()
    metasim: MetaSimSettings = MetaSimSettings()


def read_settings(given: dict[str, Field], grammar: Grammar) -> Settings:
    settings = Settings(_read(LtsSettings, given.get("lts")), _read(MetaSimSettings, given.get("metasim")))
    for pattern in (pattern for stage in settings.metasim.stages for pattern in stage):
        if not any(fnmatchcase(name, pattern) for name in grammar.learnable):
            given["metasim"].mapping()["stages"].fail(unknown("parameter", pattern, grammar.learnable))
    if not settings.metasim.stages or not all(settings.metasim.stages):
        given["metasim"].mapping()["stages"].fail("list at least one stage, and at least one parameter in each")
    return settings


def _read(kind: type[_Settings], given: Field | None) -> _Settings:
    readers = {each.name: each.metadata["read"] for each in fields(kind)}
    return kind(**{key: readers[key](value) for key, value in (given.mapping(readers) if given else {}).items()})
