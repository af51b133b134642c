"""Dice of one kind with all their numbers known, and how they are rolled.

Modifiers apply in one order, however they were written: reroll, explode, clamp, keep, count.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, reduce
from itertools import product
from operator import or_
from typing import NamedTuple

from greffier_domain import limits
from greffier_domain.dice import Dice
from greffier_domain.notation.syntax import COMPARISONS, Kind
from greffier_domain.support.pacing import give_way


class Condition(NamedTuple):
    sign: str
    number: int

    def meets(self, value: int) -> bool:
        return COMPARISONS[self.sign](value, self.number)

    def among(self, faces: Sequence[int]) -> int:
        """Those of some ascending faces that meet it, as one bit each. No face is tried."""
        below, up_to = ((1 << find(faces, self.number)) - 1 for find in (bisect_left, bisect_right))
        runs = {-1: below, 0: up_to - below, 1: (1 << len(faces)) - 1 - up_to}
        return sum(bits for step, bits in runs.items() if self.meets(self.number + step))


class Keep(NamedTuple):
    number: int
    highest: bool
    drops: bool
    """Then `number` is how many go, from the other end."""

    def among(self, count: int) -> int:
        return max(count - self.number, 0) if self.drops else min(self.number, count)


class _Thrown(NamedTuple):
    value: int
    dice: Sequence[int]
    """The ranks, among the entry's dice, of those that make it up."""


@cache
def faces_of(kind: Kind, sides: int) -> Sequence[int]:
    if kind == "digits":
        return [int("".join(digits)) for digits in product("123456", repeat=len(str(sides)))]
    return range(-1, 2) if kind == "fate" else range(1, sides + 1)


@dataclass(frozen=True, slots=True)
class Pool:
    count: int
    kind: Kind
    sides: int
    rerolls: tuple[Condition, ...] = ()
    rerolls_once: bool = False
    explosion: Condition | None = None
    compounds: bool = False
    at_least: int | None = None
    at_most: int | None = None
    keep: Keep | None = None
    counted: Condition | None = None

    @property
    def faces(self) -> Sequence[int]:
        return faces_of(self.kind, self.sides)

    @property
    def dice_per_throw(self) -> int:
        return len(str(self.sides)) if self.kind == "digits" else 1

    @property
    def rerolled_bits(self) -> int:
        return reduce(or_, (condition.among(self.faces) for condition in self.rerolls), 0)

    @property
    def exploding_bits(self) -> int:
        return self.explosion.among(self.faces) if self.explosion else 0

    def is_rerolled(self, face: int) -> bool:
        return any(condition.meets(face) for condition in self.rerolls)

    def explodes(self, face: int) -> bool:
        return self.explosion is not None and self.explosion.meets(face)

    def clamped(self, value: int) -> int:
        value = value if self.at_least is None else max(value, self.at_least)
        return value if self.at_most is None else min(value, self.at_most)

    def score(self, value: int) -> int:
        return int(self.counted.meets(value)) if self.counted else value

    def bounds(self, *, exploding: bool) -> tuple[int, int]:
        """Explosions are taken to go on for as long as an entry has dice."""
        faces = self.faces
        if self.rerolls and not self.rerolls_once:
            final = (1 << len(faces)) - 1 - self.rerolled_bits
            faces = faces[(final & -final).bit_length() - 1 : final.bit_length()]
        low, high, counts = faces[0], faces[-1], [self.count]
        if exploding and self.explosion and self.compounds:
            low, high = min(low, low * limits.DICE_PER_ENTRY), max(high, high * limits.DICE_PER_ENTRY)
        elif exploding and self.explosion:
            counts.append(limits.DICE_PER_ENTRY)
        low, high = self.clamped(low), self.clamped(high)
        scores = (0, 1) if self.counted else (low, high)
        totals = [(self.keep.among(count) if self.keep else count) * score for count in counts for score in scores]
        return min(totals), max(totals)

    def roll(self, dice: Dice, purpose: str) -> int:
        """The first dice all fall before any is rolled again, as they do on a table."""
        thrown: list[_Thrown] = []
        for first in [self._throw(dice, purpose) for _ in range(self.count)]:
            chain = [self._rerolled(first, dice, purpose)]
            while self.explodes(chain[-1].value):
                dice.flag(chain[-1].dice, "exploded")
                chain.append(self._rerolled(self._throw(dice, purpose), dice, purpose))
            if self.compounds:
                chain = [_Thrown(sum(each.value for each in chain), [rank for each in chain for rank in each.dice])]
            thrown += (self._clamp(each, dice) for each in chain)
        if self.keep:
            thrown.sort(key=lambda each: each.value, reverse=self.keep.highest)
            kept = self.keep.among(len(thrown))
            dice.flag([rank for each in thrown[kept:] for rank in each.dice], "dropped")
            del thrown[kept:]
        if self.counted:
            dice.flag([each.dice[-1] for each in thrown if self.counted.meets(each.value)], "counted")
        return sum(self.score(each.value) for each in thrown)

    def _throw(self, dice: Dice, purpose: str) -> _Thrown:
        give_way()
        first = len(dice.rolled)
        if self.kind == "fate":
            value = dice.roll_fate(purpose)
        elif self.kind == "digits" and not dice.has_single(self.sides, purpose):
            value = int("".join(map(str, dice.roll_many(self.dice_per_throw, 6, purpose))))
        else:
            value = dice.roll(self.sides, purpose)
        return _Thrown(value, range(first, len(dice.rolled)))

    def _rerolled(self, thrown: _Thrown, dice: Dice, purpose: str) -> _Thrown:
        while self.rerolls and self.is_rerolled(thrown.value):
            dice.flag(thrown.dice, "rerolled")
            thrown = self._throw(dice, purpose)
            if self.rerolls_once:
                break
        return thrown

    def _clamp(self, thrown: _Thrown, dice: Dice) -> _Thrown:
        if (value := self.clamped(thrown.value)) != thrown.value:
            dice.count_as(thrown.dice[-1], value)
        return _Thrown(value, thrown.dice)
