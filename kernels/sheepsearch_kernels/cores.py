"""How many processor cores this process may use."""

import contextlib
import functools
import math
import os
from collections.abc import Iterator
from pathlib import Path

MAX_THREADS = 256
_CGROUPS = Path("/sys/fs/cgroup")
_OWN_CGROUP = Path("/proc/self/cgroup")
_QUOTA_FILES = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])  # of cgroups versions 2 and 1


def all_cores() -> int:
    """The cores that it may run on, within a container's quota and the limit on threads."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _quota(_CGROUPS, _OWN_CGROUP))


@functools.cache
def _quota(root: Path, membership: Path) -> int:
    """In cores, rounded up. The libraries that read it would add a sixth to the time that a command takes to start."""
    cores = MAX_THREADS
    for group in _groups(root, membership):
        for names in _QUOTA_FILES:
            with contextlib.suppress(OSError, ValueError):  # a group with no quota has "max"
                quota, period = map(int, " ".join((group / name).read_text() for name in names).split())
                if quota > 0:
                    cores = min(cores, math.ceil(quota / period))
    return cores


def _groups(root: Path, membership: Path) -> Iterator[Path]:
    """The folders of this process's control group and of those above it, each of which may set a quota."""
    yield root
    with contextlib.suppress(OSError):
        own = Path(membership.read_text().rpartition("0::/")[2].strip())
        yield from (root / group for group in (own, *own.parents))
