"""A fresh campaign that plays the standing commands of a history, each in its place and with its own dice.

It learns what stands from what each amendment told the table, and not from the code that amends, so that a fault in
either shows as a difference.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from greffier_domain.amendments.redeciding import premise_of
from greffier_domain.dice import Dice, DieNeeded
from greffier_domain.events import Event
from greffier_domain.journal.amending import PlayedCommand, amendment_of
from greffier_domain.journal.deciding import Outcome, decide_again
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import History
from greffier_domain.journal.world import fold
from greffier_domain.refusals import Refused
from greffier_domain.state import States
from greffier_domain.table import Act
from greffier_kit.tabletop import GM


class Played(NamedTuple):
    seq: int
    stands: bool
    outcome: Outcome | None
    """None if the rules refuse it there, or if it lacks a die."""
    used_dice: bool
    premise: object


@dataclass
class _Step:
    """One place of a fresh campaign, and the steps that have been taken from there."""

    cause: PlayedCommand | Sequence[Event]
    """Held so that no other object takes its id."""
    played: Played | None
    states: States
    following: dict[tuple[int, bool, int], "_Step"] = field(default_factory=dict)
    """By seq, whether it stands, and the id of its cause."""


@dataclass
class FreshCampaign:
    campaign: str
    history: History
    permanent: dict[int, Sequence[Event]] = field(default_factory=dict)
    commands: dict[int, PlayedCommand] = field(default_factory=dict)
    """By the seq of the entry that tells each."""
    standing: set[int] = field(default_factory=set)
    start: _Step = field(default_factory=lambda: _Step((), None, {}))
    """Shared with its copies: those that begin with the same commands decide them only once."""
    states: States = field(default_factory=dict)
    """As far as `play` has gone."""

    def copy(self) -> Self:
        return replace(self, permanent=dict(self.permanent), commands=dict(self.commands), standing=set(self.standing))

    def follow(self, entry: Entry) -> None:
        amendment = amendment_of(entry)
        if not entry.games.command(entry.command.type).undoable:
            self.permanent[entry.seq] = entry.loaded_events
        elif amendment is None:
            self.commands[entry.seq] = PlayedCommand.of(entry)
        elif amendment.outcome:
            former = self.commands[amendment.entry]
            self.commands[entry.seq] = amendment.outcome.but(place=former.place, origin=former.origin, dice=entry.dice)
        if amendment:
            self.standing = self.standing.difference(entry.result["undone"]).union(entry.result.get("restored", ()))
        self.standing.add(entry.seq)

    def play(self, also_tried: Sequence[int] = ()) -> Iterator[Played]:
        """Entries in `also_tried` are decided in their places too, but change nothing."""
        last, self.states = self.start, self.start.states
        commands = {seq: self.commands[seq] for seq in self.standing.union(also_tried) if seq in self.commands}
        places = [(seq, True, seq) for seq in self.permanent]
        places += [(played.place, seq in self.standing, seq) for seq, played in commands.items()]
        for _, stands, seq in sorted(places):
            cause = self.permanent[seq] if seq in self.permanent else commands[seq]
            if (key := (seq, stands, id(cause))) not in last.following:
                last.following[key] = self._step(seq, stands, cause, last.states)
            step = last.following[key]
            if step.played:
                yield step.played
            if stands:
                last, self.states = step, step.states

    def _step(self, seq: int, stands: bool, cause: PlayedCommand | Sequence[Event], before: States) -> _Step:
        played, after = None, dict(before)
        if isinstance(cause, PlayedCommand):
            act, dice = Act(self.campaign, GM, "", "public"), Dice(cause.dice)
            try:
                outcome = decide_again(cause, act, before, self.history, dice)[1]
            except (Refused, DieNeeded):
                outcome = None
            played = Played(seq, stands, outcome, bool(dice.rolled), premise_of(cause, act, before, self.history))
            fold(after, outcome.events if outcome and stands else ())
        else:
            fold(after, cause)
        return _Step(cause, played, after)
