"""The die that a table is rolled with: the one that its heading names, or the one that its numbers imply."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from greffier_domain import limits
from greffier_domain.dice import Dice

_NAMED = re.compile(
    r"(?<![0-9a-z\[])([1-9]?)d(%|00|[1-9][0-9]{0,3})(?: ?\+ ?1?d([1-9][0-9]?))?(?![0-9a-z\]])", re.IGNORECASE | re.ASCII
)
_DIGIT_DICE = {44: (4, 4), 66: (6, 6), 88: (8, 8), 666: (6, 6, 6)}
USUAL_SIDES = (4, 6, 8, 10, 12, 20, 100)
_USUAL_SUMS = {(2, 2 * sides): (sides, sides) for sides in USUAL_SIDES[:-1]} | {(3, 18): (6, 6, 6)}


class TableDie(NamedTuple):
    sides: tuple[int, ...]
    as_digits: bool = False
    """As in a d66."""
    from_zero: bool = False

    @property
    def label(self) -> str:
        first, count = self.sides[0], len(self.sides)
        if self.as_digits:
            return f"d{str(first) * count}"
        if len(set(self.sides)) > 1:
            return "+".join(f"d{each}" for each in self.sides)
        return f"{count if count > 1 or first in _DIGIT_DICE else ''}d{first}{'-1' * self.from_zero}"

    @property
    def totals(self) -> Sequence[int]:
        if self.as_digits:
            return [self._total(faces) for faces in product(*(range(1, each + 1) for each in self.sides))]
        return range(self._total([1] * len(self.sides)), self._total(self.sides) + 1)

    def roll(self, dice: Dice, purpose: str) -> tuple[int, tuple[int, ...]]:
        faces = tuple(dice.roll(each, purpose) for each in self.sides)
        return self._total(faces), faces

    def _total(self, faces: Sequence[int]) -> int:
        return int("".join(map(str, faces))) if self.as_digits else sum(faces) - self.from_zero


def named_in(text: str) -> Iterator[TableDie]:
    """Each die that a heading may mean."""
    for count, written, second in _NAMED.findall(text):
        sides = 100 if written in ("%", "00") else int(written)
        if sides in _DIGIT_DICE and count in ("", "1"):
            yield TableDie(_DIGIT_DICE[sides], as_digits=True)
        if sides <= limits.DIE_FACES:
            yield TableDie((sides,) * int(count or 1) + ((int(second),) if second else ()))


def is_a_die(text: str) -> bool:
    return bool(_NAMED.fullmatch(text.strip("()")))


def begins_with_a_die(text: str) -> bool:
    return bool(_NAMED.match(text))


def less_its_dice(text: str) -> str:
    return _NAMED.sub("", text).strip(" ()")


def implied_by(lowest: int, highest: int) -> TableDie:
    """If no usual dice start at `lowest`, it is one die, whose first rows will be found missing."""
    if (digits := _DIGIT_DICE.get(highest)) and lowest == int("1" * len(digits)):
        return TableDie(digits, as_digits=True)
    if lowest == 0:
        return TableDie((highest + 1,), from_zero=True)
    return TableDie(_USUAL_SUMS.get((lowest, highest), (highest,)))
