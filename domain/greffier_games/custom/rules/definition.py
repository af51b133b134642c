"""A game as its GM writes it. `docs/games/custom.md` explains the language, and these docstrings are in its schema.

A field that is optional is None when it is left out, so that a stored definition is written back as it was.
"""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import PlainValidator, WithJsonSchema

from greffier_domain.limits import NOTATION_CHARS
from greffier_domain.notation import Amount, Change, Condition, DiceNotation
from greffier_domain.random_tables import TableText
from greffier_domain.refusals import malformed
from greffier_domain.values import (
    LIST_ITEMS,
    NOT_ON_ONE_LINE,
    NUMBER,
    RULES_PER_ITEM,
    Between,
    Count,
    Flag,
    Items,
    Name,
    NamedItems,
    Positive,
    Signed,
    Value,
    on_input,
    require_distinct,
    tidied,
)

T = TypeVar("T")


NOT_A_SCALAR = malformed(
    "wrong_type",
    "il faut un nombre entier, vrai ou faux, ou un texte court sur une ligne.",
    "must be a whole number, true or false, or a short text on one line.",
)


def _scalar(value: Any) -> Any:
    if type(value) not in (int, bool, str):
        raise NOT_A_SCALAR()
    return tidied(value) if isinstance(value, str) else value


def _require_short(value: int | str) -> None:
    if abs(value) > NUMBER if isinstance(value, int) else len(value) > NOTATION_CHARS or NOT_ON_ONE_LINE.search(value):
        raise NOT_A_SCALAR()


Scalar = Annotated[
    int | bool | str,
    PlainValidator(_scalar),
    on_input(_require_short),
    WithJsonSchema({"type": ["integer", "boolean", "string"]}),
]
"""The value of an input of any type: a number, a switch, the name of an option, or dice."""
ByName = Annotated[dict[Name, T], Between(0, LIST_ITEMS), on_input(require_distinct)]
Few = Annotated[tuple[T, ...], Between(0, RULES_PER_ITEM)]
FewNamed = Annotated[Few[T], on_input(lambda items: require_distinct(item.name for item in items))]
Names = Few[Name]


class Option(Value):
    """One of the answers to a choice. A formula reads it as `value`, or else as its place in the list, from 1."""

    name: Name
    value: Signed | None = None
    was: Name | None = None


class Stat(Value):
    """A value on a sheet or on an item. With no `type` it is a number.

    A number is written by its player, worked out from others by `formula`, or rolled once at creation by `start`.
    A choice is among its `options`, or `among` the items of lists and the stats of sections. A `hidden` one is a
    working value that no sheet shows. `only` names the kinds of sheet that have it.
    """

    name: Name
    min: Signed | None = None
    max: Signed | None = None
    default: Scalar | None = None
    formula: Change | None = None
    was: Name | None = None
    """Its name in the rules that these replace, so that sheets keep their values."""
    type: Literal["flag", "choice", "dice", "text"] | None = None
    options: FewNamed[Option] | None = None
    among: Names | None = None
    start: Change | None = None
    section: Name | None = None
    only: Names | None = None
    hidden: Flag | None = None
    signed: Flag | None = None


class Gauge(Value):
    """A number that play moves between `min` and `max`. It begins at `start`, or else full.

    `vital` says whether a character is down once it is at 0. Left out, it is so for the usual names of hit points.
    One that `rises`, as wounds do, begins at `min` and is fatal when it is full instead.
    A loss is first taken from the gauge that `shield` names.
    """

    name: Name
    max: Amount
    min: Change = 0
    start: Change | None = None
    vital: Flag | None = None
    was: Name | None = None
    shield: Name | None = None
    rises: Flag | None = None
    section: Name | None = None
    only: Names | None = None


class StockItem(Value):
    """An item that each new sheet starts with. Its numbers may be formulas, which are worked out once."""

    name: Name
    quantity: Count | None = None
    stats: ByName[Change] | None = None
    flags: ByName[Flag] | None = None
    choices: ByName[Name] | None = None
    dice: ByName[Amount] | None = None
    only: Names | None = None
    was: Name | None = None


class ItemList(Value):
    """Skills, weapons, spells or gear. Items of a `counted` list have a quantity, and can be given away."""

    name: Name
    stats: FewNamed[Stat] | None = None
    counted: Flag | None = None
    items: NamedItems[StockItem] | None = None
    only: Names | None = None
    was: Name | None = None


class Kind(Value):
    """A kind of sheet. Every player may change a `shared` one. `vital` replaces what the gauges say of themselves."""

    name: Name
    shared: Flag | None = None
    vital: Names | None = None
    was: Name | None = None


class Input(Value):
    """What an action asks for. With no `type` it is a number. A `clock` is one of the table's, or none.

    Only staff may set one that is for the `gm`. A `hidden` one is never asked: rules alone set it.
    """

    name: Name
    type: Literal["flag", "choice", "dice", "clock"] | None = None
    default: Scalar | None = None
    min: Signed | None = None
    max: Signed | None = None
    options: FewNamed[Option] | None = None
    among: Names | None = None
    gm: Flag | None = None
    hidden: Flag | None = None


class NamedDice(Value):
    """Dice that are rolled once, or a working value. Of several with one name, the first whose `when` holds serves."""

    name: Name
    roll: Change
    when: Condition | None = None


class Requirement(Value):
    """The action is refused unless `when` holds. `otherwise` is what the player is then told."""

    when: Condition
    otherwise: Name | None = None


class Effect(Value):
    """One step, taken if `when` holds, `on` the character, the "opponent", or the shared sheet of that kind.

    It moves a `gauge`, a `stat` or a `clock` by `lose`, `gain`, `set` or the signed `change`. Or it gives a
    `condition` for some `rounds`, takes one away with `clear`, even from "everyone", or draws from a `table`. Or it
    makes its character `run` an action with the inputs that it is `given`: once, or for `each` item of its list.
    """

    gauge: Name | None = None
    change: Change | None = None
    on: Name = "self"
    when: Condition | None = None
    stat: Name | None = None
    clock: Name | None = None
    lose: Change | None = None
    gain: Change | None = None
    set: Change | None = None
    condition: Name | None = None
    rounds: Amount | None = None
    clear: Name | None = None
    table: Name | None = None
    run: Name | None = None
    given: ByName[Scalar] | None = None
    each: Flag | None = None


class Offer(Value):
    """A follow-up: a choice that is put to the character, the "opponent" or the "gm", who pays its `cost`.

    It may `run` another action with the inputs that it is `given`, and have `effects`. It may also revise the roll:
    `reroll` some named dice or the "total", work it out again with other inputs (`given`, without `run`), or turn it
    into the outcome that it `becomes`. The outcome's effects are held until no such offer is left.
    A reroll leaves the dice whose `@face` meets `keep`, and takes at `most` so many of the others, the lowest first.
    An offer can be taken once for a roll, unless it says `again`. One that revises nothing must be answered, unless
    it is `optional`.
    """

    name: Name
    by: Literal["self", "opponent", "gm"] = "self"
    prompt: Name | None = None
    when: Condition | None = None
    cost: Few[Effect] | None = None
    run: Name | None = None
    given: ByName[Scalar] | None = None
    effects: Few[Effect] | None = None
    reroll: Names | None = None
    keep: Condition | None = None
    most: Positive | None = None
    becomes: Name | None = None
    again: Flag | None = None
    optional: Flag | None = None


class Outcome(Value):
    """The first whose `when` holds is the roll's. Formulas then read its `value` as `@outcome`."""

    name: Name
    when: Condition | None = None
    success: Flag = False
    critical: Flag = False
    effects: Few[Effect] = ()
    value: Signed | None = None
    offers: FewNamed[Offer] | None = None


class Action(Value):
    """Something that a character does: a roll, an attack, a spell, a rest.

    With `list`, it is done with one of that list's items. With `like`, it takes over another action's rules, some of
    whose inputs it may fix with `given`, and adds its own. Its `effects` and `offers` come after those of its outcome.
    `stat` and `difficulty` serve when a roll gives none. `targets` says that it has several, or may have none.
    `where` says where it is offered: by default on the sheet and on its character's turn.
    """

    name: Name
    roll: DiceNotation | None = None
    outcomes: Few[Outcome] = ()
    stat: Name | None = None
    difficulty: Signed | None = None
    list: Name | None = None
    like: Name | None = None
    given: ByName[Scalar] | None = None
    inputs: FewNamed[Input] | None = None
    targets: Literal["several", "optional"] | None = None
    requires: Few[Requirement] | None = None
    cost: Few[Effect] | None = None
    dice: Few[NamedDice] | None = None
    effects: Few[Effect] | None = None
    offers: FewNamed[Offer] | None = None
    only: Names | None = None
    where: Literal["sheet", "group", "gm", "nowhere"] | None = None
    was: Name | None = None


class Modifier(Value):
    """What a condition does to a `stat`, or to any action's `input` of that name: it may `add` to it or `set` it."""

    stat: Name | None = None
    input: Name | None = None
    add: Change | None = None
    set: Change | None = None


class ConditionRule(Value):
    """What a condition of that name does while a character has it. A formula reads it as 1 or 0."""

    name: Name
    changes: Few[Modifier] | None = None
    was: Name | None = None


class Trigger(Value):
    """A rule that fires by itself, if `when` holds.

    It does so `on` a "loss" or a "gain" in a `gauge`; at a "threshold", when either makes `when` true; as a
    character's "turn" begins or at "turn_end"; or after the "action" that `test` names, such as a rest.
    """

    name: Name
    on: Literal["loss", "gain", "threshold", "turn", "turn_end", "action"]
    gauge: Name | None = None
    test: Name | None = None
    when: Condition | None = None
    effects: Few[Effect] | None = None
    offers: FewNamed[Offer] | None = None
    only: Names | None = None


class RandomTable(Value):
    """A row to a line, as for `table.define`."""

    name: Name
    text: TableText


class Game(Value):
    """The rules of a game, for Greffier's `custom` system. Its actions are under `tests`."""

    title: Name
    stats: Items[Stat] = ()
    gauges: Items[Gauge] = ()
    tests: NamedItems[Action] = ()
    kinds: FewNamed[Kind] | None = None
    lists: FewNamed[ItemList] | None = None
    conditions: FewNamed[ConditionRule] | None = None
    triggers: FewNamed[Trigger] | None = None
    tables: FewNamed[RandomTable] | None = None
    initiative: DiceNotation | None = None
