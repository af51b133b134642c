"""One viewer's state at one moment, redacted piece by piece as it is read. A layout reads nothing else."""

import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from greffier_domain.journal.world import World
from greffier_domain.state import PLAY, CharacterState, DuelState
from greffier_domain.support.keys import Key
from greffier_domain.support.merge import Json
from greffier_domain.support.names import fold
from greffier_domain.support.pacing import paced
from greffier_projections.views.state import part_of_state
from greffier_projections.visibility import StateRedactor, Viewer

_NUMBER = re.compile(r"[0-9]+")


class Source(NamedTuple):
    """Something that a layout read."""

    kind: str
    """A key of `_READERS`."""
    key: str
    """Its id, or its game."""
    steps: tuple[str, ...] = ()
    """The path to the part of it that was read."""
    is_tested: bool = False
    """Only whether it is there was asked."""


class Seen:
    def __init__(self, world: World, viewer: Viewer) -> None:
        self.world = world
        self.viewer = viewer
        """With the masks to apply, which at a past moment are today's."""
        self._redactor = StateRedactor.at(world, viewer)
        self._read: dict[tuple[str, str], Any] = {}

    def get(self, kind: str, key: str = "") -> Any:
        """As in the viewer's state, or None. The kinds are those of `_READERS`."""
        if (kind, key) not in self._read:
            self._read[kind, key] = _READERS[kind](self, key)
        return self._read[kind, key]

    def read(self, source: Source) -> Any:
        found = inside(self.get(source.kind, source.key), source.steps)
        return is_present(found) if source.is_tested else found

    def _character(self, key: str) -> Json | None:
        character = self.world.character(key)
        return self._redactor.character(character) if character else None

    def _sheet(self, key: str) -> Json | None:
        return (self.get("character", key) or {}).get("sheet")

    def _system(self, key: str) -> str | None:
        character = self.world.character(key)
        return character.system if character and self.viewer.knows(character) else None

    def _cast(self, game: str) -> list[str]:
        """That game's characters on stage, by name, with those of players first."""
        members = self.world.register.members
        places = (
            (not (each.owner in members and members[each.owner].role == "player"), self._sorted_as(each), key)
            for key, each in paced(self.world.characters())
            if each.system == game and not each.offstage
        )
        return [key for *_, key in sorted(places)]

    def _sorted_as(self, character: CharacterState) -> str:
        """So that the second goblin comes before the tenth."""
        return _NUMBER.sub(lambda number: number[0].zfill(9), fold(self.viewer.name_of(character)))

    def _name(self, key: str) -> str | None:
        if character := self.world.character(key):
            return self.viewer.name_of(character) if self.viewer.knows(character) else None
        member = self.world.register.members.get(key)
        return self.viewer.mask(member.name) if member else None

    def _duel(self, key: str) -> Json | None:
        duel = self.world.states.get(Key.duel(key))
        return self._redactor.duel(duel) if isinstance(duel, DuelState) else None

    def _duels(self, game: str) -> Json:
        duels = ((key.id, self.get("duel", key.id)) for key in self.world.states if key.kind == "duel")
        return {key: duel for key, duel in duels if duel and duel["system"] == game}

    def _play(self, _: str) -> Json:
        return part_of_state(self.world, [PLAY], self.viewer)

    def _shared(self, game: str) -> Any:
        shared = self.world.play.systems.get(game)
        return None if shared is None else self._redactor.value(shared)

    def _scene(self, game: str) -> Any:
        return self.get("play").get("scene", {}).get("systems", {}).get(game)

    def _options(self, game: str) -> Json | None:
        options = self.world.register.rulings.get(game)
        return None if options is None else self.viewer.mask(options.dump())


def inside(found: Any, steps: Iterable[str]) -> Any:
    """None where they lead nowhere."""
    for step in steps:
        if isinstance(found, dict):
            found = found.get(step)
        elif isinstance(found, list | tuple) and step.isdecimal() and int(step) < len(found):
            found = found[int(step)]
        else:
            return None
    return found


def is_present(value: Any) -> bool:
    return value is not False and value not in (None, "", [], ())


_READERS: dict[str, Callable[[Seen, str], Any]] = {
    "character": Seen._character,
    "sheet": Seen._sheet,
    "name": Seen._name,
    "system": Seen._system,
    "cast": Seen._cast,
    "duel": Seen._duel,
    "duels": Seen._duels,
    "play": Seen._play,
    "shared": Seen._shared,
    "scene": Seen._scene,
    "options": Seen._options,
}
