"""How its values read in a table of before and after."""

from greffier_domain.system import Wording
from greffier_domain.text import Text, same
from greffier_games.custom.sheets.values import MAPS

_BY_ITS_NAME = Wording(same("{item}"))

WORDINGS: dict[str, Wording | None] = {
    **{f"sheet.{place}.*": _BY_ITS_NAME for place in (*MAPS.values(), "gauges")},
    "sheet.maxima.*": Wording(same("{item} max")),
    "sheet.lists.*.*": _BY_ITS_NAME,
    **{f"sheet.lists.*.*.{place}": Wording(is_left_out=True) for place in MAPS.values()},
    "shared.forms": None,
    "shared.game": Wording(value=same("{title}")),
    **{
        f"shared.game.{kind}.*": Wording(label, same("{name}"), otherwise=Text("règle modifiée", "rule changed"))
        for kind, label in (
            ("stats", Text("Caractéristique", "Stat")),
            ("gauges", Text("Jauge", "Gauge")),
            ("tests", same("Action")),
            ("kinds", Text("Type de fiche", "Kind of sheet")),
            ("lists", Text("Liste", "List")),
            ("conditions", Text("État", "Condition")),
            ("triggers", Text("Déclencheur", "Trigger")),
            ("tables", same("Table")),
        )
    },
}
