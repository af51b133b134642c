"""Tables whose lines hold more than a number and a result."""

import re
from collections.abc import Sequence
from itertools import pairwise

from greffier_domain.pasted_tables import problems
from greffier_domain.pasted_tables.lines import BETWEEN_CELLS, Line
from greffier_domain.pasted_tables.numbers import Numbered, numbered
from greffier_domain.pasted_tables.problems import refuse
from greffier_domain.pasted_tables.table_dice import TableDie, named_in


def with_numbers_first(lines: Sequence[Line]) -> Sequence[Line]:
    """A spreadsheet may have them in its last column. They must follow one another, as prices or weights would not."""
    turned = [line._replace(cells=line.cells[-1:] + line.cells[:-1]) for line in lines]
    found = [each for line in turned if len(line.cells) > 1 and (each := numbered(line)) and each.mark == "\t"]
    if len(found) < 2 or 2 * len(found) <= len(lines) or any(map(numbered, lines[-len(found) :])):
        return lines
    is_under_a_die = any(any(named_in(line.cells[0])) for line in turned[: -len(found)])
    return turned if is_under_a_die or all(one.high + 1 == other.low for one, other in pairwise(found)) else lines


def with_bounds_joined(rows: Sequence[Numbered]) -> Sequence[Numbered]:
    """A spreadsheet may give the two ends of each range in two columns."""
    cells = [row.line.cells for row in rows]
    if not all(len(each) > 2 and re.fullmatch("[0-9]{1,4} [0-9]{1,4}", " ".join(each[:2])) for each in cells):
        return rows
    joined = [
        row._replace(high=int(each[1]), words=row.words.partition(BETWEEN_CELLS)[2])
        for row, each in zip(rows, cells, strict=True)
    ]
    return joined if all(one.high + 1 == other.low for one, other in pairwise(joined)) else rows


def with_halves_parted(rows: Sequence[Numbered], named: Sequence[TableDie]) -> Sequence[Numbered]:
    """A book may print a long table in columns, side by side. Only cells or a heading's die make that certain."""
    highest = max(row.high for row in rows)
    if any(highest == die.totals[-1] for die in named):
        return rows
    left, right = list[Numbered](), list[Numbered]()
    for row in rows:
        if (halves := _parted_at(row, (right[-1].high if right else highest) + 1)) is None:
            break
        left.append(halves[0])
        right.append(halves[1])
    is_a_run = len(rows) == 1 and right and right[0].mark == rows[0].mark
    if len(right) < max(2, len(rows) - 1) and not is_a_run:
        return rows
    if not (named or all(row.mark == "\t" for row in right)):
        raise refuse(rows[0].line.number, problems.SEVERAL_ROWS, number=right[0].low)
    return [*left, *rows[len(left) :], *with_halves_parted(right, named)]


def _parted_at(row: Numbered, number: int) -> tuple[Numbered, Numbered] | None:
    for found in re.finditer(f"(?<= )0*{number}(?![0-9])", row.words):
        cells = tuple(row.words[found.start() :].split(BETWEEN_CELLS))
        if (other := numbered(Line(row.line.number, cells))) and other.words:
            return row._replace(words=row.words[: found.start()].removesuffix(BETWEEN_CELLS).rstrip()), other
    return None
