"""Our ruling on ties, and the authors' numbers that a table may change."""

from typing import Annotated, Literal

from greffier_domain import state
from greffier_domain.house_rules import HOUSE_RULE, require_order
from greffier_domain.text import Text
from greffier_domain.values import Between

MAX_TALENT = 6
MAX_PIETE = 10
MAX_DOMAIN = 12


class Options(state.Options):
    tie_break: Literal["lowest", "sum"] = "lowest"

    hits_needed: Annotated[int, Between(1, 3), HOUSE_RULE] = 2
    lowest_threshold: Annotated[int, Between(0, 12), HOUSE_RULE] = 1
    highest_threshold: Annotated[int, Between(1, 12), HOUSE_RULE] = 11
    coordination_margin: Annotated[int, Between(0, 4), HOUSE_RULE] = 1
    most_murphy: Annotated[int, Between(0, 10), HOUSE_RULE] = 3
    blessing_xp: Annotated[int, Between(0, 20), HOUSE_RULE] = 3
    most_piete: Annotated[int, Between(0, MAX_PIETE), HOUSE_RULE] = 2
    highest_talent: Annotated[int, Between(1, MAX_TALENT), HOUSE_RULE] = 3
    lowest_characteristic: Annotated[int, Between(1, 12), HOUSE_RULE] = 4
    highest_characteristic: Annotated[int, Between(1, 12), HOUSE_RULE] = 6
    lowest_domain: Annotated[int, Between(-MAX_DOMAIN, 0), HOUSE_RULE] = -1
    highest_domain: Annotated[int, Between(0, MAX_DOMAIN), HOUSE_RULE] = 2

    def check(self) -> None:
        require_order(self, LABELS, "lowest_threshold", "highest_threshold")
        require_order(self, LABELS, "lowest_characteristic", "highest_characteristic")


LABELS = {
    "hits_needed": Text("Réussites requises pour un succès", "Hits needed to succeed"),
    "lowest_threshold": Text("Seuil minimal", "Lowest threshold"),
    "highest_threshold": Text("Seuil maximal", "Highest threshold"),
    "coordination_margin": Text(
        "Réussites requises en coordination, en plus d’une par personnage",
        "Hits needed in a coordination, beyond one for each character",
    ),
    "most_murphy": Text("Réserve maximale de réussites de Murphy", "Most réussites de Murphy held"),
    "blessing_xp": Text("XP gagnés sur un 3-3-3", "XP gained on a 3-3-3"),
    "most_piete": Text("Piété maximale", "Most piété"),
    "highest_talent": Text("Niveau maximal d’un talent", "Highest level of a talent"),
    "lowest_characteristic": Text("Caractéristique minimale à la création", "Lowest characteristic at creation"),
    "highest_characteristic": Text("Caractéristique maximale à la création", "Highest characteristic at creation"),
    "lowest_domain": Text("Domaine minimal à la création", "Lowest domain at creation"),
    "highest_domain": Text("Domaine maximal à la création", "Highest domain at creation"),
}
