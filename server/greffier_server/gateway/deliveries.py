"""One entry on its way to a table's sockets. A frame is encoded once for all those who read the same thing."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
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


@dataclass(slots=True)
class Delivery(Generic[R]):
    """What some sockets all get."""

    entry: Entry
    patches: Patches
    viewer: Viewer
    language: Language
    shift: Shift | None
    personal: Json
    recipients: list[R] = field(default_factory=list)

    def frame(self) -> str:
        view = entry_view(self.entry, self.viewer, self.language)
        return frame({"type": "entry", "entry": view, **self.patches.fields(self.viewer, self.shift, self.personal)})


def deliveries(
    before: World, entry: Entry, after: World, previous: Patches | None, readers: Sequence[tuple[R, Viewer]]
) -> list[Delivery[R]]:
    kinds, patches = audiences(entry, before, after), Patches(before, entry, after, previous)
    named = () if kinds else singled_out(entry)
    found: dict[Hashable, Delivery[R]] = {}
    for recipient, viewer in readers:
        shift = patches.shift(viewer) if recipient.is_lean else None
        if kinds:
            personal: Json = {}
            alike: Hashable = kinds == 2 and viewer.is_gm
        else:
            personal = patches.personal(viewer)
            viewer = viewer if viewer.id in named or viewer.member in named else viewer.anonymous()
            alike = viewer.id, viewer.is_gm, orjson.dumps(personal)
        if (delivery := found.get(key := (alike, recipient.language, shift))) is None:
            delivery = found[key] = Delivery(entry, patches, viewer, recipient.language, shift, personal)
        delivery.recipients.append(recipient)
    return list(found.values())
