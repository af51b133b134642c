"""Amendments as the core decided them before its version 4. Only the audit of a stored one comes here.

A reroll was then played at the head, and an undo or a reroll carried over only the entries that its `keep` listed.
"""

from collections.abc import Collection, Sequence
from typing import cast

from greffier_domain.amendments.redeciding import Decided
from greffier_domain.amendments.replay import Replay
from greffier_domain.amendments.rewrite import Rewrite
from greffier_domain.amendments.timeline import EMPTY
from greffier_domain.commands.amendments import NO_OUTCOME, Amend, Correct, EntryRerolled, Redo, Reroll
from greffier_domain.commands.disputes import AboutAnEntry
from greffier_domain.dice import Dice, Die
from greffier_domain.events import Event
from greffier_domain.journal.amending import AmendmentDiff, Occupant, PlayedCommand, Revision
from greffier_domain.journal.history import History, history_of
from greffier_domain.rules import Decision
from greffier_domain.state import Contest, Sight, States
from greffier_domain.table import Act, Table


class _EarlierReplay(Replay):
    keep: Collection[int] = ()
    is_a_correction = False

    def with_its_dice(self, place: int, occupant: Occupant) -> PlayedCommand | None:
        return self._timeline.played_at(place, occupant)

    def _has_its_premise(self, played: PlayedCommand, states: States) -> bool:
        return True

    def _may_carry(self, played: PlayedCommand, recorded: Sequence[Event], decided: Decided) -> bool:
        occupant = self.occupant(played.place)
        return occupant.shown in self.keep or (
            self.is_a_correction and not self._is_older(played, occupant, self.states)
        )


class _EarlierRewrite(Rewrite):
    _rerolled: Sequence[Event] = ()

    def __init__(
        self,
        act: Act,
        history: History,
        target: int,
        drop: Collection[int],
        keep: Collection[int],
        *,
        is_a_correction: bool,
    ) -> None:
        super().__init__(act, history, target, drop)
        self.replay = self._foreseen = replay = _EarlierReplay(self._timeline, self._rules, drop)
        replay.keep, replay.is_a_correction = keep, is_a_correction

    def reroll_at_head(self, played: PlayedCommand, dice: Dice) -> Sequence[Event]:
        """The new events, which follow the compensations and so are not applied here."""
        replay = self.replay
        replay.changes[played.place] = replay.changes[self._target.seq] = EMPTY
        replay.skip_to(played.place)
        replay.run()
        decided = self._rules.decide(played.but(place=self._seq), replay.states, dice)
        replay.adopt(played, decided, at=0)
        self._rerolled = decided.outcome.events
        return self._rerolled

    def diff(self, rerolled: Sequence[Event] = ()) -> AmendmentDiff:
        return super().diff(rerolled or self._rerolled)

    def dice_set_aside(self, kept: Sequence[Die]) -> list[Die]:
        return []

    def revisions(self) -> tuple[Revision, ...]:
        return tuple(revision.but(author=None) for revision in super().revisions())

    def reopened(self) -> dict[str, Contest]:
        return {}


class AmendmentStoredNoDiff(Amend):
    before_core = 2

    def diff(self, rewrite: Rewrite) -> None:
        return None


class OnlyListedEntriesWereKept(Amend):
    before_core = 4

    def authorise(self, table: Table) -> None:
        """`keep` was accepted, and a moderator needed no right over the entries in `drop`."""
        Amend.authorise(self.but(keep=None, drop=None), table)

    def begin(self, table: Table) -> Rewrite:
        self.standing_target(table)
        drop, keep, is_a_correction = self.drop or (), self.keep or (), isinstance(self, Correct)
        return _EarlierRewrite(table.act, history_of(table), self.entry, drop, keep, is_a_correction=is_a_correction)


class OffstageWasNoticedLate(Redo):
    before_core = 4

    def inherits(self, table: Table) -> Sight | None:
        return AboutAnEntry.inherits(self, table)


class RerollWasPlayedAtTheHead(Reroll):
    before_core = 4

    def decide(self, table: Table, dice: Dice) -> Decision:
        rewrite = cast(_EarlierRewrite, self.begin(table))
        played = self.played_of(rewrite, table)
        if not played.dice:
            raise NO_OUTCOME(entry=self.entry)
        rerolled = rewrite.reroll_at_head(played.but(origin=table.act.origin), dice)
        result = yield from self.conclude(EntryRerolled, rewrite, table)
        yield from rerolled
        return result
