"""Finding the standing entries whose result or events an amendment changes, so that the log shows the new ones."""

from collections.abc import Callable
from functools import partial

from greffier_domain.amendments.timeline import Timeline
from greffier_domain.events import EventRecord
from greffier_domain.journal.amending import Occupant, PlayedCommand, Retold, amendment_of
from greffier_domain.journal.comparing import comparable_result
from greffier_domain.journal.mentions import Mentions
from greffier_domain.support.merge import Json

Reading = tuple[Json, tuple[EventRecord, ...] | None]
"""A result, and the events if they are not the entry's own."""


class Retelling:
    def __init__(self, timeline: Timeline, result_until_now: Callable[[PlayedCommand], Json]) -> None:
        self._timeline = timeline
        self._result_until_now = result_until_now

    def retold(self, played: PlayedCommand, occupant: Occupant, result: Json, mentions: Mentions) -> Retold | None:
        """What to record of a standing command, given its new result. None if the log already shows just that."""
        events = _other_events(played, occupant)
        was, former_events = self._current_reading(played.place, occupant.shown) or (played.result, ())
        comparable = partial(comparable_result, self._timeline.games, played.rule)
        if events == former_events and (result == was or comparable(result) == comparable(was)):
            return None
        seq, sight = occupant.shown, self._timeline.sight(occupant.shown)
        return Retold(seq=seq, rule=played.rule, result=result, was=was, events=events, mentions=mentions, sight=sight)

    def result_of(self, played: PlayedCommand, occupant: Occupant) -> Json:
        """The result that the log shows for a command, without deciding it again."""
        reading = self._current_reading(played.place, occupant.shown)
        return reading[0] if reading and reading[1] == _other_events(played, occupant) else played.result

    def _current_reading(self, place: int, shown: int) -> Reading | None:
        """What the log shows for an entry before this amendment.

        None if that is unknown, because an amendment of format 1 did not record it.
        """
        timeline = self._timeline
        if timeline.has_every_diff:
            if retold := timeline.retold.get(shown):
                return retold.result, retold.events
            entry = timeline.entries[shown]
            amendment = amendment_of(entry)
            return (amendment.steps[0].result if amendment else entry.result), None
        occupant = timeline.occupant(place)
        played = timeline.played_at(place, occupant) if occupant.shown == shown else None
        return (self._result_until_now(played), _other_events(played, occupant)) if played else None


def _other_events(played: PlayedCommand, occupant: Occupant) -> tuple[EventRecord, ...] | None:
    return played.events if occupant.is_carried else None
