"""How its values read in a table of before and after."""

from greffier_domain.system import Wording
from greffier_domain.text import Text, same

WORDINGS: dict[str, Wording | None] = {
    "scene.attacks": None,
    "scene.combat": Wording(value=Text("tour {round}", "round {round}")),
    "scene.combat.initiative": Wording(same("Initiative")),
    "scene.combat.acted": Wording(Text("Ont agi ce tour", "Have acted this round")),
    "scene.combat.strat": Wording(Text("Point Strat", "Strat point")),
    "scene.combat.bystanders": Wording(Text("Hors du combat", "Out of the fight")),
}
