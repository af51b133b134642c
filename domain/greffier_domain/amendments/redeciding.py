"""Deciding the commands of a timeline again, with their own dice, on states that an amendment has changed."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from greffier_domain import limits
from greffier_domain.amendments.states_read import StatesBefore, Watched
from greffier_domain.amendments.timeline import Timeline
from greffier_domain.dice import Dice, DieNeeded
from greffier_domain.events import Event
from greffier_domain.journal.amending import PlayedCommand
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
    played: PlayedCommand
    outcome: Outcome

    def gives(self, events: Sequence[Event], games: Games) -> bool:
        comparable = partial(comparable_events, games, self.outcome.rule)
        return self.outcome.events == events or comparable(self.outcome.events) == comparable(events)

    def changes(self) -> bytes:
        """The states that the command changed, as bytes that are equal whenever the states are."""
        changes = self.outcome.table.changes
        return proof.canonical({str(key): state and state.dump() for key, state in changes.items()})


class Redecider:
    def __init__(self, act: Act, timeline: Timeline) -> None:
        self._act = act
        self._timeline = timeline
        self._until_now = StatesBefore(timeline, timeline.occupants)
        self._before_target = StatesBefore(timeline, timeline.occupants_before(timeline.target.seq))

    def decide(self, played: PlayedCommand, states: States, dice: Dice, act: Act | None = None) -> Decided:
        return Decided(*decide_again(played, act or self._act, states, self._timeline.history, dice))

    def vet(self, played: PlayedCommand, former: PlayedCommand, states: States) -> None:
        table = table_for(played, self._act, states, self._timeline.history)
        vet(command_of(played, table).stands_for(table), table, command_of(former, table).stands_for(table))

    def attempt(self, played: PlayedCommand, states: States, shown: int) -> Decided | None:
        """Decide a command with its own dice, under the core version of entry `shown`.

        None if the rules refuse it, or if it would need a die that it never drew.
        """
        try:
            return self.decide(played, states, Dice(played.dice), self._act_of(shown))
        except (Refused, DieNeeded):
            return None

    def outcomes(self, played: PlayedCommand, states: States) -> Outcomes[Decided]:
        """The ways in which its missing dice may fall. Fewer are tried if no later command could be struck out."""
        timeline = self._timeline
        later = (
            timeline.played_at(place, timeline.occupant(place))
            for place in range(played.place + 1, timeline.places.stop)
        )
        most = limits.FORECAST_OUTCOMES if any(later) else limits.PREVIEW_OUTCOMES
        return possible_outcomes(partial(self.decide, played, states), played.dice, most)

    def a_few_outcomes(self, played: PlayedCommand, states: States) -> list[Decided]:
        """The lowest faces, the highest, and two others."""
        return list(sample_outcomes(partial(self.decide, played, states), played.dice, 4))

    def has_its_premise(self, played: PlayedCommand, states: States, *, is_coming_back: bool) -> bool:
        history = self._timeline.history
        if history.games.command(played.rule).premise is Command.premise:
            return True
        then = self._states_before(is_coming_back=is_coming_back).before(played.place)
        return premise_of(played, self._act, then, history) == premise_of(played, self._act, states, history)

    def ids_made(self, played: PlayedCommand, *, is_coming_back: bool) -> set[str]:
        """The ids that a command created before this amendment. Its events do not say, so it is decided again."""
        states_before = self._states_before(is_coming_back=is_coming_back)
        decided = self.attempt(played, states_before.before(played.place), states_before.shown(played.place))
        return decided.outcome.table.ids_made if decided else set()

    def result_until_now(self, played: PlayedCommand) -> Json:
        decided = self.attempt(played, self._until_now.before(played.place), self._until_now.shown(played.place))
        return decided.played.result if decided and decided.played.events == played.events else played.result

    def reads_the_same_states(self, played: PlayedCommand, states: States, *, is_coming_back: bool) -> bool:
        """Whether the amendment changes no state that a command played under older rules has read.

        Those rules are not installed. They are assumed to have read what today's rules read, and what the command
        changed.
        """
        states_before = self._states_before(is_coming_back=is_coming_back)
        then = states_before.before(played.place)
        watched = [Watched(then), Watched(states)]
        for each in watched:
            self.attempt(played, each, states_before.shown(played.place))
        keys = {*watched[0].read, *watched[1].read, *(record.on for record in played.events)} - {REGISTER}
        return all(states.get(key) == then.get(key) for key in keys)

    def _states_before(self, *, is_coming_back: bool) -> StatesBefore:
        return self._before_target if is_coming_back else self._until_now

    def _act_of(self, shown: int) -> Act:
        """A command is decided again under the core version of its entry, so an upgrade alone changes nothing.

        The lowest is 3. For older commands, `Command.as_decided` makes up the difference.
        """
        if shown not in self._timeline.places:
            return self._act
        version = max(self._timeline.core_version_at(shown), 3)
        return self._act if version >= self._act.core_version else self._act._replace(core_version=version)


def premise_of(played: PlayedCommand, act: Act, states: States, history: History) -> object:
    """The command's `premise` on those states, or None if the rules refuse to give one."""
    table = table_for(played, act, states, history)
    try:
        return command_of(played, table).stands_for(table).premise(table)
    except Refused:
        return None
