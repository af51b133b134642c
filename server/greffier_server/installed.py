"""Finding the games that are installed, through the entry points that their packages declare."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from greffier_domain.commands.core import CORE, with_core
from greffier_domain.journal.games import Games
from greffier_domain.journal.versions import CORE_KEY
from greffier_domain.state import CampaignOptions
from greffier_domain.support.ownership import ENTRY_POINTS
from greffier_domain.system import System

_KEY = re.compile(r"[A-Za-z0-9_-]{1,40}")
# A game's rulings sit under its key among the campaign's own options.
_RESERVED = (CORE_KEY, *CampaignOptions.model_fields)


@dataclass(frozen=True, slots=True)
class Installed:
    games: Games
    packages: dict[str, str]
    """The name and version of each game's package."""
    problems: list[str]
    """Why a game that is declared is left out. Its campaigns then wait for it, and the others play on."""


class _Unfit(Exception):
    pass


@cache
def installed() -> Installed:
    return load_games(entry_points(group=ENTRY_POINTS))


def installed_games() -> Games:
    return installed().games


def load_games(declared: Iterable[EntryPoint]) -> Installed:
    points = sorted(declared, key=lambda point: (point.name, _package(point)))
    keys = Counter(point.name for point in points)
    found: dict[str, System] = {}
    problems = []
    for point in points:
        try:
            if keys[point.name] > 1:
                # Either choice could read a campaign with the wrong rules.
                rivals = " and ".join(_package(other) for other in points if other.name == point.name)
                raise _Unfit(f"{rivals} declare the same key; uninstall all but one")
            found[point.name] = _load(point)
        except _Unfit as unfit:
            problems.append(_left_out(point, str(unfit)))
        except (Exception, SystemExit) as error:  # A game is anyone's code.
            problems.append(_left_out(point, f"loading {point.value} failed with {type(error).__name__}: {error}"))
    by_key = {point.name: point for point in points}
    for key, command in _taken_commands(found).items():
        problems.append(_left_out(by_key[key], f"its command “{command}” belongs to another game, or to the core"))
        del found[key]
    return Installed(with_core(*found.values()), {key: _package(by_key[key]) for key in found}, problems)


def _load(point: EntryPoint) -> System:
    if not _KEY.fullmatch(point.name) or point.name in _RESERVED:
        raise _Unfit(f"a key is 1 to 40 letters, digits, _ and -, and none of {', '.join(_RESERVED)}")
    game = point.load()
    if not isinstance(game, System):
        raise _Unfit(f"{point.value} is not a System")
    if game.key != point.name:
        raise _Unfit(f"its System has the key “{game.key}”")
    with_core(game).needed(game.key).events  # noqa: B018 (listing its commands and events is what checks them)
    return game


def _taken_commands(games: dict[str, System]) -> dict[str, str]:
    """For each game that has a command in common with another: that command. One named after its game stays."""
    uses = Counter(kind.type for game in (CORE, *games.values()) for kind in game.commands)
    core = {kind.type for kind in CORE.commands}
    return {
        key: kind.type
        for key, game in games.items()
        for kind in game.commands
        if uses[kind.type] > 1 and (kind.type in core or not kind.type.startswith(f"{key}."))
    }


def _package(point: EntryPoint) -> str:
    return f"{point.dist.name} {point.dist.version}" if point.dist else "an unknown package"


def _left_out(point: EntryPoint, cause: str) -> str:
    return f"the game “{point.name}” of {_package(point)} is left out: {cause}"
