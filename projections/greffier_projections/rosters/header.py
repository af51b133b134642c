"""Finding a roster's header among its first rows, and what each of its columns means."""

from collections.abc import Iterable, Sequence
from itertools import islice

from openpyxl.utils import get_column_letter

from greffier_domain import limits
from greffier_domain.refusals import Refused
from greffier_domain.support.caching import cached_property
from greffier_domain.support.names import fold, nearest
from greffier_domain.support.pacing import give_way
from greffier_domain.text import Text
from greffier_projections.rosters.cells import yes_or_no
from greffier_projections.rosters.columns import NAME, Column, Columns
from greffier_projections.rosters.details import may_mean_alias, speaks_of_secrecy
from greffier_projections.rosters.grid import Row
from greffier_projections.rosters.problems import (
    MISSING_COLUMN,
    MISSING_ROW,
    OVER_LIMIT,
    SAME_COLUMN,
    SAME_ROW,
    excerpt,
    filled,
    in_row,
)
from greffier_projections.rosters.questions import answers_about

IGNORE = "ignore"
_ROW, _COLUMN = Text("La ligne {at}", "Row {at}"), Text("La colonne {at}", "Column {at}")


class Header:
    """In a table with one character per column, which `is_turned`, its rows and columns are the file's other way."""

    def __init__(self, row: Row, columns: Columns, *, is_turned: bool = False, chosen: Sequence[str] = ()) -> None:
        give_way()
        self.row, self.columns, self.is_turned, self._chosen = row, columns, is_turned, chosen
        self._answers: dict[int, list[str]] = {}
        first = islice(row.cells.items(), limits.ROSTER_COLUMNS)
        self.titles = {at: cell for at, cell in first if isinstance(cell, str)}
        read_as = {at: self._read_as(at) for at in self.titles if not self.is_ignored(at)}
        self.known = {at: column for at, title in read_as.items() if (column := columns.named(title))}
        meant = {at: columns.meant(title) for at, title in read_as.items() if at not in self.known}
        current = {at for at, column in meant.items() if column and columns.says_current(read_as[at])}
        # A field's own name wins over a word that may only stand for it.
        named = set(self.known.values())
        self.known |= {at: column for at, column in meant.items() if column and (column not in named or at in current)}
        for gauge, maximum in columns.game.sheet.start_full.items():
            if Column(maximum) not in self.known.values():
                bare = [at for at, column in self.known.items() if column == Column(gauge) and at not in current]
                self.known |= dict.fromkeys(bare, Column(maximum))
        self.known = dict(sorted(self.known.items()))

    @classmethod
    def among(cls, rows: Iterable[Row], columns: Columns, *, is_turned: bool = False) -> "Header | None":
        """The row that names the most columns. A title may well hold one such word, so it takes two."""
        candidates = (cls(row, columns, is_turned=is_turned) for row in islice(rows, limits.ROSTER_HEADER_ROWS))
        likely = (header for header in candidates if header.score > 1 or header._is_all_misspelt_but_the_name())
        return max(likely, key=lambda found: found.score, default=None)

    def _is_all_misspelt_but_the_name(self) -> bool:
        """It is then a header in a game that needs only a name, whose other columns raise their questions."""
        return bool(self.columns.outline) and not (self.is_turned or self.missing) and len(self.titles) > 1

    def following(self, chosen: Sequence[str]) -> "Header":
        return Header(self.row, self.columns, is_turned=self.is_turned, chosen=chosen)

    def key(self, at: int) -> str:
        """What a choice calls a column. Its title stays right when columns move, as its letter does not."""
        return excerpt(self.titles.get(at, "")) or (str(at) if self.is_turned else letter(at))

    def answers(self, at: int) -> list[str]:
        if at not in self._answers:
            self._answers[at] = answers_about(self.key(at), self._chosen) if self._chosen else []
        return self._answers[at]

    def is_ignored(self, at: int) -> bool:
        return IGNORE in self.answers(at)

    def _read_as(self, at: int) -> str:
        return next((answer for answer in self.answers(at) if self.columns.named(answer)), self.titles[at])

    @property
    def score(self) -> int:
        return len(set(self.known.values()))

    @property
    def missing(self) -> list[str]:
        present = {column.field for column in self.known.values()}
        return [field for field in self.columns.required if field not in present]

    def lacking(self, *, may_be_partial: bool) -> list[str]:
        return [field for field in self.missing if field == NAME.field or not may_be_partial]

    def misspelling_of(self, field: str) -> int | None:
        wanted = self.columns.title(Column(field))
        strays = {title: at for at, title in self.titles.items() if at not in self.known and not self.is_ignored(at)}
        return strays.get(nearest(wanted.fr, strays) or nearest(wanted.en, strays) or "")

    def check(self, *, may_be_partial: bool) -> None:
        if len(self.row.cells) > limits.ROSTER_COLUMNS:
            raise OVER_LIMIT(limit=limits.ROSTER_COLUMNS, what=Text("colonnes", "columns"))
        first: dict[tuple[str, str], int] = {}
        for at, column in self.known.items():
            if (other := first.setdefault((column.field, fold(column.key or "")), at)) != at:
                cause = SAME_ROW(other=other) if self.is_turned else SAME_COLUMN(other=letter(other))
                raise self.locate(cause, self.row, at)
        if missing := self.lacking(may_be_partial=may_be_partial):
            near = self.titles.get(self.misspelling_of(missing[0]) or 0, "")
            refusal = MISSING_ROW if self.is_turned else MISSING_COLUMN
            raise self.locate(refusal(wanted=self.columns.title(Column(missing[0])), near=excerpt(near)), self.row)

    def could_publish(self, at: int, cell: str) -> bool:
        """Whether ignoring that cell could make a secret character public."""
        return at in self._aliases or (at in self._flags and yes_or_no(cell) is not None)

    @cached_property
    def _aliases(self) -> set[int]:
        return {at for at, title in self.titles.items() if may_mean_alias(title)}

    @cached_property
    def _flags(self) -> set[int]:
        return {at for at, title in self.titles.items() if speaks_of_secrecy(title)}

    def is_repeated_by(self, row: Row, *, but_for_one: bool = False) -> bool:
        differing = [at for at in {*row.cells, *self.row.cells} if row.cells.get(at) != self.row.cells.get(at)]
        return len(differing) <= but_for_one

    def locate(self, cause: Refused, row: Row, at: int = 0) -> Refused:
        number, column = (at, row.number) if self.is_turned else (row.number, at)
        return in_row(cause, number, letter(column), self.titles.get(at, ""), self.columns.words)

    def place(self, row: Row) -> Text:
        return _place(row.number, is_a_row=not self.is_turned)

    def place_of_field(self, at: int) -> Text:
        return _place(at, is_a_row=self.is_turned)


def _place(at: int, *, is_a_row: bool) -> Text:
    return filled(_ROW, at=at) if is_a_row else filled(_COLUMN, at=letter(at))


def letter(at: int) -> str:
    """As a spreadsheet names the column, for as far as spreadsheets go."""
    try:
        return get_column_letter(at)
    except ValueError:
        return str(at or "")
