"""The rows of a table that are not characters: totals, averages, and the titles of its sections."""

import re

from greffier_domain.support.names import fold
from greffier_domain.text import Text
from greffier_projections.rosters.cells import whole_number
from greffier_projections.rosters.forms import plain
from greffier_projections.rosters.grid import Row
from greffier_projections.rosters.header import Header
from greffier_projections.rosters.problems import MERGED, excerpt, filled

_SUMMARY = re.compile(
    r"\W*(sous.total|subtotals?|totals?|totaux|somme|sum|moyennes?|moy|averages?|avg|mean|mediane?|ecart.type"
    r"|minimum|maximum)(\W+(generale?|d[eu]s?|of|the|groupe?|equipe|party|p[nj]j?s?|n?pcs?))*\W*"
)
_EXTREMES = {"min": min, "max": max}
"""They are also people's names."""
_SECTION = re.compile(
    r"(les|the)?(pn?j|n?pc|(personnages?)?(non)?joueur|personnage|(non)?player(character)?|character|hero|heroe"
    r"|allie|ennemi|enemie|adversaire|monstre|monster|figurant)s?"
)
_IS_SUMMARY = Text(
    "{place} ({title}) est ignorée : elle résume les autres.", "{place} ({title}) is ignored: it sums up the others."
)
_IS_SECTION = Text("{place} ({title}) est ignorée : c’est un titre.", "{place} ({title}) is ignored: it is a heading.")


def name_cell(name: str) -> str:
    """Quotes tell a character called Total from a total."""
    return f'"{name}"' if _may_be_an_aside(name) else name


def name_in(cell: str) -> str:
    return cell[1:-1] if cell[0] == cell[-1] == '"' and _may_be_an_aside(cell[1:-1]) else cell


def _may_be_an_aside(title: str) -> bool:
    return bool(_SUMMARY.fullmatch(fold(title)) or _SECTION.fullmatch(plain(title))) or plain(title) in _EXTREMES


class OtherRows:
    def __init__(self, header: Header) -> None:
        self._header = header
        self._numbers: list[dict[int, int]] = []

    def count(self, character: Row) -> None:
        self._numbers.append(self._numbers_in(character))

    def warning_for(self, row: Row) -> Text | None:
        """None if the row is a character's."""
        title, *others = [cell for cell in row.cells.values() if cell is not MERGED] or [""]
        if not isinstance(title, str) or (title and name_in(title) != title):
            return None
        told = {"place": self._header.place(row), "title": excerpt(title)}
        if _SECTION.fullmatch(plain(title)) and (not others or self._header.is_repeated_by(row, but_for_one=True)):
            return filled(_IS_SECTION, **told)
        if self._numbers and (_SUMMARY.fullmatch(fold(title)) or self._is_extreme(plain(title), row)):
            return filled(_IS_SUMMARY, **told)
        return None

    def _is_extreme(self, title: str, row: Row) -> bool:
        if title not in _EXTREMES or len({tuple(each.items()) for each in self._numbers}) < 2:
            return False
        columns = {at: [each[at] for each in self._numbers if at in each] for at in self._numbers_in(row)}
        extremes = {at: _EXTREMES[title](numbers, default=None) for at, numbers in columns.items()}
        return len(extremes) > 1 and extremes == self._numbers_in(row)

    def _numbers_in(self, row: Row) -> dict[int, int]:
        cells = {at: cell for at in self._header.known if isinstance(cell := row.cells.get(at), str)}
        return {at: number for at, cell in cells.items() if (number := whole_number(cell)) is not None}
