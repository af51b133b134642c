"""Refusing a bad definition, with its place. What depends on a sheet's numbers is checked when they are known."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from greffier_domain.notation import key_of, read
from greffier_domain.random_tables import check_tables
from greffier_domain.refusals import Refused, malformed
from greffier_domain.values import give_way
from greffier_games.custom.authoring.checking_actions import check_action, check_trigger
from greffier_games.custom.authoring.checking_parts import (
    UNUSABLE_NAME,
    check_answers,
    check_name,
    each_of,
    refuse_fields,
    sample_of,
    the_one_of,
)
from greffier_games.custom.authoring.loops import check_loops
from greffier_games.custom.rules.definition import Game, Gauge, ItemList, Modifier, Stat, StockItem
from greffier_games.custom.rules.names import RESERVED, at, defined, named
from greffier_games.custom.rules.rulebook import CYCLE, Model, Rulebook, rulebook_of
from greffier_games.custom.sheets.reader import Cell, Lookup, Reader, expanded
from greffier_games.custom.sheets.values import MAPS
from greffier_games.custom.sheets.writing import OTHER_TYPE, option_among
from greffier_games.custom.words import WORDS

SAME_NAME = malformed(
    "duplicate_name", "« {name} » se confond avec « {other} ».", "“{name}” cannot be told from “{other}”."
)
BOUNDS_CROSS = malformed(
    "out_of_range", "{low} dépasse « {other} », qui vaut {high}.", "{low} is greater than “{other}”, which is {high}."
)
SHIELDS_ITSELF = malformed(
    "formula_cycle", "ces jauges se protègent l’une l’autre : {names}.", "these gauges shield one another: {names}."
)
_OF_NUMBERS = ("min", "max", "formula", "start", "signed")


def check(game: Game) -> None:
    book = rulebook_of(game)
    for place in ("stats", "gauges", "lists", "tests", "triggers"):
        for part in each_of(game, place):
            with part as found:
                _check_kinds(found, book)
    for model in book.models:
        _check_model(model, book)
    for part in each_of(game, "kinds"):
        with part as kind:
            check_name(kind.name, book.everything.stats if kind.shared else ())
            with at("vital"):
                for name in kind.vital or ():
                    named(game.gauges, name, "gauges")
    for part in each_of(game, "conditions"):
        with part as condition:
            for change in each_of(condition, "changes"):
                with change as found:
                    _check_modifier(found, book)
    _check_tables(game)
    for action in each_of(game, "tests"):
        with action as found:
            check_action(found, book)
    for trigger in each_of(game, "triggers"):
        with trigger as found:
            check_trigger(found, book)
    check_loops(book)
    with at("initiative"):
        read(game.initiative or 0).require_known([*book.everything.stats, *book.everything.gauges])


def _check_kinds(part: Any, book: Rulebook) -> None:
    with at("only"):
        for name in part.only or ():
            named(book.game.kinds, name, "kinds")


def _check_model(model: Model, book: Rulebook) -> None:
    game, sheet = book.game, sample_of(book, model)
    _check_names(model, game)
    reader = Reader(book, sheet)
    for place, check_one in (("stats", _check_stat), ("gauges", _check_gauge), ("lists", _check_list)):
        for part in each_of(game, place):
            with part as found:
                if model.has(found):
                    give_way()
                    check_one(found, reader)
        model.working_order  # noqa: B018 (it refuses a cycle)


def _check_names(model: Model, game: Game) -> None:
    taken: dict[str, str] = {}
    for place in ("stats", "gauges", "lists", "conditions"):
        for index, each in enumerate(getattr(game, place) or ()):
            key, field = key_of(each.name), f"{place}.{index}.name"
            if place != "conditions" and not model.has(each):
                continue
            if not key.strip(".") or key.partition(".")[0] in RESERVED or key.endswith(".max"):
                raise UNUSABLE_NAME(name=each.name).at(field)
            if "." in key and (place not in ("stats", "gauges") or getattr(each, "type", None)):
                raise UNUSABLE_NAME(name=each.name).at(field)
            if key in taken:
                raise SAME_NAME(name=each.name, other=taken[key]).at(field)
            taken[key] = each.name


def _check_stat(stat: Stat, reader: Reader, lookup: Lookup | None = None) -> None:
    if stat.type:
        refuse_fields(stat, _OF_NUMBERS, stat.type)
    if stat.formula is not None:
        refuse_fields(stat, ["start"], "formula")
    check_answers(stat, reader.book)
    _check_formulas(stat, ["formula"], reader, lookup)
    with at("start"):
        expanded(stat.start or 0, reader.get, reader.names)
    if stat.type == "dice":
        with at("default"):
            expanded(stat.default or 0, lookup or reader.get, reader.names)
    else:
        _check_order(stat, ["min", "default", "max"])


def _check_gauge(gauge: Gauge, reader: Reader) -> None:
    _check_formulas(gauge, ["min", "start", "max"], reader)
    _check_order(gauge, ["min", "start", "max"])
    chain = [gauge]
    with at("shield"):
        while name := chain[-1].shield:
            shield = named(reader.book.game.gauges, name, "gauges")
            if shield.name in (each.name for each in chain):
                raise SHIELDS_ITSELF(names=" → ".join(each.name for each in (*chain, shield)))
            chain.append(shield)


def _check_list(listing: ItemList, reader: Reader) -> None:
    item = next(iter(reader.sheet.items(listing.name)))
    for part in each_of(listing, "stats"):
        with part as stat:
            check_name(stat.name, ["quantity", "quantite"])
            refuse_fields(stat, ["start", "only", "section"], "list")
            _check_stat(stat, reader, reader.around(Cell(None, listing)))
            _refuse_a_cycle(reader, Cell(stat, listing, item))
    for part in each_of(listing, "items"):
        with part as stock:
            _check_kinds(stock, reader.book)
            _check_stock(stock, listing, reader)


def _refuse_a_cycle(reader: Reader, cell: Cell) -> None:
    try:
        reader.read(cell)
    except Refused as refused:
        if refused.refusal is CYCLE:
            raise refused.at("formula") from None


def _check_stock(stock: StockItem, listing: ItemList, reader: Reader) -> None:
    if not listing.counted:
        refuse_fields(stock, ["quantity"], "list")
    for place in ("stats", "flags", "choices", "dice"):
        for name, value in (getattr(stock, place) or {}).items():
            with at(place, name):
                stat = named(listing.stats, name, "stats")
                if MAPS[stat.type] != place:
                    raise OTHER_TYPE(name=stat.name, place=MAPS[stat.type])
                if stat.options:
                    option_among([each.name for each in stat.options], value)
                elif place in ("stats", "dice"):
                    expanded(
                        value, reader.get if place == "stats" else reader.around(Cell(None, listing)), reader.names
                    )


def _check_formulas(owner: Stat | Gauge, fields: Iterable[str], reader: Reader, lookup: Lookup | None = None) -> None:
    for field in fields:
        if (formula := getattr(owner, field)) is not None:
            with at(field):
                read(formula).require_no_dice()
                expanded(formula, lookup or reader.get, reader.names)[0].require_no_dice()


def _check_order(owner: Stat | Gauge, fields: Sequence[str]) -> None:
    known = [(field, number) for field in fields if isinstance(number := getattr(owner, field), int)]
    for (field, low), (other, high) in pairwise(known):
        if low > high:
            raise BOUNDS_CROSS(low=low, high=high, other=WORDS[other]).at(field)


def _check_modifier(change: Modifier, book: Rulebook) -> None:
    the_one_of(change, ["stat", "input"])
    the_one_of(change, ["add", "set"])
    reader = Reader(book, sample_of(book, book.everything), ())
    if change.stat:
        with at("stat"):
            types: set[str | None] = {
                named(
                    (each for each in book.game.stats if each.type in (None, "flag", "dice")), change.stat, "stats"
                ).type
            }
    else:
        specs = [
            spec for action in book.game.tests for spec in action.inputs or () if spec.type in (None, "flag", "dice")
        ]
        with at("input"):
            name = defined([*(each.name for each in specs), "modifier", "difficulty"], change.input or "", "inputs")
        types = {each.type for each in specs if key_of(each.name) == key_of(name)}
    with at("add" if change.set is None else "set"):
        notation, _ = expanded(change.add or change.set or 0, reader.get, reader.names)
        if types != {"dice"}:
            notation.require_no_dice()


def _check_tables(game: Game) -> None:
    try:
        check_tables({each.name: each.text for each in game.tables or ()})
    except Refused as refused:
        ranks = (rank for rank, each in enumerate(game.tables or ()) if str(refused.field).startswith(each.name))
        refused.field = None
        raise refused.at(f"tables.{next(ranks, 0)}.text") from None
