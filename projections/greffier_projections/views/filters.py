"""What a search asks for, and whether an entry, as its viewer reads it, is that."""

from collections.abc import Callable
from dataclasses import dataclass

from greffier_domain import limits
from greffier_domain.commands.amendments import Correct, Reroll, Undo
from greffier_domain.support.keys import Key
from greffier_domain.support.merge import Json
from greffier_domain.support.names import fold

AMENDMENTS_FOLLOWED = 8
_AMENDING = (Undo.type, Correct.type, Reroll.type)


@dataclass(frozen=True, slots=True)
class Filters:
    session: str | None = None
    character: str | None = None
    type: str | None = None
    """A command's type, or an event's."""
    text: str | None = None
    duel: str | None = None
    author: str | None = None

    def matches(self, view: Json, read: Callable[[int], Json]) -> bool:
        """All but `session`, which is a span. `read` gives the view of another entry."""
        if view.get("hidden"):
            return self == NO_FILTERS
        types = (view["command"]["type"], view.get("rule"), *(event["type"] for event in view["events"]))
        return (
            self.author in (None, view["author"], view.get("on_behalf_of"))
            and self.type in (None, *types)
            and (not self.text or fold(self.text) in fold(view["text"]))
            and all(_is_about(view, wanted, read) for wanted in (self.character, self.duel) if wanted)
        )


NO_FILTERS = Filters()


def ids_in(data: object) -> set[str]:
    """Every string of some JSON that could be an id. The key of a state gives that of its character or duel."""
    found, unread = set(), [data]
    for item in unread:
        if isinstance(item, str):
            if len(item) <= limits.NAME_CHARS:
                found.add(item.id if isinstance(item, Key) else item)
        elif isinstance(item, dict):
            unread += item
            unread += item.values()
        elif isinstance(item, (list, tuple)):
            unread += item
    return found


def _is_about(view: Json, wanted: str, read: Callable[[int], Json], depth: int = AMENDMENTS_FOLLOWED) -> bool:
    """An amendment is also about whatever it moves, and whatever its target is about."""
    if view.get("hidden"):
        return False
    args, moved = view["command"]["args"], [each["on"] for each in view.get("moved", ())]
    if wanted in ids_in([args, view["events"], moved, view.get("duels")]):
        return True
    return (
        depth > 0 and view["command"]["type"] in _AMENDING and _is_about(read(args["entry"]), wanted, read, depth - 1)
    )
