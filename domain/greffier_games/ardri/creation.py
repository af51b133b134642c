"""A class sets a new character's values, so there is nothing to count: only the ranges to tell."""

from greffier_domain.creation import Creation, Step
from greffier_domain.text import Text
from greffier_games.ardri.options import Options

_LONGEST_SCALE = 5


def guided_form(options: Options) -> Creation:
    low, high = options.lowest_characteristic, options.highest_characteristic
    worst, best = str(options.lowest_domain).replace("-", "−"), f"{options.highest_domain:+}"
    bonuses = range(options.lowest_domain, options.highest_domain + 1)
    steps = [
        Step(
            Text("La Trinité", "The Trinité"),
            Text(
                f"Selon la classe, une caractéristique va de {low} à {high}.",
                f"By class, a characteristic is {low} to {high}.",
            ),
            ["classe", "force", "esprit", "intention"],
        ),
        Step(
            Text("Les domaines", "Domains"),
            Text(f"Selon la classe, un domaine va de {worst} à {best}.", f"By class, a domain is {worst} to {best}."),
            ["domains"],
            scale=bonuses if len(bonuses) <= _LONGEST_SCALE else (),
        ),
        Step(
            Text("Talents et capacités", "Talents and abilities"),
            Text(
                "Un talent relève d’un domaine. Ajoutez ce que sa classe lui donne d’autre.",
                "A talent belongs to a domain. Add whatever else their class gives them.",
            ),
            ["talents", "abilities", "piete", "ame_max", "notes"],
        ),
    ]
    start = dict.fromkeys(("force", "esprit", "intention"), (low + high) // 2)
    return Creation(steps, start, gm_fields=["challenge", "challenge_in"])
