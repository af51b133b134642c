"""A class sets a new character's values, so there is nothing to count: only the ranges to tell."""

from greffier_domain.creation import Creation, Step
from greffier_domain.text import Text
from greffier_games.ardri.options import Options


def guided_form(options: Options) -> Creation:
    low, high = options.lowest_characteristic, options.highest_characteristic
    worst, best = str(options.lowest_domain).replace("-", "−"), f"{options.highest_domain:+}"
    advice = Text(
        f"Selon la classe, une caractéristique va de {low} à {high} et un domaine de {worst} à {best}. Pour un "
        "adversaire, seul compte le niveau de défi.",
        f"By class, a characteristic is {low} to {high} and a domain {worst} to {best}. For an adversary, only the "
        "niveau de défi counts.",
    )
    return Creation(
        steps=[Step(Text("La Trinité", "The Trinité"), advice)],
        start=dict.fromkeys(("force", "esprit", "intention"), (low + high) // 2),
    )
