"""Undo, for every game at once: change what stands, then decide each later step again with its own dice.

A step that gives the same events stays. Any other is a dependant, and goes too. A step that was played under older
rules also stays if nothing that it read has changed. See `docs/architecture.md`.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from greffier_domain import limits
from greffier_domain.amendments.footing import Footing, Watched
from greffier_domain.amendments.outcomes import possible_outcomes
from greffier_domain.amendments.timeline import EMPTY, Timeline
from greffier_domain.dice import Dice, Die, DieNeeded
from greffier_domain.events import Event
from greffier_domain.journal.amending import Amended, Restored, Revision, Standing, Step, amendment_of
from greffier_domain.journal.comparing import comparable_events
from greffier_domain.journal.deciding import Outcome, decide_again
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import History, sight_now
from greffier_domain.journal.world import fold
from greffier_domain.keys import Key
from greffier_domain.refusals import Refusal, Refused
from greffier_domain.state import REGISTER, Sight, State
from greffier_domain.support import proof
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
TOO_UNCERTAIN = Refusal(
    "too_uncertain",
    Text(
        "Cette correction demande de nouveaux dés, et trop d’entrées la suivent. Relancez plutôt le jet.",
        "This correction needs new dice, and too many entries follow it. Reroll it instead.",
    ),
)

States = dict[Key, State]


class Rewrite:
    """A change of history in the making. It stores nothing, and finds the dependants before it draws any die."""

    def __init__(self, campaign: str, history: History, target: int) -> None:
        self._campaign = campaign
        self._history = history
        self._timeline = Timeline(history, target)
        self._target = self._timeline.entries[target]
        self._base = self._timeline.base.states
        self._states: States = dict(self._base)
        self._changes: dict[int, Standing] = {}
        self._seq = history.seq + 1
        self._footing = Footing(self._timeline, self._timeline.standings)
        self._footing_before_target = Footing(self._timeline, self._timeline.standings_before(target))
        self.steps: list[Step] = []
        self.hidden_read: set[str] = set()
        self.dependants: list[int] = []
        self.under_older_rules: list[int] = []

    @property
    def step(self) -> Step | None:
        """The step that the target stands for."""
        amendment = amendment_of(self._target)
        place = amendment.steps[0].place if amendment and amendment.steps else self._target.seq
        return self._timeline.step(place, self._timeline.standing(place))

    def follows_newer_rules(self) -> bool:
        """Whether the rules of the target's step have changed since it was played."""
        step = self.step
        stored_in = self._timeline.standing(step.place).stored_in if step else 0
        return step is not None and self._timeline.is_under_older_rules(step, stored_in, self._base)

    def undo(self) -> None:
        """Take the target away. If it is itself an amendment, what it struck out comes back."""
        self._changes[self._target.seq] = EMPTY
        amendment = amendment_of(self._target)
        for revision in amendment.revisions if amendment else ():
            shown = self._timeline.standing(revision.seq).shown
            if shown == revision.after.shown:
                self._changes[revision.seq] = revision.before
            elif revision.before.shown not in (shown, revision.after.shown):
                raise AMENDED_SINCE(entry=revision.seq)
        self._replay(self._timeline.places, decide_from=min(self._changes))
        if amendment and self._changes.get(amendment.entry) == EMPTY:
            raise CANNOT_RESTORE(entry=amendment.entry)

    def remove(self, step: Step) -> None:
        """Empty a step's place, and bring nothing back."""
        self._changes[step.place] = self._changes[self._target.seq] = EMPTY
        self._replay(self._timeline.places, decide_from=step.place)

    def replay_at_head(self, step: Step, dice: Dice) -> Outcome:
        """Decide a removed step anew. Its events follow the compensations, so they are not applied here."""
        step, outcome = self._again(step.but(place=self._seq), self._states, dice)
        self._adopt(step, outcome)
        return outcome

    def find_dependants(self, step: Step) -> None:
        """Find the dependants of a corrected step, whatever its missing dice may show."""
        self._replay(range(self._timeline.start, step.place), decide_from=step.place)
        futures: dict[bytes, States] = {}
        for outcome in possible_outcomes(lambda dice: self._again(step, self._states, dice)[1], step.dice):
            changed = {str(key): state and state.dump() for key, state in outcome.table.changes.items()}
            futures.setdefault(proof.canonical(changed), outcome.table.states())
        later = range(step.place + 1, self._seq)
        if len(futures) > 1 and len(futures) * len(later) > limits.CORRECTION_DECISIONS:
            raise TOO_UNCERTAIN()
        for place in later:
            self._advance(place, list(futures.values()), carry=True)

    def correct(self, step: Step, dice: Dice) -> None:
        """Put the corrected step in its place, drawing what is missing, and carry the later steps over."""
        dice.keep(_kept(step.dice, self._target.seq))
        step, outcome = self._again(step, self._states, dice)
        fold(self._states, outcome.events)
        self._changes[self._target.seq] = EMPTY
        self._changes[step.place] = Standing(shown=self._seq, stored_in=self._seq)
        self._adopt(step, outcome)
        for place in range(step.place + 1, self._seq):
            if carried := self._advance(place, [self._states], carry=True):
                self._changes[place] = self._timeline.standing(place).but(stored_in=self._seq)
                self._adopt(*carried)

    def follow(self, amendment: Amended) -> None:
        """Take an amendment's word for what stands, and decide nothing again."""
        self._changes = {revision.seq: revision.after for revision in amendment.revisions}
        own = {step.place: step.loaded_events(self._history.games) for step in amendment.steps}
        for place in self._timeline.places:
            standing = self._timeline.standing(place, self._changes)
            is_own = standing.stored_in == self._seq
            fold(self._states, own[place] if is_own else self._timeline.events(place, standing))

    def revisions(self) -> tuple[Revision, ...]:
        return tuple(
            Revision(seq=seq, before=before, after=after, sight=self._sight(self._timeline.entries[seq]))
            for seq, after in sorted(self._changes.items())
            if (before := self._timeline.standing(seq)) != after
        )

    def compensations(self) -> Iterator[Restored]:
        recorded = dict(self._base)
        for entry in self._timeline:
            fold(recorded, entry.loaded_events)
        for key in sorted({*recorded, *self._states} - {REGISTER}):
            state = self._states.get(key)
            if state is not recorded.get(key) and state != recorded.get(key):
                yield Restored(key=key, state=state)

    def _replay(self, places: range, decide_from: int) -> None:
        for place in places:
            if place >= decide_from:
                self._advance(place, [self._states], carry=False)
            else:
                fold(self._states, self._timeline.events(place, self._timeline.standing(place)))

    def _advance(self, place: int, futures: Sequence[States], *, carry: bool) -> tuple[Step, Outcome] | None:
        """Take each future past one place, or drop its step from all. Returns the step if its events changed."""
        standing = self._timeline.standing(place, self._changes)
        step, recorded = self._timeline.step(place, standing), self._timeline.events(place, standing)
        decided = [self._try_again(step, states) for states in futures] if step else []
        stands = [again is not None and self._same(again[1], recorded) for again in decided]
        if step and not all(stands):
            if self._timeline.is_under_older_rules(step, standing.stored_in, futures[0]):
                if not all(self._has_its_footing(step, recorded, states) for states in futures):
                    self._drop(step, older=True)
                    return None
            elif carry and all(decided):
                for states, again, same in zip(futures, filter(None, decided), stands, strict=True):
                    fold(states, recorded if same else again[1].events)
                return None if stands[0] else decided[0]
            else:
                self._drop(step, older=False)
                return None
        for states in futures:
            fold(states, recorded)
        return None

    def _try_again(self, step: Step, states: Mapping[Key, State]) -> tuple[Step, Outcome] | None:
        try:
            return self._again(step, states, Dice(step.dice))
        except (Refused, DieNeeded):
            return None

    def _same(self, outcome: Outcome, recorded: Sequence[Event]) -> bool:
        comparable = partial(comparable_events, self._history.games, outcome.rule)
        return outcome.events == recorded or comparable(outcome.events) == comparable(recorded)

    def _has_its_footing(self, step: Step, recorded: Sequence[Event], states: States) -> bool:
        """The older rules are gone, so what they read is taken to be what today's read, and what the step changed."""
        is_coming_back = step.place in self._changes
        then = (self._footing_before_target if is_coming_back else self._footing).before(step.place)
        watched = [Watched(then), Watched(states)]
        for each in watched:
            self._try_again(step, each)
        keys = {*watched[0].read, *watched[1].read, *(event.on for event in recorded)} - {REGISTER}
        return all(states.get(key) == then.get(key) for key in keys)

    def _adopt(self, step: Step, outcome: Outcome) -> None:
        self.steps.append(step)
        self.hidden_read |= outcome.table.hidden_read

    def _drop(self, step: Step, *, older: bool) -> None:
        shown = self._timeline.standing(step.place, self._changes).shown
        self._changes[step.place] = self._changes[shown] = EMPTY
        if lost := self._timeline.standing(step.place).shown:
            self._changes[lost] = EMPTY
            if lost != self._target.seq:
                self.dependants = sorted([*self.dependants, lost])
                if older:
                    self.under_older_rules.append(lost)

    def _again(self, step: Step, states: Mapping[Key, State], dice: Dice) -> tuple[Step, Outcome]:
        return decide_again(step, self._campaign, states, self._history, dice)

    def _sight(self, entry: Entry) -> Sight:
        return entry.sight if entry.visibility == "public" else sight_now(entry.sight, self._history.marks(entry.seq))


def _kept(dice: Sequence[Die], seq: int) -> list[Die]:
    return [die if die.from_seq else die.but(from_seq=seq) for die in dice]
