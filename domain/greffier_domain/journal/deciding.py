"""Deciding one command at one place: the part that playing, undoing and verifying have in common."""

from typing import NamedTuple

from greffier_domain import registry
from greffier_domain.dice import Dice
from greffier_domain.events import Event
from greffier_domain.journal.entry import PUBLIC, EventRecord, Sight
from greffier_domain.journal.history import History, Step
from greffier_domain.journal.world import States
from greffier_domain.rules import Command, run
from greffier_domain.state import most_hidden, system_of
from greffier_domain.support.merge import Json
from greffier_domain.table import Act, Table


class Outcome(NamedTuple):
    table: Table
    events: tuple[Event, ...]
    result: Json
    sight: Sight
    rule: str


def rules_version(command_type: str) -> int:
    return registry.system_or_core(system_of(registry.command(command_type))).version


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
    table = Table(states, Act(campaign, step.member, step.origin, step.sight.visibility), history)
    outcome = decide(registry.command(step.type).load(step.args).as_decided(step.events), table, dice)
    again = step.but(
        sight=outcome.sight,
        rule=outcome.rule,
        rules_version=rules_version(outcome.rule),
        dice=tuple(dice.rolled),
        events=tuple([EventRecord.of(event) for event in outcome.events]),
        result=outcome.result,
    )
    return again, outcome
