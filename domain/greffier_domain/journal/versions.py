"""The versions of the rules under which a campaign is played. An entry states those that have changed."""

from collections.abc import Iterable, Mapping

from greffier_domain.journal.games import Games
from greffier_domain.refusals import GAME_OUTDATED
from greffier_domain.support.merge import Json
from greffier_domain.support.proof import canonical
from greffier_domain.support.twins import has_twins
from greffier_domain.support.unicode import depends_on_version
from greffier_domain.system import System

CORE_KEY = "greffier"
_SHEET_ARGS = {"character.edit": "patch", "character.create": "sheet", "character.import": "characters"}

Versions = Mapping[str, int]
"""By game, and for the core under `CORE_KEY`. One that is not there is at version 1."""


def version_key(game: System) -> str:
    return game.key or CORE_KEY


def version_of(game: System, versions: Versions) -> int:
    return versions.get(version_key(game), 1)


def require_installed(games: Games, versions: Versions) -> None:
    for key, needed in versions.items():
        found = games.needed(None if key == CORE_KEY else key).version
        if found < needed:
            raise GAME_OUTDATED(key=key, needed=needed, found=found)


def upgrades(games: Games, enabled: Iterable[str], versions: Versions) -> dict[str, int]:
    """The installed versions, of the core and the games that are played, that the campaign has not met yet."""
    installed = {CORE_KEY: games.core.version} | {key: games.needed(key).version for key in enabled}
    return {key: version for key, version in installed.items() if version > versions.get(key, 1)}


def rules_have_changed(games: Games, since: Versions, enabled: Iterable[str], type: str, rule: str, args: Json) -> bool:
    """Whether a command that was decided under those versions may rightly come out otherwise today."""
    if has_ambiguous_keys(games, since, type, args) or _has_ambiguous_text(games, since, args):
        return True
    kind = games.command(type)
    consulted = [(games.game_of(name), name) for name in (type, rule, *kind.names_commands(args))]
    if kind.uses_game_types:
        consulted += [(games.needed(key), type) for key in enabled]
    return any(game.has_changed(name, version_of(game, since)) for game, name in consulted)


def has_ambiguous_keys(games: Games, since: Versions, type: str, args: Json) -> bool:
    """Under version 1 of the core, twin keys in a sheet or a patch were read in an order that was not kept."""
    return version_of(games.core, since) == 1 and type in _SHEET_ARGS and has_twins(args.get(_SHEET_ARGS[type]))


def _has_ambiguous_text(games: Games, since: Versions, args: Json) -> bool:
    """Under version 1 of the core, text was read with the Unicode tables of whichever Python ran the server."""
    return version_of(games.core, since) == 1 and depends_on_version(canonical(args).decode())
