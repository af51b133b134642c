"""A class sets a new character's values, so there is nothing to count: only the ranges to tell."""

from greffier_domain.creation import Creation, Step
from greffier_domain.text import Text

CREATION = Creation(
    steps=[
        Step(
            Text("La Trinité", "The Trinité"),
            Text(
                "Selon la classe, une caractéristique va de 4 à 6 et un domaine de −1 à +2. Pour un adversaire, seul "
                "compte le niveau de défi.",
                "By class, a characteristic is 4 to 6 and a domain −1 to +2. For an adversary, only the niveau de "
                "défi counts.",
            ),
        )
    ],
    start={"force": 5, "esprit": 5, "intention": 5},
)
