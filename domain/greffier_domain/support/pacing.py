"""`give_way` is called wherever long work may be paused, or dropped and started again on another thread.

That must never change the result. So work that keeps state between calls must leave it consistent at each such point.
"""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

PACE: ContextVar[Callable[[], None] | None] = ContextVar("pace", default=None)
"""Set by whoever runs work that may be long beside play."""
IS_ON_TRIAL: ContextVar[bool] = ContextVar("is_on_trial", default=False)
"""Whether the work runs where it must stay brief."""


class Overrun(BaseException):
    """Drops work that proves long. It is not an `Exception`, so that nothing takes it for a game's fault."""


def give_way() -> None:
    if pace := PACE.get():
        pace()


def paced(items: Iterable[T]) -> Iterator[T]:
    for item in items:
        give_way()
        yield item


def before_waiting() -> None:
    """For work that is about to be long with no `give_way`, as when it waits for another thread."""
    if IS_ON_TRIAL.get():
        raise Overrun
