"""The states that an entry read.

A command that was played under older rules cannot be decided again. It stands only if those states are unchanged.
"""

from collections.abc import Iterator, Mapping

from greffier_domain.amendments.timeline import Timeline
from greffier_domain.journal.amending import Occupant
from greffier_domain.journal.world import fold
from greffier_domain.state import State, States
from greffier_domain.support.keys import Key


class StatesBefore:
    """The state just before each place, given what occupies each earlier one. It is quickest when asked in order."""

    def __init__(self, timeline: Timeline, occupants: Mapping[int, Occupant]) -> None:
        self._timeline = timeline
        self._occupants = occupants
        self._place, self._states = timeline.start, dict(timeline.base.states)

    def shown(self, place: int) -> int:
        return self._occupants[place].shown if place in self._occupants else place

    def before(self, place: int) -> States:
        if place < self._place:
            self._place, self._states = self._timeline.start, dict(self._timeline.base.states)
        for passed in range(self._place, place):
            occupant = self._occupants.get(passed) or Occupant(shown=passed, stored_in=passed)
            fold(self._states, self._timeline.events(passed, occupant))
        self._place = place
        return self._states


class Watched(Mapping[Key, State]):
    """States that note which of them a command looks at."""

    def __init__(self, states: States) -> None:
        self._states = states
        self.read: set[Key] = set()

    def __getitem__(self, key: Key) -> State:
        self.read.add(key)
        return self._states[key]

    def __iter__(self) -> Iterator[Key]:
        self.read.update(self._states)
        return iter(self._states)

    def __len__(self) -> int:
        return len(self._states)
