"""Stretches of a stored journal, as the log, the statistics and the permalinks read them. Every call blocks."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from greffier_domain import limits
from greffier_domain.aggregates.character import Character
from greffier_domain.aggregates.stream import VERSIONS_PER_ENTRY
from greffier_domain.state import DuelState
from greffier_domain.support.keys import Key
from greffier_domain.support.merge import Json
from greffier_domain.text import Language
from greffier_projections.reports.log import Line, Log
from greffier_projections.views.erased import character_name
from greffier_projections.views.filters import Filters
from greffier_projections.visibility import Viewer
from greffier_server.protocol.problems import NOT_FOUND
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.queries.finding import Finder
from greffier_server.storage.queries.reading import Reader, marked


def read_log(
    log: Log,
    journal: Journal,
    span: range,
    filters: Filters,
    *,
    only: Container[int] | None = None,
    hidden: Container[int] = (),
    then: Sequence[int] = (),
) -> Iterator[Line]:
    """The lines of a span that pass the filters, or `only` those seqs. `then` adds later entries.

    `hidden` has the seqs that get a line even if the viewer may not read them.
    """
    if not span:
        return iter(())
    reader = Reader(journal, log.viewer, log.language)
    stored = chain(Finder(journal).lines(filters, span, with_roles=True), *(journal.lines(seq, seq) for seq in then))

    def keep(view: Json) -> bool:
        if view.get("hidden") and view["seq"] in hidden:
            return True
        return filters.matches(view, reader.entry) if only is None else view["seq"] in only

    return log.lines(span[0] - 1, marked(journal, stored), keep)


def find_session(journal: Journal, session: str) -> Json:
    if (found := Finder(journal).session(session)) is None:
        raise NOT_FOUND(what=f"session {session}")
    return found


@dataclass(frozen=True, slots=True)
class DuelRecord:
    states: dict[int, DuelState | None]
    """After each entry that changed it. None while its opening is undone."""
    names: dict[str, str]
    """Its fighters', by id."""

    @classmethod
    def read(cls, journal: Journal, duel: str, viewer: Viewer, language: Language) -> "DuelRecord":
        states: dict[int, DuelState | None] = {}
        state = None
        for recorded in journal.stream(Key.duel(duel)):
            evolved = recorded.event.evolve(state)
            state = evolved if isinstance(evolved, DuelState) else None
            states[recorded.originator_version // VERSIONS_PER_ENTRY] = state
        fighters = next((state.characters for state in reversed(states.values()) if state), ())
        characters = {key: found for key in fighters if (found := journal.part(Character, Key.character(key)).current)}
        if not states or not all(map(viewer.knows, characters.values())):
            raise NOT_FOUND(what=f"duel {duel[: limits.NAME_CHARS]}")
        return cls(states, {key: character_name(viewer.name_of(each), language) for key, each in characters.items()})
