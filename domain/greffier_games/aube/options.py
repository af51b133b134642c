"""Our rulings, and the authors' numbers that a table may change."""

from itertools import pairwise
from typing import Annotated, Literal

from greffier_domain import state
from greffier_domain.house_rules import HOUSE_RULE, require_order
from greffier_domain.text import Text
from greffier_domain.values import Between, Flag

Percent = Annotated[int, Between(0, 500), HOUSE_RULE]
"""Of a blow's damage."""


class Options(state.Options):
    extra_die: Literal["next_turn", "at_once"] = "next_turn"
    fumbled_dodge: Literal["regular_die", "whole_turn"] = "regular_die"
    own_gauges: Flag = False

    critical_up_to: Annotated[int, Between(0, 100), HOUSE_RULE] = 10
    fumble_from: Annotated[int, Between(1, 101), HOUSE_RULE] = 90
    dice_per_turn: Annotated[int, Between(1, 5), HOUSE_RULE] = 1
    critical_damage: Percent = 200
    encaisser_success: Percent = 50
    encaisser_failure: Percent = 100
    encaisser_fumble: Percent = 200
    esquiver_success: Percent = 0
    esquiver_failure: Percent = 200
    esquiver_fumble: Percent = 200
    resister_success: Percent = 0
    resister_failure: Percent = 100
    resister_fumble: Percent = 200

    def check(self) -> None:
        require_order(self, LABELS, "critical_up_to", "fumble_from", strictly=True)
        for defence in _DEFENCES:
            for better, worse in pairwise(_OUTCOMES):
                require_order(self, LABELS, f"{defence}_{better}", f"{defence}_{worse}")


_DEFENCES = {"encaisser": "Encaisser", "esquiver": "Esquiver", "resister": "Résister"}
_OUTCOMES = {
    "success": Text("une réussite", "a success"),
    "failure": Text("un échec", "a failure"),
    "fumble": Text("un échec critique", "a critical failure"),
}
LABELS = {
    "critical_up_to": Text("Réussite critique jusqu’à", "Critical success up to"),
    "fumble_from": Text("Échec critique à partir de", "Critical failure from"),
    "dice_per_turn": Text("Dés d’action par tour", "Action dice per turn"),
    "critical_damage": Text("Dégâts d’une attaque critique, en %", "Damage of a critical attack, in %"),
    **{
        f"{defence}_{outcome}": Text(f"{name}, % des dégâts sur {on.fr}", f"{name}, % of the damage on {on.en}")
        for defence, name in _DEFENCES.items()
        for outcome, on in _OUTCOMES.items()
    },
}
