"""Undo, for every game at once: change what stands, then decide each later step again with its own dice.

A step that gives the same events stays. Any other is carried over, or is a dependant and goes too. A step that was
played under older rules also stays if nothing that it read has changed. See `docs/architecture.md`.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, cast

from greffier_domain import limits
from greffier_domain.amendments.redeciding import Decided, Redecider
from greffier_domain.amendments.retelling import Retelling
from greffier_domain.amendments.timeline import EMPTY, Timeline
from greffier_domain.dice import Dice
from greffier_domain.events import Event
from greffier_domain.journal.amending import Account, Amended, Restored, Revision, Standing, Step, amendment_of
from greffier_domain.journal.deciding import Outcome
from greffier_domain.journal.history import History, sight_now
from greffier_domain.journal.mentions import Mentions, mentions_in_states
from greffier_domain.journal.previewing import Outlook, Prospect
from greffier_domain.journal.world import changes_between, fold
from greffier_domain.keys import Key
from greffier_domain.refusals import Refusal
from greffier_domain.state import REGISTER, Register, Sight, State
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
TOO_UNCERTAIN = Refusal(
    "too_uncertain",
    Text(
        "Cette correction demande de nouveaux dés, et trop d’entrées la suivent. Relancez plutôt le jet.",
        "This correction needs new dice, and too many entries follow it. Reroll it instead.",
    ),
)
CANNOT_KEEP = Refusal(
    "cannot_keep",
    Text(
        "L’entrée n° {entry} ne peut pas être conservée : les règles la refuseraient, ou il lui manquerait un dé.",
        "Entry {entry} cannot be kept: the rules would refuse it, or it would lack a die.",
    ),
)

States = dict[Key, State]


class _Passage(NamedTuple):
    """How one future gets past a place."""

    events: Sequence[Event]
    decided: Decided | None = None
    """None if the place has no step, or if that step stands without being decided again."""
    is_carried: bool = False


class Rewrite:
    """A change of history in the making. It stores nothing, and finds the dependants before it draws any die."""

    def __init__(self, act: Act, history: History, target: int, keep: Collection[int] = ()) -> None:
        self._history = history
        self._keep = frozenset(keep)
        self._timeline = timeline = Timeline(history, target)
        self._target = timeline.entries[target]
        self._states: States = dict(timeline.base.states)
        self._futures = [self._states]
        self._is_a_sample = False
        self._changes: dict[int, Standing] = {}
        self._seq = history.seq + 1
        self._rules = Redecider(act, history, timeline, target)
        self._retelling = Retelling(timeline, self._rules.result_until_now, self._sight)
        self._keepable: list[int] = []
        self._under_older_rules: list[int] = []
        self._may_drop: list[int] = []
        self.steps: list[Step] = []
        self.hidden_read: set[str] = set()
        self.dependants: list[int] = []
        self.follows_newer_rules = False

    @property
    def step(self) -> Step | None:
        """The step that the target stands for."""
        amendment = amendment_of(self._target)
        place = amendment.outcome.place if amendment and amendment.outcome else self._target.seq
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

    def foresee_at_head(self, step: Step) -> None:
        at_head = step.but(place=self._seq, dice=())
        self._futures, self._is_a_sample = self._rules.futures(at_head, self._states, limits.PREVIEW_OUTCOMES)

    def replay_at_head(self, step: Step, dice: Dice) -> Outcome:
        """Decide a removed step anew. Its events follow the compensations, so they are not applied here."""
        decided = self._rules.decide(step.but(place=self._seq), self._states, dice)
        self._adopt(step, decided, at=0)
        return decided.outcome

    def find_dependants(self, step: Step) -> None:
        """Find the dependants of a corrected step, whatever its missing dice may show."""
        self._replay(range(self._timeline.start, step.place), decide_from=step.place)
        self._futures, self._is_a_sample = self._rules.futures(step, self._states, limits.CORRECTION_OUTCOMES)
        later = range(step.place + 1, self._seq)
        if len(self._futures) > 1 and len(self._futures) * len(later) > limits.CORRECTION_DECISIONS:
            raise TOO_UNCERTAIN()
        for place in later:
            passages = self._passages(place, self._futures, carry=True)
            for states, passage in zip(self._futures, passages, strict=True):
                fold(states, passage.events)
            if self._is_a_sample and passages[0].decided:
                self._may_drop.append(self._standing(place).shown)
        self._changes[self._target.seq] = EMPTY
        self._changes[step.place] = Standing(shown=self._seq, stored_in=self._seq)

    def correct(self, step: Step, dice: Dice) -> None:
        """Put the corrected step in its place, drawing what is missing, and carry the later steps over."""
        dice.keep(die if die.from_seq else die.but(from_seq=self._target.seq) for die in step.dice)
        decided = self._rules.decide(step, self._states, dice)
        fold(self._states, decided.outcome.events)
        self._adopt(step, decided, at=0)
        for place in range(step.place + 1, self._seq):
            self._pass(place, carry=True)

    def require_kept(self) -> None:
        for seq in sorted(self._keep.intersection(self.dependants)):
            raise CANNOT_KEEP(entry=seq).at("keep")

    def follow(self, amendment: Amended) -> list[Step]:
        """Take an amendment's word for what stands. Gives its own steps that today's rules decide otherwise."""
        self._changes = {revision.seq: revision.after for revision in amendment.revisions}
        own, games, otherwise = {step.place: step for step in amendment.steps}, self._history.games, []
        for place in self._timeline.places:
            standing = self._standing(place)
            is_own = standing.stored_in == self._seq
            step = own[place] if is_own else self._timeline.step(place, standing)
            events = own[place].loaded_events(games) if is_own else self._timeline.events(place, standing)
            if step and place >= amendment.reach:
                decided = self._deciding_alike(step, events)
                otherwise += [step] * (is_own and not decided)
                if standing.shown != self._seq:
                    self._retell(step, decided)
            fold(self._states, events)
        if (reroll := own.get(self._seq)) and not self._deciding_alike(reroll, reroll.loaded_events(games)):
            otherwise.append(reroll)
        return otherwise

    def revisions(self) -> tuple[Revision, ...]:
        return tuple(
            Revision(seq=seq, before=before, after=after, sight=self._sight(seq))
            for seq, after in sorted(self._changes.items())
            if (before := self._timeline.standing(seq)) != after
        )

    def compensations(self) -> Iterator[Restored]:
        for key, state in changes_between(self._recorded, self._states).items():
            yield Restored(key=key, state=state)

    def account(self, rerolled: Sequence[Event] = ()) -> Account:
        recorded, after = self._recorded, dict(self._states)
        fold(after, rerolled)
        changes = changes_between(recorded, after)
        return Account(
            before=tuple(Restored(key=key, state=recorded.get(key)) for key in changes),
            retold=tuple(self._retelling.retold),
            mentions=mentions_in_states(cast(Register, recorded[REGISTER]).members, recorded, [changes]),
        )

    def outlook(self) -> Outlook:
        return Outlook(
            prospect=Prospect(self._recorded, [changes_between(self._recorded, states) for states in self._futures]),
            revisions=self.revisions(),
            drop=self.dependants,
            keepable=sorted(self._keepable),
            under_older_rules=sorted(self._under_older_rules),
            is_a_sample=self._is_a_sample,
            may_drop=sorted(self._may_drop),
        )

    @cached_property
    def _recorded(self) -> States:
        """The states at the head, with those that have ended within the timeline."""
        recorded = dict(self._timeline.base.states)
        for entry in self._timeline:
            fold(recorded, entry.loaded_events)
        return recorded

    def _standing(self, place: int) -> Standing:
        return self._timeline.standing(place, self._changes)

    def _replay(self, places: range, decide_from: int) -> None:
        for place in places:
            if place >= decide_from:
                self._pass(place, carry=False)
            else:
                fold(self._states, self._timeline.events(place, self._timeline.standing(place)))

    def _pass(self, place: int, *, carry: bool) -> None:
        """Take the one real future past a place."""
        [(events, decided, is_carried)] = self._passages(place, [self._states], carry=carry)
        if step := self._timeline.step(place, self._standing(place)):
            if decided and is_carried:
                self._adopt(step, decided, at=len(self.steps))
                step, self._changes[place] = decided.step, self._standing(place).but(stored_in=self._seq)
            self._retell(step, decided)
        fold(self._states, events)

    def _passages(self, place: int, futures: Sequence[States], *, carry: bool) -> list[_Passage]:
        """One for each future. A step that cannot stay in all of them is dropped from all."""
        standing, games = self._standing(place), self._history.games
        step, recorded = self._timeline.step(place, standing), self._timeline.events(place, standing)
        if step is None:
            return [_Passage(recorded)] * len(futures)
        passages = [
            _Passage(recorded, decided)
            if decided.gives(recorded, games)
            else _Passage(decided.outcome.events, decided, is_carried=True)
            for states in futures
            if (decided := self._rules.attempt(step, states))
        ]
        can_stand = len(passages) == len(futures)
        if can_stand and not any(passage.is_carried for passage in passages):
            return passages
        older = self._is_older(step, standing)
        if older and all(self._has_its_footing(step, states) for states in futures):
            return [_Passage(recorded)] * len(futures)
        if can_stand and (standing.shown in self._keep or (carry and not older)):
            return passages
        self._drop(place, older=older, keepable=can_stand)
        return [_Passage(())] * len(futures)

    def _deciding_alike(self, step: Step, events: Sequence[Event]) -> Decided | None:
        decided = self._rules.attempt(step, self._states)
        return decided if decided and decided.gives(events, self._history.games) else None

    def _retell(self, step: Step, decided: Decided | None) -> None:
        """Only what a step read may move its totals: a change of rules alone does not."""
        standing = self._standing(step.place)
        result = self._retelling.result_of(step, standing)
        is_moved = decided is not None and decided.step.result != result
        if decided and is_moved and not (self._is_older(step, standing) and self._has_its_footing(step, self._states)):
            result = decided.step.result
        self._retelling.note(step, standing, result, decided.outcome.mentions if decided else Mentions())

    def _is_older(self, step: Step, standing: Standing) -> bool:
        return self._timeline.is_under_older_rules(step, standing.stored_in, self._states)

    def _has_its_footing(self, step: Step, states: States) -> bool:
        return self._rules.has_its_footing(step, states, is_coming_back=step.place in self._changes)

    def _adopt(self, former: Step, decided: Decided, *, at: int) -> None:
        self.steps.insert(at, decided.step)
        self.hidden_read |= decided.outcome.table.hidden_read
        self.follows_newer_rules |= self._is_older(former, self._timeline.standing(former.place))

    def _drop(self, place: int, *, older: bool, keepable: bool) -> None:
        shown = self._standing(place).shown
        self._changes[place] = self._changes[shown] = EMPTY
        if lost := self._timeline.standing(place).shown:
            self._changes[lost] = EMPTY
            if lost != self._target.seq:
                self.dependants = sorted([*self.dependants, lost])
                self._under_older_rules += [lost] * older
                self._keepable += [lost] * (keepable and lost == shown)

    def _sight(self, seq: int) -> Sight:
        entry = self._timeline.entries[seq]
        return entry.sight if entry.visibility == "public" else sight_now(entry.sight, self._history.marks(seq))
