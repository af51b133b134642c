"""How its values read in a table of before and after."""

from greffier_domain.system import Wording
from greffier_domain.text import same

WORDINGS: dict[str, Wording | None] = {
    "sheet.domains.*": Wording(same("{item}")),
    "sheet.talents.*": Wording(value=same("{name} {level}")),
    "sheet.talents.*.domain": Wording(),
    "sheet.gauges.*": Wording(value=same("{name}")),
    "sheet.gauges.*.value": Wording(same("{item}")),
    "sheet.gauges.*.max": Wording(same("{item} max")),
}
