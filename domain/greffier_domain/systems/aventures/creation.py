"""Votre personnage: the points of a new character. The sheet's `cautions` warn of the same."""

from greffier_domain.creation import Budget, Creation, Step
from greffier_domain.systems.aventures.sheet import GAUGE_BUDGET, MOST_GIFTS, SKILLS, STAT_BUDGET, Sheet
from greffier_domain.text import Text

CREATION = Creation(
    steps=[
        Step(
            Text("Votre personnage", "Your character"),
            Text(
                "Une compétence donne au moins +10. Un personnage a de trois à cinq dons, qui coûtent de 1 à 3 PSY.",
                "A skill gives at least +10. A character has three to five gifts, which cost 1 to 3 PSY.",
            ),
            budgets=[
                Budget[Sheet](
                    Text("Points de caractéristiques", "Stat points"),
                    STAT_BUDGET,
                    lambda sheet: sheet.physique + sheet.social + sheet.mental,
                ),
                Budget[Sheet](
                    Text("PV et PSY", "PV and PSY"), GAUGE_BUDGET, lambda sheet: sheet.pv_max + sheet.psy_max
                ),
                Budget[Sheet](Text("Compétences", "Skills"), SKILLS, lambda sheet: len(sheet.skills)),
                Budget[Sheet](Text("Dons", "Gifts"), MOST_GIFTS, lambda sheet: len(sheet.gifts)),
            ],
        )
    ],
    start={
        "physique": 60,
        "social": 55,
        "mental": 55,
        "pv_max": 10,
        "psy_max": 5,
        "weapons": [{"name": "Arme", "damage": "1d6"}],
    },
)
