"""The limit on the size of a new entry. It does not apply to stored ones, which an audit must always read."""

from collections import Counter

from greffier_domain import limits
from greffier_domain.journal.amending import amendment_of
from greffier_domain.journal.entry import Entry
from greffier_domain.refusals import Refusal
from greffier_domain.rules import require_entry_within_limit
from greffier_domain.text import Text

TOO_MANY_CHANGES = Refusal(
    "entry_too_large",
    Text(
        "Cette commande ferait plus de {limit} changements d’un coup sur un même personnage, une scène ou un duel.",
        "This command would make over {limit} changes at once to one character, scene or duel.",
    ),
    "too_large",
)


def require_room_for(entry: Entry) -> None:
    """An amendment holds the states before and after it, so it has more room. An erasure always has enough."""
    if not entry.erases:
        limit = limits.AMENDMENT_BYTES if amendment_of(entry) else limits.ENTRY_BYTES
        require_entry_within_limit(len(entry.line), limit)
    most = limits.EVENTS_PER_AGGREGATE
    if len(entry.events) > most and max(Counter(record.on for record in entry.events).values()) > most:
        raise TOO_MANY_CHANGES(limit=most)
