"""One pass along a timeline, under changed standings. It can stop at the head, and go on when the head has moved.

Each step is decided again with its own dice. It stays if it gives the same events, and is carried over if it gives
others but answers the same thing. It goes if the rules refuse it, if it lacks a die, or if it answers something else.
"""

from bisect import insort
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from typing import Literal, NamedTuple, Self

from greffier_domain.amendments.answering import Named
from greffier_domain.amendments.redeciding import Decided, Redecider
from greffier_domain.amendments.retelling import Retelling
from greffier_domain.amendments.timeline import EMPTY, Timeline
from greffier_domain.events import Event
from greffier_domain.journal.amending import Retold, Standing, Step, newly_cut_short
from greffier_domain.journal.mentions import Mentions, ids_in
from greffier_domain.journal.world import fold
from greffier_domain.state import Caution, States

OWN_SEQ = 2**62
"""In a standing, the amendment itself. Its seq is only known once nothing more comes before it."""


class Passage(NamedTuple):
    """How play gets past one place."""

    fate: Literal["stays", "carried", "dropped"]
    events: Sequence[Event] = ()
    decided: Decided | None = None
    """None unless the place has a step that stands, and that was decided again."""


class Replay:
    def __init__(self, timeline: Timeline, rules: Redecider, drop: Collection[int]) -> None:
        """`drop` holds entries that go even if they could stand."""
        self._timeline = timeline
        self._rules = rules
        self._drop = frozenset(drop)
        self._retelling = Retelling(timeline, rules.result_until_now)
        self._new_turns: set[str] = set()
        """Those that begin in another entry than they did."""
        self.place = timeline.start
        """The next one to pass."""
        self.states = dict(timeline.base.states)
        self.changes: dict[int, Standing] = {}
        self.steps: list[Step] = []
        self.retold: list[Retold] = []
        self.hidden_read: set[str] = set()
        self.follows_newer_rules = False
        self.dependants: list[int] = []
        self.affected: set[int] = set()
        """The entries that stand now, and that go or read otherwise."""
        self.under_older_rules: set[int] = set()

    def fork(self) -> Self:
        """One that goes on from here by itself."""
        fork = copy(self)
        vars(fork).update({name: copy(held) for name, held in vars(self).items() if type(held) in (dict, list, set)})
        return fork

    def ahead(self) -> Iterator[int]:
        """The places from here to the head."""
        while self.place in self._timeline.places:
            yield self.place
            self.place += 1

    def standing(self, place: int) -> Standing:
        return self._timeline.standing(place, self.changes)

    def step(self, place: int) -> Step | None:
        return self.with_its_dice(place, self.standing(place))

    def with_its_dice(self, place: int, standing: Standing) -> Step | None:
        """The step in force, with all the dice that it drew, even if it was since carried over with fewer."""
        step = self._timeline.step(place, standing)
        first = self._timeline.step(place, standing.but(stored_in=standing.shown)) if standing.is_carried else None
        return step.but(dice=first.dice) if step and first else step

    def is_asked_to_drop(self, place: int) -> bool:
        return self._timeline.standing(place).shown in self._drop

    def skip_to(self, first: int) -> None:
        """What comes before the first place that changes is taken as it stands."""
        for place in range(self.place, first):
            fold(self.states, self._timeline.events(place, self._timeline.standing(place)))
        self.place = max(self.place, first)

    def run(self) -> None:
        """Go on to the head."""
        for place in self.ahead():
            step = self.step(place)
            fate, events, decided = passage = self.passage(place, step, self.states)
            if step:
                self.note(step, passage, self.states)
                if fate == "carried":
                    assert decided
                    self.adopt(step, decided, at=len(self.steps))
                    step, self.changes[place] = decided.step, self.standing(place).but(stored_in=OWN_SEQ)
                if fate == "dropped":
                    self.strike_out(place)
                else:
                    self.retell(step, decided)
            fold(self.states, events)

    def passage(self, place: int, step: Step | None, states: States) -> Passage:
        standing = self.standing(place)
        recorded = self._timeline.events(place, standing)
        if step is None:
            return Passage("stays", recorded)
        if self.is_asked_to_drop(place) or not self._has_its_premise(step, states):
            return Passage("dropped")
        decided = self._rules.attempt(step, states, standing.shown)
        if decided and decided.gives(recorded, self._timeline.games):
            return Passage("stays", recorded, decided)
        if self._stands_as_played(step, states):
            return Passage("stays", recorded)
        if decided and self._may_carry(step, recorded, decided):
            return Passage("carried", decided.outcome.events, decided)
        return Passage("dropped")

    def note(self, step: Step, passage: Passage, states: States) -> None:
        """What a preview tells of a step, and what later steps need to know of it."""
        standing, decided = self.standing(step.place), passage.decided
        if decided and (passage.fate == "carried" or step.place in self.changes):
            self.note_turns(decided)
        if standing.shown != self._timeline.standing(step.place).shown:
            return
        if passage.fate != "stays" and self._is_older(step, standing, states):
            self.under_older_rules.add(standing.shown)
        if passage.fate != "stays" or (decided and decided.step.result != self._retelling.result_of(step, standing)):
            self.affected.add(standing.shown)

    def note_turns(self, decided: Decided) -> None:
        if begun := Named.by(decided.outcome.events).turns & decided.outcome.table.ids_made:
            place = decided.step.place
            self._new_turns |= begun - Named.by(self._timeline.events(place, self._timeline.standing(place))).turns

    def cut_short(self, step: Step, decided: Decided) -> list[Caution]:
        """What a step now leaves unfinished, and did not."""
        return newly_cut_short(self._retelling.result_of(step, self.standing(step.place)), decided.step.result)

    def retell(self, step: Step, decided: Decided | None) -> None:
        """Only what a step read may move its totals: a change of rules alone does not."""
        standing = self.standing(step.place)
        result = self._retelling.result_of(step, standing)
        if decided and decided.step.result != result and not self._stands_as_played(step, self.states):
            result = decided.step.result
        if retold := self._retelling.retold(
            step, standing, result, decided.outcome.mentions if decided else Mentions()
        ):
            self.retold.append(retold)

    def adopt(self, former: Step, decided: Decided, *, at: int) -> None:
        self.steps.insert(at, decided.step)
        self.hidden_read |= decided.outcome.table.hidden_read
        self.follows_newer_rules |= self._is_older(former, self._timeline.standing(former.place), self.states)

    def strike_out(self, place: int) -> None:
        shown = self.standing(place).shown
        self.changes[place] = self.changes[shown] = EMPTY
        if lost := self._timeline.standing(place).shown:
            self.changes[lost] = EMPTY
            if lost != self._timeline.target.seq:
                insort(self.dependants, lost)

    def _has_its_premise(self, step: Step, states: States) -> bool:
        return self._rules.has_its_premise(step, states, is_coming_back=step.place in self.changes)

    def _may_carry(self, step: Step, recorded: Sequence[Event], decided: Decided) -> bool:
        """Whether it answers the same thing."""
        own = ids_in(step.args) | decided.outcome.table.ids_made
        was, now = Named.by(recorded).less(own), Named.by(decided.outcome.events).less(own)
        if not (was.things <= now.things and was.turns <= now.turns):
            was = was.less(self._rules.ids_made(step, is_coming_back=step.place in self.changes))
        is_same_turn = was.turns == now.turns or (len(was.turns) == len(now.turns) and now.turns <= self._new_turns)
        return was.things == now.things and is_same_turn

    def _is_older(self, step: Step, standing: Standing, states: States) -> bool:
        return self._timeline.is_under_older_rules(step, standing.stored_in, states)

    def _stands_as_played(self, step: Step, states: States) -> bool:
        """One that was played under older rules does, if nothing that it read has changed."""
        is_older = self._is_older(step, self.standing(step.place), states)
        return is_older and self._rules.has_its_footing(step, states, is_coming_back=step.place in self.changes)
