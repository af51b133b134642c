"""A game, as the one value that its folder exports."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from types import ModuleType
from typing import TypeVar

from greffier_domain.events import Event
from greffier_domain.rules import Command
from greffier_domain.screen import Screen
from greffier_domain.state import DuelState, Memory, Options, Shared, Sheet, Staged
from greffier_domain.support.merge import Json
from greffier_domain.text import Text, Words

T = TypeVar("T")


@dataclass(frozen=True)
class Pregen:
    """A ready character."""

    name: str
    sheet: Json


@dataclass(frozen=True)
class ForeignSheet:
    """A character read from another tool's export, with what its importer should know."""

    name: str
    sheet: Json
    warnings: Sequence[Text] = ()


@dataclass(frozen=True)
class Move:
    """One command of a scripted evening, with the real dice that it is played with, if any.

    A string "@Name" in `args` stands for that ready character's id, and "@duel" (or any other field of a
    result) for the latest value that a result gave it.
    """

    type: str
    args: Json
    dice: Sequence[int] | None = None


@dataclass(frozen=True)
class System:
    key: str
    title: Text
    credit: Text
    version: int
    """Raise it whenever the same command, table and dice would give other events."""

    mechanics: Sequence[ModuleType]
    """The modules that define its commands and events."""

    words: Words
    """Its vocabulary: a label for every field and choice, and the templates of its cautions."""

    sheet: type[Sheet] = Sheet
    options: type[Options] = Options
    memory: type[Memory] | None = None
    shared: type[Shared] | None = None
    scene: type[Staged] = Staged
    duel: type[DuelState] = DuelState
    screen: Screen = field(default_factory=Screen)
    pregens: Sequence[Pregen] = ()
    demo: Sequence[Move] = ()
    foreign_sheets: Mapping[str, Callable[[Json], ForeignSheet | None]] = field(default_factory=dict)
    """Readers for other tools' exports of this game's sheets, by the tool's name. None means another format."""

    @cached_property
    def commands(self) -> list[type[Command]]:
        return [command for command in self._defined(Command) if "type" in vars(command)]

    @cached_property
    def events(self) -> dict[str, type[Event]]:
        """Its events by name. A class with subclasses of its own is a base, not an event."""
        return {event.__name__: event for event in self._defined(Event) if not event.__subclasses__()}

    def _defined(self, base: type[T]) -> list[type[T]]:
        return [
            value
            for module in self.mechanics
            for name, value in vars(module).items()
            if isinstance(value, type)
            and issubclass(value, base)
            and (value.__module__, value.__name__) == (module.__name__, name)
        ]
