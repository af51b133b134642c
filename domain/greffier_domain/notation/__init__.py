"""Dice notation, such as `2d6+1`, `4d6dl1` or `d100<=@social`. `docs/dice.md` describes it."""

from greffier_domain.notation.checking import Demand, Span
from greffier_domain.notation.expression import FIRST_HANDFUL, Notation, Thrown, chances_of_first, read, respelt
from greffier_domain.notation.fields import Amount, Change, Condition, DiceNotation, FreeRoll
from greffier_domain.notation.problems import BAD_NOTATION, NOTATION_LIMIT
from greffier_domain.notation.syntax import Reference, key_of

__all__ = [
    "BAD_NOTATION",
    "FIRST_HANDFUL",
    "NOTATION_LIMIT",
    "Amount",
    "Change",
    "Condition",
    "Demand",
    "DiceNotation",
    "FreeRoll",
    "Notation",
    "Reference",
    "Span",
    "Thrown",
    "chances_of_first",
    "key_of",
    "read",
    "respelt",
]
