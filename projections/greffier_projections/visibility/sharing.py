"""When viewers read the same thing."""

from collections.abc import Iterable, Sequence

from greffier_domain.journal.amending import amendment_of
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import Mark, diff_of
from greffier_domain.journal.world import World
from greffier_domain.state import PLAY, REGISTER, CharacterState, Sight
from greffier_domain.support.keys import Key
from greffier_projections.visibility.viewer import GM, STRANGER, Viewer


def audiences(entry: Entry, before: World, after: World) -> int:
    """How many different things viewers get from a new entry: 1, 2 (staff and the rest), or 0 for one each."""
    keys = {record.on for record in entry.events}
    if entry.visibility != "public" or PLAY in keys or REGISTER in keys or changes_sight(keys, before, after):
        return 0
    return 2 if entry.hidden or after.register.masks or not all(key.kind == "character" for key in keys) else 1


def singled_out(entry: Entry) -> set[str]:
    """The members who may read a new entry otherwise than nameless staff, or a stranger, would."""
    sights = [entry.sight, *(erased.sight for erased in entry.erases or ())]
    members = {*(entry.contesters or ()), *([entry.author] if entry.visibility != "public" else ())}
    if entry.witness and entry.visibility != "public":
        members.add(entry.witness.member)
    if amendment := amendment_of(entry):
        retold = amendment.account.retold if amendment.account else ()
        sights += [each.sight for parts in (amendment.revisions, amendment.steps, retold) for each in parts]
        members.update(revision.author for revision in amendment.revisions if revision.author)
    return members | _named_in(sights)


def _named_in(sights: Iterable[Sight]) -> set[str]:
    return {member for sight in sights for member in (sight.audience, *(sight.to or ())) if member}


def readers_of(entry: Entry, marks: Sequence[Mark]) -> list[Viewer]:
    """Viewers who between them read an entry in every way that it can be read, masks apart."""
    amendment = amendment_of(entry)
    if not (amendment or marks or entry.hidden or entry.aliases or entry.contesters):
        return [GM]
    sights = [entry.sight]
    if amendment:
        diff = diff_of(entry, marks)
        sights += [each.sight for each in amendment.revisions]
        sights += [each.sight for each in diff.retold] if diff else []
    members = _named_in(sights)
    return [
        GM,
        STRANGER,
        *(Viewer(member, member, is_staff=False) for member in members.union(entry.contesters or ())),
    ]


def changes_sight(keys: Iterable[Key], before: World, after: World) -> bool:
    """Whether a character changed hands or secrecy, which alters how requests, scenes and duels read."""
    states = ((before.states.get(key), after.states.get(key)) for key in keys)
    return any(old is not new and _secrecy(old) != _secrecy(new) for old, new in states)


def changes_secrets(keys: Iterable[Key], before: World, after: World) -> bool:
    """Whether one of those characters is or was kept from players. If not, every duel reads as it did."""
    states = (world.states.get(key) for key in keys for world in (before, after))
    return any(isinstance(state, CharacterState) and not STRANGER.sees_sheet(state) for state in states)


def _secrecy(state: object) -> object:
    return (state.hidden, state.offstage, state.owner) if isinstance(state, CharacterState) else None
