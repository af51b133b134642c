"""Dice notation: sums of constants and dice, such as `2d6+1`, `d%`, `4d6kh3` or `2d20kl1`."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import comb
from typing import Annotated, Any

from pydantic import PlainValidator, WithJsonSchema

from greffier_domain import limits
from greffier_domain.dice import Dice
from greffier_domain.refusals import malformed
from greffier_domain.support.validation import OUT_OF_RANGE, WRONG_TYPE
from greffier_domain.text import Text
from greffier_domain.values import on_input

BAD_NOTATION = malformed(
    "bad_notation",
    "« {rest} » ne se lit pas comme des dés. Exemples : 2d6+1, d%, 4d6kh3.",
    "“{rest}” does not read as dice. Examples: 2d6+1, d%, 4d6kh3.",
)
NOTATION_LIMIT = malformed(
    "notation_limit", "il faut de {low} à {limit} {what}.", "the limit is {low} to {limit} {what}."
)

_DASHES = str.maketrans(dict.fromkeys("−–—‐‑", "-"))
_TERM = re.compile(
    r"\s*(?P<sign>[+-])?\s*(?:(?P<count>[0-9]*)d(?P<sides>[0-9]+|%)(?:(?P<keep>k[hl]?)(?P<kept>[0-9]*))?"
    r"|(?P<constant>[0-9]+))\s*"
)


@dataclass(frozen=True, slots=True)
class Pool:
    sign: int
    count: int
    sides: int
    kept: int
    highest: bool

    def roll(self, dice: Dice, purpose: str) -> int:
        faces = sorted(dice.roll_many(self.count, self.sides, purpose), reverse=self.highest)
        return self.sign * sum(faces[: self.kept])

    def ways(self) -> Counter[int]:
        """How many of the sides ** count rolls give each total."""
        # Going through the faces from best to worst, choose how many of the remaining dice show each.
        partial: Counter[tuple[int, int]] = Counter({(0, 0): 1})
        faces = range(1, self.sides + 1)
        for face in reversed(faces) if self.highest else faces:
            following: Counter[tuple[int, int]] = Counter()
            for (placed, total), ways in partial.items():
                for showing in range(self.count - placed + 1):
                    counted = min(showing, max(self.kept - placed, 0))
                    following[placed + showing, total + counted * face] += ways * comb(self.count - placed, showing)
            partial = following
        return Counter({self.sign * total: n for (placed, total), n in partial.items() if placed == self.count})


@dataclass(frozen=True, slots=True)
class Notation:
    pools: tuple[Pool, ...]
    constant: int

    def roll(self, dice: Dice, purpose: str) -> int:
        return self.constant + sum(pool.roll(dice, purpose) for pool in self.pools)

    @property
    def maximum(self) -> int:
        return self.constant + sum(p.kept * p.sides if p.sign > 0 else -p.kept for p in self.pools)

    def distribution(self) -> dict[int, Fraction] | None:
        """The exact chance of each total, or None when working it out would pass `limits.ODDS_STEPS`."""
        spread = sum(pool.kept * pool.sides for pool in self.pools)
        if sum(p.kept * p.sides * (p.count**2 * p.sides + spread) for p in self.pools) > limits.ODDS_STEPS:
            return None
        totals = Counter({self.constant: 1})
        for pool in self.pools:
            added: Counter[int] = Counter()
            for extra, extra_ways in pool.ways().items():
                for total, ways in totals.items():
                    added[total + extra] += ways * extra_ways
            totals = added
        rolls = totals.total()
        return {total: Fraction(ways, rolls) for total, ways in sorted(totals.items())}


@lru_cache(maxsize=1024)
def read(notation: str | int) -> Notation:
    if isinstance(notation, int):
        return Notation((), notation)
    _within(len(notation), 1, limits.NOTATION_CHARS, Text("caractères", "characters"))
    # NFKC alone would read a stray "²", which is beside "1" on a French keyboard, as one more digit.
    plain = (c if unicodedata.category(c) == "No" else unicodedata.normalize("NFKC", c) for c in notation)
    text = "".join(plain).translate(_DASHES).lower()
    pools: list[Pool] = []
    constant = position = 0
    while position < len(text):
        term = _TERM.match(text, position)
        if term is None or (position and not term["sign"]):
            raise BAD_NOTATION(rest=text[position:])
        position = term.end()
        sign = -1 if term["sign"] == "-" else 1
        if term["constant"]:
            what = Text("pour une constante", "for a constant")
            constant += sign * _within(int(term["constant"]), 0, limits.NUMBER, what)
        else:
            pools.append(_pool(term, sign))
    _within(sum(pool.count for pool in pools) or 1, 1, limits.NOTATION_DICE, Text("dés", "dice"))
    return Notation(tuple(pools), constant)


def _pool(term: re.Match[str], sign: int) -> Pool:
    count = _within(int(term["count"] or 1), 1, limits.NOTATION_DICE, Text("dés", "dice"))
    sides = 100 if term["sides"] == "%" else int(term["sides"])
    _within(sides, 1, limits.DIE_FACES, Text("faces", "faces"))
    kept = int(term["kept"] or 1) if term["keep"] else count
    _within(kept, 1, count, Text("dés gardés", "dice kept"))
    return Pool(sign, count, sides, kept, highest=term["keep"] != "kl")


def _within(number: int, low: int, limit: int, what: Text) -> int:
    if not low <= number <= limit:
        raise NOTATION_LIMIT(low=low, limit=limit, what=what)
    return number


def _number_or_text(value: Any) -> int | str:
    if type(value) not in (int, str):
        raise WRONG_TYPE(expected=Text("un nombre entier ou des dés", "a whole number or dice notation"))
    return value  # type: ignore[no-any-return]


def _check_amount(amount: int | str) -> None:
    if isinstance(amount, int) and not 0 <= amount <= limits.NUMBER:
        raise OUT_OF_RANGE(low=0, high=limits.NUMBER, value=amount)
    read(amount)


_TEXT_SCHEMA = {"type": "string", "maxLength": limits.NOTATION_CHARS, "examples": ["2d6+1"]}
DiceNotation = Annotated[str, on_input(read), WithJsonSchema(_TEXT_SCHEMA)]
Amount = Annotated[
    int | str,
    PlainValidator(_number_or_text),
    on_input(_check_amount),
    WithJsonSchema({"anyOf": [{"type": "integer", "minimum": 0, "maximum": limits.NUMBER}, _TEXT_SCHEMA]}),
]
"""Damage and the like: a whole number, or dice notation."""
