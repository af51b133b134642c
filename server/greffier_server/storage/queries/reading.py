"""Pages of the log and a sheet's history, as one viewer reads them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from greffier_domain.aggregates.character import Character
from greffier_domain.aggregates.stream import SNAPSHOT_INTERVAL, VERSIONS_PER_ENTRY
from greffier_domain.events import Renaming, SheetEvent
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import Mark, shown_at
from greffier_domain.state import CharacterState
from greffier_domain.support.keys import Key
from greffier_domain.support.merge import Json
from greffier_domain.text import Language
from greffier_projections.views.entries import entry_view
from greffier_projections.views.filters import NO_FILTERS, Filters
from greffier_projections.views.moved import moved_by_any
from greffier_projections.views.sheet_history import Field, Moment, history_item
from greffier_projections.visibility import Viewer
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.engine.slices import batched
from greffier_server.storage.queries.finding import Finder

_CHUNK = 200


def marked(journal: Journal, lines: Iterable[bytes], chunk: int = _CHUNK) -> Iterator[tuple[Entry, Sequence[Mark]]]:
    """Stored entries with what later ones did to them, looked up a chunk at a time."""
    entries = (Entry.from_line(line, journal.games) for line in lines)
    for some in batched(entries, min(chunk, _CHUNK)):
        marks = journal.marks_to_read([entry.seq for entry in some])
        yield from ((entry, marks[entry.seq]) for entry in some)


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
        self,
        after: int = 0,
        before: int | None = None,
        filters: Filters = NO_FILTERS,
        *,
        backwards: bool = False,
        wanted: int = _CHUNK,
    ) -> Iterator[Json]:
        """`wanted` is how many the caller expects to take."""
        finder, span = Finder(self.journal), range(after + 1, self.journal.seq + 1 if before is None else before)
        if filters.session:
            session = finder.session(filters.session) or {"first": 1, "last": 0}
            span = range(max(span.start, session["first"]), min(span.stop, session["last"] + 1))
        for entry, marks in marked(self.journal, finder.lines(filters, span, backwards=backwards), wanted):
            if filters.matches(view := entry_view(entry, self.viewer, self.language, marks), self.entry):
                yield view

    def page(self, after: int | None, before: int | None, limit: int, filters: Filters = NO_FILTERS) -> Json:
        backwards = after is None and before is not None
        views = list(islice(self.views(after or 0, before, filters, backwards=backwards, wanted=limit + 1), limit + 1))
        return {"entries": views[:limit][:: -1 if backwards else 1], "more": len(views) > limit}

    def character(self, character: str) -> CharacterState | None:
        """A character's state, even if it has left play."""
        return self.journal.part(Character, Key.character(character)).current

    def sheet_history(
        self, character: str, field: Field | None, before: int | None = None, *, named_at: int | None = None
    ) -> Iterator[Json]:
        """Newest first. A field is followed back through the names that it had, from the one that it has `named_at`."""
        renamings, stop = self._renamings(character), self.journal.seq + 1 if before is None else before
        for seq, renaming in renamings.items():
            if not field or (named_at is not None and seq > named_at):
                continue
            if (path := renaming.former_path(field.path)) != field.path:
                yield from self._changes(character, field, range(seq, stop), renamings, new_name_at=seq)
                then = self.journal.until(seq - 1).part(Character, Key.character(character)).current
                field, stop = Field.of(path, then, self.viewer), min(stop, seq)
        yield from self._changes(character, field, range(1, stop), renamings)

    def _changes(
        self, character: str, field: Field | None, span: range, renamings: dict[int, Renaming], new_name_at: int = 0
    ) -> Iterator[Json]:
        key, moments = Key.character(character), dict[int, Moment]()
        for seq in Finder(self.journal).touching(character, field, span):
            if seq not in moments:
                moments = _moments_until(self.journal.until(seq), key)
            moment = moments[seq].under(renamings[seq]) if seq in renamings else moments[seq]
            changes = moment.changes(self.viewer, field)
            if changes or not field or (seq == new_name_at and moments[seq].changes(self.viewer, field)):
                moved = moment.moved(key, self.journal.games, self.viewer, self.language, field)
                if item := history_item(self.entry(seq), changes, moved):
                    yield item

    def _renamings(self, character: str) -> dict[int, Renaming]:
        """Those that stand, by entry, newest first."""
        found, state = dict[int, Renaming](), self.character(character)
        events = self.journal.games.needed(state.system).events if state else {}
        for name, kind in events.items():
            if issubclass(kind, SheetEvent) and kind.renaming is not SheetEvent.renaming:
                lines = Finder(self.journal).lines(
                    Filters(character=character, type=name), range(1, self.journal.seq + 1)
                )
                for entry in (Entry.from_line(line, self.journal.games) for line in lines):
                    for event in entry.loaded_events if shown_at(entry.seq, self.journal) == entry.seq else ():
                        if isinstance(event, kind) and event.on.id == character and (renaming := event.renaming()):
                            found[entry.seq] = renaming
        return dict(sorted(found.items(), reverse=True))

    def moved(self, seq: int) -> Json:
        """The values that an entry changed when it was played."""
        entry, before = next(self.journal.entries(seq, seq)), self.journal.world(seq - 1)
        listed, more = moved_by_any(entry, before, self.viewer, self.language)
        return {"moved": [each.dump() for each in listed]} | ({"moved_more": more} if more else {})


def _moments_until(journal: Journal, key: Key) -> dict[int, Moment]:
    """A character at its latest entries, from its own stream."""
    start = journal.stream(key, latest=SNAPSHOT_INTERVAL)[0].originator_version // VERSIONS_PER_ENTRY - 1
    moments: dict[int, Moment] = {}
    for seq, was, became in journal.until(start).part(Character, key).follow(journal.stream(key, after=start)):
        moments[seq] = Moment(moments[seq].before if seq in moments else was, became)
    return moments
