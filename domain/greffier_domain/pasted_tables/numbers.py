"""The number or the range that a line begins with."""

import re
from typing import NamedTuple

from greffier_domain.pasted_tables.lines import BETWEEN_CELLS, Line

_DASH = "[-‐‑‒–—−]"
_OR_MORE = r" ?\+| (?:or (?:more|higher|above)|and (?:up|above|over)|ou plus|et plus)"
_OR_LESS = r" (?:or (?:less|lower|below)|and (?:under|below)|ou moins|et moins)"


def _pattern(dash: str) -> re.Pattern[str]:
    return re.compile(
        r"(?P<open>[(\[#]|de |from )?(?P<sign>≤|<=|≥|>=)? ?(?P<low>[0-9]{1,4})"
        rf"(?:(?:{dash}|--| (?:[àÀ]|(?-i:a)|to) |à|\.\.\.?|…)(?P<high>[0-9]{{1,4}})"
        r"|(?:, ?|/| (?:or|ou|and|et|&) )(?P<next>[0-9]{1,4})"
        rf"|(?P<more>{_OR_MORE})|(?P<less>{_OR_LESS}))?"
        rf"(?P<mark> ?(?:\.\)|[)\]:]|[.=/](?![0-9])|[-=]>|→|{_DASH}(?![0-9]))(?: ?(?:{_DASH}|:) )? *| +|$)",
        re.IGNORECASE | re.ASCII,
    )


_START, _TIGHT_START = _pattern(f" ?{_DASH} ?"), _pattern(_DASH)


class Numbered(NamedTuple):
    line: Line
    low: int
    high: int
    words: str
    mark: str
    """What parts the number from the words: a sign, a tab for a cell, or nothing."""
    is_open_below: bool = False
    is_open_above: bool = False
    is_padded: bool = False
    """As in "01"."""

    @property
    def has_a_dash(self) -> bool:
        return bool(re.fullmatch(_DASH, self.mark))

    @property
    def is_bare(self) -> bool:
        """Nothing but a space shows that its number is not a quantity."""
        return not (self.mark or self.low != self.high or self.is_open_below or self.is_open_above or self.is_padded)


def numbered(line: Line, *, is_tight: bool = False) -> Numbered | None:
    """With `is_tight`, "1 - 3 wolves" is row 1, and not rows 1 to 3."""
    first, *others = line.cells
    first = re.sub(r"^([0-9]{1,4})\.0+$", r"\1", first)  # As a spreadsheet may write a whole number.
    if (found := (_TIGHT_START if is_tight else _START).match(first)) is None:
        return None
    low, last = int(found["low"]), found["high"] or found["next"]
    if found["next"] and int(last) != low + 1:
        return None
    rest, sign = first[found.end() :], found["sign"] or ""
    return Numbered(
        line,
        low,
        low if last is None else int(last) or (all_zeroes(last) if low else 0),
        BETWEEN_CELLS.join(filter(None, [rest, *others])),
        "\t" if others and not rest else found["mark"].strip(),
        is_open_below=bool(found["less"]) or sign in ("≤", "<="),
        is_open_above=bool(found["more"]) or sign in ("≥", ">="),
        is_padded=len(found["low"]) > 1 and found["low"].startswith("0"),
    )


def all_zeroes(digits: str) -> int:
    """The highest face of a die is marked "0", "00" or "000"."""
    return int(f"1{digits}")
