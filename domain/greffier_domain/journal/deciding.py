"""Deciding one command at one place: the part that playing, undoing and verifying have in common."""

from collections.abc import Iterable
from typing import NamedTuple

from greffier_domain.dice import Dice
from greffier_domain.events import Event, EventRecord
from greffier_domain.games import Games
from greffier_domain.journal.amending import Step
from greffier_domain.journal.history import History, games_of
from greffier_domain.rules import Command, run
from greffier_domain.state import PUBLIC, Sight, States, most_hidden
from greffier_domain.support.merge import Json, in_key_order
from greffier_domain.table import Act, Table


class Outcome(NamedTuple):
    table: Table
    events: tuple[Event, ...]
    records: tuple[EventRecord, ...]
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
    stored = [_as_stored(games_of(table), event) for event in events]
    events_again, records = tuple([event for event, _ in stored]), tuple([record for _, record in stored])
    return Outcome(table, events_again, records, result.dump() if result else {}, sight, rule)


def _as_stored(games: Games, event: Event) -> tuple[Event, EventRecord]:
    """The journal sorts keys. An event that holds a map is read back from that form, so play and replay agree."""
    record = games.record(event)
    if not _holds_a_map(record.data.values()):
        return event, record
    record = record.but(data=in_key_order(record.data))
    return games.event(record), record


def _holds_a_map(values: Iterable[object]) -> bool:
    return any(type(value) is dict or (type(value) is list and _holds_a_map(value)) for value in values)


def decide_again(step: Step, campaign: str, states: States, history: History, dice: Dice) -> tuple[Step, Outcome]:
    """Decide a step on another table, without authorising it again."""
    games = history.games
    table = Table(states, Act(campaign, step.member, step.origin, step.sight.visibility), history)
    outcome = decide(games.command(step.type).load(in_key_order(step.args)).as_decided(step.events), table, dice)
    again = step.but(
        sight=outcome.sight,
        rule=outcome.rule,
        rules_version=games.game_of(outcome.rule).version,
        dice=tuple(dice.rolled),
        events=outcome.records,
        result=outcome.result,
    )
    return again, outcome
