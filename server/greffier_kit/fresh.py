"""A fresh campaign that plays the standing commands of a history, each in its place and with its own dice.

It learns what stands from what each amendment told the table, and not from the code that amends, so that a fault in
either shows as a difference.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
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
from greffier_domain.state import State
from greffier_domain.support.keys import Key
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
class FreshCampaign:
    campaign: str
    history: History
    permanent: dict[int, Sequence[Event]] = field(default_factory=dict)
    commands: dict[int, PlayedCommand] = field(default_factory=dict)
    """By the seq of the entry that tells each."""
    standing: set[int] = field(default_factory=set)
    states: dict[Key, State] = field(default_factory=dict)
    """As far as `play` has gone."""

    def copy(self) -> Self:
        return type(self)(self.campaign, self.history, dict(self.permanent), dict(self.commands), set(self.standing))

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
        self.states, act = {}, Act(self.campaign, GM, "", "public")
        commands = {seq: self.commands[seq] for seq in self.standing.union(also_tried) if seq in self.commands}
        places = [(seq, True, seq) for seq in self.permanent]
        places += [(played.place, seq in self.standing, seq) for seq, played in commands.items()]
        for _, stands, seq in sorted(places):
            if seq in self.permanent:
                fold(self.states, self.permanent[seq])
                continue
            dice = Dice(commands[seq].dice)
            try:
                outcome = decide_again(commands[seq], act, self.states, self.history, dice)[1]
            except (Refused, DieNeeded):
                outcome = None
            yield Played(
                seq, stands, outcome, bool(dice.rolled), premise_of(commands[seq], act, self.states, self.history)
            )
            fold(self.states, outcome.events if outcome and stands else ())
