"""Reading what someone wrote on a sheet. Only what is new is held to the rules, which may have changed."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from greffier_domain.notation import read
from greffier_domain.refusals import malformed
from greffier_domain.values import clamp, require_distinct
from greffier_games.custom.rules.definition import ItemList, Stat
from greffier_games.custom.rules.names import at, defined, named, spelling
from greffier_games.custom.rules.rulebook import Rulebook
from greffier_games.custom.sheets.fitting import Fitting, levels_of
from greffier_games.custom.sheets.reader import Cell, Reader, filled
from greffier_games.custom.sheets.values import MAPS, Item, SheetValues, Values

S = TypeVar("S", bound=SheetValues)
V = TypeVar("V", bound=Values)

OUT_OF_BOUNDS = malformed(
    "out_of_range",
    "il faut un nombre[ d’au moins {low}][{both:?} et][ d’au plus {high}], pas {value}.",
    "must be[ at least {low}][{both:?} and][ at most {high}], not {value}.",
)
WORKED_OUT = malformed(
    "derived_field",
    "ce nombre se calcule ({formula}) : modifiez plutôt ce dont il dépend.",
    "this number is worked out ({formula}): edit what it depends on instead.",
)
OTHER_TYPE = malformed("wrong_type", "« {name} » se range sous « {place} ».", "“{name}” belongs under “{place}”.")
NOT_AN_OPTION = malformed(
    "unknown_name",
    "« {name} » ne fait pas partie des choix[ : {options}].",
    "“{name}” is not among the options[: {options}].",
)
NOT_COUNTED = malformed("no_effect", "les objets de cette liste n’ont pas de quantité.", "this list has no quantities.")
_OPTIONS_LISTED = 12


def require_within(value: int, low: int | None, high: int | None) -> None:
    if clamp(value, low, high) != value:
        raise OUT_OF_BOUNDS(value=value, low=low, high=high, both=None not in (low, high))


def option_among(options: list[str], name: str) -> str:
    if (found := spelling(options, name)) is None:
        raise NOT_AN_OPTION(name=name, options=[*options[:_OPTIONS_LISTED], *["…"] * (len(options) > _OPTIONS_LISTED)])
    return found


def spelt(book: Rulebook, sheet: S, before: S | None) -> S:
    """With the rules' spelling of each name. What belonged to its former kind is left for fitting to drop."""
    with at("kind"):
        kind = sheet.kind and named(book.game.kinds, sheet.kind, "kinds").name
    model = book.everything if before and before.kind != kind else book.model(kind)
    with at("gauges"):
        gauges = _spelt(sheet.gauges, [each.name for each in model.gauges.values()], "gauges")
    lists = {}
    for name, items in (sheet.lists or {}).items():
        with at("lists"):
            listing = named(model.lists.values(), name, "lists")
        stock, was = [each.name for each in listing.items or ()], before.items(listing.name) if before else {}
        lists[listing.name] = {
            own if own in was else spelling(stock, own) or own: _spelt_item(listing, own, item, was.get(own))
            for own, item in items.items()
        }
    stats = [*model.stats.values(), *book.model(kind).stats.values()]
    return _spelt_values(sheet, stats).but(kind=kind, gauges=gauges, lists=lists)


def _spelt_item(listing: ItemList, name: str, item: Item, was: Item | None) -> Item:
    if item == was:
        return item
    with at("lists", listing.name, name):
        if item.quantity is not None and not listing.counted:
            raise NOT_COUNTED().at("quantity")
        return _spelt_values(item, listing.stats or ())


def _spelt_values(values: V, stats: Iterable[Stat]) -> V:
    by_name, maps = {stat.name: stat for stat in stats}, {}
    for place in MAPS.values():
        with at(place):
            maps[place] = _spelt(getattr(values, place) or {}, list(by_name), "stats")
            for name in maps[place]:
                if (own := MAPS[by_name[name].type]) != place:
                    raise OTHER_TYPE(name=name, place=own)
    return values.but(**maps)


def _spelt(values: Mapping[str, Any], known: list[str], kind: str) -> dict[str, Any]:
    spellings = set(known)
    names = [name if name in spellings else defined(known, name, kind) for name in values]
    require_distinct(names)
    return dict(zip(names, values.values(), strict=True))


def check_written(book: Rulebook, written: S, fitted: S, before: S | None) -> None:
    """What a new sheet gives for a number that is worked out is replaced, as when it is a copy of another."""
    reader = Reader(book, fitted, ())
    for stat in reader.model.stats.values():
        if _is_new(stat, written, before) and (before or stat.formula is None):
            with at(MAPS[stat.type], stat.name):
                _check_value(reader, Cell(stat), stat, written.held(stat))
    for listing in reader.model.lists.values():
        for name, item in written.items(listing.name).items():
            was = before.items(listing.name).get(name) if before else None
            for stat in () if item == was else listing.stats or ():
                if _is_new(stat, item, was):
                    with at("lists", listing.name, name, MAPS[stat.type], stat.name):
                        _check_value(reader, Cell(stat, listing, name), stat, item.held(stat))
    value = Fitting(book).value_on(fitted)
    for gauge in reader.model.gauges.values():
        level = written.gauges.get(gauge.name)
        if level is not None and not (before and level == before.gauges.get(gauge.name)):
            with at("gauges", gauge.name):
                require_within(level, *levels_of(gauge, value)[:2])


def _is_new(stat: Stat, written: Values, before: Values | None) -> bool:
    return written.held(stat) is not None and not (before and written.held(stat) == before.held(stat))


def _check_value(reader: Reader, cell: Cell, stat: Stat, value: Any) -> None:
    if stat.formula is not None:
        if value != reader.read(cell):
            raise WORKED_OUT(formula=read(stat.formula).formula)
    elif stat.type is None:
        require_within(value, stat.min, stat.max)
    elif stat.type == "choice":
        option_among([each.name for each in stat.options or ()] or reader.options(stat.among or ()), value)
    elif stat.type == "dice":
        read(filled(value, reader.around(cell), reader.names))
