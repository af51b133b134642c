"""One pass along a timeline, with some entries struck out or replaced. It can resume when new entries arrive.

Each command is decided again with its own dice. It stays if it gives the same events, and is carried over if it gives
others but answers the same thing. It goes if the rules refuse it, if it lacks a die, or if it answers something else.
"""

from bisect import insort
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from typing import Literal, NamedTuple, Self

from greffier_domain.amendments.answering import NamedIds
from greffier_domain.amendments.redeciding import Decided, Redecider
from greffier_domain.amendments.retelling import Retelling
from greffier_domain.amendments.timeline import EMPTY, Timeline
from greffier_domain.events import Event
from greffier_domain.journal.amending import Occupant, PlayedCommand, Retold, newly_cut_short
from greffier_domain.journal.mentions import Mentions, ids_in
from greffier_domain.journal.world import fold
from greffier_domain.state import Caution, States

OWN_SEQ = 2**62
"""In an `Occupant`, the amendment that is being made. Its real seq is only known when it is stored."""


class Replayed(NamedTuple):
    """What becomes of the command at one place, once it is decided again."""

    fate: Literal["stays", "carried", "dropped"]
    events: Sequence[Event] = ()
    decided: Decided | None = None
    """None unless the place has a command that stands, and that was decided again."""


class Replay:
    def __init__(self, timeline: Timeline, rules: Redecider, drop: Collection[int]) -> None:
        """`drop` holds entries that go even if they could stand."""
        self._timeline = timeline
        self._rules = rules
        self._drop = frozenset(drop)
        self._retelling = Retelling(timeline, rules.result_until_now)
        self._new_turns: set[str] = set()
        """The ids of duel turns that a different entry now begins."""
        self.place = timeline.start
        """The next place to replay."""
        self.states = dict(timeline.base.states)
        self.changes: dict[int, Occupant] = {}
        self.decided_again: list[PlayedCommand] = []
        self.retold: list[Retold] = []
        self.hidden_read: set[str] = set()
        self.follows_newer_rules = False
        self.dependants: list[int] = []
        self.affected: set[int] = set()
        """The standing entries that the amendment strikes out or retells."""
        self.under_older_rules: set[int] = set()

    def fork(self) -> Self:
        """An independent copy, at the same place."""
        fork = copy(self)
        vars(fork).update({name: copy(held) for name, held in vars(self).items() if type(held) in (dict, list, set)})
        return fork

    def ahead(self) -> Iterator[int]:
        """The places from here to the head."""
        while self.place in self._timeline.places:
            yield self.place
            self.place += 1

    def occupant(self, place: int) -> Occupant:
        return self._timeline.occupant(place, self.changes)

    def played_at(self, place: int) -> PlayedCommand | None:
        return self.with_its_dice(place, self.occupant(place))

    def with_its_dice(self, place: int, occupant: Occupant) -> PlayedCommand | None:
        """The command in force, with all the dice that it drew, even if it was since carried over with fewer."""
        played = self._timeline.played_at(place, occupant)
        first = self._timeline.played_at(place, occupant.but(stored_in=occupant.shown)) if occupant.is_carried else None
        return played.but(dice=first.dice) if played and first else played

    def is_asked_to_drop(self, place: int) -> bool:
        return self._timeline.occupant(place).shown in self._drop

    def skip_to(self, first: int) -> None:
        """Apply the recorded events up to `first`, the earliest place that changes, without deciding anything again."""
        for place in range(self.place, first):
            fold(self.states, self._timeline.events(place, self._timeline.occupant(place)))
        self.place = max(self.place, first)

    def run(self) -> None:
        """Replay up to the latest entry."""
        for place in self.ahead():
            played = self.played_at(place)
            fate, events, decided = replayed = self.try_place(place, played, self.states)
            if played:
                self.note(played, replayed, self.states)
                if fate == "carried":
                    assert decided
                    self.adopt(played, decided, at=len(self.decided_again))
                    played, self.changes[place] = decided.played, self.occupant(place).but(stored_in=OWN_SEQ)
                if fate == "dropped":
                    self.strike_out(place)
                else:
                    self.retell(played, decided)
            fold(self.states, events)

    def try_place(self, place: int, played: PlayedCommand | None, states: States) -> Replayed:
        occupant = self.occupant(place)
        recorded = self._timeline.events(place, occupant)
        if played is None:
            return Replayed("stays", recorded)
        if self.is_asked_to_drop(place) or not self._has_its_premise(played, states):
            return Replayed("dropped")
        decided = self._rules.attempt(played, states, occupant.shown)
        if decided and decided.gives(recorded, self._timeline.games):
            return Replayed("stays", recorded, decided)
        if self._stands_as_played(played, states):
            return Replayed("stays", recorded)
        if decided and self._may_carry(played, recorded, decided):
            return Replayed("carried", decided.outcome.events, decided)
        return Replayed("dropped")

    def note(self, played: PlayedCommand, replayed: Replayed, states: States) -> None:
        """Note whether the preview must list a command, and which duel turns it now begins."""
        occupant, decided = self.occupant(played.place), replayed.decided
        if decided and (replayed.fate == "carried" or played.place in self.changes):
            self.note_turns(decided)
        if occupant.shown != self._timeline.occupant(played.place).shown:
            return
        if replayed.fate != "stays" and self._is_older(played, occupant, states):
            self.under_older_rules.add(occupant.shown)
        if replayed.fate != "stays" or (
            decided and decided.played.result != self._retelling.result_of(played, occupant)
        ):
            self.affected.add(occupant.shown)

    def note_turns(self, decided: Decided) -> None:
        if begun := NamedIds.by(decided.outcome.events).turns & decided.outcome.table.ids_made:
            place = decided.played.place
            self._new_turns |= begun - NamedIds.by(self._timeline.events(place, self._timeline.occupant(place))).turns

    def cut_short(self, played: PlayedCommand, decided: Decided) -> list[Caution]:
        """The warnings of unfinished business that a command gains through the amendment."""
        return newly_cut_short(self._retelling.result_of(played, self.occupant(played.place)), decided.played.result)

    def retell(self, played: PlayedCommand, decided: Decided | None) -> None:
        """Note a command's new result or events. A change of rules alone never gives it a new result."""
        occupant = self.occupant(played.place)
        result = self._retelling.result_of(played, occupant)
        if decided and decided.played.result != result and not self._stands_as_played(played, self.states):
            result = decided.played.result
        if retold := self._retelling.retold(
            played, occupant, result, decided.outcome.mentions if decided else Mentions()
        ):
            self.retold.append(retold)

    def adopt(self, former: PlayedCommand, decided: Decided, *, at: int) -> None:
        self.decided_again.insert(at, decided.played)
        self.hidden_read |= decided.outcome.table.hidden_read
        self.follows_newer_rules |= self._is_older(former, self._timeline.occupant(former.place), self.states)

    def strike_out(self, place: int) -> None:
        shown = self.occupant(place).shown
        self.changes[place] = self.changes[shown] = EMPTY
        if lost := self._timeline.occupant(place).shown:
            self.changes[lost] = EMPTY
            if lost != self._timeline.target.seq:
                insort(self.dependants, lost)

    def _has_its_premise(self, played: PlayedCommand, states: States) -> bool:
        return self._rules.has_its_premise(played, states, is_coming_back=played.place in self.changes)

    def _may_carry(self, played: PlayedCommand, recorded: Sequence[Event], decided: Decided) -> bool:
        """Whether its new events respond to the same rolls and turns as its recorded ones."""
        own = ids_in(played.args) | decided.outcome.table.ids_made
        was, now = NamedIds.by(recorded).less(own), NamedIds.by(decided.outcome.events).less(own)
        if not (was.things <= now.things and was.turns <= now.turns):
            was = was.less(self._rules.ids_made(played, is_coming_back=played.place in self.changes))
        is_same_turn = was.turns == now.turns or (len(was.turns) == len(now.turns) and now.turns <= self._new_turns)
        return was.things == now.things and is_same_turn

    def _is_older(self, played: PlayedCommand, occupant: Occupant, states: States) -> bool:
        return self._timeline.is_under_older_rules(played, occupant.stored_in, states)

    def _stands_as_played(self, played: PlayedCommand, states: States) -> bool:
        """Whether it was played under older rules and read no state that has changed, so that it stays as recorded."""
        is_older = self._is_older(played, self.occupant(played.place), states)
        return is_older and self._rules.reads_the_same_states(
            played, states, is_coming_back=played.place in self.changes
        )
