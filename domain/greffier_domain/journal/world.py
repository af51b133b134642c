"""A whole campaign at one point of its journal."""

import re
from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from dataclasses import dataclass, field
from itertools import compress
from operator import is_not
from typing import cast

from greffier_domain.events import Event
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.games import Games
from greffier_domain.journal.versions import Versions
from greffier_domain.state import PLAY, REGISTER, CharacterState, PlayState, Register, State, States, load_state
from greffier_domain.support import proof
from greffier_domain.support.keys import Key, as_key
from greffier_domain.support.merge import Json

CAMPAIGN_ID = re.compile(r"[0-9a-f]{32}")

Seeds = Mapping[str, tuple[str, str]]
"""For each member: the commitment to their unused seed, and the salt of the entry that made it."""


def fold(states: MutableMapping[Key, State], events: Iterable[Event]) -> None:
    """Apply events in place. What has ended stays in `states`, which undo needs in order to compare it."""
    for event in events:
        key = as_key(event.on)
        state = event.evolve(states.get(key))
        if state is None:
            states.pop(key, None)
        else:
            states[key] = state


def changes_between(before: States, after: States) -> dict[Key, State | None]:
    """Among the states that undo reaches, in the order of their keys."""
    # Nearly all are the same objects, and are passed over without running a line of Python for each.
    keys = {*compress(after, map(is_not, after.values(), map(before.get, after))), *before.keys() - after.keys()}
    return {key: new for key in sorted(keys - {REGISTER}) if (new := after.get(key)) != before.get(key)}


def _seeds_after(seeds: Seeds, entry: Entry) -> Seeds:
    renewed: dict[str, str | None] = {}
    for event in entry.loaded_events:
        if event.on == REGISTER:
            renewed |= getattr(event, "commitments", {})
    if entry.next_commitment:
        renewed[entry.author] = entry.next_commitment
    if not renewed:
        return seeds
    after = dict(seeds)
    for member, commitment in renewed.items():
        if commitment:
            after[member] = (commitment, entry.salt)
        else:
            del after[member]
    return after


@dataclass(frozen=True, slots=True)
class World:
    campaign: str
    games: Games = field(compare=False, repr=False)
    seq: int = 0
    hash: str = proof.GENESIS
    seeds: Seeds = field(default_factory=dict)
    states: States = field(default_factory=dict)
    """Live aggregates only, so nothing here grows with the journal."""
    versions: Versions = field(default_factory=dict)

    @property
    def register(self) -> Register:
        return cast(Register, self.states[REGISTER])

    @property
    def play(self) -> PlayState:
        return cast(PlayState, self.states[PLAY])

    def character(self, character: str) -> CharacterState | None:
        return cast(CharacterState | None, self.states.get(Key.character(character)))

    def characters(self) -> Iterator[tuple[str, CharacterState]]:
        for key, state in self.states.items():
            if isinstance(state, CharacterState):
                yield key.id, state

    def with_events(self, events: Iterable[Event]) -> States:
        states, events = dict(self.states), tuple(events)
        fold(states, events)
        for event in events:
            if event.lives is False and event.on in states and not states[event.on].live:
                del states[event.on]
        return states

    def with_states(self, states: States) -> "World":
        return World(self.campaign, self.games, self.seq, self.hash, self.seeds, states, self.versions)

    def at(self, entry: Entry, states: States) -> "World":
        """The world after an entry, given the states that it leads to."""
        seeds, versions = _seeds_after(self.seeds, entry), entry.versions and {**self.versions, **entry.versions}
        return World(self.campaign, self.games, entry.seq, entry.hash, seeds, states, versions or self.versions)

    def after(self, entry: Entry) -> "World":
        return self.at(entry, self.with_events(entry.loaded_events))

    def dump(self) -> Json:
        states = {str(key): state.dump() for key, state in self.states.items()}
        head = {"campaign": self.campaign, "seq": self.seq, "hash": self.hash}
        return {**head, "seeds": dict(self.seeds), "states": states, "versions": dict(self.versions)}

    @classmethod
    def load(cls, data: Json, games: Games, known: States | None = None) -> "World":
        """`known` holds states that are the same as those in `data`, and need no loading."""
        known = known or {}
        seeds = {member: (commitment, salt) for member, (commitment, salt) in data["seeds"].items()}
        states = {as_key(key): known.get(key) or load_state(key, state, games) for key, state in data["states"].items()}
        return cls(data["campaign"], games, data["seq"], data["hash"], seeds, states, data.get("versions", {}))
