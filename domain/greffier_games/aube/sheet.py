"""Four percentages, two gauges, and what a fighter strikes with."""

from collections.abc import Iterator
from typing import Annotated

from greffier_domain import state
from greffier_domain.notation import Amount
from greffier_domain.values import Between, Count, Name, NamedItems, Positive, Value

Percentage = Annotated[int, Between(0, 100)]


class Weapon(Value):
    name: Name
    damage: Amount


class Power(Value):
    name: Name
    cost: Count = 0
    damage: Amount


class Sheet(state.Sheet):
    mistakes = frozenset({"overfull"})
    item_lists = ("weapons",)
    start_full = {"pv": "pv_max", "pf": "pf_max"}
    also_written = {"pf": ("Points de Force", "Force points", "FP"), "cost": ("PF", "Coût", "Cost")}

    habilete: Percentage
    vigueur: Percentage
    intelligence: Percentage
    volonte: Percentage
    pv_max: Positive
    pv: Count = 0
    pf_max: Count = 0
    pf: Count = 0
    weapons: NamedItems[Weapon] = ()
    powers: NamedItems[Power] = ()

    @property
    def is_down(self) -> bool:
        return self.pv <= 0

    def cautions(self, options: state.Options) -> Iterator[state.Caution]:
        for gauge, size in self.start_full.items():
            if getattr(self, gauge) > getattr(self, size):
                yield state.Caution(code="overfull", values={"gauge": gauge, "size": getattr(self, size)})

    def amounts(self, options: state.Options) -> Iterator[tuple[str, int | str]]:
        yield from ((weapon.name, weapon.damage) for weapon in self.weapons)
        yield from ((power.name, power.damage) for power in self.powers)
