"""Rows of cells, as a CSV file and a workbook's tab both give them."""

from dataclasses import dataclass

from greffier_domain import limits
from greffier_domain.refusals import Refusal
from greffier_domain.text import Text
from greffier_server.rosters.problems import OVER_LIMIT

Cell = str | Refusal
"""A cell that cannot be trusted holds the reason, which matters only if a character needs that cell."""

_INVISIBLE = str.maketrans("", "", "\ufeff\u200b")


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    cells: dict[int, Cell]
    """Those that are not empty, by column from 1."""

    def __post_init__(self) -> None:
        if len(self.cells) > limits.ROSTER_COLUMNS:
            raise OVER_LIMIT(limit=limits.ROSTER_COLUMNS, what=Text("colonnes", "columns"))


def tidy(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").translate(_INVISIBLE).strip()
