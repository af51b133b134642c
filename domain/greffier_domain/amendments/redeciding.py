"""Deciding the steps of a timeline again, with their own dice, on states that an amendment has changed."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from greffier_domain import limits
from greffier_domain.amendments.states_read import StatesBefore, Watched
from greffier_domain.amendments.timeline import Timeline
from greffier_domain.dice import Dice, DieNeeded
from greffier_domain.events import Event
from greffier_domain.journal.amending import Step
from greffier_domain.journal.comparing import comparable_events
from greffier_domain.journal.deciding import Outcome, command_of, decide_again, table_for
from greffier_domain.journal.games import Games
from greffier_domain.journal.history import History
from greffier_domain.journal.outcomes import Outcomes, possible_outcomes, sample_outcomes
from greffier_domain.refusals import Refused
from greffier_domain.rules import Command, vet
from greffier_domain.state import REGISTER, States
from greffier_domain.support import proof
from greffier_domain.support.merge import Json
from greffier_domain.table import Act


class Decided(NamedTuple):
    step: Step
    outcome: Outcome

    def gives(self, events: Sequence[Event], games: Games) -> bool:
        comparable = partial(comparable_events, games, self.outcome.rule)
        return self.outcome.events == events or comparable(self.outcome.events) == comparable(events)

    def changes(self) -> bytes:
        """The states that it leaves, in a form that is equal for equal states."""
        changes = self.outcome.table.changes
        return proof.canonical({str(key): state and state.dump() for key, state in changes.items()})


class Redecider:
    def __init__(self, act: Act, timeline: Timeline) -> None:
        self._act = act
        self._timeline = timeline
        self._until_now = StatesBefore(timeline, timeline.standings)
        self._before_target = StatesBefore(timeline, timeline.standings_before(timeline.target.seq))

    def decide(self, step: Step, states: States, dice: Dice, act: Act | None = None) -> Decided:
        return Decided(*decide_again(step, act or self._act, states, self._timeline.history, dice))

    def vet(self, step: Step, former: Step, states: States) -> None:
        table, games = table_for(step, self._act, states, self._timeline.history), self._timeline.games
        vet(command_of(step, games).stands_for(table), table, command_of(former, games).stands_for(table))

    def attempt(self, step: Step, states: States, shown: int) -> Decided | None:
        """None if the rules refuse it, or if it would need a die that it never drew. Entry `shown` told it."""
        try:
            return self.decide(step, states, Dice(step.dice), self._act_of(shown))
        except (Refused, DieNeeded):
            return None

    def outcomes(self, step: Step, states: States) -> Outcomes[Decided]:
        """The ways in which a step's missing dice may fall. Fewer are tried if no step follows, since none can go."""
        timeline = self._timeline
        later = (
            timeline.step(place, timeline.standing(place)) for place in range(step.place + 1, timeline.places.stop)
        )
        most = limits.FORECAST_OUTCOMES if any(later) else limits.PREVIEW_OUTCOMES
        return possible_outcomes(partial(self.decide, step, states), step.dice, most)

    def a_few_outcomes(self, step: Step, states: States) -> list[Decided]:
        """The lowest faces, the highest, and two others."""
        return list(sample_outcomes(partial(self.decide, step, states), step.dice, 4))

    def has_its_premise(self, step: Step, states: States, *, is_coming_back: bool) -> bool:
        history = self._timeline.history
        if history.games.command(step.rule).premise is Command.premise:
            return True
        then = self._states_before(is_coming_back=is_coming_back).before(step.place)
        return premise_of(step, self._act, then, history) == premise_of(step, self._act, states, history)

    def ids_made(self, step: Step, *, is_coming_back: bool) -> set[str]:
        """As it stood. Its events do not say which of their ids are its own."""
        states_before = self._states_before(is_coming_back=is_coming_back)
        decided = self.attempt(step, states_before.before(step.place), states_before.shown(step.place))
        return decided.outcome.table.ids_made if decided else set()

    def result_until_now(self, step: Step) -> Json:
        decided = self.attempt(step, self._until_now.before(step.place), self._until_now.shown(step.place))
        return decided.step.result if decided and decided.step.events == step.events else step.result

    def has_its_footing(self, step: Step, states: States, *, is_coming_back: bool) -> bool:
        """The older rules are gone, so what they read is taken to be what today's read, and what the step changed."""
        states_before = self._states_before(is_coming_back=is_coming_back)
        then = states_before.before(step.place)
        watched = [Watched(then), Watched(states)]
        for each in watched:
            self.attempt(step, each, states_before.shown(step.place))
        keys = {*watched[0].read, *watched[1].read, *(record.on for record in step.events)} - {REGISTER}
        return all(states.get(key) == then.get(key) for key in keys)

    def _states_before(self, *, is_coming_back: bool) -> StatesBefore:
        return self._before_target if is_coming_back else self._until_now

    def _act_of(self, shown: int) -> Act:
        """A step keeps the core that told it, so that an upgrade alone moves nothing.

        Steps from before version 3 have always been decided again under that one, through `Command.as_decided`.
        """
        if shown not in self._timeline.places:
            return self._act
        version = max(self._timeline.core_version_at(shown), 3)
        return self._act if version >= self._act.core_version else self._act._replace(core_version=version)


def premise_of(step: Step, act: Act, states: States, history: History) -> object:
    """None where the rules refuse even to say."""
    table = table_for(step, act, states, history)
    try:
        return command_of(step, history.games).stands_for(table).premise(table)
    except Refused:
        return None
