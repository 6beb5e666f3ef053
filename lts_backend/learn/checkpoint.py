"""A run's progress on disk: one atomic file for each batch, and one for the state that a method keeps beside them.

Random draws need no saving, since each depends on the seed and a step's or a scene's number.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from ..errors import OutputError
from ..files import write_bytes
from ..grammar.schema import Policy
from ..grammar.transformer_file import describe, restored
from .requests import Batch, Request

Arrays = dict[str, np.ndarray]
_FORMAT = 1  # changes with the views that a batch holds
CHECKPOINTS = "checkpoints"  # in a run's folder
_STATE = "state.safetensors"


def save_batch(folder: Path, number: int, batch: Batch) -> None:
    policy: dict[str, Any] = dict(batch.request.policy)
    transformer = batch.request.transformer
    request = vars(batch.request) | {
        "policy": {name: asdict(each) for name, each in policy.items()},
        "transformer": transformer and describe(transformer),
    }
    record = {"request": request, "draws": batch.draws, "seconds": batch.seconds, "renders": batch.renders}
    weights = prefixed("transformer", dict(transformer.weights) if transformer else {})
    _save(_path(folder, number), record, prefixed("seen", batch.seen) | weights)


def load_batches(folder: Path, prior: Policy) -> list[Batch]:
    batches: list[Batch] = []
    while (path := _path(folder, len(batches))).exists():
        record, arrays = _load(path)
        request = record.pop("request")
        request["policy"] = {name: _reshaped(prior[name], stored) for name, stored in request["policy"].items()}
        if request["transformer"]:
            request["transformer"] = restored(request["transformer"], under("transformer", arrays))
        batches.append(Batch(Request(**request), seen=under("seen", arrays), **record))
    return batches


def save_state(folder: Path, record: dict[str, Any], arrays: Arrays) -> None:
    _save(folder / _STATE, record, arrays)


def load_state(folder: Path) -> tuple[dict[str, Any], Arrays] | None:
    return _load(folder / _STATE) if (folder / _STATE).exists() else None


def remove_checkpoints(folder: Path) -> None:
    for path in [*folder.glob("batch-*.safetensors"), folder / _STATE]:
        path.unlink(missing_ok=True)
    if folder.is_dir() and not any(folder.iterdir()):
        folder.rmdir()


def prefixed(prefix: str, arrays: Arrays) -> Arrays:
    return {f"{prefix}/{key}": values for key, values in arrays.items()}


def under(prefix: str, arrays: Arrays) -> Arrays:
    return {key.removeprefix(f"{prefix}/"): values for key, values in arrays.items() if key.startswith(f"{prefix}/")}


def _save(path: Path, record: dict[str, Any], arrays: Arrays) -> None:
    text = np.frombuffer(json.dumps({"format": _FORMAT, **record}).encode(), dtype=np.uint8)
    write_bytes(path, save({key: np.asarray(each, order="C") for key, each in arrays.items()} | {"record": text}))


def _load(path: Path) -> tuple[dict[str, Any], Arrays]:
    arrays = load_file(path)
    record = json.loads(arrays.pop("record").tobytes())
    if record.pop("format") != _FORMAT:
        raise ValueError("another version of lts wrote it")
    return record, arrays


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """Round all that takes a run's progress up again."""
    try:
        yield
    except (SafetensorError, LookupError, TypeError, ValueError, AttributeError, RuntimeError) as error:
        raise OutputError(f"{folder} cannot be continued ({error}). Remove it to start this run again.") from None


def _path(folder: Path, number: int) -> Path:
    return folder / f"batch-{number:03d}.safetensors"


def _reshaped(prior: Any, stored: dict[str, Any]) -> Any:
    return replace(prior, **{key: tuple(value) if isinstance(value, list) else value for key, value in stored.items()})
