"""Play by post: what waits for a member, and how a duel divides into turns."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from itertools import groupby

from greffier_domain.journal.world import World
from greffier_domain.state import DuelState, Request
from greffier_domain.support.merge import Json
from greffier_projections.visibility import Curtain, Viewer


def waiting_for(world: World, viewer: Viewer) -> Json:
    """A GM may move anyone, but is waited for only where no member plays the character."""
    members, curtain = world.register.members, Curtain.at(world, viewer)

    def plays(key: str | None) -> bool:
        character = world.character(key) if key else None
        if character is None or not viewer.knows(character):
            return False
        return character.owner == viewer.member if character.owner in members else viewer.is_gm

    def is_asked(request: Request) -> bool:
        return viewer.member in request.members if request.members else members[viewer.id].role == "player"

    def asks(request: Request) -> bool:
        return any(map(plays, request.waiting)) if request.characters else is_asked(request)

    open_duels = ((key, state) for key, state in world.states.items() if isinstance(state, DuelState))
    duels = (key for key, duel in open_duels if plays(duel.turn) and curtain.duel(duel))
    requests = (key for key, found in world.play.requests.items() if curtain.sees_request(found) and asks(found))
    return {"duels": sorted(key.id for key in duels), "requests": sorted(requests)}


def duel_turns(awaited: Mapping[int, str | None], seen: Iterable[int]) -> list[Json]:
    """A turn is one forum post: all that happens before the duel waits for someone else.

    `awaited` gives who must move after each entry that changed the duel, and `seen` the entries to share out.
    """
    handovers = [next(run) for _, run in groupby(awaited, key=awaited.__getitem__)]
    turns = [list(run) for _, run in groupby(seen, key=lambda seq: bisect_left(handovers, seq))]
    return [{"after": turn[0] - 1, "before": turn[-1] + 1} for turn in turns]
