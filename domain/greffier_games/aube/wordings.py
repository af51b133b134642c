"""How its values read in a table of before and after."""

from greffier_domain.system import Wording
from greffier_domain.text import Text

WORDINGS: dict[str, Wording | None] = {
    "duel.expects": None,
    "duel.active": None,
    "duel.blow": Wording(Text("Attaque à contrer", "Attack to answer"), Text("portée par {attacker}", "by {attacker}")),
}
