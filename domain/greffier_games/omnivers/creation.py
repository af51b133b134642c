"""A new character is a dominant Substrat and a few Modules, with no budget."""

from greffier_domain.creation import Creation, Step
from greffier_domain.text import Text
from greffier_games.omnivers.options import Options


def guided_form(options: Options) -> Creation:
    advice = Text(
        "Un Module est un atout, dont le rang s’ajoute aux actions. Un défaut a un rang négatif.",
        "A Module is a strength, whose rank is added to actions. A flaw has a negative rank.",
    )
    step = Step(Text("Votre personnage", "Your character"), advice, ["dominant", "modules", "notes"])
    return Creation([step], start={"modules": [{"rank": 1}]})
