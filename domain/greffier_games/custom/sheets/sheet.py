"""The rules in force, and a sheet that follows them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, NoReturn, Self

from pydantic import WithJsonSchema

from greffier_domain import items, state
from greffier_domain.dice import Dice
from greffier_domain.events import SheetEvent, SheetRoll
from greffier_domain.notation import Demand, Notation, Span, key_of
from greffier_domain.refusals import GM_ONLY, Refusal, Refused, malformed
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_domain.values import LIST_ITEMS, NUMBER, Between, Flag, Json, Name, Overt, Value, fold, on_input
from greffier_games.custom.rules.definition import Game
from greffier_games.custom.rules.rulebook import Rulebook, is_named_like_hit_points, rulebook_of
from greffier_games.custom.sheets.fitting import Fitting, average, unmoved_gauges, without_gauges
from greffier_games.custom.sheets.values import Item, SheetValues
from greffier_games.custom.sheets.writing import check_written, spelt

NO_RULES = Refusal(
    "no_rules", Text("Le MJ n’a pas encore défini les règles du jeu.", "The GM has not defined the game’s rules yet.")
)
ONLY_BY_DEFINING = malformed(
    "only_by_defining",
    "les règles se modifient par la commande custom.define.",
    "the rules are changed by the command custom.define.",
)
GAUGES_FOLLOW_FROM = 8
"""A version of the core. Before it, a gauge that play had not moved stayed where it was."""

_NAMED = {"type": "array", "items": {"type": "object", "properties": {"name": {"type": "string"}, "where": {}}}}
IN_OUTLINE = WithJsonSchema(
    {
        "type": "object",
        "description": "GET /api/v1/systems/custom/schema gives the whole of it.",
        "properties": {"title": {"type": "string"}, **dict.fromkeys(("stats", "gauges", "tests"), _NAMED)},
        "required": ["title"],
    }
)
"""Of a definition. Every table loads the catalogue, which would otherwise hold the whole language twice."""


def _refuse(rules: object) -> NoReturn:
    raise ONLY_BY_DEFINING()


class Form(Value):
    asks: tuple[str, ...]
    """Which of `stat`, `modifier`, `difficulty` and `opponent` make a difference to it."""
    stat: str | None = None
    difficulty: int | None = None


class Forms(Value):
    by_test: dict[str, Form]
    with_a_stat: tuple[str, ...]
    """The actions that any stat can be rolled with. Those that have no stat of their own come first."""


class Rules(state.Shared):
    is_impersonal = True

    game: Annotated[Annotated[Game, IN_OUTLINE] | None, on_input(_refuse)] = None
    forms: Annotated[Forms | None, on_input(_refuse)] = None

    def condition_names(self) -> Sequence[str]:
        return [each.name for each in self.game.conditions or ()] if self.game else ()

    def random_tables(self) -> Mapping[str, str]:
        return {each.name: each.text for each in self.game.tables or ()} if self.game else {}


def rules_in_force(table: Table) -> Rulebook:
    if (game := table.shared(Rules).game) is None:
        raise NO_RULES()
    return rulebook_of(game)


class Sheet(SheetValues, state.Sheet):
    """Until the rules are defined, it holds whatever it is given."""

    derived = {"maxima": "stats", "vital": "gauges", "rising": "gauges", "shared": "kind"}
    item_lists = ("lists",)

    vital: Annotated[dict[Name, Flag], Between(0, LIST_ITEMS)] | None = None
    rising: Annotated[dict[Name, Flag], Between(0, LIST_ITEMS)] | None = None
    shared: Flag | None = None

    @property
    def is_down(self) -> bool:
        vital, rising = self.vital or {}, self.rising or {}
        return any(
            (value >= self.maxima.get(name, NUMBER) if name in rising else value <= 0)
            and vital.get(name, is_named_like_hit_points(name))
            for name, value in self.gauges.items()
        )

    @property
    def is_shared(self) -> bool:
        return bool(self.shared)

    def numbers_for_notation(self) -> Json:
        maxima = {f"{name}.max": number for name, number in self.maxima.items()}
        own = {key_of(name): number for name, number in {**self.stats, **self.gauges, **maxima}.items()}
        lists = {
            name: dict(zip(items, map(_numbers, items.values()), strict=True))
            for name, items in (self.lists or {}).items()
        }
        return lists | own

    def fitted_to_table(self, table: Table, before: Self | None) -> Self:
        if (game := table.shared(Rules).game) is None:
            return self.but(shared=None) if self.shared else self
        fitted = self.written_for(rulebook_of(game), before, follows=table.act.core_version >= GAUGES_FOLLOW_FROM)
        if before and before.kind != fitted.kind and (before.shared or fitted.shared) and not table.by_staff:
            raise GM_ONLY(what="kind").at("kind")
        return fitted

    def written_for(self, book: Rulebook, before: Self | None = None, *, follows: bool = True) -> Self:
        written = draft = spelt(book, self, before)
        if before and follows:
            unmoved = unmoved_gauges(book, before)
            draft = without_gauges(
                written, (name for name in unmoved if written.gauges.get(name) == before.gauges[name])
            )
        is_new = before is None or book.model(before.kind) is not book.model(written.kind)
        fitted = (Fitting.of_a_new_sheet(book) if is_new else Fitting(book)).fitted(draft)
        check_written(book, written, fitted, before)
        return fitted

    def items_to_give(self, table: Table) -> Iterator[items.Item]:
        for name in sorted(self.lists or ()) if table.shared(Rules).game else ():
            for own in self.item_names(name):
                if (item := self.items(name)[own]).quantity:
                    yield items.Item(list=name, name=own, data=item.but(quantity=None).dump(), quantity=item.quantity)

    def as_received(self, table: Table, item: items.Item) -> items.Item:
        """It joins a stack of the same name if they are alike in all else."""
        held = self.items(item.list)
        alike = (name for name in self.item_names(item.list) if held[name].but(quantity=None).dump() == item.data)
        name = next((name for name in alike if fold(name) == fold(item.name)), None)
        if name and (held[name].quantity or 0) + (item.quantity or 0) <= NUMBER:
            return item.but(name=name)
        if item.list not in (self.lists or ()) or len(held) >= LIST_ITEMS:
            raise items.NO_ROOM(name=item.name)
        return item.but(name=items.free_name(item.name, held))

    def with_item(self, item: items.Item) -> Self:
        held = self.items(item.list).get(item.name) or Item.load(item.data)
        return self._holding(item, held.but(quantity=(held.quantity or 0) + (item.quantity or 0)))

    def without_item(self, item: items.Item) -> Self:
        held = self.items(item.list)[item.name]
        left = (held.quantity or 0) - (item.quantity or 0)
        return self._holding(item, held.but(quantity=left) if left else None)

    def _holding(self, given: items.Item, item: Item | None) -> Self:
        held = {name: each for name, each in (self.items(given.list) | {given.name: item}).items() if each}
        return self.but(lists={**(self.lists or {}), given.list: held})

    def worked_out_again(self, table: Table, character: str, before: Self) -> Iterator["SheetFollowed"]:
        book = rules_in_force(table)
        after = Fitting(book, is_lenient=True).reworked(without_gauges(self, unmoved_gauges(book, before)))
        moved = {place: _moved(getattr(self, place), getattr(after, place)) for place in ("stats", "gauges", "maxima")}
        if any(moved.values()):
            yield SheetFollowed(character=character, **moved)

    def rolled(self, table: Table, character: str, dice: Dice) -> tuple[Self, Sequence["StatRolled"]] | None:
        if (game := table.shared(Rules).game) is None or not _starts_with_dice(game):
            return None
        rolls = []

        def roll(name: str, notation: Notation) -> int:
            try:
                notation.after(Demand(len(dice.rolled)), {key: Span(n, n) for key, n in notation.numbers.items()})
            except Refused:
                return average(name, notation)
            total, faces = notation.roll_with_faces(dice, f"start {key_of(name)}")
            rolls.append(StatRolled(character=character, name=name, faces=faces, total=total))
            return total

        fitting = Fitting.of_a_new_sheet(book := rulebook_of(game))._replace(roll=roll, is_lenient=True)
        return fitting.fitted(spelt(book, self, None)), rolls


class SheetFollowed(SheetEvent[Sheet]):
    """By how much the numbers that are worked out moved, when a value that they read did."""

    stats: dict[str, int]
    gauges: dict[str, int]
    maxima: dict[str, int]

    def is_for_gm_only(self) -> bool:
        return True

    def apply(self, sheet: Sheet) -> Sheet:
        def moved(place: str) -> dict[str, int]:
            return {name: number + getattr(self, place).get(name, 0) for name, number in getattr(sheet, place).items()}

        return sheet.but(stats=moved("stats"), gauges=moved("gauges"), maxima=moved("maxima"))


def _moved(before: Mapping[str, int], after: Mapping[str, int]) -> dict[str, int]:
    return {name: after[name] - number for name, number in before.items() if after[name] != number}


class StatRolled(SheetRoll[Sheet]):
    test = same("{name}")
    verdict = same("[{total}]")

    name: Overt[str]
    total: int


def _numbers(item: Item) -> int | dict[str, int]:
    """An item stands for its quantity, or for its only number."""
    if item.quantity is not None:
        return item.quantity
    return next(iter(item.stats.values())) if len(item.stats) == 1 else item.stats


def _starts_with_dice(game: Game) -> bool:
    stocked = (item.stats for listing in game.lists or () for item in listing.items or ())
    return any(stocked) or any(stat.start is not None for stat in game.stats)
