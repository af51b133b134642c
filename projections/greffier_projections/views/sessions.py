"""Where each session begins and ends, and its summary, by the entries that stand."""

from collections.abc import Iterable, Iterator

from greffier_domain.commands.sessions import SessionEnded, SessionStarted, SessionSummarised
from greffier_domain.journal.history import History, session_commands, shown_at, sight_now
from greffier_domain.support.merge import Json
from greffier_projections.visibility import Viewer


def session_spans(history: History, seqs: Iterable[int] | None = None) -> Iterator[Json]:
    """Oldest first, each with its first and last seq. `seqs` has at least the entries that bound one, in order."""
    current: Json = {}
    for entry, played in session_commands(history, seqs):
        for event in played.loaded_events(history.games):
            if current and isinstance(event, SessionStarted | SessionEnded):
                yield current | {"last": entry.seq - isinstance(event, SessionStarted)}
                current = {}
            if isinstance(event, SessionStarted):
                current = {"id": event.session, "title": event.title, "at": entry.at, "first": entry.seq}
    if current:
        yield current | {"last": history.seq}


def summaries(history: History, viewer: Viewer) -> dict[str, Json]:
    """By session, the latest that the viewer may read, with the entry that tells it."""
    found: dict[str, Json] = {}
    for entry, played in session_commands(history):
        for event in played.loaded_events(history.games):
            if not isinstance(event, SessionSummarised):
                continue
            seq = shown_at(entry.seq, history)
            if viewer.sees(sight_now(played.sight, history.marks(seq))):
                text = viewer.within(seq).mask(event.summary)
                found[event.session] = {"summary": text, "summary_seq": seq} if text else {}
    return found


def summary_of(session: str, history: History, viewer: Viewer) -> str:
    return str(summaries(history, viewer).get(session, {}).get("summary", ""))


def sessions_view(history: History, viewer: Viewer) -> list[Json]:
    told = summaries(history, viewer)
    return [viewer.mask(span) | told.get(span["id"], {}) for span in session_spans(history)]
