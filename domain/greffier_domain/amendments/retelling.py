"""Keeping the log true: which standing entries read otherwise once an earlier one is amended."""

from collections.abc import Callable
from functools import partial

from greffier_domain.amendments.timeline import Timeline
from greffier_domain.events import EventRecord
from greffier_domain.journal.amending import Retold, Standing, Step, amendment_of
from greffier_domain.journal.comparing import comparable_result
from greffier_domain.journal.mentions import Mentions
from greffier_domain.support.merge import Json

Told = tuple[Json, tuple[EventRecord, ...] | None]
"""A result, and the events if they are not the entry's own."""


class Retelling:
    def __init__(self, timeline: Timeline, result_until_now: Callable[[Step], Json]) -> None:
        self._timeline = timeline
        self._result_until_now = result_until_now

    def retold(self, step: Step, standing: Standing, result: Json, mentions: Mentions) -> Retold | None:
        """For a step that stands, with the result that it now has. None if it reads as it did."""
        events = _other_events(step, standing)
        was, former_events = self._told(step.place, standing.shown) or (step.result, ())
        comparable = partial(comparable_result, self._timeline.games, step.rule)
        if events == former_events and (result == was or comparable(result) == comparable(was)):
            return None
        seq, sight = standing.shown, self._timeline.sight(standing.shown)
        return Retold(seq=seq, rule=step.rule, result=result, was=was, events=events, mentions=mentions, sight=sight)

    def result_of(self, step: Step, standing: Standing) -> Json:
        """For a step that is not decided again."""
        told = self._told(step.place, standing.shown)
        return told[0] if told and told[1] == _other_events(step, standing) else step.result

    def _told(self, place: int, shown: int) -> Told | None:
        """How the entry reads until now. None if only an amendment of format 1, which recorded nothing, could say."""
        timeline = self._timeline
        if timeline.has_every_account:
            if retold := timeline.retold.get(shown):
                return retold.result, retold.events
            entry = timeline.entries[shown]
            amendment = amendment_of(entry)
            return (amendment.steps[0].result if amendment else entry.result), None
        standing = timeline.standing(place)
        step = timeline.step(place, standing) if standing.shown == shown else None
        return (self._result_until_now(step), _other_events(step, standing)) if step else None


def _other_events(step: Step, standing: Standing) -> tuple[EventRecord, ...] | None:
    return step.events if standing.is_carried else None
