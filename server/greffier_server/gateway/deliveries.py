"""Entries on their way to a table's sockets. A frame is encoded once for all those who read the same thing."""

from collections import defaultdict, deque
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import orjson

from greffier_domain.journal.entry import Entry
from greffier_domain.support.merge import Json
from greffier_domain.support.pacing import give_way
from greffier_domain.text import Language
from greffier_projections.views.entries import entry_view
from greffier_projections.views.lean import LeanChange
from greffier_projections.visibility import Viewer, audiences, singled_out
from greffier_server.application.durable import Recorded
from greffier_server.gateway.layouts import Kept, Watchers
from greffier_server.gateway.patches import Patches


class Recipient(Protocol):
    language: Language
    is_lean: bool

    def push(self, frame: str) -> None: ...


Readers = Sequence[tuple[Recipient, Viewer]]


class Alike(NamedTuple):
    """Sockets with the same rank, language and kind of state. Most entries read the same to all of them."""

    readers: Readers
    recipients: Sequence[Recipient]


def classed(readers: Readers) -> list[Alike]:
    classes = defaultdict[Hashable, list[tuple[Recipient, Viewer]]](list)
    for recipient, viewer in readers:
        classes[viewer.is_staff, recipient.language, recipient.is_lean].append((recipient, viewer))
    return [Alike(each, [recipient for recipient, _ in each]) for each in classes.values()]


def frame(message: Json) -> str:
    return orjson.dumps(message).decode()


@dataclass(slots=True)
class _Delivery:
    """Sockets that all get the same frame."""

    viewer: Viewer
    reading: tuple[Hashable, Language]
    """The same for all who are told the entry in the same words."""
    change: LeanChange | None
    personal: Json
    recipients: list[Recipient]


class Deliveries:
    """A `Broadcast` to sockets. `patches` and `layouts` are those of the last entry, which the next one starts from."""

    def __init__(
        self, recorded: Recorded, classes: Sequence[Alike], watchers: Watchers[Recipient], last: "Deliveries | None"
    ) -> None:
        self._left, self._classes = deque(recorded if classes else ()), classes
        self._frames: list[tuple[str, list[Recipient]]] = []
        self._watchers = watchers
        self.patches: Patches | None = last.patches if last else None
        self.layouts: Kept | None = last.layouts if last and watchers.sockets else None

    @property
    def is_done(self) -> bool:
        return not self._left

    def encode(self) -> None:
        if self._frames or not self._left:
            return
        before, entry, after = self._left[0]
        patches = Patches(before, entry, after, self.patches)
        deliveries, frames = self._grouped(audiences(entry, before, after), entry, patches), []
        # What differs from one socket to the next is mostly the patch, so each view of the entry is kept.
        views: dict[Hashable, Json | orjson.Fragment] = {}
        for delivery in deliveries:
            give_way()
            if (view := views.get(delivery.reading)) is None:
                view = entry_view(entry, delivery.viewer, delivery.reading[1])
                if len(deliveries) > 1:
                    view = views[delivery.reading] = orjson.Fragment(orjson.dumps(view))
            fields = patches.fields(delivery.viewer, delivery.change, delivery.personal)
            frames.append((frame({"type": "entry", "entry": view, **fields}), delivery.recipients))
        if (watchers := self._watchers).sockets:
            layouts, changed = watchers.follow(before, after, patches.keys, self.layouts)
            if changed:
                frames = [each for told, sockets in frames for each in watchers.frames(told, sockets, changed)]
            self.layouts = layouts
        self._frames, self.patches = frames, None if entry.erases else patches  # They hold the world before it.

    def send(self) -> None:
        for told, recipients in self._frames:
            for recipient in recipients:
                recipient.push(told)
        if self._left:
            self._left.popleft()
        self._frames = []

    def _grouped(self, kinds: int, entry: Entry, patches: Patches) -> Collection[_Delivery]:
        """`kinds` is what `audiences` says of the entry."""
        named = () if kinds else singled_out(entry)
        found: dict[Hashable, _Delivery] = {}

        def add(viewer: Viewer, change: LeanChange | None, recipients: Sequence[Recipient]) -> None:
            language, personal = recipients[0].language, {}
            reader: Hashable = kinds == 2 and viewer.is_staff
            if not kinds:
                personal = patches.personal(viewer)
                viewer = viewer if viewer.id in named or viewer.member in named else viewer.anonymous()
                reader = viewer.id, viewer.is_staff
            if delivery := found.get(key := (reader, language, change, orjson.dumps(personal) if personal else b"")):
                delivery.recipients += recipients
            else:
                found[key] = _Delivery(viewer, (reader, language), change, personal, [*recipients])

        for readers, recipients in self._classes:
            first, viewer = readers[0]
            is_crowded = first.is_lean and patches.change(viewer) is not None
            if kinds and not is_crowded:
                add(viewer, None, recipients)
            else:
                for recipient, viewer in readers:
                    add(viewer, patches.change(viewer) if is_crowded else None, [recipient])
        return found.values()
