"""How its values read in a table of before and after."""

from greffier_domain.system import Wording
from greffier_domain.text import Text, same

_FULL = Text("{item} (niveau initial)", "{item} (full level)")

WORDINGS: dict[str, Wording | None] = {
    "sheet.gifts.*": Wording(same("{item}")),
    "sheet.vertus.*": Wording(same("{item}")),
    "sheet.full_gifts.*": Wording(_FULL),
    "sheet.full_vertus.*": Wording(_FULL),
    "sheet.assets.*.level": Wording(same("{item}")),
    "sheet.specialties.*": Wording(value=same("{name} ({gift:word})")),
    "sheet.oaths.*": Wording(value=same("{name} ({vertu:word})")),
    "shared.title": Wording(Text("Quête", "Quest")),
    "shared.privileged": None,
    **{
        path: wording
        for kind, label in (("scene.trials", Text("Épreuve", "Trial")), ("shared.works", Text("Œuvre", "Work")))
        for path, wording in (
            (f"{kind}.*", Wording(label, same("{name}"))),
            (f"{kind}.*.total", Wording()),
            (f"{kind}.*.difficulty", Wording()),
            (f"{kind}.*.steps", Wording()),
        )
    },
    "scene.oppositions.*": Wording(same("Opposition"), same("{name}")),
    "scene.oppositions.*.sides.*.steps": None,
}
