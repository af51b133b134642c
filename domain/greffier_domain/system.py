"""A game, as the one value that its package declares."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any, Literal, TypeVar

from greffier_domain import dice, events, rules, state, values
from greffier_domain.creation import Creation
from greffier_domain.dice import Dice
from greffier_domain.events import Event
from greffier_domain.moves import Moves
from greffier_domain.refusals import Refused
from greffier_domain.rules import Command, Events
from greffier_domain.screen import Screen
from greffier_domain.state import Caution, DuelState, Memory, Options, Shared, Sheet, Staged
from greffier_domain.support.caching import cached_property
from greffier_domain.support.merge import Json
from greffier_domain.support.ownership import claim, system_of
from greffier_domain.table import Table
from greffier_domain.text import Language, Text, Words
from greffier_domain.values import Value

T = TypeVar("T")

_VOCABULARY = frozenset(
    kind for module in (dice, events, rules, state, values) for kind in vars(module).values() if isinstance(kind, type)
)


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
    guesses: Sequence[Text] = ()
    """Values that were cut, or replaced by a default. Nothing is stored until the importer accepts them."""


@dataclass(frozen=True)
class Move:
    """One command of a scripted evening, with the real dice that it is played with, if any.

    A string "@Name" in `args` stands for that ready character's id, and "@duel" (or any other field of a
    result) for the latest value that a result gave it. Any other is left as it is, and may be a notation.
    """

    type: str
    args: Json
    dice: Sequence[int] | None = None


@dataclass(frozen=True)
class Starter:
    key: str
    summary: str
    game: Json
    pregens: Sequence[Pregen] = ()


@dataclass(frozen=True)
class Definition:
    """Rules read from a file, with what was not carried over."""

    game: Json
    source: str
    warnings: Sequence[str] = ()
    fault: Refused | None = None
    """Why they could not be applied as they are. An editor may still open them."""


FieldType = Literal["number", "flag", "choice", "dice", "text", "items"]


@dataclass(frozen=True)
class SheetField:
    """One value of a sheet whose rules are defined at the table, or one of its lists, which maps names to items."""

    name: Text
    path: tuple[str, ...]
    type: FieldType
    default: Any = None
    """None if it has none, or if it starts from a formula."""
    is_worked_out: bool = False
    is_rolled: bool = False
    is_optional: bool = False
    """It is not worth a mention while it has its default, or is worked out."""
    maximum: tuple[str, ...] = ()
    """For a gauge: the path of its maximum."""
    details: Sequence["SheetField"] = ()
    """For a list: the fields of each item, the main one first."""
    stock: Mapping[str, Sequence["SheetField"]] = field(default_factory=dict)
    """For a list: the items that a sheet starts with, each with those details and its own defaults."""

    def held_in(self, data: Any) -> Any:
        for step in self.path:
            data = data.get(step) if isinstance(data, dict) else None
        return data


@dataclass(frozen=True)
class Library:
    """For a game whose rules are defined at the table, and kept in its shared state."""

    starters: Callable[[Language], Sequence[Starter]]
    read: Callable[[Json, Language], Definition]
    sheet_fields: Callable[[Any, Json | None], Sequence[SheetField] | None]
    """Under that shared state, those of a sheet, or of every kind of sheet. None until the rules are defined."""
    schema: Callable[[], Json]
    explain: Callable[[Any, Json, Language], Json]
    """A draft, or else the rules of that shared state, in sentences. `docs/games/custom.md` gives the shapes."""
    rename: Callable[[Json], Json]
    demos: Callable[[], Mapping[str, "Demo"]]
    """By the key of a starter."""


@dataclass(frozen=True)
class Demo:
    """The rules are set by `opening`, before the characters are made."""

    title: str
    pregens: Sequence[Pregen]
    moves: Sequence[Move]
    opening: Sequence[Move] = ()
    kept: Mapping[str, Json] = field(default_factory=dict)
    """By name, the characters that no player gets, each with more arguments of its creation."""


@dataclass(frozen=True)
class Wording:
    """How a value reads in a table of before and after, where the labels of its path would not do."""

    label: Text | None = None
    """`{item}` is the name that the last `*` of its path stands for."""
    value: Text | None = None
    """For a record, or each record of a list: the whole of it in a few words, filled from its fields.

    A field of that record then gets a row only if it has a wording too.
    """
    otherwise: Text | None = None
    """What to say of a record that has changed, if no row would show it."""
    is_left_out: bool = False
    """For a map that only sorts values: its own name is no part of their labels."""


@dataclass(frozen=True)
class System:
    key: str
    title: Text
    credit: Text
    version: int
    """Raise it whenever the same command, table and dice would give other events."""

    mechanics: Sequence[ModuleType | type]
    """Its commands and events, or the modules that hold them."""

    words: Words
    """Its vocabulary: a label for every field and choice, and the templates of its cautions."""

    sheet: type[Sheet] = Sheet
    options: type[Options] = Options
    memory: type[Memory] | None = None
    shared: type[Shared] | None = None
    scene: type[Staged] = Staged
    duel: type[DuelState] = DuelState
    screen: Screen = field(default_factory=Screen)
    wordings: Mapping[str, Wording | None] = field(default_factory=dict)
    """By path, such as "sheet.gifts.*" or "duel.blow". None is for what is internal, and gets no row."""
    pregens: Sequence[Pregen] = ()
    demo: Sequence[Move] = ()
    foreign_sheets: Mapping[str, Callable[[Json], ForeignSheet | None]] = field(default_factory=dict)
    """Readers for other tools' exports of this game's sheets, by the tool's name. None means another format."""

    changed: Mapping[int, Collection[str]] = field(default_factory=dict)
    """By version, the commands whose outcome it changed. A version that is not listed changed them all."""
    moves: Moves = field(default_factory=Moves)
    unfinished: Callable[[Table], Iterable[Caution]] = lambda table: ()
    """What the end of the scene would cut short. So does the leaving of a character that one of them names."""
    creation: Callable[[Any], Creation] = lambda options: Creation()
    """The form of a new character, under a campaign's options."""
    library: Library | None = None
    turn_begins: Callable[[Table, str, Dice], Events] | None = None
    turn_ends: Callable[[Table, str, Dice], Events] | None = None
    """What happens to a character as the turn order reaches it, and as it leaves it. Neither may refuse."""

    def __post_init__(self) -> None:
        for kind in (self.options, self.memory, self.shared, self.scene, self.duel):
            if kind and kind not in _VOCABULARY and not claim(kind, self):
                raise TypeError(f"{kind.__name__} belongs to the game “{system_of(kind)}”: subclass it instead")
        if any(not 2 <= version <= self.version or isinstance(names, str) for version, names in self.changed.items()):
            raise TypeError(f"“changed” maps versions from 2 to {self.version} to lists of command types")
        if not callable(self.creation):
            raise TypeError("“creation” is a function that takes the game's options and gives a Creation")
        self._own(Value)

    def has_changed(self, command_type: str, since: int) -> bool:
        """Whether a version after `since` changed what this command does."""
        later = range(since + 1, self.version + 1)
        return any(command_type in self.changed.get(version, [command_type]) for version in later)

    def __hash__(self) -> int:
        return hash((self.key, self.version))

    @cached_property
    def commands(self) -> list[type[Command]]:
        return [command for command in self._own(Command) if "type" in vars(command)]

    @cached_property
    def earlier_rules(self) -> list[type[Command]]:
        return [command for command in self._own(Command) if command.before_core]

    @cached_property
    def events(self) -> dict[str, type[Event]]:
        """Its events by name, which is what the journal stores."""
        own = self._own(Event)
        named: dict[str, type[Event]] = {}
        # Two modules may each have a base of the same name. Only a class that nothing here extends must be unique.
        bases = {base for event in own for base in event.__mro__[1:]}
        for event in sorted(own, key=lambda event: event in bases):
            if named.setdefault(event.__name__, event) is not event and event not in bases:
                raise TypeError(f"two of its events are named {event.__name__}")
        return named

    def _own(self, base: type[T]) -> list[type[T]]:
        """The listed classes that no other game had before. What a module only imports from one is left to it."""
        listed = dict.fromkeys(kind for item in (*self.mechanics, self.sheet) for kind in _classes(item))
        listed.pop(Sheet, None)
        return [kind for kind in listed if issubclass(kind, base) and claim(kind, self)]


def _classes(item: ModuleType | type) -> list[type]:
    if isinstance(item, type):
        return [item]
    found = (kind for kind in vars(item).values() if isinstance(kind, type))
    return [kind for kind in found if kind not in _VOCABULARY and kind.__name__.isidentifier()]
