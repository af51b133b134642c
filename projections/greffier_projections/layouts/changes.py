"""Which layouts an entry changes. One is worked out again only if something that it read has changed."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import orjson

from greffier_domain.journal.world import World
from greffier_domain.state import REGISTER, CharacterState
from greffier_domain.support.keys import Key
from greffier_domain.support.pacing import give_way
from greffier_domain.text import Language
from greffier_projections.layouts.pieces import piece
from greffier_projections.layouts.seen import Seen, Source
from greffier_projections.visibility import Viewer


class Encoded(NamedTuple):
    member: str
    """Its key and its layout, as a member of a JSON object."""
    sources: set[Source]


class Changes:
    """For all the viewers of one rank. `keys` are the states that may read otherwise after the entry."""

    def __init__(self, before: World, after: World, keys: Collection[Key], viewer: Viewer) -> None:
        self._before, self._after = (Seen(world, viewer.anonymous().under(world.register)) for world in (before, after))
        self._keys = keys
        self._kinds = {key.kind for key in keys}
        self._differs: dict[Source, bool] = {}

    def follow(
        self, watched: Collection[str], language: Language, kept: Mapping[str, Encoded]
    ) -> tuple[dict[str, Encoded], dict[str, str]]:
        """Those layouts after the entry, and the members of the ones that changed. `kept` has some from before it."""
        now, changed = {}, {}
        for key in watched:
            give_way()
            old = now[key] = kept.get(key) or _encoded(key, self._before, language)
            if any(map(self._has_changed, old.sources)):
                new = now[key] = _encoded(key, self._after, language)
                if new.member != old.member:
                    changed[key] = new.member
        return now, changed

    def _has_changed(self, source: Source) -> bool:
        if source not in self._differs:
            may_differ = self._may_differ(source.kind, source.key)
            self._differs[source] = may_differ and self._before.read(source) != self._after.read(source)
        return self._differs[source]

    def _may_differ(self, kind: str, key: str) -> bool:
        if REGISTER in self._keys:
            return True
        match kind:
            case "character" | "sheet" | "name" | "system":
                return Key.character(key) in self._keys
            case "duel":
                return Key.duel(key) in self._keys
            case "duels":
                return "duel" in self._kinds
            case "cast":
                return any(_listed(self._before.world, each) != _listed(self._after.world, each) for each in self._keys)
        return not self._kinds.isdisjoint(("campaign", "scene"))


def _listed(world: World, key: Key) -> object:
    """What decides a character's place in the cast."""
    found = world.states.get(key)
    return (found.name, found.known_as, found.owner, found.offstage) if isinstance(found, CharacterState) else None


def _encoded(key: str, seen: Seen, language: Language) -> Encoded:
    layout, sources = piece(key, seen, language)
    return Encoded(orjson.dumps({key: layout})[1:-1].decode(), sources)
