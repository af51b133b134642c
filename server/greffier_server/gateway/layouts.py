"""The layouts that ride on an entry's frame. Each is worked out once for all the sockets that read it alike."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from greffier_domain.journal.world import World
from greffier_domain.support.keys import Key
from greffier_domain.support.pacing import give_way
from greffier_domain.text import Language
from greffier_projections.layouts.changes import Changes, Encoded
from greffier_projections.visibility import GM, STRANGER

SocketT = TypeVar("SocketT")


class Reading(NamedTuple):
    is_staff: bool
    language: Language


class Kept(NamedTuple):
    """The watched layouts as of one entry, which the next one starts from."""

    hash: str
    layouts: Mapping[Reading, Mapping[str, Encoded]]


@dataclass(frozen=True, slots=True)
class Watchers(Generic[SocketT]):
    """The sockets that watch layouts, as they were when an entry was published."""

    sockets: Mapping[SocketT, tuple[Reading, frozenset[str]]]
    keys: Mapping[Reading, set[str]]

    @classmethod
    def of(cls, sockets: Mapping[SocketT, tuple[Reading, frozenset[str]]]) -> "Watchers[SocketT]":
        keys = defaultdict[Reading, set[str]](set)
        for reading, watched in sockets.values():
            keys[reading] |= watched
        return cls(sockets, keys)

    def follow(
        self, before: World, after: World, reread: Collection[Key], kept: Kept | None
    ) -> tuple[Kept, dict[Reading, dict[str, str]]]:
        """What to keep, and the layouts that the entry changed."""
        held = kept.layouts if kept and kept.hash == before.hash else {}
        if not reread:
            return Kept(after.hash, held), {}
        changes = {viewer.is_staff: Changes(before, after, reread, viewer) for viewer in (GM, STRANGER)}
        now, changed = {}, {}
        for reading, keys in self.keys.items():
            now[reading], members = changes[reading.is_staff].follow(keys, reading.language, held.get(reading, {}))
            if members:
                changed[reading] = members
        return Kept(after.hash, now), changed

    def frames(
        self, frame: str, sockets: Sequence[SocketT], changed: Mapping[Reading, Mapping[str, str]]
    ) -> Iterator[tuple[str, list[SocketT]]]:
        """That frame, with the changed layouts that each of those sockets watches."""
        alike = defaultdict[tuple[str, ...], list[SocketT]](list)
        for socket in sockets:
            give_way()
            reading, watched = self.sockets.get(socket, (None, frozenset()))
            members = changed.get(reading, {}) if reading else {}
            alike[tuple(members[key] for key in sorted(watched.intersection(members)))].append(socket)
        for told, those in alike.items():
            give_way()
            yield f'{frame[:-1]},"layouts":{{{",".join(told)}}}}}' if told else frame, those
