"""One entry on its way to a table's sockets. A frame is encoded once for all those who read the same thing."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import orjson

from greffier_domain.journal.entry import Entry
from greffier_domain.journal.world import World
from greffier_domain.support.merge import Json
from greffier_domain.text import Language
from greffier_projections.views.entries import entry_view
from greffier_projections.views.lean import LeanChange
from greffier_projections.visibility import Viewer, audiences, singled_out
from greffier_server.gateway.patches import Patches


class Recipient(Protocol):
    language: Language
    is_lean: bool


R = TypeVar("R", bound=Recipient)


def frame(message: Json) -> str:
    return orjson.dumps(message).decode()


@dataclass(slots=True)
class _Delivery(Generic[R]):
    """Sockets that all get the same frame."""

    viewer: Viewer
    reading: tuple[Hashable, Language]
    """The same for all who are told the entry in the same words."""
    change: LeanChange | None
    personal: Json
    recipients: list[R]


class Deliveries(Generic[R]):
    def __init__(
        self, before: World, entry: Entry, after: World, previous: Patches | None, readers: Sequence[tuple[R, Viewer]]
    ) -> None:
        self._moments, self._entry, self._readers = (before, after), entry, readers
        self.patches = previous
        self._left: list[_Delivery[R]] | None = None
        self._told: dict[Hashable, orjson.Fragment] = {}
        """What differs from one socket to the next is mostly the patch, so each telling of the entry is kept."""
        self.is_done = not readers

    def next(self) -> tuple[str, list[R]]:
        """A frame, and who gets it. If it was stopped, the same call gives that one again."""
        if self._left is None or self.patches is None:
            self.patches, self._left = self._grouped()
        delivery = self._left[-1]
        fields = self.patches.fields(delivery.viewer, delivery.change, delivery.personal)
        told = frame({"type": "entry", "entry": self._telling(delivery, is_last=len(self._left) == 1), **fields})
        self._left.pop()
        self.is_done = not self._left
        return told, delivery.recipients

    def _telling(self, delivery: _Delivery[R], *, is_last: bool) -> Json | orjson.Fragment:
        if (key := delivery.reading) not in self._told:
            view = entry_view(self._entry, delivery.viewer, key[1])
            if is_last:
                return view
            self._told[key] = orjson.Fragment(orjson.dumps(view))
        return self._told[key]

    def _grouped(self) -> tuple[Patches, list[_Delivery[R]]]:
        (before, after), entry = self._moments, self._entry
        kinds, patches = audiences(entry, before, after), Patches(before, entry, after, self.patches)
        named = () if kinds else singled_out(entry)
        found: dict[Hashable, _Delivery[R]] = {}
        for recipient, viewer in self._readers:
            change = patches.change(viewer) if recipient.is_lean else None
            personal: Json = {}
            reader: Hashable = kinds == 2 and viewer.is_staff
            if not kinds:
                personal = patches.personal(viewer)
                viewer = viewer if viewer.id in named or viewer.member in named else viewer.anonymous()
                reader = viewer.id, viewer.is_staff
            if delivery := found.get(
                key := (reader, recipient.language, change, orjson.dumps(personal) if personal else b"")
            ):
                delivery.recipients.append(recipient)
            else:
                found[key] = _Delivery(viewer, (reader, recipient.language), change, personal, [recipient])
        return patches, [*found.values()][::-1]
