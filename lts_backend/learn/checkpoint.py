"""A run's batches on disk, one atomic file each.

They are all the state there is: a method's next step depends only on them, and scene `i` on the seed and `i`.
"""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save_file

from ..files import atomic
from ..grammar.schema import Policy
from .observations import Batch, Request

_FORMAT = 1


def save_batch(folder: Path, number: int, batch: Batch) -> None:
    policy: dict[str, Any] = dict(batch.request.policy)
    request = {**vars(batch.request), "policy": {name: asdict(each) for name, each in policy.items()}}
    record = json.dumps({"format": _FORMAT, "request": request, "draws": batch.draws, "seconds": batch.seconds})
    arrays = {key: np.ascontiguousarray(values) for key, values in batch.seen.items()}
    with atomic(_path(folder, number)) as partial:
        save_file({**arrays, "record": np.frombuffer(record.encode(), dtype=np.uint8)}, partial)


def load_batches(folder: Path, prior: Policy) -> list[Batch]:
    batches: list[Batch] = []
    while (path := _path(folder, len(batches))).exists():
        seen = load_file(path)
        record = json.loads(seen.pop("record").tobytes())
        policy = {name: _restored(prior[name], stored) for name, stored in record["request"].pop("policy").items()}
        batches.append(Batch(Request(policy=policy, **record["request"]), record["draws"], seen, record["seconds"]))
    return batches


def remove_batches(folder: Path) -> None:
    for path in folder.glob("batch-*.safetensors"):
        path.unlink()
    if folder.is_dir() and not any(folder.iterdir()):
        folder.rmdir()


def _path(folder: Path, number: int) -> Path:
    return folder / f"batch-{number:03d}.safetensors"


def _restored(prior: Any, stored: dict[str, Any]) -> Any:
    return replace(prior, **{key: tuple(value) if isinstance(value, list) else value for key, value in stored.items()})
