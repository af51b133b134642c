"""Undo, for every game at once: change what stands, then decide each later step again with its own dice.

A step that gives the same events stays. Any other is a dependant, and goes too. See `docs/architecture.md`.
"""

from collections.abc import Iterator, Sequence

from greffier_domain import limits
from greffier_domain.amendments.outcomes import possible_outcomes
from greffier_domain.amendments.timeline import EMPTY, Timeline
from greffier_domain.dice import Dice, Die, DieNeeded
from greffier_domain.journal.amending import Restored, Revision, Standing, Step, amendment_of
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
        self._base = history.world(self._timeline.start - 1).states
        self._states: States = dict(self._base)
        self._changes: dict[int, Standing] = {}
        self._seq = history.seq + 1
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
            if place >= decide_from or self._timeline.is_permanent(place):
                self._advance(place, [self._states], carry=False)
            elif step := self._timeline.step(place, self._timeline.standing(place)):
                fold(self._states, (map(self._history.games.event, step.events)))

    def _advance(self, place: int, futures: Sequence[States], *, carry: bool) -> tuple[Step, Outcome] | None:
        """Take each future past one place, or drop its step from all. Returns the step if its events changed."""
        if self._timeline.is_permanent(place):
            for states in futures:
                fold(states, self._timeline.entries[place].loaded_events)
            return None
        step = self._timeline.step(place, self._timeline.standing(place, self._changes))
        if step is None:
            return None
        try:
            decided = [self._again(step, states, Dice(step.dice)) for states in futures]
        except (Refused, DieNeeded):
            self._drop(step)
            return None
        changed = decided[0][1].events != tuple(map(self._history.games.event, step.events))
        if changed and not carry:
            self._drop(step)
            return None
        for states, (_, outcome) in zip(futures, decided, strict=True):
            fold(states, outcome.events)
        return decided[0] if changed else None

    def _adopt(self, step: Step, outcome: Outcome) -> None:
        self.steps.append(step)
        self.hidden_read |= outcome.table.hidden_read

    def _drop(self, step: Step) -> None:
        shown = self._timeline.standing(step.place, self._changes).shown
        self._changes[step.place] = self._changes[shown] = EMPTY
        if lost := self._timeline.standing(step.place).shown:
            self._changes[lost] = EMPTY
            if lost != self._target.seq:
                self.dependants = sorted([*self.dependants, lost])
                if step.rules_version != self._history.games.game_of(step.rule).version:
                    self.under_older_rules.append(lost)

    def _again(self, step: Step, states: States, dice: Dice) -> tuple[Step, Outcome]:
        return decide_again(step, self._campaign, states, self._history, dice)

    def _sight(self, entry: Entry) -> Sight:
        return entry.sight if entry.visibility == "public" else sight_now(entry.sight, self._history.marks(entry.seq))


def _kept(dice: Sequence[Die], seq: int) -> list[Die]:
    return [die if die.from_seq else die.but(from_seq=seq) for die in dice]
