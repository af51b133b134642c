"""Deciding one command at one place: the part that playing, undoing and verifying have in common."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from greffier_domain.dice import Dice
from greffier_domain.events import Event, EventRecord
from greffier_domain.journal.amending import Amended, PlayedCommand, Restored
from greffier_domain.journal.games import Games
from greffier_domain.journal.history import History, games_of, in_force
from greffier_domain.journal.mentions import Mentions, ids_in, mentions_of
from greffier_domain.rules import Command, run
from greffier_domain.state import (
    PUBLIC,
    REGISTER,
    Caution,
    CharacterState,
    DuelState,
    Register,
    Sight,
    States,
    most_hidden,
    system_of,
)
from greffier_domain.support.keys import Key
from greffier_domain.support.merge import Json, in_key_order
from greffier_domain.support.pacing import give_way
from greffier_domain.table import Act, Table

BLIND = Sight(visibility="blind")


class Outcome(NamedTuple):
    table: Table
    events: tuple[Event, ...]
    records: tuple[EventRecord, ...]
    result: Json
    sight: Sight
    rule: str
    mentions: Mentions


def decide(command: Command, args: Json, table: Table, dice: Dice) -> Outcome:
    """Who sees a command may depend on what it does, and the reverse. If they disagree, it is decided once more."""
    give_way()
    dice.in_first_notation = table.act.core_version < 3
    outcome = _decide_under(sight_asked(command, table), command, args, table, dice)
    if (needed := _sight_needed(outcome, args)) is outcome.sight:
        return outcome
    table.changes = {}
    dice.rewind()
    return _decide_under(needed, command, args, table, dice)


def sight_asked(command: Command, table: Table) -> Sight:
    """A command is no more open than what it answers."""
    act, inherited = table.act, command.inherits(table)
    if inherited and inherited.visibility != "public":
        return inherited if most_hidden(act.visibility, inherited.visibility) == "private" else BLIND
    if act.visibility == "private":
        return Sight(visibility="private", audience=act.member, to=act.to or None)
    return PUBLIC if act.visibility == "public" else BLIND


def _sight_needed(outcome: Outcome, args: Json) -> Sight:
    """Whatever names an offstage character is blind, and a private move in a duel is for both its fighters."""
    sight, table = outcome.sight, outcome.table
    amendment = outcome.events[0] if outcome.events and isinstance(outcome.events[0], Amended) else None
    if (offstage := outcome.mentions.offstage) and sight.visibility != "blind":
        # Later commands that an amendment carries over have sights of their own.
        own = amendment and [args, outcome.result, amendment.outcome and amendment.outcome.dump()]
        if not own or ids_in(own).intersection(offstage):
            return BLIND
    if sight.visibility == "private" and not amendment and table.act.core_version >= 2:
        fighters = {member for member in _fighters_players(outcome) if not sight.admits(member)}
        if fighters:
            return sight.but(to=tuple(sorted(fighters.union(sight.to or ()))))
    return sight


def _fighters_players(outcome: Outcome) -> Iterator[str]:
    table = outcome.table
    for duel in (state for state in table.changes.values() if isinstance(state, DuelState)):
        for fighter in map(table.find_character, duel.characters):
            if fighter and fighter.owner in table.register.members and not table.register.is_staff(fighter.owner):
                yield fighter.owner


def _decide_under(sight: Sight, command: Command, args: Json, table: Table, dice: Dice) -> Outcome:
    if sight is not PUBLIC:
        table.act = table.act._replace(visibility=sight.visibility, to=sight.to or ())
    rule = command.stands_for(table)
    events, result = run(command, table, dice)
    loaded, records = _as_stored(games_of(table), events)
    told = result.dump() if result else {}
    if rule.__class__.cuts_short is not Command.cuts_short and (unfinished := _cut_short(rule, table.as_found())):
        told["cut_short"] = unfinished
    return Outcome(table, loaded, records, told, sight, rule.type, _mentions(table, args, records, told))


def cut_short_by(rule: Command, table: Table) -> list[Caution]:
    return [each.but(system=each.system or system_of(rule.__class__)) for each in rule.cuts_short(table)]


def _cut_short(rule: Command, table: Table) -> list[Json]:
    """Naming an offstage character would make the whole entry blind, so only staff's preview does."""
    unfinished = () if table.act.core_version < 2 else cut_short_by(rule, table)
    return [each.dump() for each in unfinished if not any(_is_offstage(table, key) for key in ids_in(each.values))]


def _is_offstage(table: Table, character: str) -> bool:
    return isinstance(state := table.get(Key.character(character)), CharacterState) and bool(state.offstage)


def _mentions(table: Table, args: Json, records: Iterable[EventRecord], result: Json) -> Mentions:
    """Restored states and an amendment's diff are left out: the diff has mentions of its own."""
    data = [
        {**record.data, "account": None} if "revisions" in record.data else record.data
        for record in records
        if record.type != Restored.__name__
    ]
    ids = {table.act.author, table.member, *table.act.to, *table.hidden_read, *ids_in([args, result, data])}
    ids.update(_offstage_fighters(table, records))
    members, former = table.register.members, table.before(REGISTER)
    if isinstance(former, Register) and former.members is not members:
        members = former.members | members
    return mentions_of(ids, members, table.before, table.changes.get, table.hidden_read)


def _offstage_fighters(table: Table, records: Iterable[EventRecord]) -> Iterator[str]:
    """Any move in their duel would tell of them, whomever it names."""
    for record in records:
        if isinstance(duel := table.before(record.on), DuelState) and record.type != Restored.__name__:
            yield from filter(partial(_is_offstage, table), duel.characters)


def _as_stored(games: Games, events: Iterable[Event]) -> tuple[tuple[Event, ...], tuple[EventRecord, ...]]:
    """The journal sorts keys. An event that holds a map is read back from that form, so play and replay agree."""
    loaded, records = [], []
    for event in events:
        record = games.record(event)
        if _holds_a_map(record.data.values()):
            record = record.but(data=in_key_order(record.data))
            event = games.event(record)
        loaded.append(event)
        records.append(record)
    return tuple(loaded), tuple(records)


def _holds_a_map(values: Iterable[object]) -> bool:
    for value in values:  # noqa: SIM110 (a generator takes three times as long, and this runs on every event)
        if type(value) is dict or (type(value) is list and _holds_a_map(value)):
            return True
    return False


def command_of(played: PlayedCommand, table: Table) -> Command:
    kind = in_force(games_of(table).command(played.type), table)
    return kind.load(in_key_order(played.args)).as_decided(played.events)


def table_for(played: PlayedCommand, act: Act, states: States, history: History) -> Table:
    sight = played.sight
    own = act._replace(member=played.member, origin=played.origin, visibility=sight.visibility, to=sight.to or ())
    table = Table(states, own, history)
    table.recorded = played.events
    return table


def decide_again(
    played: PlayedCommand, act: Act, states: States, history: History, dice: Dice
) -> tuple[PlayedCommand, Outcome]:
    """Decide a command on another table, without authorising it again. `act` is that of whoever asks for this."""
    table = table_for(played, act, states, history)
    outcome = decide(command_of(played, table), played.args, table, dice)
    again = played.but(
        sight=outcome.sight,
        rule=outcome.rule,
        rules_version=history.games.game_of(outcome.rule).version,
        dice=tuple(dice.rolled),
        events=outcome.records,
        result=outcome.result,
    )
    return again, outcome
