"""Moves: what the rules wait for, and the commands that answer it.

The browser, the command line and bots all show this one list. Greffier tries each choice for its reader, and leaves out
those that the rules would refuse. See `docs/writing-rules.md`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field

from greffier_domain import limits
from greffier_domain.state import PUBLIC, CharacterState, Sheet, Sight
from greffier_domain.support.merge import Json
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import fold

ANY_TEXT: Sequence[object] = ("…",)
ANY_NUMBER: Sequence[object] = (0, 1)
"""For an argument that the player types. The choice is tried with these values."""


@dataclass(frozen=True, slots=True)
class Choice:
    """A command that is ready to send. Without a `label` it goes by the command's caption."""

    type: str
    args: Json = field(default_factory=dict)
    label: Text | None = None
    values: Json = field(default_factory=dict)
    """They fill the label, with `args`."""
    _: KW_ONLY
    needs: Mapping[str, Sequence[object]] = field(default_factory=dict)
    """The arguments that the player must add, each with the values worth trying."""
    may_add: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class OpenMove:
    """It is for whoever plays `character`, or for staff if nobody does."""

    id: str
    """The same for as long as it waits, and another for the next of its kind. It holds no free text."""
    character: str | None
    prompt: Text
    choices: Sequence[Choice]
    values: Json = field(default_factory=dict)
    """They fill the prompt, with `character`."""
    _: KW_ONLY
    optional: bool = False
    """Play goes on without it."""
    seconds: int | None = None
    """For a countdown, from when it began."""
    overt: bool = False
    """It says nothing of its character's sheet. Any other goes to staff while that sheet is hidden."""
    sight: Sight | None = PUBLIC
    """Who may know of it, or else it goes to staff. None for those who saw the entry that opened it."""


def _no_moves(*_: object) -> tuple[()]:
    return ()


@dataclass(frozen=True, slots=True)
class Moves:
    """Pure functions of the table. Each is run again only when something that it read has changed."""

    of_table: Callable[[Table], Iterable[OpenMove]] = _no_moves
    of_character: Callable[[Table, str], Iterable[OpenMove]] = _no_moves
    of_duel: Callable[[Table, str], Iterable[OpenMove]] = _no_moves
    if_overdue: Callable[[Table, str], Iterable[Choice]] = _no_moves
    """For the staff's desk: what lateness may cost in a duel, from the mildest. Each command also takes a `reason`."""


def on_stage(table: Table, kind: type[Sheet], involved: Iterable[str] = ()) -> list[str]:
    """A game's characters, by name. In a crowded campaign, only those already `involved`."""
    if table.count("character") <= limits.CHARACTERS_IN_A_SCENE:
        involved = (key for key, _ in table.all(CharacterState))
    found = {key: table.find_character(key) for key in involved}
    present = {
        key: state for key, state in found.items() if state and isinstance(state.sheet, kind) and not state.offstage
    }
    return sorted(present, key=lambda key: (fold(present[key].known_as), key))
