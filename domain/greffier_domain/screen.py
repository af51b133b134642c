"""How a game lays out its sheet and its shared state, as data that the server resolves for each viewer.

What a player is asked to do next is not here: see `moves.py`.

A **path** reads the table: `sheet.domains.epee`. Braces put one path's value inside another, as in
`shared.offers.{character}`, where it is one step even if it holds a dot. A path starts at a name that an `Each` gives,
or at one of these:

    shared, scene, options    the game's shared state, its part of the scene, and its rulings
    duels                     its open duels, by id
    character, sheet          the id and the sheet of the character in question

A **caption** is a key of the game's words, or a template as in `text.py` whose fields are paths:
"{weapon.name}[ ({weapon.state:word})]". Left out, it is the word for the last step of the part's path.

In arguments and conditions, a string that starts with "$" is a path: `{"talent": "$talent.name"}`.
A **condition** maps paths to what they must hold, where `True` is anything but absent, false or empty, and a
list in the table holds whatever is in it.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, NamedTuple

from greffier_domain.state import CharacterState
from greffier_domain.support.merge import Json
from greffier_domain.text import Language, Text

Caption = str | Text


@dataclass(frozen=True)
class Part:
    """It is shown if all of `when` holds and none of `unless`."""

    _: KW_ONLY
    when: Json | None = None
    unless: Json | None = None


@dataclass(frozen=True)
class Action(Part):
    """A button, for those who may send the command. It opens a form for the other arguments, with the odds.

    `character` and `duel` need not be given: they are those in question. An argument set to `None` is left out
    of the form. With `at_once` there is no form.
    """

    type: str
    args: Json | None = None
    caption: Caption | None = None
    at_once: bool = False
    among: Mapping[str, str] | None = None
    """For an argument, the path of the only values that this button's form offers: a list, or a map's keys."""


def give_button(path: str, *, stacks: bool = False) -> Action:
    """For the `beside` of a group that shows the items at that path. Its form asks how many only if it `stacks`."""
    args = None if stacks else {"quantity": None}
    return Action("item.give", args, Text("Donner", "Give"), among={"item": path}, when={path: True})


@dataclass(frozen=True)
class Stat(Part):
    """A value. A tap opens `action` for whoever plays the character, and the value's history for the rest."""

    path: str
    caption: Caption | None = None
    action: Action | None = None
    style: Literal["plain", "signed", "pips", "word"] = "plain"
    unit: str | None = None
    detail: Caption | None = None
    large: bool = False
    out_of: str | None = None
    """The path of its full value, which shows while it is lower."""
    less: str | None = None
    """The path of a number to subtract."""
    beside: Sequence[Part] = ()
    """Actions, or an `Each` of them: small captioned buttons under it, for what is done to this value."""


@dataclass(frozen=True)
class Gauge(Part):
    """A value out of a maximum, which is a path or a number: a bar, a numbered track, or so many dice."""

    path: str
    maximum: str | int
    caption: Caption | None = None
    action: Action | None = None
    style: Literal["life", "energy", "progress", "track", "dice"] = "energy"
    down: Action | None = None
    up: Action | None = None
    """These two are small buttons on either side of it, which send their command at once."""
    beside: Sequence[Part] = ()


@dataclass(frozen=True)
class Line(Part):
    """A few words."""

    caption: Caption
    beside: Sequence[Part] = ()
    action: Action | None = None
    """It makes the words a button for those who may send it."""


@dataclass(frozen=True)
class Each(Part):
    """Repeats one part or several over a list or a map, with the item under `name` and its key under `name` + "_id"."""

    name: str
    path: str
    part: Part | Sequence[Part]


@dataclass(frozen=True)
class Group(Part):
    """Parts under a title, which is not shown alone. They come as `rows`, as one line of `tiles`, as a `grid` of any
    number of tiles, or `inline` like words.
    """

    caption: Caption | None
    parts: Sequence[Part]
    layout: Literal["rows", "tiles", "grid", "inline"] = "rows"
    beside: Sequence[Part] = ()
    """Small buttons for all of its parts. Whoever may press one sees the title even if there is no part."""


class Canvas(NamedTuple):
    shared: Any
    character: str | None
    state: CharacterState | None
    """None unless the viewer may see its sheet."""
    language: Language
    is_staff: bool


@dataclass(frozen=True)
class Drawn(Part):
    """Parts that a function gives in the shapes of `docs/layouts.md`, for sheets whose fields the rules decide."""

    draw: Callable[[Canvas], list[Json]]


@dataclass(frozen=True)
class Among:
    """The items at `path` for which all of `when` holds and none of `unless`. They read `option` and `args`."""

    path: str
    when: Json | None = None
    unless: Json | None = None


@dataclass(frozen=True)
class Choice:
    """What a form offers for an argument: the keys of the maps, and the items or names in the lists, at `paths`.

    `when` filters them; it reads `option` and the form's other `args`, and ignores an argument left blank.
    In the commands of `free_in` they are only suggestions. With no `paths`, the argument's own type gives the values.
    A form leaves out those that the rules would refuse.
    """

    paths: Sequence[str]
    when: Json | None = None
    free_in: Sequence[str] = ()
    current: str | None = None
    """The path of the value that the form opens with. Of a list or a map, the first that is on offer."""

    label: Caption | None = None
    """For items that have an `id` and no name. It reads `option`."""

    preferred: Sequence[Among] | None = None
    """In place of `current`, where it depends on the item: the form opens with the first of these that is on offer."""

    unless: Json | None = None


@dataclass(frozen=True)
class Argument:
    """One that a form asks for only `when` a condition holds, and then requires. Its paths may read `args`."""

    when: Json
    current: str | None = None
    """The path of the number that its field holds until another is typed."""


@dataclass(frozen=True)
class Question:
    """How a form asks for an argument, in place of its word."""

    text: Text
    of_staff: Text | None = None


@dataclass(frozen=True)
class Board(Part):
    """A fight at a glance: `head`, then a row for each of the game's characters that is on stage."""

    caption: Caption
    head: Sequence[Part]
    columns: Sequence[Part]
    leaving_out: Sequence[Json] = ()
    """Conditions, any of which keeps a character off it."""

    first: str | None = None
    """The path of a list of those who act first. They lead it, in that order."""


@dataclass(frozen=True)
class Screen:
    """All of it is optional: the browser can list a sheet's fields, and makes a form for any command."""

    subtitle: Caption | None = None
    """Under a character's name."""

    sheet: Sequence[Part] = ()
    glance: Sequence[Part] = ()
    """A character's card, among all the others."""

    table: Sequence[Part] = ()
    """Panels in everyone's sight. The character in question is the viewer's own, if they have one."""

    fighter: Sequence[Part] = ()
    """One side of a duel, which is under `duel` and `duel_id`."""

    duel: Sequence[Part] = ()
    """What else a fighter or the GM may do in that duel."""

    choices: Mapping[str, Choice] = field(default_factory=dict)
    """By the argument's name, in all the game's commands."""

    board: Board | None = None

    arguments: Mapping[str, Argument] = field(default_factory=dict)
    """By name, like `choices`."""

    rare: Sequence[str] = ()
    """The optional arguments that forms fold away, beside those that are for the GM alone."""

    questions: Mapping[str, Question] = field(default_factory=dict)
    """By the argument's name. In a list of fixed length, "characters.1" is the second place."""

    defined_by: str | None = None
    """For the `custom` game: the command that the rules editor sends. The rules are at `shared.game`."""
