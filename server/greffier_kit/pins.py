"""Pinning the states that a campaign file leads to, so that a later release cannot alter the past unnoticed.

The pins are JSON Lines, one for each entry, with the states that it changed. They are loaded like anything stored, so
a new optional field or an upcast is no difference.
"""

from collections.abc import Iterable, Iterator
from typing import IO

import orjson

from greffier_domain.journal.games import Games
from greffier_domain.journal.world import World
from greffier_domain.state import State, load_state
from greffier_domain.support.keys import Key, as_key
from greffier_kit.failures import failing_at, require_same_states
from greffier_projections.audit.campaign_file import CampaignFile
from greffier_projections.audit.scratch_journal import ScratchJournal
from greffier_projections.audit.verification import Audit


def pins_of(file: IO[bytes], games: Games) -> bytes:
    lines, before = [], World("", games).states
    for world in _worlds(file, games):
        changed = sorted(key for key in {*before, *world.states} if before.get(key) != world.states.get(key))
        states = {str(key): world.states[key].dump() if key in world.states else None for key in changed}
        lines.append(orjson.dumps(states, option=orjson.OPT_APPEND_NEWLINE))
        before = world.states
    return b"".join(lines)


def check_pins(file: IO[bytes], pins: Iterable[bytes], games: Games) -> None:
    """The file still verifies, and each entry leads to the states that it did when it was pinned."""
    problem = "it now leads to another state. Never change what a stored event does: add a new event instead."
    pinned: dict[Key, State] = {}
    for world, line in zip(_worlds(file, games), pins, strict=True):
        with failing_at(f"entry {world.seq}"):
            for key, data in orjson.loads(line).items():
                if data is None:
                    del pinned[as_key(key)]
                else:
                    pinned[as_key(key)] = load_state(key, data, games)
            require_same_states(world.states, pinned, problem)


def _worlds(raw: IO[bytes], games: Games) -> Iterator[World]:
    file = CampaignFile(raw)
    with ScratchJournal(file.header.campaign, games) as journal:
        for _ in Audit(file, journal).entries():
            yield journal.head
