"""Clocks and purses: the gauges and counters of the whole table. A game's rules may read and move the open ones."""

from collections.abc import Sequence

from greffier_domain.core_state.extras import Clock
from greffier_domain.core_state.extras import Extra as Extra
from greffier_domain.entry_parts import Delta
from greffier_domain.events import PlayEvent
from greffier_domain.rules import Events
from greffier_domain.state import PlayState
from greffier_domain.table import Table
from greffier_domain.text import same


class ClockEvent(PlayEvent):
    name: str

    def apply(self, clock: Clock) -> Clock | None:
        return clock

    def evolve(self, state: PlayState) -> PlayState:
        clocks = (self.apply(each) if each.name == self.name else each for each in state.extras or ())
        return state.but(extras=tuple(filter(None, clocks)) or None)


class ClockMoved(ClockEvent):
    text = same("{name} {change:+}[ ({reason})]")
    shown_as = (Delta("change", same("{name}"), note=same("[{reason}]")),)

    change: int
    reason: str | None = None

    def apply(self, clock: Clock) -> Clock:
        return clock.but(value=clock.value + self.change)


def open_clocks(table: Table) -> Sequence[Extra]:
    """Those that are not secret."""
    return [each for each in table.play.extras or () if not each.secret]


def move_clock(table: Table, name: str, amount: int) -> Events:
    """As far as it can go. It does nothing if no open clock has that name."""
    for clock in open_clocks(table):
        if clock.is_called(name):
            yield ClockMoved(name=clock.name, change=clock.at(clock.value + amount).value - clock.value)
