"""The columns and cells of a table that would be dropped or defaulted, and the questions that they raise."""

from collections.abc import Iterator

from greffier_domain.refusals import Refusal
from greffier_domain.support.caching import cached_property
from greffier_domain.support.pacing import give_way
from greffier_domain.text import Text
from greffier_projections.rosters.cells import whole_number
from greffier_projections.rosters.columns import Column
from greffier_projections.rosters.details import SECRECY_FIELDS
from greffier_projections.rosters.grid import Row
from greffier_projections.rosters.header import IGNORE, Header
from greffier_projections.rosters.items import is_dash, is_nothing
from greffier_projections.rosters.problems import excerpt, filled
from greffier_projections.rosters.questions import Answer, Question, answer

_BLANK = "blank"
_NO_SUCH_FIELD = Text(
    "{place}[ ({header})] ne correspond à aucun champ de la fiche.", "{place}[ ({header})] is not a field of the sheet."
)
_OUTDONE = Text(
    "{place} ({header}) donnerait « {field} », qu’une autre donne déjà.",
    "{place} ({header}) would give “{field}”, which another already gives.",
)
_NOT_A_NUMBER = Text(
    "{place} ({header}) contient « {value} » au lieu d’un nombre, pour {count} {count:personnage|personnages}.",
    "{place} ({header}) has “{value}” in place of a number, for {count} {count:character|characters}.",
)
_READ_AS = Text("Lire comme « {field} »", "Read as “{field}”")
_IGNORE = Text("Ignorer", "Ignore")
_DEFAULT = Text("Prendre la valeur par défaut", "Take the default value")
_KEEP = Text("Garder la valeur actuelle", "Keep the current value")
_ZERO = Text("Mettre 0", "Use 0")


class UnclearCells:
    def __init__(self, header: Header, *, may_update: bool) -> None:
        self._header, self._may_update = header, may_update
        self._unread: set[int] = set()
        self._unclear: set[int] = set()
        self._wordy: dict[int, list[str]] = {}

    def misspelt_needs(self) -> list[Question]:
        """For the columns without which no row can be read, if each of them seems to be misspelt."""
        header = self._header
        places = {field: header.misspelling_of(field) for field in header.lacking(may_be_partial=self._may_update)}
        if len(set(places.values()) - {None}) < len(places):
            return []
        return [Question(self._why(at), [self._read_as(at, Column(field))]) for field, at in places.items() if at]

    def settled(self, row: Row) -> Row:
        """The row, with what was chosen in place of each word such as "n/a" that stands for a number."""
        header, cells = self._header, dict(row.cells)
        is_below = row.number > header.row.number  # A title above the header raises no question.
        for at, cell in row.cells.items():
            if at not in header.known:
                if is_below and 0 < at <= max(header.titles) and not header.is_ignored(at):
                    self._unread.add(at)
                    self._unclear |= {at} if isinstance(cell, str) and header.could_publish(at, cell) else set()
            elif not isinstance(cell, Refusal) and self._is_a_word_for_no_number(at, cell):
                del cells[at]
                answer = next((each for each in header.answers(at) if _is_for_a_cell(each)), None)
                if answer is None and is_below:
                    self._wordy.setdefault(at, []).append(cell)
                elif answer and answer != _BLANK:
                    cells[at] = answer
        return Row(row.number, cells)

    def questions(self) -> Iterator[Question]:
        for at in sorted({*self._unread, *self._wordy}):
            give_way()
            if question := self._about_cells(at) if at in self._wordy else self._about_column(at):
                yield question

    def _is_a_word_for_no_number(self, at: int, cell: str) -> bool:
        form = self._header.columns.form(self._header.known[at])
        return form.kind in ("number", "amount") and is_nothing(cell) and not is_dash(cell)

    def _about_cells(self, at: int) -> Question:
        header, words = self._header, self._wordy[at]
        choices = [answer(_ZERO, header.key(at), "0")]
        if self._may_update or header.known[at].field not in header.columns.required or header.known[at].key:
            choices.insert(0, answer(_KEEP if self._may_update else _DEFAULT, header.key(at), _BLANK))
        return Question(filled(_NOT_A_NUMBER, **self._told(at), value=excerpt(words[0]), count=len(words)), choices)

    def _about_column(self, at: int) -> Question | None:
        header = self._header
        near = header.columns.nearest(header.titles.get(at, ""))
        suggested = [self._read_as(at, near)] if near and near in self._free else []
        if at in self._unclear:  # Ignoring it is not on offer, so its cells are refused unless it is a misspelling.
            return Question(self._why(at), suggested) if near and suggested and near.field in SECRECY_FIELDS else None
        others = [self._read_as(at, each) for each in self._free if each != near and at in header.titles]
        return Question(self._why(at), [*suggested, answer(_IGNORE, header.key(at), IGNORE)], others)

    @cached_property
    def _free(self) -> list[Column]:
        return [each for each in self._header.columns.all if each not in self._header.known.values()]

    def _read_as(self, at: int, column: Column) -> Answer:
        return answer(filled(_READ_AS, field=self._header.columns.title(column)), self._header.key(at), column.path)

    def _why(self, at: int) -> Text:
        columns = self._header.columns
        if meant := columns.meant(self._header.titles.get(at, "")):
            return filled(_OUTDONE, **self._told(at), field=columns.title(meant))
        return filled(_NO_SUCH_FIELD, **self._told(at))

    def _told(self, at: int) -> dict[str, Text | str]:
        return {"place": self._header.place_of_field(at), "header": excerpt(self._header.titles.get(at, ""))}


def _is_for_a_cell(answer: str) -> bool:
    return answer == _BLANK or whole_number(answer) is not None
