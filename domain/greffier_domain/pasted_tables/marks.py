"""What a row holds between double brackets: dice to roll, or the name of a table to draw from."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from greffier_domain.notation import Demand, Notation, read
from greffier_domain.pasted_tables import problems
from greffier_domain.pasted_tables.problems import refuse
from greffier_domain.refusals import Refused

_MARK = re.compile(r"\[\[([^\[\]]*)\]\]")


class Mark(NamedTuple):
    words: str
    notation: Notation | None = None
    """None for the name of a table."""
    dice: int = 0


def marks_in(row: str, line: int) -> tuple[Mark, ...]:
    found = [words.strip() for words in _MARK.findall(row)]
    if not all(found) or "[[" in (rest := less_its_marks(row)) or "]]" in rest:
        raise refuse(line, problems.UNCLOSED)
    return tuple(_mark(words, line) for words in found)


def less_its_marks(row: str) -> str:
    return _MARK.sub(" ", row)


def filled(row: str, fills: Iterable[str | None]) -> str:
    """A mark that has no fill reads as its own words."""
    left = iter(fills)
    return _MARK.sub(lambda found: next(left, None) or found[1].strip(), row)


def _mark(words: str, line: int) -> Mark:
    """With a label, as in "d6 treasures", it is a table's name."""
    try:
        notation = read(words)
    except Refused:
        return Mark(words)
    if notation.label or not notation.has_dice:
        return Mark(words)
    if notation.references or notation.comparison or (demand := notation.after(Demand(), {})).open_throws:
        raise refuse(line, problems.NOT_PLAIN_DICE, words=words)
    return Mark(words, notation, demand.dice)
