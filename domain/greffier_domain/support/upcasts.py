"""Upcasts: reading a value that was stored in an earlier shape. Stored bytes never change.

An upcast looks only at the shape, and leaves alone data that already has the new one. What a client sends must have the
new shape already.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from greffier_domain.refusals import MISSING_FIELD, Refused, malformed
from greffier_domain.support.merge import Json

Upcast = Callable[[Json], Json]

_RENAMED = malformed("former_field", "ce champ s’appelle désormais « {new} ».", "this field is now called “{new}”.")
_DROPPED = malformed("former_field", "ce champ n’existe plus.", "this field no longer exists.")
_RESHAPED = malformed("former_field", "cette forme n’est plus admise.", "this form is no longer accepted.")
_ADDED = replace(MISSING_FIELD)


@dataclass(frozen=True)
class Renamed:
    """A field has a new name."""

    old: str
    new: str

    def __call__(self, data: Json) -> Json:
        if self.old not in data or self.new in data:
            return data
        return {self.new if name == self.old else name: value for name, value in data.items()}


@dataclass(frozen=True)
class Dropped:
    """A field is gone."""

    field: str

    def __call__(self, data: Json) -> Json:
        return {name: value for name, value in data.items() if name != self.field}


@dataclass(frozen=True)
class Added:
    """A new field with no default, or an option with a new one. What was stored without it gets `value`."""

    field: str
    value: Any

    def __call__(self, data: Json) -> Json:
        return {self.field: self.value, **data}


def refuse_former_shape(steps: Iterable[Upcast], data: Json, *, whole: bool) -> None:
    """A null is left alone, so that a patch can remove a former name from a stored command."""
    data = {name: value for name, value in data.items() if value is not None}
    for step in steps:
        if isinstance(step, Added):
            if whole and step.field not in data:
                raise _ADDED().at(step.field)
        elif (today := step(data)) != data:
            field = next((name for name in data if today.get(name) != data[name]), "")
            if isinstance(step, Renamed):
                raise _RENAMED(new=step.new).at(field)
            raise (_DROPPED if isinstance(step, Dropped) else _RESHAPED)().at(field)


def is_about_a_former_shape(refused: Refused) -> bool:
    return any(refused.refusal is each for each in (_RENAMED, _DROPPED, _RESHAPED, _ADDED))
