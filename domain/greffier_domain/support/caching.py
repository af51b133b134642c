"""A `cached_property` whose computation may call `give_way`."""

import functools
from typing import Any, Generic, Self, TypeVar, overload

T = TypeVar("T")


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
