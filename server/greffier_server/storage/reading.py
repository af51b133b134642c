"""Pages of the log and a sheet's history, as one viewer reads them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import orjson

from greffier_domain.aggregates.character import Character
from greffier_domain.aggregates.stream import VERSIONS_PER_ENTRY
from greffier_domain.commands.amendments import Correct, Reroll, Undo
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import Mark
from greffier_domain.keys import Key
from greffier_domain.state import CharacterState
from greffier_domain.support.merge import Json
from greffier_domain.support.names import fold
from greffier_domain.text import Language
from greffier_projections.views.entries import entry_view
from greffier_projections.views.sheet_history import Field, Moment, history_item
from greffier_projections.visibility import Viewer
from greffier_server.storage.journal import Journal, may_amend

_CHUNK = 200
_AMENDING = (Undo.type, Correct.type, Reroll.type)
_AMENDMENTS_FOLLOWED = 8


@dataclass(frozen=True, slots=True)
class Filters:
    session: str | None = None
    character: str | None = None
    type: str | None = None
    """A command's type, or an event's."""
    text: str | None = None
    duel: str | None = None
    author: str | None = None

    def may_match(self, line: bytes) -> bool:
        """A quick look at the stored bytes. It only ever saves work: `matches` decides, after redaction."""
        about = () if (self.character or self.duel) and may_amend(line) else (self.character, self.duel)
        return all(value.encode(errors="replace") in line for value in (self.type, self.author, *about) if value)

    def matches(self, view: Json, read: Callable[[int], Json]) -> bool:
        """All but `session`, which is a span. `read` gives the view of another entry."""
        if view.get("hidden"):
            return self == NO_FILTERS
        types = (view["command"]["type"], view.get("rule"), *(event["type"] for event in view["events"]))
        return (
            self.author in (None, view["author"], view.get("on_behalf_of"))
            and self.type in (None, *types)
            and (not self.text or fold(self.text) in fold(view["text"]))
            and all(_is_about(view, wanted, read) for wanted in (self.character, self.duel) if wanted)
        )


def _is_about(view: Json, wanted: str, read: Callable[[int], Json], depth: int = _AMENDMENTS_FOLLOWED) -> bool:
    """An amendment is also about whatever it moves, and whatever its target is about."""
    if view.get("hidden"):
        return False
    args, moved = view["command"]["args"], [each["on"] for each in view.get("moved", ())]
    if f'{wanted}"' in orjson.dumps([args, view["events"], moved]).decode():
        return True
    return (
        depth > 0 and view["command"]["type"] in _AMENDING and _is_about(read(args["entry"]), wanted, read, depth - 1)
    )


NO_FILTERS = Filters()


def marked(journal: Journal, lines: Iterable[bytes]) -> Iterator[tuple[Entry, Sequence[Mark]]]:
    """Stored entries with what later ones did to them, looked up a chunk at a time."""
    entries = (Entry.from_line(line, journal.games) for line in lines)
    while chunk := list(islice(entries, _CHUNK)):
        marks = journal.marks_to_read([entry.seq for entry in chunk])
        yield from ((entry, marks[entry.seq]) for entry in chunk)


@dataclass(frozen=True, slots=True)
class Reader:
    journal: Journal
    viewer: Viewer
    language: Language

    def view(self, entry: Entry) -> Json:
        return entry_view(entry, self.viewer, self.language, self.journal.marks_to_read([entry.seq])[entry.seq])

    def entry(self, seq: int) -> Json:
        return self.view(next(self.journal.entries(seq, seq)))

    def views(
        self, after: int = 0, before: int | None = None, filters: Filters = NO_FILTERS, *, backwards: bool = False
    ) -> Iterator[Json]:
        first, last = after + 1, self.journal.seq if before is None else before - 1
        if filters.session:
            span = next((found for found in self.journal.sessions() if found["id"] == filters.session), None)
            first, last = (max(first, span["first"]), min(last, span["last"])) if span else (1, 0)
        lines = filter(filters.may_match, self.journal.lines(first, last, backwards=backwards))
        views = (entry_view(entry, self.viewer, self.language, marks) for entry, marks in marked(self.journal, lines))
        yield from (view for view in views if filters.matches(view, self.entry))

    def page(self, after: int | None, before: int | None, limit: int, filters: Filters = NO_FILTERS) -> Json:
        backwards = after is None and before is not None
        views = list(islice(self.views(after or 0, before, filters, backwards=backwards), limit + 1))
        return {"entries": views[:limit][:: -1 if backwards else 1], "more": len(views) > limit}

    def character(self, character: str) -> CharacterState | None:
        """Even one that has left the table."""
        return self.journal.part(Character, Key.character(character)).current

    def sheet_history(self, character: str, field: Field | None, before: int | None = None) -> Iterator[Json]:
        """Newest first. It reads the character's own stream, backwards, a window at a time."""
        key, journal = Key.character(character), self.journal if before is None else self.journal.until(before - 1)
        while window := journal.stream(key, latest=_CHUNK):
            start = window[0].originator_version // VERSIONS_PER_ENTRY - 1
            moments: dict[int, Moment] = {}
            past = journal.until(start).part(Character, key)
            for seq, was, became in past.follow(journal.stream(key, after=start)):
                moments[seq] = Moment(moments[seq].before if seq in moments else was, became)
            for seq, moment in reversed(moments.items()):
                changes = moment.changes(self.viewer, field)
                entry = self.journal.entry(seq) if changes or not field else None
                if entry and (item := history_item(self.view(entry), changes)):
                    yield item
            journal = journal.until(start)
