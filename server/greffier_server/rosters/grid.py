"""Rows of cells, as a CSV file and a workbook's tab both give them."""

from dataclasses import dataclass

from greffier_domain.refusals import Refusal

Cell = str | Refusal
"""A cell that cannot be trusted holds the reason, which matters only if a character needs that cell."""

_INVISIBLE = str.maketrans("", "", "\ufeff\u200b")


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    cells: dict[int, Cell]
    """Those that are not empty, by column from 1."""


def tidy(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").translate(_INVISIBLE).strip()
