"""The lean state of a crowded campaign: what is near a member in full, and the other characters and duels in brief."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Self

from greffier_domain import limits
from greffier_domain.journal.world import World
from greffier_domain.state import CharacterState, DuelState
from greffier_domain.support.keys import Key
from greffier_domain.support.merge import Json, diff
from greffier_domain.support.pacing import paced
from greffier_projections.views.state import part_of_state
from greffier_projections.visibility import StateRedactor, Viewer

Near = frozenset[Key] | None
"""The characters and duels that someone gets in full. None stands for all of them."""

_BRIEF = {"brief": True}


@dataclass(frozen=True, slots=True)
class Neighbours:
    """What is near each member: their characters, the duels of those, and their opponents."""

    _by_member: Mapping[str, frozenset[Key]] | None

    @classmethod
    def of(cls, world: World, viewer: Viewer) -> Self:
        """The result is valid for every viewer who knows the same characters. Offstage characters do not affect it."""
        owners = {key: state.owner or "" for key, state in world.characters() if viewer.knows(state)}
        if len(owners) <= limits.CHARACTERS_IN_FULL:
            return cls(None)
        near: defaultdict[str, set[Key]] = defaultdict(set)
        for character, owner in owners.items():
            near[owner].add(Key.character(character))
        redactor = StateRedactor.at(world, viewer)
        for key, state in world.states.items():
            if isinstance(state, DuelState) and redactor.knows_duel(state):
                for fighter in state.characters:
                    near[owners.get(fighter, "")].update((key, *map(Key.character, state.characters)))
        return cls({member: frozenset(keys) for member, keys in near.items() if member})

    def around(self, viewer: Viewer) -> Near:
        return None if self._by_member is None else self._by_member.get(viewer.member, frozenset())


def changes_neighbours(keys: Collection[Key], before: World, after: World) -> bool:
    return any(_ties(before.states.get(key)) != _ties(after.states.get(key)) for key in keys)


def _ties(state: object) -> object:
    if isinstance(state, CharacterState):
        return state.owner, state.offstage
    return state.characters if isinstance(state, DuelState) else None


def lean_snapshot(world: World, viewer: Viewer) -> Json:
    state = _lean_part(world, world.states, viewer, Neighbours.of(world, viewer).around(viewer))
    return {"seq": world.seq, "hash": world.hash, "state": state}


def details(world: World, ids: Collection[str], viewer: Viewer) -> Json:
    """Those characters and duels in full, and nothing else."""
    keys = [key for each in ids for key in (Key.character(each), Key.duel(each))]
    return {"seq": world.seq, "hash": world.hash, "state": part_of_state(world, keys, viewer)}


def keys_in(patch: Json) -> frozenset[Key]:
    return frozenset((*map(Key.character, patch.get("characters", ())), *map(Key.duel, patch.get("duels", ()))))


@dataclass(frozen=True, slots=True)
class LeanChange:
    """How an entry bears on one member's lean state. It is the same for all whom the entry does not concern."""

    changed: frozenset[Key]
    """The characters and duels that read otherwise in the whole state."""
    was_near: Near
    is_near: Near

    @classmethod
    def of(cls, changed: frozenset[Key], was: Near, now: Near) -> Self:
        if was is None or now is None:
            return cls(changed, was, now)
        unconcerned = (was & now) - changed
        return cls(changed, was - unconcerned, now - unconcerned)

    def from_afar(self) -> Self | None:
        """For a member who is near nothing, unless some state is whole."""
        if self.was_near is None or self.is_near is None:
            return None
        return replace(self, was_near=frozenset(), is_near=frozenset())

    def patch(self, before: World, after: World, viewer: Viewer, afar: Json | None = None) -> Json:
        """For `characters` and `duels`; the rest of a lean state is whole. `afar` is the patch of `from_afar`."""
        was, now = self.was_near, self.is_near
        if was is None or now is None:
            keys = {key for world in (before, after) for key in world.states if key.kind in ("character", "duel")}
        else:
            keys = {*was, *now, *(self.changed if afar is None else ())}
        moments = ((before, was), (after, now))
        patch = diff(*(_lean_part(world, keys, viewer.under(world.register), near) for world, near in moments))
        ids = {key.id for key in keys}
        for name, changes in (afar or {}).items():
            if far := {key: change for key, change in changes.items() if key not in ids}:
                patch[name] = far | patch.get(name, {})
        return patch

    def stale(self) -> list[str]:
        return [] if self.is_near is None else sorted(key.id for key in self.changed - self.is_near)


def _lean_part(world: World, keys: Collection[Key], viewer: Viewer, near: Near) -> Json:
    redactor, in_full = StateRedactor.at(world, viewer), []
    characters, duels = {}, {}
    for key in paced(keys):
        state = None if near is None or key in near else world.states.get(key)
        if isinstance(state, CharacterState):
            characters[key.id] = redactor.character_in_brief(state)
        elif isinstance(state, DuelState):
            duels[key.id] = redactor.duel_in_brief(state)
        else:
            in_full.append(key)
    view = part_of_state(world, in_full, viewer)
    for name, briefs in (("characters", characters), ("duels", duels)):
        view[name] |= {key: brief | _BRIEF for key, brief in briefs.items() if brief}
    return view
