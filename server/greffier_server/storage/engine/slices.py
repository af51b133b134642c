"""Long writes as short transactions, between which play goes on."""

import time
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from greffier_domain.support.pacing import give_way

T = TypeVar("T")

_SHORTEST_REST_SECONDS = 0.005
_LONGEST_REST_SECONDS = 0.11
"""A writer that waits for SQLite never sleeps longer than this between two tries."""


def rest_after(start: float) -> None:
    """SQLite has no queue: a writer that waits tries again now and then, and must find the lock free."""
    time.sleep(min(max(_SHORTEST_REST_SECONDS, time.monotonic() - start), _LONGEST_REST_SECONDS))
    give_way()


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    return iter(lambda: list(islice(remaining, size)), [])
