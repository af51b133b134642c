"""Moving a gauge, by a number or by dice."""

from collections.abc import Collection, Generator

from greffier_domain.dice import Dice
from greffier_domain.entry_parts import Delta, Left
from greffier_domain.events import Event, SheetEvent, SheetRoll
from greffier_domain.notation import Change, Notation, read
from greffier_domain.rules import Command, Decision, Odds, Result
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_domain.values import CharacterId, Name, Overt, Own, Reason
from greffier_games.custom.checking import at, defined
from greffier_games.custom.definition import Game, Gauge
from greffier_games.custom.names import keys_in, names_opponent, names_roll
from greffier_games.custom.sheet import Sheet, game_in_force


class ChangeRolled(SheetRoll[Sheet]):
    test = same("{gauge}")
    verdict = same("[{total:+}]")
    is_an_amount = True

    gauge: Overt[str]
    notation: Overt[str]
    total: Own[int]
    opponent: CharacterId | None = None
    """The notation may have read their sheet."""

    def telltale_fields(self) -> Collection[str]:
        keys = keys_in([self.notation])
        return ("total",) if names_opponent(keys) or names_roll(keys) else ()


class GaugeChanged(SheetEvent[Sheet]):
    text = Text(
        "{character} : {gauge}[ {change:+}][{change:!} {dealt:+}][{change:!}{dealt:!}, valeur cachée][ ({reason})]",
        "{character}: {gauge}[ {change:+}][{change:!} {dealt:+}][{change:!}{dealt:!}, amount hidden][ ({reason})]",
    )
    shown_as = (Delta("change", same("{gauge}"), note=same("[{reason}]"), otherwise="dealt", silent_at_zero=True),)

    gauge: Overt[str]
    change: int
    dealt: Overt[int | None] = None
    """On a hidden sheet: the amount before the gauge's bounds, if it comes from a sheet that players see."""
    reason: Overt[str | None] = None

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.but(gauges={**sheet.gauges, self.gauge: sheet.gauges[self.gauge] + self.change})


def gauge_named(game: Game, name: str) -> Gauge:
    gauges = {gauge.name: gauge for gauge in game.gauges}
    return gauges[defined(gauges, name, "gauges")]


def roll_change(
    change: Notation, dice: Dice, gauge: Gauge, character: str, opponent: str | None = None
) -> Generator[Event, None, int]:
    total, faces = change.roll_with_faces(dice, "change")
    if faces:
        yield ChangeRolled(
            character=character, gauge=gauge.name, notation=change.formula, faces=faces, total=total, opponent=opponent
        )
    return total


def changed(table: Table, character: str, gauge: Gauge, change: int, reason: str | None = None) -> GaugeChanged:
    change = table.sheet(character, Sheet).room_for(gauge, change)
    return GaugeChanged(character=character, gauge=gauge.name, change=change, reason=reason)


class Level(Result):
    text = Text("[nouvelle valeur : {value}]", "[now at {value}]")
    shown_left = Left("value", of="change")

    value: int


class ChangeGauge(Command):
    """Raise or lower a gauge by a number or by dice, such as `-1d6`. It stays within its bounds."""

    type = "custom.gauge"
    is_named_by_its_arguments = True
    caption = Text("Modifier une jauge", "Change a gauge")
    returns = Level

    character: CharacterId
    gauge: Overt[Name]
    change: Change
    reason: Overt[Reason | None] = None

    def decide(self, table: Table, dice: Dice) -> Decision:
        with at("gauge"):
            gauge = gauge_named(game_in_force(table), self.gauge)
        table.sheet(self.character, Sheet)
        change = yield from roll_change(self._change(table), dice, gauge, self.character)
        yield changed(table, self.character, gauge, change, self.reason)
        return Level(value=table.sheet(self.character, Sheet).gauges[gauge.name])

    def odds(self, table: Table) -> Odds | None:
        return Odds.of_totals(self._change(table)) if read(self.change).has_dice else None

    def _change(self, table: Table) -> Notation:
        with at("change"):
            return table.notation(self.change, self.character)
