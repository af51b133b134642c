"""Where each session begins and ends, by the entries that stand."""

from collections.abc import Iterable, Iterator

from greffier_domain.commands.story import SessionStarted
from greffier_domain.journal.amending import PlayedCommand, amendment_of
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import History, bounds_a_session
from greffier_domain.support.merge import Json


def session_spans(history: History, seqs: Iterable[int]) -> Iterator[Json]:
    """Oldest first, each with its first and last seq. `seqs` has at least the entries that bound one, in order."""
    current: Json = {}
    for entry in (next(history.entries(seq, seq)) for seq in seqs):
        played = _now_in_its_place(entry, history) if bounds_a_session(entry) else None
        for event in played.loaded_events(history.games) if played else ():
            if current:
                yield current | {"last": entry.seq - isinstance(event, SessionStarted)}
            current = {}
            if isinstance(event, SessionStarted):
                current = {"id": event.session, "title": event.title, "at": entry.at, "first": entry.seq}
    if current:
        yield current | {"last": history.seq}


def _now_in_its_place(entry: Entry, history: History) -> PlayedCommand | None:
    occupants = [mark.standing for mark in history.marks(entry.seq) if mark.standing]
    stored_in = occupants[-1].stored_in if occupants else entry.seq
    if stored_in in (0, entry.seq):
        return PlayedCommand.of(entry) if stored_in else None
    amendment = amendment_of(next(history.entries(stored_in, stored_in)))
    return next(played for played in amendment.steps if played.place == entry.seq) if amendment else None
