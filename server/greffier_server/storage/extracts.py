"""Stretches of a stored journal, as the log, the statistics and the permalinks read them. All of it blocks."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from greffier_domain import limits
from greffier_domain.aggregates.character import Character
from greffier_domain.aggregates.stream import VERSIONS_PER_ENTRY
from greffier_domain.journal.entry import Entry
from greffier_domain.keys import Key
from greffier_domain.state import DuelState
from greffier_domain.support.merge import Json
from greffier_projections.reports.log import Line, Log, Marked
from greffier_projections.reports.seating import Seating
from greffier_projections.visibility import Viewer
from greffier_server.protocol.problems import NOT_FOUND
from greffier_server.storage.journal import Journal
from greffier_server.storage.reading import Filters

_CHUNK = 200


def marked(journal: Journal, lines: Iterable[bytes]) -> Iterator[Marked]:
    """Stored entries with what later ones did to them, looked up a chunk at a time."""
    entries = (Entry.from_line(line, journal.games) for line in lines)
    while chunk := list(islice(entries, _CHUNK)):
        marks = journal.marks_of(entry.seq for entry in chunk)
        yield from ((entry, marks.get(entry.seq, ())) for entry in chunk)


def read_log(
    log: Log, journal: Journal, span: range, filters: Filters, keep: Callable[[Json], bool] | None = None
) -> Iterator[Line]:
    if not span:
        return iter(())
    stored = (line for line in journal.lines(span[0], span[-1]) if filters.may_match(line) or Seating.may_follow(line))
    return log.lines(span[0] - 1, marked(journal, stored), keep or filters.matches)


def find_session(journal: Journal, session: str) -> Json:
    found = next((found for found in journal.sessions() if found["id"] == session), None)
    if found is None:
        raise NOT_FOUND(what=f"session {session}")
    return found


@dataclass(frozen=True, slots=True)
class DuelRecord:
    states: dict[int, DuelState | None]
    """After each entry that changed it. None while its opening is undone."""
    names: dict[str, str]
    """Its fighters', by id."""

    @classmethod
    def read(cls, journal: Journal, duel: str, viewer: Viewer) -> "DuelRecord":
        states: dict[int, DuelState | None] = {}
        state = None
        for recorded in journal.stream(Key.duel(duel)):
            evolved = recorded.event.evolve(state)
            state = evolved if isinstance(evolved, DuelState) else None
            states[recorded.originator_version // VERSIONS_PER_ENTRY] = state
        if not states:
            raise NOT_FOUND(what=f"duel {duel[: limits.NAME_CHARS]}")
        fighters = next((state.characters for state in reversed(states.values()) if state), ())
        characters = {key: journal.part(Character, Key.character(key)).current for key in fighters}
        return cls(states, {key: viewer.mask(character.name) for key, character in characters.items() if character})
