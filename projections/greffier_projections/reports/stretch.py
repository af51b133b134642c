"""A stretch of the journal, such as a session, as it stands after the amendments that came later."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from greffier_domain import limits
from greffier_domain.amendments.states_read import StatesBefore
from greffier_domain.amendments.timeline import Timeline
from greffier_domain.journal.amending import amendment_of
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import Earlier, History
from greffier_domain.journal.world import World
from greffier_domain.refusals import Refused

Amendments = Callable[[int, int], Iterable[Entry]]
"""Gives those between two seqs."""


class Stretch:
    def __init__(self, history: History, span: range, until: int, amendments: Amendments) -> None:
        self._history = history
        self._span = span
        last = min(until, span[-1] + limits.UNDO_WINDOW_ENTRIES)
        self._revised = {
            entry.seq: [revision.seq for revision in amendment.revisions]
            for entry in amendments(span[0], last)
            if (amendment := amendment_of(entry))
        }

    @property
    def amended_by(self) -> list[int]:
        """The later entries that amend one of its own."""
        span = self._span
        return [by for by, seqs in self._revised.items() if by not in span and any(seq in span for seq in seqs)]

    def worlds(self) -> tuple[World, World]:
        """The worlds just before the stretch and at its end."""
        return self._world(self._span[0] - 1), self._world(self._span[-1])

    def _world(self, seq: int) -> World:
        world = self._history.world(seq)
        if last := max((by for by, seqs in self._revised.items() if min(seqs) <= seq < by), default=0):
            with suppress(Refused):  # One of format 1 may reach further back than an undo is now allowed to.
                timeline = Timeline(Earlier(self._history, last), last)
                states = StatesBefore(timeline, timeline.occupants).before(seq + 1)
                return world.with_states({key: state for key, state in states.items() if state.live})
        return world
