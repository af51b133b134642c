"""Votre personnage: the points of a new character. The sheet warns of the same."""

from greffier_domain.creation import Budget, Creation, Step
from greffier_domain.text import Text
from greffier_games.aventures.options import Options
from greffier_games.aventures.sheet import Sheet


def _advice(options: Options) -> Text:
    bonus, fewest, most = options.lowest_bonus, options.fewest_gifts, options.most_gifts
    cheapest, dearest = options.lowest_cost, options.highest_cost
    return Text(
        f"Une compétence donne au moins {bonus:+}. Un personnage a de {fewest} à {most} dons, qui coûtent de "
        f"{cheapest} à {dearest} PSY.",
        f"A skill gives at least {bonus:+}. A character has {fewest} to {most} gifts, which cost {cheapest} to "
        f"{dearest} PSY.",
    )


def guided_form(options: Options) -> Creation:
    budgets = [
        Budget[Sheet](
            Text("Points de caractéristiques", "Stat points"),
            options.stat_points,
            lambda sheet: sheet.physique + sheet.social + sheet.mental,
        ),
        Budget[Sheet](
            Text("PV et PSY", "PV and PSY"), options.gauge_points, lambda sheet: sheet.pv_max + sheet.psy_max
        ),
        Budget[Sheet](Text("Compétences", "Skills"), options.most_skills, lambda sheet: len(sheet.skills)),
        Budget[Sheet](Text("Dons", "Gifts"), options.most_gifts, lambda sheet: len(sheet.gifts)),
    ]
    round_third, psy = options.stat_points // 15 * 5, options.gauge_points // 3
    return Creation(
        steps=[Step(Text("Votre personnage", "Your character"), _advice(options), budgets=budgets)],
        start={
            "physique": options.stat_points - 2 * round_third,
            "social": round_third,
            "mental": round_third,
            "pv_max": options.gauge_points - psy,
            "psy_max": psy,
            "weapons": [{"name": "Arme", "damage": "1d6"}],
        },
    )
