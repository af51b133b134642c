"""How many processes share an audit, and where each one's stretch ends."""

import os
import sys
from contextlib import suppress
from math import ceil
from pathlib import Path

from greffier_domain import limits

# Measured on rolls, as shares of the time that judging an entry takes.
_FOLDING = 0.23
_STORING = 0.4
_HEAD_START_ENTRIES = 2_000
"""What the first process judges while the others start."""
_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")


def usable_cores() -> int:
    if sys.platform != "linux":
        return os.cpu_count() or 1
    cores = len(os.sched_getaffinity(0))
    with suppress(OSError, ValueError):  # A container sees every core of its host, whatever its quota.
        quota, period = map(int, _CPU_QUOTA.read_text().split())
        cores = min(cores, ceil(quota / period))
    return cores


def stretch_ends(entries: int, cores: int, *, storing: bool) -> list[int]:
    """The last entry of each stretch, such that each helper ends just as the first process needs its answer.

    A helper has to fold all that is before its stretch, so later stretches are shorter. If the first process is
    `storing` every entry, it judges few, and the stretches that it reaches later are longer.
    """
    processes = min(cores, limits.AUDIT_PROCESSES, entries // limits.ENTRIES_PER_AUDIT_PROCESS)
    following = _FOLDING + _STORING if storing else 0
    shares = [1.0]
    while len(shares) < processes:
        shares.append((1 - _FOLDING * storing + shares[-1] * (1 - _FOLDING)) / (1 - following))
    return [entries - round((entries - _HEAD_START_ENTRIES) * (1 - share / shares[-1])) for share in shares]
