"""The layouts that a client may ask for, each under a key such as "sheet:ID".

One reads the same to all staff, and the same to all the others, so it can be shared among them.
"""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from greffier_domain import limits
from greffier_domain.refusals import malformed
from greffier_domain.screen import Board
from greffier_domain.support.merge import Json
from greffier_domain.support.pacing import paced
from greffier_domain.text import Language, Text
from greffier_projections.layouts.parts import plainly, resolved
from greffier_projections.layouts.scope import Scope
from greffier_projections.layouts.seen import Seen, Source

UNKNOWN_LAYOUT = malformed(
    "unknown_layout",
    "« {key} » ne désigne aucune mise en page. Elles s’écrivent comme « sheet:ID » ou « table:JEU ».",
    "“{key}” names no layout. They are written like “sheet:ID” or “table:GAME”.",
)
_FAULTY = Text(
    "Le jeu n’a pas pu afficher ceci. Prévenez l’hôte du serveur.",
    "The game could not show this. Tell the server’s host.",
)
_log = logging.getLogger(__name__)
_KEY = re.compile(r"(?:sheet|card|row|board|ready):[\w-]{1,64}|(?:table|duel)(?::[\w-]{1,64}){1,2}")


class Piece(NamedTuple):
    layout: Json | None
    """None where there is none, or none that the viewer may know of."""
    sources: set[Source]


def require_layout(key: str) -> str:
    if not _KEY.fullmatch(key):
        raise UNKNOWN_LAYOUT(key=key[: limits.NAME_CHARS])
    return key


def piece(key: str, seen: Seen, language: Language) -> Piece:
    """A fault in a game's screen costs that layout alone, and never the state or the entry that it comes with."""
    kind, *ids = key.split(":")
    core = Scope(seen, seen.world.games.core, language)
    try:
        return Piece(_KINDS[kind](core, *ids), core.sources)
    except Exception:
        _log.exception("A game's screen failed on the layout %s", key)
        told = {"parts": [{"kind": "line", "text": _FAULTY[language]}], "faulty": True}
        return Piece(told if kind in ("sheet", "card", "table") else None, core.sources)


def layouts(keys: Iterable[str], seen: Seen, language: Language) -> dict[str, Json | None]:
    return {key: piece(key, seen, language).layout for key in paced(keys)}


def _of_game(scope: Scope, game: str, character: str | None = None) -> Scope | None:
    if scope.get("options", game) is None or (character and scope.get("system", character) != game):
        return None
    return Scope(scope.seen, scope.seen.world.games.needed(game), scope.language, character, sources=scope.sources)


def _of_character(scope: Scope, character: str) -> Scope | None:
    game = scope.get("system", character)
    return _of_game(scope, game, character) if game else None


def _sheet(core: Scope, character: str) -> Json | None:
    if not (scope := _of_character(core, character)) or scope.read("sheet") is None:
        return None
    parts = scope.game.screen.sheet
    return _with_subtitle(resolved(parts, scope) if parts else plainly("sheet", scope), scope)


def _card(core: Scope, character: str) -> Json | None:
    if not (scope := _of_character(core, character)) or scope.read("sheet") is None:
        return None
    return _with_subtitle(resolved(scope.game.screen.glance, scope), scope)


def _with_subtitle(parts: list[Json], scope: Scope) -> Json:
    subtitle = scope.caption(scope.game.screen.subtitle)
    return {"subtitle": subtitle, "parts": parts} if subtitle else {"parts": parts}


def _table(core: Scope, game: str, character: str | None = None) -> Json | None:
    if not (scope := _of_game(core, game, character)):
        return None
    screen = scope.game.screen
    return {"parts": resolved(screen.table, scope) if screen.table or screen.defined_by else plainly("shared", scope)}


def _ready(core: Scope, game: str) -> Json | None:
    if not (scope := _of_game(core, game)):
        return None
    told = ((each.name, scope.but(sheet=each.sheet).caption(scope.game.screen.subtitle)) for each in scope.game.pregens)
    # A ready sheet leaves out what has a default, which would read as a dash.
    return {"subtitles": {name: subtitle for name, subtitle in told if subtitle and "—" not in subtitle}}


def _shown_board(scope: Scope) -> Board | None:
    board = scope.game.screen.board
    return board if board and scope.holds(board.when, board.unless) else None


def _board(core: Scope, game: str) -> Json | None:
    if not (scope := _of_game(core, game)) or not (board := _shown_board(scope)):
        return None
    fighters = list(islice(_fighters(board, scope), limits.CHARACTERS_IN_A_SCENE))
    return {"title": scope.caption(board.caption), "parts": resolved(board.head, scope), "fighters": fighters}


def _fighters(board: Board, scope: Scope) -> Iterator[str]:
    cast, first = scope.get("cast", scope.game.key), board.first and scope.read(board.first)
    for character in paced(dict.fromkeys([*(each for each in first or () if each in cast), *cast])):
        own = Scope(scope.seen, scope.game, scope.language, character, sources=scope.sources)
        if not any(map(own.holds, board.leaving_out)):
            yield character


def _row(core: Scope, character: str) -> Json | None:
    if not (scope := _of_character(core, character)):
        return None
    if board := _shown_board(scope):
        return {"columns": [resolved([column], scope) for column in board.columns]}
    return {"columns": [[gauge] for gauge in _gauges(resolved(scope.game.screen.glance, scope))]}


def _gauges(parts: Iterable[Json]) -> Iterator[Json]:
    for part in parts:
        yield from [part] if part["kind"] == "gauge" else _gauges(part.get("parts", ()))


def _duel(core: Scope, key: str, fighter: str | None = None) -> Json | None:
    duel = core.get("duel", key)
    if not duel or fighter not in (None, *duel["characters"]):
        return None
    game = core.seen.world.games.needed(duel["system"])

    def side(character: str | None) -> Scope:
        return Scope(core.seen, game, core.language, character, {"duel": duel, "duel_id": key}, sources=core.sources)

    return {
        "sides": {character: resolved(game.screen.fighter, side(character)) for character in duel["characters"]},
        "parts": resolved(game.screen.duel, side(fighter)) if fighter or core.seen.viewer.is_staff else [],
    }


_KINDS: dict[str, Callable[..., Json | None]] = {
    "sheet": _sheet,
    "card": _card,
    "table": _table,
    "ready": _ready,
    "board": _board,
    "row": _row,
    "duel": _duel,
}
