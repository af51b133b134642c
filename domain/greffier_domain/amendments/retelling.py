"""Keeping the log true: which standing entries read otherwise once an earlier one is amended."""

from collections.abc import Callable
from functools import partial

from greffier_domain.amendments.timeline import Timeline
from greffier_domain.events import EventRecord
from greffier_domain.journal.amending import Occupant, PlayedCommand, Retold, amendment_of
from greffier_domain.journal.comparing import comparable_result
from greffier_domain.journal.mentions import Mentions
from greffier_domain.support.merge import Json

Told = tuple[Json, tuple[EventRecord, ...] | None]
"""A result, and the events if they are not the entry's own."""


class Retelling:
    def __init__(self, timeline: Timeline, result_until_now: Callable[[PlayedCommand], Json]) -> None:
        self._timeline = timeline
        self._result_until_now = result_until_now

    def retold(self, played: PlayedCommand, occupant: Occupant, result: Json, mentions: Mentions) -> Retold | None:
        """For a command that stands, with the result that it now has. None if it reads as it did."""
        events = _other_events(played, occupant)
        was, former_events = self._told(played.place, occupant.shown) or (played.result, ())
        comparable = partial(comparable_result, self._timeline.games, played.rule)
        if events == former_events and (result == was or comparable(result) == comparable(was)):
            return None
        seq, sight = occupant.shown, self._timeline.sight(occupant.shown)
        return Retold(seq=seq, rule=played.rule, result=result, was=was, events=events, mentions=mentions, sight=sight)

    def result_of(self, played: PlayedCommand, occupant: Occupant) -> Json:
        """For a command that is not decided again."""
        told = self._told(played.place, occupant.shown)
        return told[0] if told and told[1] == _other_events(played, occupant) else played.result

    def _told(self, place: int, shown: int) -> Told | None:
        """How the entry reads until now. None if only an amendment of format 1, which recorded nothing, could say."""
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
