"""Defining a random table, rolling on one, and removing one."""

from collections.abc import Collection

from greffier_domain.core_state.tables import RandomTable
from greffier_domain.dice import Dice
from greffier_domain.events import PlayEvent
from greffier_domain.journal.deciding import BLIND
from greffier_domain.random_tables import Checker, Source, TableText, draw, has_table, require_room, sources_of
from greffier_domain.refusals import Refusal, Refused
from greffier_domain.rules import Command, Decision, Result
from greffier_domain.state import PlayState, Sight
from greffier_domain.support.names import fold, nearest
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import Flag, Json, Name, Overt, Value

UNKNOWN_TABLE = Refusal(
    "unknown_table",
    Text(
        "Aucune table ne s’appelle « {name} ».[ Vouliez-vous dire « {near} » ?]",
        "No table is called “{name}”.[ Did you mean “{near}”?]",
    ),
)
OF_THE_GAME = Refusal(
    "table_of_the_game",
    Text("« {name} » fait partie des règles du jeu.", "“{name}” is part of the game’s rules."),
)
STILL_CALLED = Refusal(
    "table_in_use",
    Text(
        "La table « {other} » fait appel à « {name} », à sa ligne {line}. Modifiez-la d’abord.",
        "The table “{other}” calls on “{name}”, on its line {line}. Change that first.",
    ),
)


def _own(table: Table, name: str) -> RandomTable | None:
    return next((each for each in table.play.tables or () if fold(each.name) == fold(name)), None)


def _unknown(name: str, known: Collection[str]) -> Refused:
    return UNKNOWN_TABLE(name=name, near=nearest(name, known)).at("table")


class TableDefined(PlayEvent):
    text = Text(
        "{author} enregistre la table « {name} »[{secret:?}, en secret]",
        "{author} saves the table “{name}”[{secret:?}, in secret]",
    )

    name: str
    paste: str
    secret: bool | None = None

    def evolve(self, state: PlayState) -> PlayState:
        tables = {fold(each.name): each for each in state.tables or ()}
        tables[fold(self.name)] = RandomTable(name=self.name, text=self.paste, secret=self.secret)
        return state.but(tables=tuple(tables.values()))


class RowRead(Value):
    low: int
    high: int
    text: str


class TableRead(Result):
    text = Text("{die}, {count} {count:résultat|résultats}", "{die}, {count} {count:row|rows}")

    die: str
    count: int
    rows: tuple[RowRead, ...]


class DefineTable(Command):
    """Add or replace a random table, with a row to a line. Its entry is always blind, since it holds the rows."""

    type = "table.define"
    caption = Text("Définir une table aléatoire", "Define a random table")
    returns = TableRead
    role = "gm"
    revealable = False

    name: Name
    text: TableText
    secret: Flag | None = None
    """Players neither see its name nor roll on it. Left out, a table that is replaced stays as it was."""

    def additions(self, table: Table) -> Json:
        is_made_in_secret = table.act.visibility != "public" and _own(table, self.name) is None
        return {"secret": True} if is_made_in_secret and self.secret is None else {}

    def inherits(self, table: Table) -> Sight:
        return BLIND

    def decide(self, table: Table, dice: Dice) -> Decision:
        former, source = _own(table, self.name), Source(self.name, self.text)
        secret = former.secret if former and self.secret is None else self.secret
        defined = TableDefined(name=self.name, paste=self.text, secret=secret or None)
        after = defined.evolve(table.play)
        require_room([each.text for each in after.tables or ()])
        try:
            _check(source, after)
        except Refused as refused:
            raise refused.at("text") from None
        yield defined
        rows = tuple(RowRead(low=row.low, high=row.high, text=row.words) for row in source.read().rows)
        return TableRead(die=source.read().die.label, count=len(rows), rows=rows)


def _check(source: Source, play: PlayState) -> None:
    """Itself, then the tables that lead to it."""
    sources = sources_of(play)
    checker, called = Checker(sources), [source]
    checker.require_known(source)
    for each in called:
        checker.require_an_end(each, names_lines=each is source)
        called += [other for other in sources.values() if other not in called and _line_calling(other, each.name)]


def _line_calling(source: Source, name: str) -> int | None:
    rows = source.read().rows if "[[" in source.text else ()
    lines = (row.line for row in rows for mark in row.marks if not mark.notation and fold(mark.words) == fold(name))
    return next(lines, None)


class RollOnTable(Command):
    """Draw a row from a random table: one of the campaign's, or one that comes with a game's rules."""

    type = "table.roll"
    caption = Text("Tirer sur une table", "Roll on a table")
    as_request = Text("tirer sur la table « {table} »", "roll on the table “{table}”")
    is_named_by_its_arguments = True

    table: Overt[Name]

    def authorise(self, table: Table) -> None:
        if not table.by_staff:
            self._require_among(_open_names(table))

    def decide(self, table: Table, dice: Dice) -> Decision:
        if not has_table(table, self.table):
            raise _unknown(self.table, _open_names(table))
        yield from draw(table, self.table, dice)
        return None

    def _require_among(self, names: Collection[str]) -> None:
        if fold(self.table) not in map(fold, names):
            raise _unknown(self.table, names)


def _open_names(table: Table) -> list[str]:
    play = table.play
    open_play = play.but(tables=tuple(each for each in play.tables or () if not each.secret))
    return [each.name for each in sources_of(open_play).values()]


class TableRemoved(PlayEvent):
    text = Text("{author} retire la table « {name} »", "{author} removes the table “{name}”")

    name: str

    def evolve(self, state: PlayState) -> PlayState:
        return state.but(tables=tuple(each for each in state.tables or () if each.name != self.name) or None)


class RemoveTable(Command):
    """Remove one of the campaign's random tables. Its entry is blind, like the one that defined it."""

    type = "table.remove"
    caption = Text("Retirer une table aléatoire", "Remove a random table")
    role = "gm"

    table: Name

    def inherits(self, table: Table) -> Sight:
        return BLIND

    def decide(self, table: Table, dice: Dice) -> Decision:
        if (found := _own(table, self.table)) is None:
            if of_a_game := sources_of(table.play).get(fold(self.table)):
                raise OF_THE_GAME(name=of_a_game.name).at("table")
            raise _unknown(self.table, [each.name for each in table.play.tables or ()])
        removed = TableRemoved(name=found.name)
        left = sources_of(removed.evolve(table.play))
        for other in () if fold(found.name) in left else left.values():
            if line := _line_calling(other, found.name):
                raise STILL_CALLED(other=other.name, name=found.name, line=line).at("table")
        yield removed
        return None
