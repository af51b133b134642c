"""The points at which long work can be made to wait, or be dropped to start again elsewhere.

Neither changes what it gives, so work that keeps anything between two calls must leave it whole at each such point.
"""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

PACE: ContextVar[Callable[[], None] | None] = ContextVar("pace", default=None)
"""Set by whoever runs work that may be long beside play."""


def give_way() -> None:
    if pace := PACE.get():
        pace()


def paced(items: Iterable[T]) -> Iterator[T]:
    for item in items:
        give_way()
        yield item
