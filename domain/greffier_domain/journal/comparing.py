"""Whether two decisions are the same. They are compared as loaded today, so a new or renamed field is no difference."""

from collections.abc import Iterable

from pydantic import ValidationError

from greffier_domain.events import Event
from greffier_domain.journal.amending import Amended, EntryMasked, PlayedCommand, Retold, amendment_of
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.games import Games
from greffier_domain.state import Reply
from greffier_domain.support.merge import Json

_NOT_DECIDED = ("hash", "erased_by", "rules_version", "versions")


def comparable_entry(entry: Entry) -> Json:
    games, result = entry.games, entry.result
    if amendment_of(entry):
        lists = {name: result[name] for name in ("undone", "restored") if name in result}
        result = lists | comparable_result(
            games, entry.rule, {name: result[name] for name in result.keys() - lists.keys()}
        )
    else:
        result = comparable_result(games, entry.rule, result)
    data = {name: value for name, value in entry.dump().items() if name not in _NOT_DECIDED}
    events = comparable_events(games, entry.rule, entry.loaded_events)
    return data | {"events": (events, [record.on for record in entry.events]), "result": result}


def comparable_events(games: Games, rule: str, events: Iterable[Event]) -> list[tuple[type[Event], Json]]:
    return [(event.__class__, _event(games, rule, event)) for event in events]


def _event(games: Games, rule: str, event: Event) -> Json:
    data = event.dump()
    if isinstance(event, Amended):
        data |= {"steps": [_played(games, played) for played in event.steps], "newer_rules": None}
        if event.account:
            data["account"]["retold"] = [_retold(games, retold) for retold in event.account.retold]
    elif isinstance(event, EntryMasked):
        del data["common"]
    elif isinstance(reply := getattr(event, "reply", None), Reply):
        data["reply"]["result"] = comparable_result(games, rule, reply.result)
    return data


def _played(games: Games, played: PlayedCommand) -> Json:
    events = comparable_events(games, played.rule, played.loaded_events(games))
    return played.dump() | {
        "events": events,
        "result": comparable_result(games, played.rule, played.result),
        "rules_version": None,
    }


def _retold(games: Games, retold: Retold) -> Json:
    events = comparable_events(games, retold.rule, map(games.event, retold.events or ()))
    results = {name: comparable_result(games, retold.rule, getattr(retold, name)) for name in ("result", "was")}
    return retold.dump() | results | {"events": events}


def comparable_result(games: Games, rule: str, result: Json) -> Json:
    try:
        loaded: Json = games.command(rule).returns.load(result).dump()
    except ValidationError:
        return result
    return loaded
