"""Santé et Psy: wounds, coma and death, healing, and PV that the GM lowers for a while."""

from collections.abc import Iterator

from greffier_domain.dice import Dice
from greffier_domain.entry_parts import Delta, Left
from greffier_domain.events import SheetEvent
from greffier_domain.fights import show_fall
from greffier_domain.refusals import Refusal
from greffier_domain.rules import Command, Decision, Events, Result
from greffier_domain.state import CharacterState
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_domain.values import CharacterId, Items, Overt, Positive, Reason
from greffier_games.aventures.sheet import Condition, Sheet

IN_A_COMA = Refusal(
    "in_a_coma",
    Text("{name} est dans le coma et ne peut pas agir.", "{name} is in a coma and cannot act."),
    passing=True,
)
DEAD = Refusal("dead", Text("{name} a perdu la vie.", "{name} is dead."))
NOT_LOWER = Refusal(
    "pv_not_lower",
    Text("{name} n’a que {pv} PV : indiquez un nombre plus bas.", "{name} has only {pv} PV: give a lower number."),
)
NOT_LOWERED = Refusal(
    "pv_not_lowered", Text("{name} n’a pas vu ses PV abaissés.", "{name}’s PV have not been lowered.")
)


def living(table: Table, character: str) -> Sheet:
    sheet = table.sheet(character, Sheet)
    if sheet.condition == "dead":
        raise DEAD(name=table.name(character))
    return sheet


def require_conscious(table: Table, character: str) -> None:
    if living(table, character).condition == "coma":
        raise IN_A_COMA(name=table.name(character))


class FellIntoComa(SheetEvent[Sheet]):
    text = Text("{character} tombe dans le coma", "{character} falls into a coma")


class Died(SheetEvent[Sheet]):
    text = Text("{character} meurt", "{character} dies")


class WokeUp(SheetEvent[Sheet]):
    text = Text("{character} sort du coma", "{character} wakes from the coma")


_BECOMING: dict[Condition, type[SheetEvent[Sheet]]] = {"coma": FellIntoComa, "dead": Died, "ok": WokeUp}


def undergo(table: Table, event: SheetEvent[Sheet]) -> Events:
    """An event that moves PV, and the coma, death or waking that comes of it."""
    before = table.sheet(event.character, Sheet).condition
    yield event
    if (after := table.sheet(event.character, Sheet).condition) != before:
        yield _BECOMING[after](character=event.character)
        yield from show_fall(table, event.character, is_told=True)


class Health(Result):
    text = Text("[PV restants : {pv}]", "[PV left: {pv}]")
    shown_left = Left("pv", of="pv")

    pv: int
    condition: Condition


class _OnPv(Command):
    returns = Health
    role = "gm"

    character: CharacterId

    def change(self, table: Table, sheet: Sheet) -> SheetEvent[Sheet]:
        raise NotImplementedError

    def decide(self, table: Table, dice: Dice) -> Decision:
        yield from undergo(table, self.change(table, living(table, self.character)))
        sheet = table.sheet(self.character, Sheet)
        return Health(pv=sheet.pv, condition=sheet.condition)


class Wounded(SheetEvent[Sheet]):
    text = Text(
        "{character} subit une blessure[ et perd {pv} PV][ ({reason})]",
        "{character} is wounded[ and loses {pv} PV][ ({reason})]",
    )
    shown_as = (Delta("pv", same("PV"), lost=True, note=same("[{reason}]")),)

    pv: int
    reason: str | None = None

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.with_pv(-self.pv)


class Wound(_OnPv):
    """Take PV for a fall, a trap or a poison. Armour does not count."""

    type = "aventures.wound"
    caption = Text("Blesser", "Wound")

    pv: Positive
    reason: Reason | None = None

    def change(self, table: Table, sheet: Sheet) -> Wounded:
        return Wounded(character=self.character, pv=self.pv, reason=self.reason)


class Healed(SheetEvent[Sheet]):
    text = Text(
        "{character} reçoit des soins[ et regagne {pv} PV][ ({reason})]",
        "{character} is healed[ and regains {pv} PV][ ({reason})]",
    )
    shown_as = (Delta("pv", same("PV"), note=same("[{reason}]")),)

    pv: int
    reason: str | None = None

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.with_pv(self.pv)


class Heal(_OnPv):
    """Give PV back, up to the maximum less those that the GM withholds."""

    type = "aventures.heal"
    caption = Text("Soigner", "Heal")

    pv: Positive
    reason: Reason | None = None

    def change(self, table: Table, sheet: Sheet) -> Healed:
        return Healed(character=self.character, pv=min(self.pv, sheet.pv_missing), reason=self.reason)


class PvLowered(SheetEvent[Sheet]):
    text = Text(
        "{character} s’affaiblit pour un temps[ et perd {pv} PV][ ({reason})]",
        "{character} weakens for a while[ and loses {pv} PV][ ({reason})]",
    )
    shown_as = (
        Delta("pv", same("PV"), lost=True, note=Text("pour un temps[ ({reason})]", "for a while[ ({reason})]")),
    )

    pv: int
    reason: str | None = None

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.with_pv(-self.pv).but(pv_withheld=sheet.pv_withheld + self.pv)


class LowerPv(_OnPv):
    """Bring a character down to `pv` until `aventures.restore_pv`, as in a cell with no equipment."""

    type = "aventures.lower_pv"
    caption = Text("Abaisser les PV pour un temps", "Lower PV for a while")

    pv: Positive = 1
    reason: Reason | None = None

    def change(self, table: Table, sheet: Sheet) -> PvLowered:
        if self.pv >= sheet.pv:
            raise NOT_LOWER(name=table.name(self.character), pv=sheet.pv).at("pv")
        return PvLowered(character=self.character, pv=sheet.pv - self.pv, reason=self.reason)


class PvRestored(SheetEvent[Sheet]):
    text = Text("{character} retrouve sa vigueur[ et regagne {pv} PV]", "{character} recovers[ and regains {pv} PV]")
    shown_as = (Delta("pv", same("PV")),)

    pv: int

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.with_pv(self.pv).but(pv_withheld=0)


def _restored(character: str, sheet: Sheet) -> PvRestored:
    return PvRestored(character=character, pv=min(sheet.pv_withheld, max(sheet.pv_max - sheet.pv, 0)))


class RestorePv(_OnPv):
    """Return the PV that were lowered. Wounds taken in the meantime stay."""

    type = "aventures.restore_pv"
    caption = Text("Rendre les PV abaissés", "Restore lowered PV")

    def change(self, table: Table, sheet: Sheet) -> PvRestored:
        if not sheet.pv_withheld:
            raise NOT_LOWERED(name=table.name(self.character))
        return _restored(self.character, sheet)


class _OnGroup(Command):
    role = "gm"

    characters: Overt[Items[CharacterId]] = ()

    def each(self, table: Table) -> Iterator[tuple[str, Sheet]]:
        """By default, the characters of the players. The dead are left out."""
        heroes = (
            key for key, found in table.all(CharacterState) if isinstance(found.sheet, Sheet) and table.has_player(key)
        )
        sheets = {key: table.sheet(key, Sheet) for key in self.characters or heroes}
        return ((key, sheet) for key, sheet in sheets.items() if sheet.condition != "dead")


class LowerGroupPv(_OnGroup):
    """`aventures.lower_pv` for several characters, by default those of the players. Any with fewer PV keep them."""

    type = "aventures.lower_group_pv"
    caption = Text("Abaisser les PV du groupe", "Lower the group’s PV")

    pv: Positive = 1
    reason: Reason | None = None

    def decide(self, table: Table, dice: Dice) -> Decision:
        for key, sheet in self.each(table):
            yield PvLowered(character=key, pv=max(sheet.pv - self.pv, 0), reason=self.reason)
        return None


class RestoreGroupPv(_OnGroup):
    """`aventures.restore_pv` for several characters, by default those of the players."""

    type = "aventures.restore_group_pv"
    caption = Text("Rendre ses PV au groupe", "Restore the group’s PV")

    def decide(self, table: Table, dice: Dice) -> Decision:
        for key, sheet in self.each(table):
            yield from undergo(table, _restored(key, sheet))
        return None
