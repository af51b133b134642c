"""Deciding one command at one place: the part that playing, undoing and verifying have in common."""

from typing import NamedTuple

from greffier_domain.dice import Dice
from greffier_domain.events import Event
from greffier_domain.journal.amending import Step
from greffier_domain.journal.history import History
from greffier_domain.rules import Command, run
from greffier_domain.state import PUBLIC, Sight, States, most_hidden
from greffier_domain.support.merge import Json
from greffier_domain.table import Act, Table


class Outcome(NamedTuple):
    table: Table
    events: tuple[Event, ...]
    result: Json
    sight: Sight
    rule: str


def decide(command: Command, table: Table, dice: Dice) -> Outcome:
    inherited = command.inherits(table)
    audience: str | None = table.member
    if inherited and inherited.visibility != "public":
        table.act = table.act._replace(visibility=most_hidden(table.act.visibility, inherited.visibility))
        audience = inherited.audience
    visibility = table.act.visibility
    audience = audience if visibility == "private" else None
    sight = PUBLIC if visibility == "public" else Sight(visibility=visibility, audience=audience)
    rule = command.stands_for(table).type
    events, result = run(command, table, dice)
    return Outcome(table, tuple(events), result.dump() if result else {}, sight, rule)


def decide_again(step: Step, campaign: str, states: States, history: History, dice: Dice) -> tuple[Step, Outcome]:
    """Decide a step on another table, without authorising it again."""
    games = history.games
    table = Table(states, Act(campaign, step.member, step.origin, step.sight.visibility), history)
    outcome = decide(games.command(step.type).load(step.args).as_decided(step.events), table, dice)
    again = step.but(
        sight=outcome.sight,
        rule=outcome.rule,
        rules_version=games.game_of(outcome.rule).version,
        dice=tuple(dice.rolled),
        events=tuple([games.record(event) for event in outcome.events]),
        result=outcome.result,
    )
    return again, outcome
