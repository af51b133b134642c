"""The layouts that a member's screen opens on, for a client that has no state yet to tell them by."""

from collections.abc import Iterable, Iterator
from typing import cast

from greffier_domain import limits
from greffier_domain.journal.world import World
from greffier_domain.state import DuelState, SceneState
from greffier_domain.support.keys import Key
from greffier_domain.support.names import fold
from greffier_domain.support.pacing import paced
from greffier_projections.layouts.pieces import piece, require_layout
from greffier_projections.layouts.seen import Seen
from greffier_projections.visibility import StateRedactor, Viewer

FIRST = "first"
_SHEETS = 4
_FEW = 12


def require_layouts(keys: Iterable[str]) -> list[str]:
    return [key if key == FIRST else require_layout(key) for key in keys]


def expanded(keys: Iterable[str], world: World, viewer: Viewer) -> list[str]:
    """With those that "first" stands for."""
    named = dict.fromkeys(keys)
    if FIRST in named:
        del named[FIRST]
        named |= dict.fromkeys(_first(world, viewer))
    return list(named)[: limits.LAYOUTS_AT_ONCE]


def _first(world: World, viewer: Viewer) -> Iterator[str]:
    known = {key: character for key, character in paced(world.characters()) if viewer.knows(character)}
    cast = sorted(known, key=lambda key: fold(viewer.name_of(known[key])))
    own = [] if viewer.is_staff else [key for key in cast if known[key].owner == viewer.member]
    for game in world.register.rulings:
        yield from [f"table:{game}:{key}" for key in own[:_SHEETS] if known[key].system == game] or [f"table:{game}"]
        yield f"board:{game}"
        if not own:
            yield f"ready:{game}"
        board = piece(f"board:{game}", Seen(world, viewer), "en").layout
        yield from (f"row:{key}" for key in (board["fighters"] if board else ()))
    if not own and (order := _scene(world).turns):
        yield from (f"row:{each.id}" for each in order.participants if each.id in known)
    yield from (f"sheet:{key}" for key in own[:_SHEETS])
    yield from _duels(world, viewer, own)
    if not own or len(cast) <= _FEW:
        yield from (f"card:{key}" for key in cast[:_FEW])


def _scene(world: World) -> SceneState:
    return cast(SceneState, world.states[Key.scene(world.play.scene)])


def _duels(world: World, viewer: Viewer, own: list[str]) -> list[str]:
    redactor = StateRedactor.at(world, viewer)
    duels = [(key.id, duel) for key, duel in world.states.items() if isinstance(duel, DuelState)]
    keys = []
    for key, duel in duels:
        fighter = next((each for each in duel.characters if each in own), None)
        if redactor.knows_duel(duel) and (fighter or len(duels) <= _FEW):
            keys += [f"duel:{key}", *([f"duel:{key}:{fighter}"] if fighter else [])]
    return keys[: 2 * _FEW]
