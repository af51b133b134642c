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
from greffier_projections.views.lean import Shift
from greffier_projections.visibility import Viewer, audiences, singled_out
from greffier_server.gateway.patches import Patches


class Recipient(Protocol):
    language: Language
    is_lean: bool


R = TypeVar("R", bound=Recipient)


def frame(message: Json) -> str:
    return orjson.dumps(message).decode()


class Frames:
    """What differs from one socket to the next is mostly the patch, so each telling of the entry is kept."""

    def __init__(self, entry: Entry, patches: Patches) -> None:
        self._entry, self.patches = entry, patches
        self._told: dict[tuple[str, bool, Language], orjson.Fragment] = {}

    def of(self, delivery: "Delivery[R]") -> str:
        viewer, language = delivery.viewer, delivery.language
        if (told := self._told.get(key := (viewer.id, viewer.is_gm, language))) is None:
            told = self._told[key] = orjson.Fragment(orjson.dumps(entry_view(self._entry, viewer, language)))
        return frame({"type": "entry", "entry": told, **self.patches.fields(viewer, delivery.shift, delivery.personal)})


@dataclass(slots=True)
class Delivery(Generic[R]):
    """Sockets that all get the same frame."""

    viewer: Viewer
    language: Language
    shift: Shift | None
    personal: Json
    recipients: list[R]


def deliveries(
    before: World, entry: Entry, after: World, previous: Patches | None, readers: Sequence[tuple[R, Viewer]]
) -> tuple[Frames, list[Delivery[R]]]:
    kinds, patches = audiences(entry, before, after), Patches(before, entry, after, previous)
    named = () if kinds else singled_out(entry)
    shared: dict[bool, Viewer] = {}
    found: dict[Hashable, Delivery[R]] = {}
    for recipient, viewer in readers:
        shift = patches.shift(viewer) if recipient.is_lean else None
        personal = {} if kinds else patches.personal(viewer)
        if viewer.id not in named and viewer.member not in named:
            rank = kinds != 1 and viewer.is_gm
            viewer = shared.get(rank) or shared.setdefault(rank, viewer if kinds else viewer.anonymous())
        key = viewer.id, viewer.is_gm, recipient.language, shift, orjson.dumps(personal) if personal else b""
        if delivery := found.get(key):
            delivery.recipients.append(recipient)
        else:
            found[key] = Delivery(viewer, recipient.language, shift, personal, [recipient])
    return Frames(entry, patches), list(found.values())
