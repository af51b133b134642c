"""When viewers can be sent the same message."""

from collections.abc import Iterable

from greffier_domain.journal.entry import Entry
from greffier_domain.journal.world import World
from greffier_domain.keys import Key
from greffier_domain.state import PLAY, REGISTER, CharacterState


def audiences(entry: Entry, before: World, after: World) -> int:
    """How many different things viewers get from a new entry: 1, 2 (GMs and the rest), or 0 for one each."""
    keys = {record.on for record in entry.events}
    if entry.visibility != "public" or PLAY in keys or REGISTER in keys or changes_sight(keys, before, after):
        return 0
    return 2 if entry.hidden or after.register.masks or not all(key.kind == "character" for key in keys) else 1


def changes_sight(keys: Iterable[Key], before: World, after: World) -> bool:
    """Whether a character changed hands or secrecy, which alters how requests, scenes and duels read."""
    states = ((before.states.get(key), after.states.get(key)) for key in keys)
    return any(old is not new and _secrecy(old) != _secrecy(new) for old, new in states)


def _secrecy(state: object) -> object:
    return (state.hidden, state.offstage, state.owner) if isinstance(state, CharacterState) else None
