"""Which game a class or a stored value belongs to.

A `System` claims the classes that it lists. The vocabulary lies below `System`, so it knows one by these protocols.
"""

from importlib.metadata import entry_points
from typing import Any, Protocol

from greffier_domain.refusals import GAME_MISSING
from greffier_domain.text import Text

ENTRY_POINTS = "greffier.games"
_OWNER = "__greffier_game__"


class Game(Protocol):
    @property
    def key(self) -> str: ...
    @property
    def title(self) -> Text: ...
    @property
    def sheet(self) -> Any: ...
    @property
    def options(self) -> Any: ...
    @property
    def memory(self) -> Any: ...
    @property
    def scene(self) -> Any: ...
    @property
    def duel(self) -> Any: ...


class GameFinder(Protocol):
    def system(self, key: str) -> Game: ...

    def needed(self, key: str) -> Game: ...


def claim(kind: type, game: Game) -> bool:
    """Make a class the game's own, unless another game has it already. Subclasses are not claimed with it."""
    owner = vars(kind).get(_OWNER)
    if owner is None or owner.key == game.key:
        setattr(kind, _OWNER, game)
        return True
    return False


def game_of(kind: type) -> Game:
    game: Game | None = vars(kind).get(_OWNER)
    if game is None:
        raise TypeError(f"{kind.__name__} belongs to no game: list it, or its module, in the System's mechanics")
    return game


def system_of(kind: type) -> str:
    """The key of the game that lists a class; "" for the core."""
    game = vars(kind).get(_OWNER)
    return game.key if game else ""


def stored_game(key: str, games: GameFinder | None) -> Game:
    """The game that a stored value names. Greffier always passes its games; a program that has none gets this one."""
    if games:
        return games.needed(key)
    for declared in entry_points(group=ENTRY_POINTS, name=key):
        game: Game = declared.load()
        return game
    raise GAME_MISSING(key=key)
