"""Votre personnage: three stats, skills, gifts, PV and PSY, and what the character carries."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator

from greffier_domain import items, state
from greffier_domain.house_rules import departures
from greffier_domain.notation import Amount
from greffier_domain.table import Table
from greffier_domain.values import Count, Folded, Label, Name, NamedItems, Positive, Signed, Value
from greffier_games.aventures.options import Options

Stat = Annotated[Literal["physique", "social", "mental"], Folded]
Posture = Annotated[Literal["none", "offensive", "defensive", "focus"], Folded]
Condition = Annotated[Literal["ok", "coma", "dead"], Folded]
GearState = Annotated[Literal["worn", "broken", "lost"], Folded]


class Skill(Value):
    name: Name
    bonus: Signed = 10


class Gift(Value):
    name: Name
    cost: Count = 1
    damage: Amount | None = None
    healing: Amount | None = None


class Gear(Value):
    name: Name
    state: GearState | None = None

    @property
    def usable(self) -> bool:
        return self.state not in ("broken", "lost")

    def worn_by(self, points: int) -> Self:
        return self

    def repaired(self) -> Self:
        return self.but(state=None)


class Weapon(Gear):
    damage: Amount


class Armour(Gear):
    points: Count
    wear: Count = 0

    @property
    def protection(self) -> int:
        return max(self.points - self.wear, 0) if self.usable else 0

    def worn_by(self, points: int) -> Self:
        return self.but(wear=self.wear + points)

    def repaired(self) -> Self:
        return self.but(state=None, wear=0)


class Item(Gear):
    detail: Label = ""


def _one_armour(given: Any) -> Any:
    return [{"name": "Armure", "points": given}] if type(given) is int else given


def _bare_name(given: Any) -> Any:
    return {"name": given} if isinstance(given, str) else given


def _condition(pv: int, pv_max: int) -> Condition:
    return "dead" if pv <= -pv_max else "coma" if pv <= 0 else "ok"


class Sheet(state.Sheet):
    start_full = {"pv": "pv_max", "psy": "psy_max"}
    mistakes = frozenset({"over_maximum"})
    item_lists = ("weapons", "armour", "equipment")
    derived = {"condition": "pv"}
    also_written = {"psy": ("Points de PSY", "Points psychiques", "PSY points"), "cost": ("PSY",)}

    physique: Count
    social: Count
    mental: Count
    pv_max: Positive
    psy_max: Count
    pv: Signed = 0
    psy: Count = 0
    pv_withheld: Count = 0
    skills: NamedItems[Skill] = ()
    gifts: NamedItems[Gift] = ()
    weapons: NamedItems[Weapon] = ()
    armour: Annotated[NamedItems[Armour], BeforeValidator(_one_armour)] = ()
    equipment: NamedItems[Annotated[Item, BeforeValidator(_bare_name)]] = ()
    posture: Posture = "none"
    condition: Condition = Field(default="ok", validate_default=True)

    @field_validator("condition")
    @classmethod
    def _follow_pv(cls, given: Condition, info: ValidationInfo) -> Condition:
        known = info.data
        return _condition(known["pv"], known["pv_max"]) if "pv" in known and "pv_max" in known else given

    def with_pv(self, change: int) -> Self:
        return self.but(pv=self.pv + change, condition=_condition(self.pv + change, self.pv_max))

    @property
    def is_down(self) -> bool:
        return self.condition != "ok"

    @property
    def pv_missing(self) -> int:
        return max(self.pv_max - self.pv_withheld - self.pv, 0)

    @property
    def gear(self) -> tuple[Gear, ...]:
        return (*self.weapons, *self.armour, *self.equipment)

    def items_to_give(self, table: Table) -> Iterator[items.Item]:
        return (item for item in super().items_to_give(table) if item.data.get("state") != "lost")

    def amounts(self, options: Options) -> Iterator[tuple[str, int | str]]:
        yield from ((weapon.name, weapon.damage) for weapon in self.weapons)
        yield from ((gift.name, amount) for gift in self.gifts for amount in (gift.damage, gift.healing) if amount)

    def cautions(self, options: Options) -> Iterator[state.Caution]:
        if (stats := self.physique + self.social + self.mental) != options.stat_points:
            yield state.Caution(code="odd_stats", values={"total": stats, "budget": options.stat_points})
        if (gauges := self.pv_max + self.psy_max) != options.gauge_points:
            yield state.Caution(code="odd_gauges", values={"total": gauges, "budget": options.gauge_points})
        for name, value, maximum in (("pv", self.pv, self.pv_max), ("psy", self.psy, self.psy_max)):
            if value > maximum:
                yield state.Caution(code="over_maximum", values={"name": name, "maximum": maximum})
        if len(self.skills) > options.most_skills:
            yield state.Caution(code="many_skills", values={"total": len(self.skills), "budget": options.most_skills})
        if len(self.gifts) > options.most_gifts:
            yield state.Caution(code="many_gifts", values={"total": len(self.gifts), "budget": options.most_gifts})
        for skill in self.skills:
            if skill.bonus < options.lowest_bonus:
                rules = departures(options, "lowest_bonus")
                yield state.Caution(code="odd_bonus", values={"name": skill.name, "value": skill.bonus, **rules})
        for gift in self.gifts:
            if not options.lowest_cost <= gift.cost <= options.highest_cost:
                rules = departures(options, "lowest_cost", "highest_cost")
                yield state.Caution(code="odd_cost", values={"name": gift.name, "value": gift.cost, **rules})
