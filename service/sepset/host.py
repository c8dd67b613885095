"""The cores and memory that this process may use, which in a container or a systemd unit are not the machine's."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_ROOT = Path("/")


def cores(root: Path = _ROOT) -> int:
    """Return the cores that the process may run on, or its cgroup's share of time, rounded up, if that is less."""
    limits = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1]
    for group in _cgroups(root, "cpu"):
        words = _words(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
        if words and words[0].isdecimal():
            quota, period = map(int, words)
            limits.append(math.ceil(quota / period))
    return min(limits)


def memory(root: Path = _ROOT) -> int:
    """Return the bytes of the machine's memory, or its cgroup's limit if that is less."""
    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    for group in _cgroups(root, "memory"):
        words = _words(group, "memory.max", "memory.high", "memory.limit_in_bytes")
        limits += [int(word) for word in words if word.isdecimal()]
    return min(limits)


def kills_for_memory(root: Path = _ROOT) -> int:
    """Return how many processes Linux has killed for want of memory since it started, in any cgroup."""
    counters = dict(map(str.split, _text(root / "proc/vmstat").splitlines()))
    return int(counters.get("oom_kill", 0))


def _cgroups(root: Path, controller: str) -> Iterator[Path]:
    """Yield the folders of this process's cgroup and of those above it, whose limits bind it too.

    Version 2 has one tree, whose line names no controller; version 1 has a tree for each. A container may see only the
    top folder, which is then its own.
    """
    for line in _text(root / "proc/self/cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            own = Path(path.lstrip("/"))
            for folder in (own, *own.parents):
                yield root / "sys/fs/cgroup" / controllers / folder


def _words(group: Path, *files: str) -> list[str]:
    return [word for file in files for word in _text(group / file).split()]


def _text(file: Path) -> str:
    with suppress(OSError):
        return file.read_text()
    return ""
