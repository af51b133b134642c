"""Amendments, for every game at once: change what stands, then decide each later command again with its own dice.

See `docs/architecture.md`.
"""

import dataclasses
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import cast

from greffier_domain import limits
from greffier_domain.amendments.forecast import Forecast
from greffier_domain.amendments.redeciding import Decided, Redecider
from greffier_domain.amendments.replay import OWN_SEQ, Replay
from greffier_domain.amendments.timeline import EMPTY, Timeline
from greffier_domain.dice import Dice, Die
from greffier_domain.events import Event
from greffier_domain.journal.amending import (
    Amended,
    AmendmentDiff,
    Occupant,
    PlayedCommand,
    Restored,
    Revision,
    amendment_of,
    newly_cut_short,
)
from greffier_domain.journal.history import History
from greffier_domain.journal.mentions import mentions_in_states
from greffier_domain.journal.outcomes import Outcomes
from greffier_domain.journal.previewing import AmendmentPreview, PossibleChanges
from greffier_domain.journal.world import changes_between, fold
from greffier_domain.refusals import Refusal
from greffier_domain.state import REGISTER, Contest, Register
from greffier_domain.table import Act
from greffier_domain.text import Text

AMENDED_SINCE = Refusal(
    "amended_since",
    Text(
        "L’entrée n° {entry} a été retouchée depuis : annulez d’abord cette retouche.",
        "Entry {entry} has been amended since: undo that amendment first.",
    ),
)
CANNOT_RESTORE = Refusal(
    "cannot_restore",
    Text(
        "L’entrée n° {entry} ne peut pas revenir : ce qui la précède a changé.",
        "Entry {entry} cannot come back: what precedes it has changed.",
    ),
)
CHAIN_TOO_LONG = Refusal(
    "undo_chain_too_long",
    Text(
        "On n’enchaîne pas plus de {limit} annulations d’annulations. Annulez plutôt l’entrée n° {entry} elle-même.",
        "Undos of undos stop at {limit} in a row. Undo entry {entry} itself instead.",
    ),
)


class Rewrite:
    """An amendment while it is worked out. It stores nothing, and finds the dependants before it draws any die.

    After `extend`, the same calls decide only the new entries, and give what a new `Rewrite` would.
    """

    def __init__(self, act: Act, history: History, target: int, drop: Collection[int] = ()) -> None:
        self.drop = frozenset(drop)
        """The entries that the GM agrees to lose. They go even if they could stand."""
        self._timeline = Timeline(history, target)
        self._target = self._timeline.target
        self._rules = Redecider(act, self._timeline)
        self._foreseen = Replay(self._timeline, self._rules, drop)
        """The part of the replay that does not depend on new dice."""
        self._forecast: Forecast | None = None
        self._quick_forecast: Forecast | None = None
        """A forecast over a few outcomes only."""
        self._replays: dict[tuple[bytes, frozenset[str]], Replay] = {}
        """A replay for each outcome that the new dice have given so far, which the next try can reuse."""
        self.replay = self._foreseen
        """The final replay, with the dice that were really drawn."""

    def extend(self, history: History) -> bool:
        """Add the entries appended since. False if they invalidate the work so far, which must then start over."""
        self.replay = self._foreseen
        return self._timeline.extend(history)

    @property
    def played(self) -> PlayedCommand | None:
        """The target's command, with its own dice. For a correction or a reroll, the command that it put in place."""
        amendment = amendment_of(self._target)
        place = amendment.outcome.place if amendment and amendment.outcome else self._target.seq
        return self._foreseen.with_its_dice(place, self._timeline.occupant(place))

    @property
    def dependants(self) -> list[int]:
        return list(self._foreseen.dependants)

    def dice_set_aside(self, kept: Sequence[Die]) -> list[Die]:
        """The dice of this roll that earlier corrections left unused. Correcting it back reuses them."""
        entry, aside = self._target, list[Die]()
        while (amendment := amendment_of(entry)) and amendment.kind == "correct":
            entry = self._timeline.entries[amendment.entry]
            dice = [die.as_it_fell().but(from_seq=die.from_seq or entry.seq) for die in entry.dice]
            for die in (*kept, *aside):
                with suppress(ValueError):
                    dice.remove(die.as_it_fell())
            aside += dice
        return aside

    def require_short_chain(self) -> None:
        """Limit undos of undos, since each lists all those before it. Restoring the first entry is always allowed."""
        *undos, first = self._timeline.undo_chain()
        if len(undos) >= limits.UNDO_CHAIN and len(undos) % 2 == 0:
            raise CHAIN_TOO_LONG(entry=first, limit=limits.UNDO_CHAIN)

    def undo(self) -> None:
        """Take the target away. If it is itself an amendment, what it struck out comes back."""
        replay, amendment = self._foreseen, amendment_of(self._target)
        if not replay.changes:
            replay.changes[self._target.seq] = EMPTY
            for revision in amendment.revisions if amendment else ():
                shown = self._timeline.occupant(revision.seq).shown
                if shown == revision.after.shown:
                    replay.changes[revision.seq] = revision.before
                elif revision.before.shown not in (shown, revision.after.shown):
                    raise AMENDED_SINCE(entry=revision.seq)
            replay.skip_to(min(replay.changes))
        replay.run()
        if amendment and replay.changes.get(amendment.entry) == EMPTY:
            raise CANNOT_RESTORE(entry=amendment.entry)

    def vet(self, played: PlayedCommand, former: PlayedCommand) -> None:
        """Run the checks of a new command on what a correction changes, in the target's place."""
        self._make_room(played)
        self._rules.vet(played, former, self._foreseen.states)

    def foresee(self, played: PlayedCommand) -> None:
        """Find what becomes of the later entries if this command takes the target's place, whatever dice it lacks."""
        self._make_room(played)
        self._forecast = self._forecast or Forecast(self._foreseen, self._rules.outcomes(played, self._foreseen.states))
        self._forecast.run()

    def is_plainly_agreed(self, played: PlayedCommand) -> bool:
        """Whether a few outcomes suffice to show that `drop` is right. If not, it takes `foresee` to tell."""
        self._make_room(played)
        if self._quick_forecast is None:
            few = self._rules.a_few_outcomes(played, self._foreseen.states)
            self._quick_forecast = Forecast(self._foreseen.fork(), Outcomes(few, is_a_sample=False))
        self._quick_forecast.run()
        return bool(self._quick_forecast.futures) and self._quick_forecast.replay.dependants == sorted(self.drop)

    def replace(self, played: PlayedCommand, dice: Dice) -> None:
        """Put a command in the target's place, drawing the dice that it lacks, and carry the later commands over."""
        self._make_room(played)
        dice.keep(die if die.from_seq else die.but(from_seq=self._target.seq) for die in played.dice)
        decided = self._rules.decide(played, self._foreseen.states, dice)
        outcome = decided.changes(), frozenset(decided.outcome.table.hidden_read)
        replay = self._replays.pop(outcome, None) or self._beginning_with(played, decided)
        replay.decided_again[0] = decided.played  # Other dice may have led to the same states.
        replay.run()
        self.replay = self._replays[outcome] = replay

    def follow(self, amendment: Amended) -> list[PlayedCommand]:
        """Apply a stored amendment as it was recorded. Gives those of its commands that are decided otherwise today."""
        replay = self.replay
        replay.changes = {revision.seq: revision.after for revision in amendment.revisions}
        own, games, otherwise = {played.place: played for played in amendment.steps}, self._timeline.games, []
        reach = amendment.reach
        for place in replay.ahead():
            occupant = replay.occupant(place)
            is_own = occupant.stored_in == self._seq
            played = own[place] if is_own else self._timeline.played_at(place, occupant)
            events = own[place].loaded_events(games) if is_own else self._timeline.events(place, occupant)
            if played and place >= reach:
                decided = self._deciding_alike(played, events)
                otherwise += [played] * (is_own and not decided)
                if occupant.shown != self._seq:
                    replay.retell(played, decided)
            fold(replay.states, events)
        if (reroll := own.get(self._seq)) and not self._deciding_alike(reroll, reroll.loaded_events(games)):
            otherwise.append(reroll)
        return otherwise

    def revisions(self) -> tuple[Revision, ...]:
        return tuple(
            self._revision(seq, before, self._numbered(after))
            for seq, after in sorted(self.replay.changes.items())
            if (before := self._timeline.occupant(seq)) != after
        )

    def reopened(self) -> dict[str, Contest]:
        """The contests that an undone amendment had closed, on the entries that come back."""
        settled = self._timeline.settled_by_target() if amendment_of(self._target) else {}
        back = {revision.seq for revision in self.revisions() if revision.restores} if settled else ()
        return {key: contest for key, contest in settled.items() if contest.entry in back}

    def compensations(self) -> Iterator[Restored]:
        for key, state in changes_between(self._timeline.at_head, self.replay.states).items():
            yield Restored(key=key, state=state)

    def diff(self, rerolled: Sequence[Event] = ()) -> AmendmentDiff:
        recorded, after = self._timeline.at_head, dict(self.replay.states)
        fold(after, rerolled)
        changes = changes_between(recorded, after)
        return AmendmentDiff(
            before=tuple(Restored(key=key, state=recorded.get(key)) for key in changes),
            retold=tuple(self.replay.retold),
            mentions=mentions_in_states(cast(Register, recorded[REGISTER]).members, recorded, [changes]),
        )

    def preview(self) -> AmendmentPreview:
        recorded, replay, forecast = self._timeline.at_head, self._foreseen, self._forecast
        futures = forecast.futures if forecast else [replay.states]
        preview = AmendmentPreview(
            possible=PossibleChanges(recorded, [changes_between(recorded, states) for states in futures]),
            revisions=self.revisions(),
            affected=sorted(replay.affected.union(self.dependants, forecast.may_drop if forecast else ())),
            drop=self.dependants,
            under_older_rules=sorted(replay.under_older_rules),
            reopened=list(self.reopened().values()),
            cut_short=[caution for each in replay.retold for caution in newly_cut_short(each.was, each.result)],
        )
        if forecast is None:
            return preview
        return dataclasses.replace(
            preview,
            is_a_sample=forecast.is_a_sample,
            may_drop=sorted(forecast.may_drop),
            seen_to_drop=sorted(forecast.seen_to_drop),
            cut_short=forecast.cut_short,
        )

    @property
    def _seq(self) -> int:
        return self._timeline.places.stop

    def _make_room(self, played: PlayedCommand) -> None:
        replay = self._foreseen
        if not replay.changes:
            replay.skip_to(played.place)
            replay.changes[self._target.seq] = EMPTY
            replay.changes[played.place] = Occupant(shown=OWN_SEQ, stored_in=OWN_SEQ)
            replay.place += 1

    def _revision(self, seq: int, before: Occupant, after: Occupant) -> Revision:
        sight = self._timeline.sight(seq)
        author = self._timeline.entries[seq].author if sight.visibility != "public" else None
        return Revision(seq=seq, before=before, after=after, sight=sight, author=author)

    def _numbered(self, occupant: Occupant) -> Occupant:
        if occupant.stored_in != OWN_SEQ:
            return occupant
        return Occupant(shown=min(occupant.shown, self._seq), stored_in=self._seq)

    def _beginning_with(self, played: PlayedCommand, decided: Decided) -> Replay:
        replay = self._foreseen.fork()
        fold(replay.states, decided.outcome.events)
        replay.adopt(played, decided, at=0)
        replay.note_turns(decided)
        replay.place = played.place + 1
        return replay

    def _deciding_alike(self, played: PlayedCommand, events: Sequence[Event]) -> Decided | None:
        decided = self._rules.attempt(played, self.replay.states, self.replay.occupant(played.place).shown)
        return decided if decided and decided.gives(events, self._timeline.games) else None
