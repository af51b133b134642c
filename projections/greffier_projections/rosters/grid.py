"""Rows of cells, as a CSV file and a workbook's tab both give them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from greffier_domain.refusals import Refusal
from greffier_domain.support.pacing import give_way

Cell = str | Refusal
"""A cell that cannot be trusted holds the reason, which matters only if a character needs that cell."""

_INVISIBLE = str.maketrans("", "", "\ufeff\u200b")


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    cells: dict[int, Cell]
    """Those that are not empty, by column from 1."""


def turned(rows: Sequence[Row]) -> Iterator[Row]:
    """Each column as a row, whose cells are under the numbers of the rows that they came from."""
    for at in sorted({at for row in rows for at in row.cells}):
        give_way()
        yield Row(at, {row.number: row.cells[at] for row in rows if at in row.cells})


def tidy(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").translate(_INVISIBLE).strip()
