"""The gauges that the MD keeps."""

from greffier_domain.dice import Dice
from greffier_domain.entry_parts import Delta, Left
from greffier_domain.events import SheetEvent
from greffier_domain.rules import Command, Decision, Result
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_domain.values import CharacterId, Name, Reason, Signed, clamp, find
from greffier_games.ardri.sheet import Sheet
from greffier_games.ardri.words import WORDS


class GaugeMoved(SheetEvent[Sheet]):
    text = Text(
        "{character} : [{gauge} {change:+}][{gauge:!}une jauge varie][ ({reason})]",
        "{character}: [{gauge} {change:+}][{gauge:!}a gauge moves][ ({reason})]",
    )
    shown_as = (Delta("change", same("{gauge}"), note=same("[{reason}]")),)

    gauge: str
    change: int
    reason: str | None = None

    def apply(self, sheet: Sheet) -> Sheet:
        moved = (g.but(value=g.value + self.change) if g.name == self.gauge else g for g in sheet.gauges)
        return sheet.but(gauges=tuple(moved))


class Reading(Result):
    shown_left = Left("value", of="change")

    value: int


class MoveGauge(Command):
    """Move a free gauge, which stops at 0 and at its size."""

    type = "ardri.gauge"
    is_named_by_its_arguments = True
    caption = Text("Modifier une jauge", "Move a gauge")
    returns = Reading

    character: CharacterId
    gauge: Name
    change: Signed
    reason: Reason | None = None

    def decide(self, table: Table, dice: Dice) -> Decision:
        gauge = find(table.sheet(self.character, Sheet).gauges, self.gauge, WORDS["gauge"])
        value = clamp(gauge.value + self.change, 0, gauge.max)
        yield GaugeMoved(character=self.character, gauge=gauge.name, change=value - gauge.value, reason=self.reason)
        return Reading(value=value)
