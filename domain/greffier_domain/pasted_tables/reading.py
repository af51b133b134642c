"""A paste as a die and its rows, with a row for each of the die's totals and no more than one."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated, NamedTuple

from greffier_domain import limits
from greffier_domain.pasted_tables import problems
from greffier_domain.pasted_tables.columns import with_bounds_joined, with_halves_parted, with_numbers_first
from greffier_domain.pasted_tables.lines import Line, lines_of
from greffier_domain.pasted_tables.marks import Mark, less_its_marks, marks_in
from greffier_domain.pasted_tables.numbers import Numbered
from greffier_domain.pasted_tables.problems import refuse
from greffier_domain.pasted_tables.rows import Layout, layout_of
from greffier_domain.pasted_tables.table_dice import USUAL_SIDES, TableDie, implied_by, is_a_die, named_in
from greffier_domain.refusals import Refused
from greffier_domain.support.names import remembered
from greffier_domain.support.pacing import paced
from greffier_domain.support.validation import CONTROL_CHARACTER
from greffier_domain.values import Between, on_input, tidied

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")
_ERASED = re.compile(r"\[…[0-9.]+\]")


def _require_printable(text: str) -> None:
    if found := _CONTROL.search(text):
        raise CONTROL_CHARACTER(code=f"U+{ord(found[0]):04X}")


TableText = Annotated[str, Between(1, limits.TABLE_CHARS), on_input(_require_printable)]
"""It is not trimmed, so that a refusal counts its lines as its author sees them."""


class Row(NamedTuple):
    line: int
    low: int
    high: int
    words: str
    marks: tuple[Mark, ...]


class PastedTable(NamedTuple):
    die: TableDie
    rows: tuple[Row, ...]
    """From the lowest total to the highest."""
    title: tuple[str, ...] = ()

    def row_for(self, total: int) -> Row:
        return next(row for row in self.rows if total <= row.high)


def read_table(name: str, text: str) -> PastedTable:
    """A first line that repeats the name is a title."""
    if len(text) > limits.TABLE_CHARS:
        raise refuse(None, problems.TOO_LONG, limit=limits.TABLE_CHARS)
    return _read(f"{name}\0{text}")


@partial(remembered, most=limits.TABLES_REMEMBERED)
def _read(name_and_text: str) -> PastedTable:
    name, _, text = name_and_text.partition("\0")
    lines = lines_of(text)
    if not lines or (len(lines) == 1 and is_a_die(lines[0].cells[0])):
        raise refuse(None, problems.EMPTY)
    if len(lines) > (most := limits.TABLE_LINES):
        raise refuse(lines[most].number, problems.TOO_MANY_LINES, limit=most)
    return _table_of(layout_of(with_numbers_first(lines), name))


def reworded(name: str, text: str, new: Callable[[str], str]) -> str:
    """The table with other words in its rows. It keeps its die, its ranges and its marks, so every draw stands."""

    def row_of(row: Row) -> str:
        if not (bare := less_its_marks(row.words).strip()):
            return row.words
        if (words := new(row.words)) == row.words or (_ERASED.fullmatch(bare) and _ERASED.fullmatch(words)):
            return row.words
        return " ".join([words, *(f"[[{mark.words}]]" for mark in row.marks)])

    try:
        table = read_table(name, text)
    except Refused:
        return text
    rows, title = [row_of(row) for row in table.rows], tuple(map(new, table.title))
    if rows == [row.words for row in table.rows] and title == table.title:
        return text
    if table.rows[0].words == tidied(text):
        return rows[0]
    lines = (f"{row.low}-{row.high}\t{words}" for row, words in zip(table.rows, rows, strict=True))
    return "\n".join([*title, table.die.label, *lines])


def _table_of(layout: Layout) -> PastedTable:
    named = [(line, die) for line in reversed(layout.title) for die in named_in(line.text)]
    if layout.has_numbers:
        rows = with_halves_parted(with_bounds_joined(layout.rows), [die for _, die in named])
        die, rows = _with_its_die(rows, [die for _, die in named])
    else:
        die, rows = _spread_over(layout.rows, named)
    if len(rows) > limits.TABLE_ROWS:
        raise refuse(rows[limits.TABLE_ROWS].line.number, problems.TOO_MANY_ROWS, limit=limits.TABLE_ROWS)
    title = (line.text for line in layout.title if line.text != die.label)
    return PastedTable(die, tuple(map(_row, paced(rows))), tuple(title))


def _row(found: Numbered) -> Row:
    line, words = found.line.number, tidied(found.words.removesuffix("\xad"))
    if not words:
        raise refuse(line, problems.NO_WORDS)
    if len(words) > limits.TABLE_ROW_CHARS:
        raise refuse(line, problems.ROW_TOO_LONG, limit=limits.TABLE_ROW_CHARS)
    return Row(line, found.low, found.high, words, marks_in(words, line))


def _spread_over(
    rows: Sequence[Numbered], named: Sequence[tuple[Line, TableDie]]
) -> tuple[TableDie, Sequence[Numbered]]:
    """Rows without numbers take one total each."""
    for _, die in named:
        if len(die.totals) == len(rows):
            return die, [row._replace(low=total, high=total) for row, total in zip(rows, die.totals, strict=True)]
    for line, die in named:
        raise refuse(line.number, problems.WRONG_COUNT, die=die.label, needed=len(die.totals), found=len(rows))
    return TableDie((len(rows),)), rows


def _with_its_die(rows: Sequence[Numbered], named: Sequence[TableDie]) -> tuple[TableDie, Sequence[Numbered]]:
    for row in rows:
        if row.low > row.high:
            raise refuse(row.line.number, problems.BACKWARDS, low=row.low, high=row.high)
    rows, refusals = sorted(rows, key=lambda row: row.low), []
    for die in named or [_implied(rows)]:
        fitting = die._replace(from_zero=rows[0].low == 0 and len(die.sides) == 1)
        try:
            return fitting, _covering(rows, fitting, is_named=bool(named))
        except Refused as refused:
            refusals.append(refused)
    raise refusals[0]


def _implied(rows: Sequence[Numbered]) -> TableDie:
    first, last = rows[0], max(rows, key=lambda row: row.high)
    lowest, highest = first.low, last.high
    if last.is_open_above:
        tops = (12,) if lowest == 2 else (18,) if lowest == 3 else USUAL_SIDES
        if not (highest := next((top for top in tops if highest <= top < 2 * highest), 0)):
            raise refuse(last.line.number, problems.WHICH_DIE)
    if first.is_open_below and lowest > 1 and (lowest, highest) != (2, 12):
        raise refuse(first.line.number, problems.WHICH_DIE)
    if highest > limits.DIE_FACES:
        raise refuse(last.line.number, problems.TOO_MANY_SIDES, limit=limits.DIE_FACES)
    is_cut_short = first.is_padded and lowest == 1 and len(rows) < highest and 50 < highest < 100
    return implied_by(lowest, 100 if is_cut_short else highest)


def _covering(rows: Sequence[Numbered], die: TableDie, *, is_named: bool) -> list[Numbered]:
    totals, covered, closed = die.totals, 0, list[Numbered]()

    def gap(row: Numbered, until: int) -> Refused:
        high, is_bare = totals[until - 1], all(each.is_bare for each in rows) and not is_named
        values = {"high": high if until - 1 > covered else None, "die": is_named and die.label, "bare": is_bare}
        return refuse(row.line.number, problems.GAP, low=totals[covered], **values)

    for row in paced(rows):
        low = min(totals[0], row.low) if row.is_open_below else row.low
        high = max(totals[-1], row.high) if row.is_open_above else row.high
        for number in (low, high):
            if number not in totals:
                raise refuse(row.line.number, problems.OFF_THE_DIE, die=die.label, number=number)
        if (start := bisect_left(totals, low)) < covered:
            raise refuse(row.line.number, problems.OVERLAP, number=low, other=closed[-1].line.number)
        if start > covered:
            raise gap(row, start)
        covered = bisect_right(totals, high)
        closed.append(row._replace(low=low, high=high))
    if covered < len(totals):
        raise gap(rows[-1], len(totals))
    return closed
