"""Moving a gauge by hand, by a number or by dice."""

from greffier_domain.dice import Dice
from greffier_domain.entry_parts import Left
from greffier_domain.notation import Change, Notation, read
from greffier_domain.rules import Command, Decision, Odds, Result
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import CharacterId, Name, Overt, Reason
from greffier_games.custom.play.events import ChangeRolled
from greffier_games.custom.play.playing import Play
from greffier_games.custom.rules.names import at, named
from greffier_games.custom.sheets.sheet import Sheet


class Level(Result):
    text = Text("[{values:!}nouvelle valeur : {value}]", "[{values:!}now at {value}]")
    shown_left = Left("values", of="change", otherwise="value")

    value: int
    values: tuple[int, ...] | None = None
    """If a shield or a trigger moved other numbers: where each change left its own."""


class ChangeGauge(Command):
    """Raise or lower a gauge by a number or by dice, such as `-1d6`. It stays within its bounds, and fires triggers."""

    type = "custom.gauge"
    is_named_by_its_arguments = True
    caption = Text("Modifier une jauge", "Change a gauge")
    returns = Level

    character: CharacterId
    gauge: Overt[Name]
    change: Change
    reason: Overt[Reason | None] = None

    def decide(self, table: Table, dice: Dice) -> Decision:
        play = Play(table, dice)
        with at("gauge"):
            named(play.book.game.gauges, self.gauge, "gauges")
            gauge = named(
                play.book.model(table.sheet(self.character, Sheet).kind).gauges.values(), self.gauge, "gauges"
            )
        change = self._change(table)
        total, faces = change.roll_with_faces(dice, "change")
        if faces:
            yield ChangeRolled(
                character=self.character, gauge=gauge.name, notation=change.formula, faces=faces, total=total
            )
        yield from play.move_gauge(self.character, gauge, total, reason=self.reason)
        value = table.sheet(self.character, Sheet).gauges[gauge.name]
        return Level(value=value, values=None if play.values in ([], [value]) else tuple(play.values))

    def odds(self, table: Table) -> Odds | None:
        return Odds.of_totals(self._change(table)) if read(self.change).has_dice else None

    def _change(self, table: Table) -> Notation:
        with at("change"):
            return table.notation(self.change, self.character)
