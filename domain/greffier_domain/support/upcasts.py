"""The steps by which a value that was stored in an earlier shape is read in today's. Stored bytes never change.

A step goes by the shape alone, and leaves data that already has the new shape as it is.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from greffier_domain.support.merge import Json

Upcast = Callable[[Json], Json]


@dataclass(frozen=True)
class Renamed:
    """A field has a new name. The old one is still accepted from clients."""

    old: str
    new: str

    def __call__(self, data: Json) -> Json:
        if self.old not in data or self.new in data:
            return data
        return {self.new if name == self.old else name: value for name, value in data.items()}


@dataclass(frozen=True)
class Dropped:
    """A field is gone. A client that still sends it is not refused."""

    field: str

    def __call__(self, data: Json) -> Json:
        return {name: value for name, value in data.items() if name != self.field}


@dataclass(frozen=True)
class Added:
    """A new field with no default. Whatever lacks it gets `value`, since stored commands are checked like new ones."""

    field: str
    value: Any

    def __call__(self, data: Json) -> Json:
        return {self.field: self.value, **data}
