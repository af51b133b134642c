"""The installed games, and the lookup of commands and events by name. No name is ever imported."""

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import TypeVar, cast

from greffier_domain import limits
from greffier_domain.events import Event, EventRecord
from greffier_domain.refusals import GAME_MISSING, malformed
from greffier_domain.rules import Command
from greffier_domain.state import system_of
from greffier_domain.support.merge import Json
from greffier_domain.support.names import nearest
from greffier_domain.support.ownership import claim, game_of
from greffier_domain.system import System
from greffier_domain.text import Words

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

CommandT = TypeVar("CommandT", bound=Command)
Records = Sequence[EventRecord]


class Games:
    def __init__(self, core: System, systems: Iterable[System], upcast: Callable[[Records, Json], Records]) -> None:
        self.upcast = upcast
        """An entry's stored events, given its result, as the core reads them today."""
        self.core = core
        """The commands and events that belong to no game, as a system whose key is ""."""
        self.systems = {game.key: game for game in sorted(systems, key=lambda game: game.key)}
        everything = (core, *self.systems.values())
        self.commands = {command.type: command for game in everything for command in game.commands}

        self._earlier_rules = [earlier for game in everything for earlier in game.earlier_rules]
        self._earlier_commands: dict[tuple[type[Command], int], type[Command]] = {}
        self._owners = {command.type: game for game in everything for command in game.commands}

        captions = {name: command.caption for name, command in self.commands.items()}
        self._words = {key: {**captions, **core.words, **game.words} for key, game in self.systems.items()}
        # The core's events, such as an edit, may speak of any game's fields.
        borrowed = {word: text for game in self.systems.values() for word, text in game.words.items()}
        self._words[""] = {**captions, **borrowed, **core.words}

    def system(self, key: str) -> System:
        """The game that a user names."""
        if key not in self.systems:
            raise UNKNOWN_SYSTEM(name=key[: limits.NAME_CHARS], known=list(self.systems))
        return self.systems[key]

    def needed(self, key: str | None) -> System:
        """The game that a stored value names, or the core if it names none."""
        if key and key not in self.systems:
            raise GAME_MISSING(key=key[: limits.NAME_CHARS])
        return self.systems[key] if key else self.core

    def game_of(self, command_type: str) -> System:
        return self._owners.get(command_type) or self.needed(system_of(self.command(command_type)))

    def words(self, key: str | None) -> Words:
        """A game's vocabulary over the core's, with every command's caption under its type."""
        return self._words[key or ""]

    def command(self, name: str, *, internal: bool = True) -> type[Command]:
        found = self.commands.get(name)
        if found is None or (found.role == "server" and not internal):
            public = [known for known, kind in self.commands.items() if kind.role != "server"]
            raise UNKNOWN_COMMAND(name=name, near=nearest(name, public))
        return found

    def command_as_of(self, kind: type[CommandT], core_version: int) -> type[CommandT]:
        """The command with every later change of the core taken back: see `format1/`."""
        if (kind, core_version) not in self._earlier_commands:
            earlier = [
                rule
                for rule in sorted(self._earlier_rules, key=attrgetter("before_core"))
                if core_version < cast(int, rule.before_core) and issubclass(kind, rule.__bases__)
            ]
            found = type(kind.__name__, (*earlier, kind), {"__module__": kind.__module__}) if earlier else kind
            claim(found, game_of(kind))
            self._earlier_commands[kind, core_version] = found
        return cast(type[CommandT], self._earlier_commands[kind, core_version])

    def event_kind(self, record: EventRecord) -> type[Event]:
        found = self.needed(record.system).events.get(record.type)
        if found is None:
            raise UNKNOWN_EVENT(name=record.type[: limits.NAME_CHARS])
        return found

    def event(self, record: EventRecord) -> Event:
        return self.event_kind(record).load(record.data, self)

    def record(self, event: Event) -> EventRecord:
        """An event's stored form. One that could not be loaded again is a fault of its game, and is never stored."""
        record = EventRecord.of(event)
        owner = self.systems.get(record.system) if record.system else self.core
        if owner is None or owner.events.get(record.type) is not event.__class__:
            raise TypeError(f"{record.type} belongs to no installed game: list it in the System's mechanics")
        return record
