"""Votre personnage: the points of a new character. The sheet warns of the same."""

from collections.abc import Iterator

from greffier_domain.creation import Budget, Creation, Step
from greffier_domain.text import Text
from greffier_games.aventures.options import Options
from greffier_games.aventures.sheet import Sheet
from greffier_games.aventures.words import WORDS


def _steps(options: Options) -> Iterator[Step]:
    yield Step(
        Text("Votre personnage", "Your character"),
        Text(
            f"Répartissez {options.stat_points} points entre les trois caractéristiques, et {options.gauge_points} "
            "entre les PV et les PSY.",
            f"Share {options.stat_points} points among the three stats, and {options.gauge_points} between PV and PSY.",
        ),
        ["physique", "social", "mental", "pv_max", "psy_max"],
        [
            Budget[Sheet](
                Text("Points de caractéristiques", "Stat points"),
                options.stat_points,
                lambda sheet: sheet.physique + sheet.social + sheet.mental,
            ),
            Budget[Sheet](
                Text("PV et PSY", "PV and PSY"), options.gauge_points, lambda sheet: sheet.pv_max + sheet.psy_max
            ),
        ],
    )
    bonus = options.lowest_bonus
    yield Step(
        Text("Les compétences", "Skills"),
        Text(f"Une compétence donne au moins {bonus:+}.", f"A skill gives at least {bonus:+}."),
        ["skills"],
        [Budget[Sheet](WORDS["skills"], options.most_skills, lambda sheet: len(sheet.skills))],
    )
    fewest, most, cheapest, dearest = (
        options.fewest_gifts,
        options.most_gifts,
        options.lowest_cost,
        options.highest_cost,
    )
    yield Step(
        Text("Les dons", "Gifts"),
        Text(
            f"Un personnage a de {fewest} à {most} dons, qui coûtent de {cheapest} à {dearest} PSY.",
            f"A character has {fewest} to {most} gifts, which cost {cheapest} to {dearest} PSY.",
        ),
        ["gifts"],
        [Budget[Sheet](WORDS["gifts"], most, lambda sheet: len(sheet.gifts))],
    )
    yield Step(
        Text("L’équipement", "Gear"),
        Text("Ce qu’il emporte à l’aventure.", "What they take with them."),
        ["weapons.name", "weapons.damage", "armour.name", "armour.points", "equipment.name", "notes"],
    )


def guided_form(options: Options) -> Creation:
    round_third, psy = options.stat_points // 15 * 5, options.gauge_points // 3
    start = {
        "physique": options.stat_points - 2 * round_third,
        "social": round_third,
        "mental": round_third,
        "pv_max": options.gauge_points - psy,
        "psy_max": psy,
        "skills": [{"bonus": options.lowest_bonus}] * options.most_skills,
        "gifts": [{"cost": options.lowest_cost}],
        "weapons": [{"name": "Arme", "damage": "1d6"}],
    }
    return Creation(list(_steps(options)), start)
