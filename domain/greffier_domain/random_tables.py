"""Random tables, a campaign's own and those of its games: checking them together, and drawing from one."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from greffier_domain import limits
from greffier_domain.dice import Dice
from greffier_domain.events import PlayEvent, Roll
from greffier_domain.pasted_tables import PastedTable, Row, problems, read_table
from greffier_domain.pasted_tables import TableText as TableText
from greffier_domain.pasted_tables.marks import Mark, filled
from greffier_domain.pasted_tables.problems import refuse
from greffier_domain.refusals import LIMIT_REACHED, Refused
from greffier_domain.rules import Events
from greffier_domain.state import PlayState
from greffier_domain.support.names import fold, nearest, require_distinct
from greffier_domain.support.pacing import paced
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_domain.values import CharacterId, Json, Overt, Value


class Source(NamedTuple):
    name: str
    text: str

    def read(self) -> PastedTable:
        return read_table(self.name, self.text)


Sources = Mapping[str, Source]
"""By their folded names."""


def sources_of(play: PlayState) -> Sources:
    """For the core. A campaign's own table takes the place of a game's."""
    of_games = (each for _, shared in sorted(play.systems.items()) for each in sorted(shared.random_tables().items()))
    return _by_name([*of_games, *((own.name, own.text) for own in play.tables or ())])


def _by_name(texts: Iterable[tuple[str, str]]) -> Sources:
    return {fold(name): Source(name, text) for name, text in texts}


def has_table(table: Table, name: str) -> bool:
    return fold(name) in sources_of(table.play)


def check_tables(texts: Mapping[str, str]) -> None:
    """Refuse, at its name, a table that cannot be read, that names one which is not among them, or that runs away."""
    require_distinct(texts)
    require_room(list(texts.values()))
    sources = _by_name(sorted(texts.items()))
    checker = Checker(sources)
    for check in (checker.require_known, checker.require_an_end):
        for source in sources.values():
            try:
                check(source)
            except Refused as refused:
                raise refused.at(source.name) from None


def require_room(texts: Sequence[str]) -> None:
    if len(texts) > limits.TABLES:
        raise LIMIT_REACHED(limit=limits.TABLES, what=Text("tables aléatoires", "random tables"))
    if sum(map(len, texts)) > limits.ALL_TABLES_CHARS:
        what = Text("caractères pour l’ensemble des tables", "characters for all tables together")
        raise LIMIT_REACHED(limit=limits.ALL_TABLES_CHARS, what=what)


class _Cost(NamedTuple):
    """Of a draw, at worst."""

    dice: int
    depth: int


class Checker:
    """For the core."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._costs: dict[str, _Cost] = {}

    def require_known(self, source: Source) -> None:
        for row in paced(source.read().rows):
            for mark in row.marks:
                if not (mark.notation or fold(mark.words) in self._sources):
                    near = nearest(mark.words, (each.name for each in self._sources.values()))
                    raise refuse(row.line, problems.UNKNOWN_MARK, words=mark.words, near=near)

    def require_an_end(self, source: Source, *, names_lines: bool = True) -> None:
        table = source.read()
        for row in paced(table.rows):
            line = row.line if names_lines else None
            cost = self._cost_of_row(row, (source.name,), line)
            if cost.depth + 1 > limits.TABLE_DEPTH:
                raise refuse(line, problems.TOO_DEEP, name=source.name, limit=limits.TABLE_DEPTH)
            if cost.dice + len(table.die.sides) > limits.DICE_PER_DRAW:
                raise refuse(line, problems.TOO_MANY_DICE, name=source.name, limit=limits.DICE_PER_DRAW)

    def _cost_of_row(self, row: Row, path: tuple[str, ...], line: int | None) -> _Cost:
        costs = [self._cost_of_mark(mark, path, line) for mark in row.marks]
        return _Cost(sum(each.dice for each in costs), max((each.depth for each in costs), default=0))

    def _cost_of_mark(self, mark: Mark, path: tuple[str, ...], line: int | None) -> _Cost:
        if mark.notation or (source := self._sources.get(fold(mark.words))) is None:
            return _Cost(mark.dice, 0)
        if source.name in path:
            raise refuse(line, problems.LOOP, names=" → ".join([*path, source.name]))
        if source.name not in self._costs:
            table = source.read()
            costs = [self._cost_of_row(row, (*path, source.name), line) for row in paced(table.rows)]
            dice, depth = max(each.dice for each in costs), max(each.depth for each in costs)
            self._costs[source.name] = _Cost(dice + len(table.die.sides), depth + 1)
        return self._costs[source.name]


class Fill(Value):
    """What stands for one mark of a row. With neither field, the mark reads as its own words."""

    total: int | None = None
    row: int | None = None
    """A rank among the event's rows."""


class DrawnRow(Value):
    words: str
    """Whole and with its marks, so that it can be masked and erased."""
    fills: tuple[Fill, ...] = ()


class TableRolled(Roll, PlayEvent):
    test = same("{table} ({die})")
    verdict = same("{row}")

    character: Overt[CharacterId | None] = None
    """For whom a game's rules drew it."""
    table: Overt[str]
    die: Overt[str]
    rows: Overt[tuple[DrawnRow, ...]]
    """Those of the tables that it called come first, and its own last."""

    @classmethod
    def worded(cls, seen: Json) -> Json:
        told: list[str] = []
        for row in seen["rows"]:
            fills = (told[fill["row"]] if "row" in fill else str(fill.get("total", "")) for fill in row["fills"])
            told.append(filled(row["words"], fills))
        return seen | {"row": told[-1]}


def draw(table: Table, name: str, dice: Dice, character: str | None = None) -> Events:
    """Roll on a table that exists. It never refuses, and takes at most `limits.DICE_PER_DRAW` dice."""
    sources = sources_of(table.play)
    source, drawing = sources[fold(name)], _Drawing(sources, dice)
    faces = drawing.draw(source.read(), "table", 1)
    die = source.read().die.label
    yield TableRolled(character=character, table=source.name, die=die, faces=faces, rows=tuple(drawing.rows))


class _Drawing:
    """A game's rules may change after the campaign's tables were checked, so this keeps to the limits by itself."""

    def __init__(self, sources: Sources, dice: Dice) -> None:
        self._sources, self._dice = sources, dice
        self._most = len(dice.rolled) + limits.DICE_PER_DRAW
        self.rows: list[DrawnRow] = []

    def draw(self, table: PastedTable, purpose: str, depth: int) -> tuple[int, ...]:
        total, faces = table.die.roll(self._dice, purpose)
        row = table.row_for(total)
        fills = tuple([self._fill(mark, depth) for mark in row.marks])
        self.rows.append(DrawnRow(words=row.words, fills=fills))
        return faces

    def _fill(self, mark: Mark, depth: int) -> Fill:
        dice_left = self._most - len(self._dice.rolled)
        if mark.notation:
            return Fill(total=mark.notation.roll(self._dice, "row") if mark.dice <= dice_left else None)
        source = self._sources.get(fold(mark.words))
        if source is None or depth >= limits.TABLE_DEPTH or len(source.read().die.sides) > dice_left:
            return Fill()
        self.draw(source.read(), "row", depth + 1)
        return Fill(row=len(self.rows) - 1)
