"""The notations that the core keeps for later, for a game that renames its numbers or has its own initiative."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from greffier_domain.events import CharacterEvent, PlayEvent
from greffier_domain.notation import respelt
from greffier_domain.refusals import Refused
from greffier_domain.rules import Events
from greffier_domain.state import CharacterState, PlayState
from greffier_domain.table import Table
from greffier_domain.values import CharacterId, Overt


def _respelt(notation: str, keys: Mapping[str, str]) -> str:
    """One that would grow too long stays as it is."""
    with suppress(Refused):
        respelt(new := respelt(notation, keys), {})
        return new
    return notation


class SavedRollsRespelt(CharacterEvent):
    keys: dict[str, str]

    def is_for_gm_only(self) -> bool:
        return True

    def evolve(self, state: CharacterState) -> CharacterState:
        rolls = (each.but(notation=_respelt(each.notation, self.keys)) for each in state.saved_rolls or ())
        return state.but(saved_rolls=tuple(rolls) or None)


class TurnNotationRespelt(PlayEvent):
    keys: dict[str, str]

    def evolve(self, state: PlayState) -> PlayState:
        return state.but(turn_notation=state.turn_notation and _respelt(state.turn_notation, self.keys))


class TurnNotationChosen(PlayEvent):
    notation: str
    characters: Overt[tuple[CharacterId, ...]]
    """If one of them is hidden, so is the notation, which may hold its bonus."""

    def evolve(self, state: PlayState) -> PlayState:
        return state.but(turn_notation=self.notation)


def rename_numbers(table: Table, characters: Iterable[str], keys: Mapping[str, str]) -> Events:
    """In those characters' saved rolls, and in the turn order's notation. `keys` gives each new name by its old key."""
    for character in characters if keys else ():
        if table.character(character).saved_rolls:
            yield SavedRollsRespelt(character=character, keys=dict(keys))
    if keys:
        yield TurnNotationRespelt(keys=dict(keys))


def choose_initiative(notation: str) -> Events:
    """What the turn order is rolled with, until a GM rolls it with something else."""
    yield TurnNotationChosen(notation=notation, characters=())
