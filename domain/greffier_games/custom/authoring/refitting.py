"""Making a sheet follow new rules: what is renamed on it, what then changes, and what it loses."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, Protocol, Self

from greffier_domain.events import SheetEvent
from greffier_domain.notation import key_of, respelt
from greffier_domain.text import Text
from greffier_domain.values import Json, Value, diff, merge
from greffier_games.custom.authoring.renaming import as_in_a_formula
from greffier_games.custom.play.events import Discreet
from greffier_games.custom.rules.definition import Game, ItemList, Stat, StockItem
from greffier_games.custom.rules.rulebook import Rulebook
from greffier_games.custom.sheets.fitting import Fitting, unmoved_gauges, without_gauges
from greffier_games.custom.sheets.sheet import Sheet
from greffier_games.custom.sheets.values import MAPS, Values

Former = dict[str, str]
"""The name that something had, by the one that it has now."""


class HasAPast(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def was(self) -> str | None: ...


def former_names(held: Iterable[str], wanted: Iterable[HasAPast]) -> Former:
    """Those that go by another name, or only by another spelling. A name that `was` one part's is no other's."""
    held, wanted = set(held), list(wanted)
    by_key = {key_of(name) or name: name for name in sorted(held)}
    found = {each.name: by_key[key] for each in wanted if each.was and (key := key_of(each.was) or each.was) in by_key}
    for each in wanted:
        name = by_key.get(key_of(each.name) or each.name)
        if name and each.name not in held and each.name not in found and name not in found.values():
            found[each.name] = name
    return {name: former for name, former in found.items() if name != former}


def parts_with_a_past(game: Game) -> Iterator[tuple[str, HasAPast]]:
    """Each with its role."""
    lists = game.lists or ()
    of_sheets: list[HasAPast] = [*game.stats, *game.gauges, *lists, *(game.conditions or ())]
    yield from (("sheet", each) for each in of_sheets)
    yield from (("field", each) for listing in lists for each in listing.stats or ())
    yield from (("item", each) for listing in lists for each in listing.items or ())
    stats = (*game.stats, *(each for listing in lists for each in listing.stats or ()))
    yield from (("option", each) for stat in stats for each in stat.options or ())
    yield from (("kind", each) for each in game.kinds or ())
    yield from (("test", each) for each in game.tests)


def new_keys(game: Game) -> dict[str, str]:
    """For the formulas that lie outside the definition: each new name, by the key of the old one."""
    parts = (part for role, part in parts_with_a_past(game) if role in ("sheet", "field", "item"))
    changed = (each for each in parts if each.was and key_of(each.was) != key_of(each.name))
    return {key_of(each.was or ""): as_in_a_formula(each.name) for each in changed}


def _moved(values: Mapping[str, Any] | None, former: Former) -> Any:
    if not (values and former):
        return values
    kept = {name: value for name, value in values.items() if name not in former.values() and name not in former}
    return kept | {name: values[was] for name, was in former.items() if was in values}


def _held(values: Values) -> Iterator[str]:
    return (name for place in MAPS.values() for name in getattr(values, place) or ())


class Renames(Value):
    stats: Former = {}
    gauges: Former = {}
    lists: Former = {}
    fields: dict[str, Former] = {}
    items: dict[str, Former] = {}
    """These two are by the new name of each list."""

    @classmethod
    def on(cls, sheet: Sheet, game: Game) -> Self:
        lists, fields, items = former_names(sheet.lists or (), game.lists or ()), {}, {}
        for listing in game.lists or ():
            held = sheet.items(lists.get(listing.name, listing.name))
            fields[listing.name] = former_names(
                (name for item in held.values() for name in _held(item)), listing.stats or ()
            )
            items[listing.name] = former_names(held, listing.items or ())
        fields, items = ({name: former for name, former in each.items() if former} for each in (fields, items))
        stats, gauges = former_names(_held(sheet), game.stats), former_names(sheet.gauges, game.gauges)
        return cls(stats=stats, gauges=gauges, lists=lists, fields=fields, items=items)

    def applied(self, sheet: Sheet) -> Sheet:
        def stats(values: Any, former: Former) -> Any:
            return values.but(**{place: _moved(getattr(values, place), former) for place in MAPS.values()})

        lists = {
            name: {
                own: stats(item, self.fields.get(name, {}))
                for own, item in _moved(items, self.items.get(name, {})).items()
            }
            for name, items in (_moved(sheet.lists, self.lists) or {}).items()
        }
        gauges = {
            place: _moved(getattr(sheet, place), self.gauges) for place in ("gauges", "maxima", "vital", "rising")
        }
        renamed: Sheet = stats(sheet, self.stats).but(lists=lists or None, **gauges)
        return renamed

    def former_path(self, path: str) -> str:
        place, _, rest = path.partition(".")
        if place != "lists":
            former = self.stats if place in MAPS.values() else self.gauges
            return f"{place}.{former[rest]}" if rest in former else path
        listing = _leading(rest, {*self.lists, *self.items, *self.fields})
        if listing is None:
            return path
        rest, items = rest.removeprefix(listing), self.items.get(listing, {})
        if item := _leading(rest[1:], items):
            rest = f".{items[item]}{rest[1:].removeprefix(item)}"
        for name, was in self.fields.get(listing, {}).items():
            if any(rest.endswith(f".{each}.{name}") for each in MAPS.values()):
                rest = rest.removesuffix(name) + was
                break
        return f"lists.{self.lists.get(listing, listing)}{rest}"


def _leading(path: str, names: Iterable[str]) -> str | None:
    """A name may hold a dot."""
    return max((name for name in names if f"{path}.".startswith(f"{name}.")), key=len, default=None)


class SheetRefitted(SheetEvent[Sheet]):
    renamed: Renames | None = None
    patch: Json
    """Applied after the renaming."""

    def apply(self, sheet: Sheet) -> Sheet:
        sheet = self.renamed.applied(sheet) if self.renamed else sheet
        return Sheet.load(merge(sheet.dump(), self.patch)) if self.patch else sheet

    def renaming(self) -> Renames | None:
        return self.renamed


class ValuesLost(Discreet, SheetEvent[Sheet]):
    text = Text("{character} perd[ : {lost}]", "{character} loses[: {lost}]")

    lost: tuple[str, ...]


class Refit(NamedTuple):
    renamed: Renames | None
    patch: Json
    lost: tuple[str, ...]


def refit(sheet: Sheet, former: Rulebook | None, book: Rulebook) -> Refit:
    """`book` still says what its parts' names were."""
    renames = Renames.on(sheet, book.game)
    carried = renames.applied(sheet)
    unmoved = _moved(dict.fromkeys(unmoved_gauges(former, sheet)), renames.gauges) if former else ()
    draft = _with_new_answers(without_gauges(carried, unmoved), book)

    def is_new(listing: ItemList, item: StockItem) -> bool:
        had = former and former.stock.get(key_of(item.was or item.name))
        return not had or listing.name not in (carried.lists or ())

    fitted = Fitting(book, is_new).fitted(draft)
    worked_out = (
        {each.name for each in former.model(sheet.kind).stats.values() if each.formula is not None} if former else ()
    )
    written = draft.but(stats=_moved({n: v for n, v in sheet.stats.items() if n not in worked_out}, renames.stats))
    lost = tuple(_losses(written.but(gauges=carried.gauges), fitted))
    return Refit(None if renames == Renames() else renames, diff(carried.dump(), fitted.dump()), lost)


def _with_new_answers(sheet: Sheet, book: Rulebook) -> Sheet:
    """With its kind, its choices and its dice in the rules' new words."""
    game, keys = book.game, new_keys(book.game)
    things = [part for role, part in parts_with_a_past(game) if role in ("sheet", "item")]

    def answer(name: str, among: Iterable[HasAPast]) -> str:
        return next(iter(former_names([name], among)), name)

    def answered(values: Any, stats: Iterable[Stat] | None) -> Any:
        among = {stat.name: stat.options or things for stat in stats or ()}
        choices = {name: answer(chosen, among.get(name, ())) for name, chosen in (values.choices or {}).items()}
        dice = {
            name: respelt(each, keys) if isinstance(each, str) else each for name, each in (values.dice or {}).items()
        }
        return values.but(choices=choices or None, dice=dice or None)

    fields = {listing.name: listing.stats for listing in game.lists or ()}
    lists = {
        name: {own: answered(item, fields.get(name)) for own, item in items.items()}
        for name, items in (sheet.lists or {}).items()
    }
    kind = sheet.kind and answer(sheet.kind, game.kinds or ())
    found: Sheet = answered(sheet, game.stats).but(kind=kind, lists=lists)
    return found


def _losses(before: Sheet, after: Sheet) -> Iterator[str]:
    if before.kind and before.kind != after.kind:
        yield _change(None, before.kind, after.kind)
    yield from _values_lost("", before, after)
    for name, level in sorted(before.gauges.items()):
        if after.gauges.get(name, 0) < level:
            yield _change(name, level, after.gauges.get(name))
    for name, items in sorted((before.lists or {}).items()):
        kept = after.items(name)
        for own, item in sorted(items.items()):
            yield from _values_lost(f"{own}, ", item, kept[own]) if own in kept else [f"{own} ({name})"]
            if own in kept and item.quantity not in (None, 1, kept[own].quantity):
                yield f"{own} × {item.quantity}"


def _values_lost(owner: str, before: Values, after: Values) -> Iterator[str]:
    """A text is only named, since it is someone's own words. So is a flag, and dice, which may hold a label."""
    for place in MAPS.values():
        kept = getattr(after, place) or {}
        for name, value in sorted((getattr(before, place) or {}).items()):
            if kept.get(name) != value and (value or name in kept):
                yield _change(owner + name, value, kept.get(name)) if place in ("stats", "choices") else owner + name


def _change(label: str | None, before: object, after: object) -> str:
    return " ".join(
        str(each)
        for each in (label, before, after is not None and f"→ {after}")
        if each is not None and each is not False
    )
