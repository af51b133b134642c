"""Points de Vie and Points de Force: on the sheet, or in the duel when it has its own."""

from greffier_domain.dice import Dice
from greffier_domain.entry_parts import Delta
from greffier_domain.events import DuelEvent, Event, SheetEvent
from greffier_domain.refusals import Refusal
from greffier_domain.rules import Decision
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_domain.values import CharacterId, Count, DuelId, Reason
from greffier_games.aube.duel import Duel, DuelMove
from greffier_games.aube.ending import DuelEnded
from greffier_games.aube.sheet import Sheet

OUT_OF_THE_FIGHT = Refusal(
    "no_pv_left", Text("{name} n’a plus de PV et ne peut pas combattre.", "{name} has no PV left and cannot fight.")
)
GAUGES_ON_THE_SHEET = Refusal(
    "gauges_on_the_sheet",
    Text(
        "Ce duel se joue avec les PV et les PF de la fiche : modifiez celle-ci.",
        "This duel uses the PV and PF of the sheet: edit the sheet.",
    ),
)


class PvLost(SheetEvent[Sheet]):
    text = Text("[{character} perd {pv} PV]", "[{character} loses {pv} PV]")
    shown_as = (Delta("pv", same("PV"), lost=True),)

    duel: DuelId
    pv: int

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.but(pv=sheet.pv - self.pv)


class PfSpent(SheetEvent[Sheet]):
    text = Text("[{character} dépense {pf} PF]", "[{character} spends {pf} PF]")
    shown_as = (Delta("pf", same("PF"), lost=True),)

    duel: DuelId
    pf: int

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.but(pf=sheet.pf - self.pf)


class DuelGaugesMoved(DuelEvent[Duel]):
    text = Text(
        "[{character} :{pv:|} ][{pv:?}{pv:+} PV ][{pf:?}{pf:+} PF ][{pv:|}dans ce duel][ ({reason})]",
        "[{character}:{pv:|} ][{pv:?}{pv:+} PV ][{pf:?}{pf:+} PF ][{pv:|}in this duel][ ({reason})]",
    )
    shown_as = (Delta("pv", same("PV"), note=same("[{reason}]")), Delta("pf", same("PF"), note=same("[{reason}]")))

    character: CharacterId
    pv: int = 0
    pf: int = 0
    reason: str | None = None

    def apply(self, duel: Duel) -> Duel:
        fighter = duel.fighters[self.character]
        return duel.with_fighter(self.character, pv=(fighter.pv or 0) + self.pv, pf=(fighter.pf or 0) + self.pf)


def left(table: Table, duel: Duel, character: str) -> tuple[int, int]:
    """A fighter's PV and PF. Either way they count as read from the sheet, which may be hidden."""
    sheet, fighter = table.sheet(character, Sheet), duel.fighters[character]
    return (sheet.pv, sheet.pf) if fighter.pv is None else (fighter.pv, fighter.pf or 0)


def lose_pv(table: Table, duel: str, character: str, pv: int) -> Event:
    if table.duel(duel, Duel).fighters[character].pv is None:
        return PvLost(character=character, duel=duel, pv=pv)
    return DuelGaugesMoved(duel=duel, character=character, pv=-pv)


def spend_pf(table: Table, duel: str, character: str, pf: int) -> Event:
    if table.duel(duel, Duel).fighters[character].pf is None:
        return PfSpent(character=character, duel=duel, pf=pf)
    return DuelGaugesMoved(duel=duel, character=character, pf=-pf)


class SetGauges(DuelMove):
    """Set a fighter's PV or PF in a duel that has its own gauges."""

    type = "aube.set_gauges"
    caption = Text("Modifier les jauges du duel", "Set the duel’s gauges")
    role = "gm"

    pv: Count | None = None
    pf: Count | None = None
    reason: Reason | None = None

    def decide(self, table: Table, dice: Dice) -> Decision:
        duel = self.open_duel(table)
        if duel.fighters[self.character].pv is None:
            raise GAUGES_ON_THE_SHEET()
        pv, pf = left(table, duel, self.character)
        yield DuelGaugesMoved(
            duel=self.duel,
            character=self.character,
            pv=0 if self.pv is None else self.pv - pv,
            pf=0 if self.pf is None else self.pf - pf,
            reason=self.reason,
        )
        if self.pv == 0:
            yield DuelEnded(duel=self.duel, cause="by_knockout", winner=duel.opponent(self.character))
        return None
