"""Making a sheet follow the rules: with its kind's values and no others, and with all that follows from them."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from greffier_domain.notation import Notation, Span, key_of, read
from greffier_domain.refusals import Refused
from greffier_domain.values import LIST_ITEMS, NUMBER, clamp, give_way
from greffier_games.custom.rules.definition import Gauge, ItemList, Stat, StockItem
from greffier_games.custom.rules.names import at, spelling
from greffier_games.custom.rules.rulebook import Rulebook
from greffier_games.custom.sheets.reader import Reader, expanded
from greffier_games.custom.sheets.values import MAPS, Item, SheetValues, Values

S = TypeVar("S", bound=SheetValues)
V = TypeVar("V", bound=Values)
Roll = Callable[[str, Notation], int]
"""Gives the starting value of what has that name."""


class Levels(NamedTuple):
    low: int
    high: int
    start: int


def average(name: str, notation: Notation) -> int:
    """Where no die may be rolled: halfway between the least and the most."""
    spans = {key: Span(number, number) for key, number in notation.numbers.items()}
    return (notation.span(spans).low + notation.maximum) // 2


def levels_of(gauge: Gauge, value: Callable[[str | int], int]) -> Levels:
    low = value(gauge.min)
    high = max(low, value(gauge.max))
    usual = low if gauge.rises else high
    return Levels(low, high, usual if gauge.start is None else clamp(value(gauge.start), low, high))


def unmoved_gauges(book: Rulebook, sheet: SheetValues) -> set[str]:
    """Those that stand where they started."""
    value, gauges = Fitting(book, is_lenient=True).value_on(sheet), book.model(sheet.kind).gauges.values()
    return {gauge.name for gauge in gauges if sheet.gauges.get(gauge.name) == levels_of(gauge, value).start}


def without_gauges(sheet: S, names: Iterable[str]) -> S:
    """They will start afresh."""
    return sheet.but(gauges={name: sheet.gauges[name] for name in sheet.gauges.keys() - set(names)})


def _every_item(listing: ItemList, item: StockItem) -> bool:
    return True


def _no_item(listing: ItemList, item: StockItem) -> bool:
    return False


class Fitting(NamedTuple):
    book: Rulebook
    stocks: Callable[[ItemList, StockItem], bool] = _no_item
    """Which of the items that sheets start with are to be added."""
    roll: Roll = average
    is_lenient: bool = False
    """Once dice have fallen nothing may be refused, so a formula that fails gives 0."""

    @classmethod
    def of_a_new_sheet(cls, book: Rulebook) -> "Fitting":
        return cls(book, _every_item)

    def fitted(self, sheet: S) -> S:
        model = self.book.model(sheet.kind)
        lists = {
            each.name: {name: _item(each, item) for name, item in sheet.items(each.name).items()}
            for each in model.lists.values()
        }
        draft = _completed(sheet, model.stats.values()).but(kind=model.kind and model.kind.name, lists=lists or None)
        self._work_out(draft, sheet)
        if self._stock(draft, sheet):
            self._work_out(draft, draft)
        self._spell_choices(draft)
        return self.following(draft.but(lists=_sorted({name: _sorted(items) or {} for name, items in lists.items()})))

    def following(self, sheet: S) -> S:
        """For a sheet whose stats are right: with its gauges within their bounds."""
        model, value = self.book.model(sheet.kind), self.value_on(sheet)
        gauges, maxima = {}, {}
        for gauge in sorted(model.gauges.values(), key=lambda gauge: gauge.name):
            with at("gauges", gauge.name):
                low, maxima[gauge.name], start = levels_of(gauge, value)
            gauges[gauge.name] = clamp(sheet.gauges.get(gauge.name, start), low, maxima[gauge.name])
        shared = (model.kind and model.kind.shared) or None
        of_its_kind = {"vital": model.vital, "rising": model.rising, "shared": shared}
        return sheet.but(stats=_sorted(sheet.stats) or {}, gauges=gauges, maxima=maxima, **of_its_kind)

    def reworked(self, sheet: S) -> S:
        """For a sheet that fitted until one of its values changed."""
        self._work_out(draft := sheet.but(stats=dict(sheet.stats)), sheet)
        return self.following(draft)

    def value_on(self, sheet: SheetValues) -> Callable[[str | int], int]:
        reader = Reader(self.book, sheet)
        return lambda formula: self._or_zero(lambda: reader.value(formula))

    def _or_zero(self, work: Callable[[], int]) -> int:
        try:
            return work()
        except Refused:
            if self.is_lenient:
                return 0
            raise

    def _work_out(self, draft: SheetValues, written: SheetValues) -> None:
        """It fills in the draft's numbers."""
        value = self.value_on(draft)
        for stat in self.book.model(draft.kind).working_order:
            if stat.formula is not None:
                with at("stats", stat.name):
                    draft.stats[stat.name] = clamp(value(stat.formula), stat.min, stat.max)
            elif stat.start is not None and stat.name not in written.stats:
                with at("stats", stat.name):
                    draft.stats[stat.name] = clamp(self._started(stat.name, stat.start, draft), stat.min, stat.max)

    def _started(self, name: str, formula: str | int, draft: SheetValues) -> int:
        def start() -> int:
            reader = Reader(self.book, draft)
            notation, numbers = expanded(formula, reader.get, reader.names)
            ready = notation.given(numbers)
            return clamp(self.roll(name, ready) if ready.has_dice else ready.value(numbers), -NUMBER, NUMBER)

        return formula if isinstance(formula, int) else self._or_zero(start)

    def _stock(self, draft: SheetValues, written: SheetValues) -> bool:
        """It adds to the draft's lists, and completes an item that was written in part. False if there was none."""
        model, is_added = self.book.model(draft.kind), False
        for listing in model.lists.values():
            items = draft.items(listing.name)
            held = {key_of(name) for name in items}
            for stock in model.its(listing.items):
                own = written.items(listing.name).get(stock.name)
                is_missing = key_of(stock.name) not in held and len(items) < LIST_ITEMS
                if self.stocks(listing, stock) and (own or is_missing):
                    with at("lists", listing.name, stock.name):
                        item = self._stock_item(listing, stock, draft, own or Item())
                    items[stock.name], is_added = _item(listing, item), True
        return is_added

    def _stock_item(self, listing: ItemList, stock: StockItem, sheet: SheetValues, own: Item) -> Item:
        names = [stat.name for stat in listing.stats or ()]

        def spelt(values: Mapping[str, Any] | None) -> dict[str, Any]:
            return {spelling(names, name) or name: value for name, value in (values or {}).items()}

        starts = sorted((name, start) for name, start in spelt(stock.stats).items() if name not in own.stats)
        stats = {name: self._started(stock.name, start, sheet) for name, start in starts}
        dice = {name: each if isinstance(each, int) else read(each).formula for name, each in spelt(stock.dice).items()}
        others = {"flags": spelt(stock.flags), "choices": spelt(stock.choices), "dice": dice}
        maps = {place: values | (getattr(own, place) or {}) for place, values in {"stats": stats, **others}.items()}
        return own.but(**maps, quantity=stock.quantity if own.quantity is None else own.quantity)

    def _spell_choices(self, draft: SheetValues) -> None:
        """It gives each choice among items and stats the sheet's own spelling."""
        model, reader = self.book.model(draft.kind), Reader(self.book, draft)
        holders: list[tuple[Values, Iterable[Stat]]] = [(draft, model.stats.values())]
        for each in model.lists.values():
            holders += ((item, each.stats or ()) for item in draft.items(each.name).values() if item.choices)
        for values, stats in holders:
            for stat in stats:
                if stat.among and values.choices and (chosen := values.choices.get(stat.name)):
                    values.choices[stat.name] = spelling(reader.options(stat.among), chosen) or chosen


def _item(listing: ItemList, item: Item) -> Item:
    give_way()
    stats = (stat for stat in listing.stats or () if stat.formula is None)
    quantity = (1 if item.quantity is None else item.quantity) if listing.counted else None
    return _completed(item, stats).but(quantity=quantity)


def _completed(values: V, stats: Iterable[Stat]) -> V:
    """With those stats alone, each at its default unless it holds a value that it can have."""
    maps: dict[str, dict[str, Any]] = {name: {} for name in MAPS.values()}
    for stat in stats:
        if (value := _kept(stat, values.held(stat))) is not None:
            maps[MAPS[stat.type]][stat.name] = value
    return values.but(**{name: _sorted(held) for name, held in maps.items()} | {"stats": _sorted(maps["stats"]) or {}})


def default_of(stat: Stat) -> Any:
    return _kept(stat, None)


def _kept(stat: Stat, held: Any) -> Any:
    if stat.options:
        names = [option.name for option in stat.options]
        return (held and spelling(names, held)) or spelling(names, str(stat.default)) or names[0]
    if held is not None:
        return None if held == "" else held
    if stat.type is None:
        return clamp(int(stat.default or 0), stat.min, stat.max)
    return {"flag": bool(stat.default), "dice": stat.default or 0}.get(stat.type, stat.default)


def _sorted(values: Mapping[str, Any]) -> dict[str, Any] | None:
    """As the journal gives a map back."""
    return dict(sorted(values.items())) or None
