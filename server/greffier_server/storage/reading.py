"""Pages of the log and a sheet's history, as one viewer reads them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import orjson

from greffier_domain.aggregates.character import Character
from greffier_domain.aggregates.stream import VERSIONS_PER_ENTRY
from greffier_domain.journal.entry import Entry
from greffier_domain.keys import Key
from greffier_domain.support.merge import Json
from greffier_domain.support.names import fold
from greffier_domain.text import Language
from greffier_projections.views.entries import entry_view
from greffier_projections.views.sheet_history import Moment, history_item
from greffier_projections.visibility import Viewer
from greffier_server.storage.journal import Journal

_CHUNK = 200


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
        wanted = (self.session, self.character, self.type, self.duel, self.author)
        return all(value.encode(errors="replace") in line for value in wanted if value)

    def matches(self, view: Json) -> bool:
        if view.get("hidden"):
            return self == NO_FILTERS
        mentions = (
            orjson.dumps([view["command"]["args"], view["events"]]).decode() if self.character or self.duel else ""
        )
        types = (view["command"]["type"], view.get("rule"), *(event["type"] for event in view["events"]))
        return (
            self.session in (None, view.get("session"))
            and self.author in (None, view["author"], view.get("on_behalf_of"))
            and self.type in (None, *types)
            and all(f'{wanted}"' in mentions for wanted in (self.character, self.duel) if wanted)
            and (not self.text or fold(self.text) in fold(view["text"]))
        )


NO_FILTERS = Filters()


@dataclass(frozen=True, slots=True)
class Reader:
    journal: Journal
    viewer: Viewer
    language: Language

    def view(self, entry: Entry) -> Json:
        return entry_view(entry, self.viewer, self.language, self.journal.marks(entry.seq))

    def views(
        self, after: int = 0, before: int | None = None, filters: Filters = NO_FILTERS, *, backwards: bool = False
    ) -> Iterator[Json]:
        first, last = after + 1, self.journal.seq if before is None else before - 1
        if filters.session:
            span = next((found for found in self.journal.sessions() if found["id"] == filters.session), None)
            first, last = (max(first, span["first"]), min(last, span["last"])) if span else (1, 0)
        lines = filter(filters.may_match, self.journal.lines(first, last, backwards=backwards))
        while entries := [Entry.from_line(line, self.journal.games) for line in islice(lines, _CHUNK)]:
            marks = self.journal.marks_of(entry.seq for entry in entries)
            views = (entry_view(entry, self.viewer, self.language, marks.get(entry.seq, ())) for entry in entries)
            yield from filter(filters.matches, views)

    def page(self, after: int | None, before: int | None, limit: int, filters: Filters = NO_FILTERS) -> Json:
        backwards = after is None and before is not None
        views = list(islice(self.views(after or 0, before, filters, backwards=backwards), limit + 1))
        return {"entries": views[:limit][:: -1 if backwards else 1], "more": len(views) > limit}

    def hidden_among(self, characters: Iterable[str]) -> set[str]:
        """Those whose sheets the viewer may not see, including any that have left the table."""
        states = {key: self.journal.part(Character, Key.character(key)).current for key in characters}
        return {key for key, state in states.items() if state and not self.viewer.sees_sheet(state)}

    def sheet_history(self, character: str, field: str | None, before: int | None = None) -> Iterator[Json]:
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
