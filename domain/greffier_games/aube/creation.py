"""The combat rules set no budget: a fighter's numbers come from the forum's own sheet."""

from greffier_domain.creation import Creation, Step
from greffier_domain.text import Text
from greffier_games.aube.options import Options


def guided_form(options: Options) -> Creation:
    advice = Text(
        "Chaque caractéristique est un pourcentage de réussite. Les PV et les PF commencent à leur maximum.",
        "Each stat is a percentage chance of success. PV and PF start at their maximum.",
    )
    fields = ["habilete", "vigueur", "intelligence", "volonte", "pv_max", "pf_max", "weapons", "powers", "notes"]
    return Creation([Step(Text("Votre combattant", "Your fighter"), advice, fields)])
