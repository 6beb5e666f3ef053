"""What this process may use of its machine, within a container's or a batch job's limits."""

import os
from math import ceil
from pathlib import Path

import psutil

_GROUPS = Path("/sys/fs/cgroup")


def allowed_cores() -> list[int]:
    return sorted(os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else range(os.cpu_count() or 1))


def core_count() -> int:
    """A container may see every core, and be given the time of only a few."""
    quotas = [*_limits("", "cpu.max"), *_limits("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")]
    return min([len(allowed_cores()), *(ceil(time / period) for time, period in quotas)])


def free_memory() -> int:
    """In bytes."""
    limits = [*_limits("", "memory.max"), *_limits("memory", "memory.limit_in_bytes")]
    own = psutil.Process().memory_info().rss
    return min([psutil.virtual_memory().available, *(limit - own for (limit,) in limits)])


def _limits(controller: str, *names: str) -> list[list[int]]:
    """What these files say in the process's control group and those above it. Version 2 has no controllers."""
    groups = (line.split(":", 2) for line in _text(Path("/proc/self/cgroup")).splitlines())
    own = next((Path(path) for _, listed, path in groups if controller in listed.split(",")), Path("/"))
    folders = (_GROUPS.joinpath(controller, *each.parts[1:]) for each in (own, *own.parents))
    rows = (" ".join(_text(folder / name) for name in names).split() for folder in folders)
    return [list(map(int, row)) for row in rows if row and all(map(str.isdigit, row))]


def _text(path: Path) -> str:
    return path.read_text() if path.exists() else ""
