"""Finds the games, and resolves the names of commands and events. Only listed names ever resolve."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType
from typing import TYPE_CHECKING

from greffier_domain import limits
from greffier_domain.support.names import nearest
from greffier_domain.support.validation import malformed
from greffier_domain.text import Words

if TYPE_CHECKING:
    from greffier_domain.events import Event
    from greffier_domain.rules import Command
    from greffier_domain.system import System

UNKNOWN_SYSTEM = malformed(
    "unknown_system",
    "Le jeu « {name} » est inconnu. Jeux connus : {known}.",
    "There is no game “{name}”. The games are: {known}.",
)
UNKNOWN_COMMAND = malformed(
    "unknown_command",
    "La commande « {name} » n’existe pas.[ Vouliez-vous dire « {near} » ?]",
    "There is no command “{name}”.[ Did you mean “{near}”?]",
)
UNKNOWN_EVENT = malformed(
    "unknown_event", "Le type d’événement « {name} » est inconnu.", "The event type “{name}” is unknown."
)


def _modules_in(name: str) -> list[ModuleType]:
    package = import_module(f"greffier_domain.{name}")
    return [import_module(f"{package.__name__}.{found.name}") for found in iter_modules(package.__path__)]


@cache
def systems() -> dict[str, "System"]:
    """Every game, by key."""
    games = (module.SYSTEM for module in _modules_in("systems") if hasattr(module, "SYSTEM"))
    return {game.key: game for game in games}


@cache
def core() -> "System":
    """The commands and events that belong to no game, as a system whose key is ""."""
    found: System = import_module("greffier_domain.commands.core").CORE
    return found


def system(key: str) -> "System":
    if key not in systems():
        raise UNKNOWN_SYSTEM(name=key[: limits.NAME_CHARS], known=sorted(systems()))
    return systems()[key]


def system_or_core(key: str | None) -> "System":
    return system(key) if key else core()


@cache
def words(key: str | None) -> Words:
    """A game's vocabulary over the core's, with every command's caption under its type."""
    captions = {name: kind.caption for name, kind in commands().items()}
    if key:
        return {**captions, **core().words, **system(key).words}
    # The core's events, such as an edit, may speak of any game's fields.
    borrowed = {word: text for game in systems().values() for word, text in game.words.items()}
    return {**captions, **borrowed, **core().words}


@cache
def commands() -> dict[str, type["Command"]]:
    return {command.type: command for game in (core(), *systems().values()) for command in game.commands}


def command(name: str, *, internal: bool = True) -> type["Command"]:
    found = commands().get(name)
    if found is None or (found.role == "server" and not internal):
        public = [known for known, kind in commands().items() if kind.role != "server"]
        raise UNKNOWN_COMMAND(name=name, near=nearest(name, public))
    return found


def event(system_key: str | None, name: str) -> type["Event"]:
    found = system_or_core(system_key).events.get(name)
    if found is None:
        raise UNKNOWN_EVENT(name=name[: limits.NAME_CHARS])
    return found
