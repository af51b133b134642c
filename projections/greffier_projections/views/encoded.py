"""The table's state, ready to send. A character is encoded once, and its bytes are kept for as long as its state."""

import weakref
from functools import cache

import orjson

from greffier_domain.journal.world import World
from greffier_domain.state import CharacterState
from greffier_domain.support.merge import Json
from greffier_domain.support.pacing import give_way
from greffier_projections.views.state import part_of_state
from greffier_projections.visibility import Curtain, Viewer

_Kept = tuple[frozenset[str], orjson.Fragment | None, "weakref.ref[CharacterState]"]
"""The words that were masked, the character unless it is unknown, and what removes this when its state goes."""

_KEPT: dict[bool, dict[int, _Kept]] = {True: {}, False: {}}
"""For GMs and for the others, by the identity of the state."""


def encoded_snapshot(world: World, viewer: Viewer) -> Json:
    """It gives orjson the same bytes as `snapshot`."""
    # All who share the bytes get what a member without an identity may see.
    curtain = Curtain.at(world, viewer.anonymous())
    kept, masked, characters, others = _KEPT[viewer.is_gm], viewer.masked, {}, []
    is_masked_alike = cache(masked.__eq__)
    for key, state in world.states.items():
        found = kept.get(id(state))
        if not found or not is_masked_alike(found[0]):
            if not isinstance(state, CharacterState):
                others.append(key)
                continue
            found = _encode(state, curtain, kept)
        if found[1]:
            characters[key.id] = found[1]
    state_view = part_of_state(world, others, viewer) | {"characters": characters} if world.seq else {}
    return {"seq": world.seq, "hash": world.hash, "state": state_view}


def _encode(character: CharacterState, curtain: Curtain, kept: dict[int, _Kept]) -> _Kept:
    give_way()
    view, identity = curtain.character(character), id(character)
    # orjson gives its whole buffer, which is several times the size of a sheet.
    fragment = orjson.Fragment(bytes(memoryview(orjson.dumps(view)))) if view else None
    kept[identity] = found = curtain.viewer.masked, fragment, weakref.ref(character, lambda _: kept.pop(identity, None))
    return found
