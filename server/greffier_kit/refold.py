"""The state that a campaign's stored lines give, worked out a second way.

Greffier applies every entry in turn, and an amendment puts whole states back. This reads only which commands stand, and
applies their events. It shares none of that code, so that a fault in either shows as a difference.
"""

import json
from collections.abc import Iterable, Iterator

from greffier_domain.events import Event, EventRecord
from greffier_domain.journal.games import Games
from greffier_domain.state import State
from greffier_domain.values import Json

_NOBODY = 0


def states_after_each(lines: Iterable[bytes], games: Games) -> Iterator[dict[str, State]]:
    def load(records: list[Json]) -> list[Event]:
        return [games.event(EventRecord.load(record)) for record in records]

    events_at: dict[tuple[int, int], list[Event]] = {}  # By their place, and by the entry that stores them.
    holders: dict[int, int] = {}  # For each place, the entry that stores the command in force.
    verdicts: dict[int, list[Event]] = {}  # An amendment closes contests for good, even if it is undone.
    states: dict[str, State] = {}
    for seq, line in enumerate(lines, 1):
        records = json.loads(line)["events"]
        holders[seq] = seq
        if amendment := _amendment(records):
            verdicts[seq] = load(records[:1])
            events_at |= {(played["place"], seq): load(played["events"]) for played in amendment["steps"]}
            holders |= {revision["seq"]: revision["after"]["holder"] for revision in amendment["revisions"]}
            states = {}
            for place, holder in holders.items():
                _apply(states, verdicts.get(place, []))
                _apply(states, events_at.get((place, holder), []) if holder != _NOBODY else [])
        else:
            events_at[seq, seq] = load(records)
            _apply(states, events_at[seq, seq])
        yield {key: state for key, state in states.items() if state.live}


def _amendment(records: list[Json]) -> Json | None:
    is_one = records and not records[0].get("system") and "revisions" in records[0]["data"]
    return records[0]["data"] if is_one else None


def _apply(states: dict[str, State], events: list[Event]) -> None:
    for event in events:
        state = event.evolve(states.get(event.on))
        if state is None:
            states.pop(event.on, None)
        else:
            states[event.on] = state
