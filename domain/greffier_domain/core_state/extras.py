"""What any character may have beside its game's sheet: extra gauges and counters, and saved rolls."""

from collections.abc import Iterable
from typing import Self

from greffier_domain import limits
from greffier_domain.notation import key_of
from greffier_domain.values import Value, clamp, fold


class Extra(Value):
    """A gauge, which goes from 0 to its maximum, or a counter, which has none and may be negative."""

    name: str
    value: int
    maximum: int | None = None

    def is_called(self, name: str) -> bool:
        """Two names that a notation would not tell apart are the same."""
        return (key_of(self.name) or fold(self.name)) == (key_of(name) or fold(name))

    def at(self, value: int) -> Self:
        """As near to that value as it can go."""
        low, high = (-limits.NUMBER, limits.NUMBER) if self.maximum is None else (0, self.maximum)
        return self.but(value=clamp(value, low, high))


class Clock(Extra):
    """An extra of the whole table."""

    secret: bool | None = None


class SavedRoll(Value):
    id: str
    """Its name is free text, so no command looks it up by that."""
    name: str
    notation: str


def numbers_of(extras: Iterable[Extra]) -> dict[str, int]:
    """`@stress` and `@stress.max`. Each also goes by `@extras.…`, in case the game's sheet has the same name."""
    numbers = {}
    for extra in extras:
        if key := key_of(extra.name):
            numbers[key] = extra.value
            if extra.maximum is not None:
                numbers[f"{key}.max"] = extra.maximum
    return numbers | {f"extras.{key}": number for key, number in numbers.items()}
