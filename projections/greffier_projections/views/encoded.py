"""The table's state, ready to send. A character is encoded once, and its bytes are kept for as long as its state."""

import weakref
from collections.abc import Iterable
from functools import cache

import orjson

from greffier_domain.journal.world import World
from greffier_domain.state import CharacterState
from greffier_domain.support.merge import Json
from greffier_domain.support.pacing import give_way
from greffier_projections.views.state import part_of_state
from greffier_projections.visibility import StateRedactor, Viewer

_Kept = tuple[frozenset[str], bytes | None, "weakref.ref[CharacterState]"]
"""The words that were masked, the id and character unless it is unknown, and what removes this when its state goes."""

_KEPT: dict[bool, dict[int, _Kept]] = {True: {}, False: {}}
"""For staff and for the others, by the identity of the state."""


GAP = orjson.Fragment(b"\0")
"""No JSON holds that byte."""


def spliced(frame: Json, pieces: Iterable[bytes]) -> bytes:
    """With those pieces in place of its one `GAP`. Unlike a long encoding, a long join lets other threads run."""
    before, after = orjson.dumps(frame).split(b"\0")
    return b"".join([before, *[part for piece in pieces for part in (b",", piece)][1:], after])


def encoded_snapshot(world: World, viewer: Viewer, **first: object) -> bytes:
    """The bytes that orjson would make of `snapshot`, after any `first` fields."""
    # All who share the bytes get what a member without an identity may see.
    redactor = StateRedactor.at(world, viewer.anonymous())
    kept, masked, characters, others = _KEPT[viewer.is_staff], viewer.masked, [], []
    is_masked_alike = cache(masked.__eq__)
    for key, state in world.states.items():
        found = kept.get(id(state))
        if not found or not is_masked_alike(found[0]):
            if not isinstance(state, CharacterState):
                others.append(key)
                continue
            found = _encode(key.id, state, redactor, kept)
        if found[1]:
            characters.append(found[1])
    state_view = part_of_state(world, others, viewer) | {"characters": orjson.Fragment(b"{\0}")}
    return spliced({**first, "seq": world.seq, "hash": world.hash, "state": state_view}, characters)


def _encode(key: str, character: CharacterState, redactor: StateRedactor, kept: dict[int, _Kept]) -> _Kept:
    give_way()
    view, identity = redactor.character(character), id(character)
    fragment = orjson.dumps({key: view})[1:-1] if view else None
    kept[identity] = found = (
        redactor.viewer.masked,
        fragment,
        weakref.ref(character, lambda _: kept.pop(identity, None)),
    )
    return found
