"""L'équipement: weapons, armour and belongings wear out, break, get lost and are repaired."""

from collections.abc import Callable, Collection

from greffier_domain.dice import Dice
from greffier_domain.events import SheetEvent
from greffier_domain.refusals import Refusal
from greffier_domain.rules import Command, Decision, refuse_idle
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import CharacterId, Name, Positive, Reason, find, fold
from greffier_games.aventures.sheet import Gear, GearState, Sheet
from greffier_games.aventures.words import WORDS

UNUSABLE = Refusal(
    "gear_unusable",
    Text("« {item} » est inutilisable (état : {state:word}).", "“{item}” cannot be used (state: {state:word})."),
)
INTACT = Refusal("gear_intact", Text("« {item} » est en bon état.", "“{item}” is in good repair."))


def require_usable(gear: Gear) -> None:
    if not gear.usable:
        raise UNUSABLE(item=gear.name, state=gear.state)


def _changed(sheet: Sheet, item: str, change: Callable[[Gear], Gear]) -> Sheet:
    """One object, such as a shield, may be listed both as a weapon and as armour."""
    return sheet.but(
        **{
            kind: tuple(change(gear) if fold(gear.name) == fold(item) else gear for gear in getattr(sheet, kind))
            for kind in ("weapons", "armour", "equipment")
        }
    )


class GearDamaged(SheetEvent[Sheet]):
    text = Text(
        "{character} voit son équipement souffrir[ : {item}, état {state:word}][{wear:?}, protection -{wear}]"
        "[ ({reason})]",
        "{character}’s gear suffers[: {item}, {state:word}][{wear:?}, protection -{wear}][ ({reason})]",
    )

    item: str
    state: GearState
    wear: int = 0
    reason: str | None = None

    def apply(self, sheet: Sheet) -> Sheet:
        return _changed(sheet, self.item, lambda gear: gear.worn_by(self.wear).but(state=self.state))


class DamageGear(Command):
    """Wear, break or lose an item. Worn armour protects `points` less; what is broken or lost is of no use."""

    type = "aventures.damage_gear"
    caption = Text("Abîmer ou perdre un équipement", "Damage or lose gear")
    role = "gm"

    character: CharacterId
    item: Name
    state: GearState = "worn"
    points: Positive = 1
    reason: Reason | None = None

    def vet(self, table: Table, given: Collection[str]) -> None:
        sheet = table.sheet(self.character, Sheet)
        gear = find(sheet.gear, self.item, WORDS["equipment"])
        if self.state != "worn" or all(fold(piece.name) != fold(gear.name) for piece in sheet.armour):
            cause = Text("seule une armure abîmée perd des points", "only armour that is worn down loses points")
            refuse_idle(given, ["points"], cause)

    def decide(self, table: Table, dice: Dice) -> Decision:
        sheet = table.sheet(self.character, Sheet)
        gear, wear = find(sheet.gear, self.item, WORDS["equipment"]), 0
        if self.state == "worn":
            require_usable(gear)
            wear = min(
                self.points, sum(piece.protection for piece in sheet.armour if fold(piece.name) == fold(gear.name))
            )
        yield GearDamaged(character=self.character, item=gear.name, state=self.state, wear=wear, reason=self.reason)
        return None


class GearRepaired(SheetEvent[Sheet]):
    text = Text(
        "{character} retrouve un équipement en bon état[ : {item}]",
        "{character} has gear back in good repair[: {item}]",
    )

    item: str

    def apply(self, sheet: Sheet) -> Sheet:
        return _changed(sheet, self.item, lambda gear: gear.repaired())


class RepairGear(Command):
    """Make an item as good as new, or give back one that was lost."""

    type = "aventures.repair_gear"
    caption = Text("Réparer ou retrouver un équipement", "Repair or recover gear")
    role = "gm"

    character: CharacterId
    item: Name

    def decide(self, table: Table, dice: Dice) -> Decision:
        sheet = table.sheet(self.character, Sheet)
        repair = GearRepaired(character=self.character, item=find(sheet.gear, self.item, WORDS["equipment"]).name)
        if repair.apply(sheet) == sheet:
            raise INTACT(item=repair.item)
        yield repair
        return None
