"""Caches whose computation may call `give_way`."""

import functools
import weakref
from collections.abc import Callable
from typing import Any, Generic, Self, TypeVar, overload

T = TypeVar("T")
K = TypeVar("K")


def by_identity(work: Callable[[K], T]) -> Callable[[K], T]:
    """Keeps what was worked out from a frozen value for as long as that value lives. The result must not hold it."""
    kept: dict[int, T] = {}

    def once(value: K) -> T:
        if id(value) not in kept:
            kept[id(value)] = work(value)
            weakref.finalize(value, kept.pop, id(value), None)
        return kept[id(value)]

    return once


class cached_property(functools.cached_property[T], Generic[T]):
    """Python 3.11's holds one lock for all the instances of a class.

    A chore that stood still inside it would stop every other thread, and the event loop, and wait for them for ever.
    """

    @overload
    def __get__(self, instance: None, owner: type[Any] | None = None) -> Self: ...

    @overload
    def __get__(self, instance: object, owner: type[Any] | None = None) -> T: ...

    def __get__(self, instance: object, owner: type[Any] | None = None) -> Any:
        return self if instance is None else instance.__dict__.setdefault(str(self.attrname), self.func(instance))
