"""How its values read in a table of before and after."""

from greffier_domain.system import Wording
from greffier_domain.text import Text, same

WORDINGS: dict[str, Wording | None] = {
    "sheet.stats.*": Wording(same("{item}")),
    "sheet.gauges.*": Wording(same("{item}")),
    "sheet.maxima.*": Wording(same("{item} max")),
    "shared.forms": None,
    "shared.game": Wording(value=same("{title}")),
    **{
        f"shared.game.{kind}.*": Wording(label, same("{name}"), otherwise=Text("règle modifiée", "rule changed"))
        for kind, label in (
            ("stats", Text("Caractéristique", "Stat")),
            ("gauges", Text("Jauge", "Gauge")),
            ("tests", same("Test")),
        )
    },
}
