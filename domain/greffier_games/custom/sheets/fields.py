"""A sheet's fields under the rules in force, for rosters and reports."""

from collections.abc import Iterator
from dataclasses import replace

from greffier_domain.notation import read
from greffier_domain.system import FieldType, SheetField
from greffier_domain.text import Text, same
from greffier_domain.values import Json
from greffier_games.custom.rules.definition import Gauge, ItemList, Stat, StockItem
from greffier_games.custom.rules.names import spelling
from greffier_games.custom.rules.rulebook import Model, rulebook_of
from greffier_games.custom.sheets.fitting import default_of
from greffier_games.custom.sheets.sheet import Rules
from greffier_games.custom.sheets.values import MAPS
from greffier_games.custom.words import WORDS

_QUANTITY = SheetField(Text("Quantité", "Quantity"), ("quantity",), "number", default=1, is_optional=True)


def sheet_fields(rules: Rules, sheet: Json | None) -> list[SheetField] | None:
    if rules.game is None:
        return None
    book = rulebook_of(rules.game)
    kind = spelling((each.name for each in rules.game.kinds or ()), str((sheet or {}).get("kind") or ""))
    model = book.everything if sheet is None else book.model(kind)
    own = book.model(kind).kind
    return [
        *([SheetField(WORDS["kind"], ("kind",), "choice", default=own.name)] if own else []),
        *map(_stat, model.its(rules.game.stats)),
        *(field for gauge in model.its(rules.game.gauges) for field in _gauge(gauge)),
        *(_list(listing, model) for listing in model.lists.values()),
    ]


def _stat(stat: Stat) -> SheetField:
    type: FieldType = stat.type or "number"
    return SheetField(
        same(stat.name),
        (MAPS[stat.type], stat.name),
        type,
        default=default_of(stat) if stat.formula is stat.start is None else None,
        is_worked_out=stat.formula is not None,
        is_rolled=_has_dice(stat.start),
        is_optional=bool(stat.hidden),
    )


def _gauge(gauge: Gauge) -> Iterator[SheetField]:
    path = ("maxima", gauge.name)
    yield SheetField(same(gauge.name), ("gauges", gauge.name), "number", maximum=path)
    yield SheetField(same(f"{gauge.name} max"), path, "number", is_worked_out=True, is_optional=True)


def _list(listing: ItemList, model: Model) -> SheetField:
    details = [_stat(stat) for stat in listing.stats or () if stat.formula is None]
    details += [_QUANTITY] * bool(listing.counted)
    amounts = [each for each in details if each.type in ("number", "dice")]
    main = min(amounts, key=lambda each: (each.is_optional, each is not _QUANTITY), default=None)
    details.sort(key=lambda each: each is not main)
    stock = {item.name: [_in_stock(each, item) for each in details] for item in model.its(listing.items)}
    return SheetField(same(listing.name), ("lists", listing.name), "items", details=details, stock=stock)


def _in_stock(detail: SheetField, item: StockItem) -> SheetField:
    if detail is _QUANTITY:
        return detail if item.quantity is None else replace(detail, default=item.quantity)
    values = getattr(item, detail.path[0], None) or {}
    if (name := spelling(values, detail.path[1])) is None:
        return detail
    if detail.type == "number" and isinstance(values[name], str):
        return replace(detail, default=None, is_rolled=_has_dice(values[name]))
    return replace(detail, default=values[name])


def _has_dice(formula: str | int | None) -> bool:
    return isinstance(formula, str) and read(formula).has_dice
