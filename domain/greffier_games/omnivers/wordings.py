"""How its values read in a table of before and after."""

from greffier_domain.system import Wording
from greffier_domain.text import Text, same

WORDINGS: dict[str, Wording | None] = {
    "sheet.modules.*": Wording(value=Text("{name} (rang {rank})", "{name} (rank {rank})")),
    "shared.offers.*": Wording(
        Text("Module proposé", "Module on offer"),
        Text("{disposable:word}[{accepted:?} (accepté)]", "{disposable:word}[{accepted:?} (accepted)]"),
    ),
    "shared.reactions": Wording(Text("Réaction à raconter", "Reaction to narrate"), same("{intensity:word}")),
}
