"""Our rulings, and the authors' numbers that a table may change."""

from typing import Annotated, Literal

from greffier_domain import state
from greffier_domain.house_rules import HOUSE_RULE, require_order
from greffier_domain.text import Text
from greffier_domain.values import Between, Flag

MOST_SHARED_DICE = 8
DiceHeld = Annotated[int, Between(0, MOST_SHARED_DICE)]
CriticalUpTo = Annotated[int, Between(0, 100), HOUSE_RULE]
FumbleFrom = Annotated[int, Between(1, 101), HOUSE_RULE]
Few = Annotated[int, Between(0, 20), HOUSE_RULE]


class Options(state.Options):
    adventure_dice: DiceHeld = 4
    """How many of the shared dice the players hold when the campaign begins."""
    focus_discount: Annotated[int, Between(0, 3)] = 1
    open_defence: Flag = False
    armour_rule: Literal["subtracts", "wears", "ignored"] = "subtracts"

    critical_up_to: CriticalUpTo = 5
    fumble_from: FumbleFrom = 96
    offensive_critical_up_to: CriticalUpTo = 10
    offensive_fumble_from: FumbleFrom = 91
    critical_damage: Annotated[int, Between(100, 500), HOUSE_RULE] = 100
    focus_bonus: Annotated[int, Between(0, 50), HOUSE_RULE] = 5
    shared_dice: Annotated[int, Between(1, MOST_SHARED_DICE), HOUSE_RULE] = 4
    in_extremis_shift: Annotated[int, Between(1, 50), HOUSE_RULE] = 5
    rest_psy: Annotated[int, Between(0, 100), HOUSE_RULE] = 100
    rest_pv: Annotated[int, Between(0, 100), HOUSE_RULE] = 0
    stat_points: Annotated[int, Between(3, 300), HOUSE_RULE] = 170
    gauge_points: Annotated[int, Between(1, 200), HOUSE_RULE] = 15
    most_skills: Few = 4
    lowest_bonus: Annotated[int, Between(0, 50), HOUSE_RULE] = 10
    fewest_gifts: Few = 3
    most_gifts: Few = 5
    lowest_cost: Few = 1
    highest_cost: Few = 3

    def check(self) -> None:
        require_order(self, LABELS, "critical_up_to", "fumble_from", strictly=True)
        require_order(self, LABELS, "offensive_critical_up_to", "offensive_fumble_from", strictly=True)
        require_order(self, LABELS, "adventure_dice", "shared_dice")
        require_order(self, LABELS, "fewest_gifts", "most_gifts")
        require_order(self, LABELS, "lowest_cost", "highest_cost")


LABELS = {
    "adventure_dice": Text("Dés d’aventure", "Adventure dice"),
    "critical_up_to": Text("Réussite critique jusqu’à", "Critical success up to"),
    "fumble_from": Text("Échec critique à partir de", "Critical failure from"),
    "offensive_critical_up_to": Text(
        "En posture offensive, réussite critique jusqu’à", "In the offensive posture, critical success up to"
    ),
    "offensive_fumble_from": Text(
        "En posture offensive, échec critique à partir de", "In the offensive posture, critical failure from"
    ),
    "critical_damage": Text("Dégâts d’une attaque critique, en %", "Damage of a critical attack, in %"),
    "focus_bonus": Text("Bonus de la posture focus", "Bonus of the focus posture"),
    "shared_dice": Text("Dés que se partagent les joueurs et le MJ", "Dice shared by the players and the GM"),
    "in_extremis_shift": Text(
        "Points dont un in extremis déplace un jet", "Points by which an in extremis moves a roll"
    ),
    "rest_psy": Text("PSY rendus par un repos, en % du maximum", "PSY back from a rest, in % of the maximum"),
    "rest_pv": Text("PV rendus par un repos, en % du maximum", "PV back from a rest, in % of the maximum"),
    "stat_points": Text("Points de caractéristiques à la création", "Stat points at creation"),
    "gauge_points": Text("PV et PSY à répartir à la création", "PV and PSY to share at creation"),
    "most_skills": Text("Compétences à la création", "Skills at creation"),
    "lowest_bonus": Text("Bonus minimal d’une compétence", "Lowest bonus of a skill"),
    "fewest_gifts": Text("Minimum de dons conseillé à la création", "Fewest gifts advised at creation"),
    "most_gifts": Text("Maximum de dons à la création", "Most gifts at creation"),
    "lowest_cost": Text("Coût minimal d’un don", "Lowest cost of a gift"),
    "highest_cost": Text("Coût maximal d’un don", "Highest cost of a gift"),
}
