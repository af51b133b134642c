"""What a formula reads on one sheet. A name that only other kinds of sheet have reads as 0."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from greffier_domain.notation import Notation, Reference, key_of, read
from greffier_domain.refusals import Refused
from greffier_domain.values import NUMBER, clamp
from greffier_games.custom.rules.definition import ItemList, Modifier, Option, Stat
from greffier_games.custom.rules.names import spelling, word
from greffier_games.custom.rules.rule import ANY_STAT
from greffier_games.custom.rules.rulebook import CYCLE, Rulebook
from greffier_games.custom.sheets.values import SheetValues

Reading = int | str
"""A number, or dice that name nothing."""
Lookup = Callable[[str], Reading | None]
Names = Callable[[], Collection[str]]

_DEPTH = 8
_OF_DICE = ("dice", "max", "exploding")


class Cell(NamedTuple):
    """Where a name leads."""

    stat: Stat | None = None
    """None for an item's quantity."""
    listing: ItemList | None = None
    item: str | None = None
    """None in a list that has no such item."""
    tail: str = ""
    """What is asked of the value, such as one of its options."""
    is_a_sum: bool = False
    """Over all the items of the list. With a `tail`, it is their highest instead."""


NOTHING = Cell()


class Known(Collection[str]):
    """The names that a lookup knows. They are listed only for a refusal."""

    def __init__(self, lookup: Lookup, names: Names) -> None:
        self._lookup, self._names = lookup, names

    def __contains__(self, key: object) -> bool:
        return self._lookup(str(key)) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self._names())

    def __len__(self) -> int:
        return len(self._names())


def expanded(formula: str | int, lookup: Lookup, names: Names) -> tuple[Notation, dict[str, int]]:
    """With the dice that it names written into it, and the numbers that it names."""
    notation, numbers, dice = read(formula), dict[str, int](), dict[str, str]()
    for reference in notation.references:
        value = lookup(reference.key)
        if value is None:
            notation.require_known(Known(lookup, names))
        elif isinstance(value, str):
            dice[reference.key] = f"({value})"
        else:
            numbers[reference.key] = value
    return read(notation.rewritten(lambda each: dice.get(each.key))) if dice else notation, numbers


def filled(formula: str | int, lookup: Lookup, names: Names) -> Reading:
    """With all that it names written into it, or its value if it has no dice."""
    notation, numbers = expanded(formula, lookup, names)
    if not notation.has_dice:
        return clamp(notation.given(numbers).value(numbers), -NUMBER, NUMBER)

    def written(reference: Reference) -> str:
        text, start, end = reference.place
        is_apart = text[:start].rstrip()[-1:] in "+-*/(," and text[end:].lstrip()[:1] in "+-*/),"
        return str(number) if (number := numbers[reference.key]) >= 0 and is_apart else f"({number})"

    return notation.rewritten(written)


def worked_out(formula: str | int, lookup: Lookup, names: Names) -> int:
    if isinstance(formula, int):
        return formula
    notation, numbers = expanded(formula, lookup, names)
    notation.require_no_dice()
    return clamp(notation.given(numbers).value(numbers), -NUMBER, NUMBER)


def of_dice(dice: Reading, tail: str) -> Reading | None:
    """Those dice, their dice alone, their maximum, or the same dice that explode."""
    if not tail:
        return dice
    notation = read(dice)
    if word(tail) == "dice":
        return "+".join(each.place.words for each in notation.handfuls) or 0
    if word(tail) == "exploding":
        text = notation.phrase.place.text
        for end in sorted((each.place.end for each in notation.handfuls if "!" not in each.place.words), reverse=True):
            text = f"{text[:end].rstrip()}!{text[end:]}"
        return text if notation.has_dice else dice
    return notation.maximum if tail == "max" else None


def of_option(options: Sequence[Option], chosen: str | None, tail: str) -> int | None:
    """The value of the chosen option, or whether it is the one that `tail` names."""
    if tail:
        asked = next((each for each in options if key_of(each.name) == tail), None)
        return None if asked is None else int(asked.name == chosen)
    values = (rank if each.value is None else each.value for rank, each in enumerate(options, 1) if each.name == chosen)
    return next(values, 0)


class Reader:
    """`conditions` is None for what a sheet works out by itself, which reads neither them nor the gauges."""

    def __init__(self, book: Rulebook, sheet: SheetValues, conditions: Collection[str] | None = None) -> None:
        self.book, self.sheet, self.model = book, sheet, book.model(sheet.kind)
        self._conditions = None if conditions is None else set(map(key_of, conditions))
        rules = (rule for key, rule in book.conditions.items() if key in (self._conditions or ()))
        self.changes: list[Modifier] = [change for rule in rules for change in rule.changes or ()]
        self._changes_stats = any(change.stat for change in self.changes)
        self._changed: dict[str, int] = {}
        self._working: list[str] = []

    def get(self, key: str) -> Reading | None:
        if cell := self.locate(key):
            return self.read(cell)
        if (kind := self.book.kinds.get(key)) and not self.book.names_a_value(key):
            return int(kind is self.model.kind)
        if self._conditions is None:
            return None
        gauges, sheet = self.book.everything.gauges, self.sheet
        if gauge := self.model.gauges.get(key) or gauges.get(key):
            return sheet.gauges.get(gauge.name, 0)
        if key.endswith(".max") and (gauge := self.model.gauges.get(key[:-4]) or gauges.get(key[:-4])):
            return sheet.maxima.get(gauge.name, 0)
        return int(key in self._conditions) if key in self.book.conditions else None

    def names(self) -> list[str]:
        known = self.book.everything
        names = [*(key for key, stat in known.stats.items() if stat.type != "text"), *self.book.stock, *self.book.kinds]
        if self._conditions is None:
            return names
        return [*names, *known.gauges, *(f"{key}.max" for key in known.gauges), *self.book.conditions]

    def value(self, formula: str | int) -> int:
        return worked_out(formula, self.get, self.names)

    def locate(self, key: str) -> Cell | None:
        known, (head, _, tail) = self.book.everything, key.partition(".")
        if stat := self.model.stats.get(key) or known.stats.get(key):
            return self._within(Cell(stat), "")
        if stat := self.model.stats.get(head) or known.stats.get(head):
            return self._within(Cell(stat), tail)
        if (listing := known.lists.get(head)) and tail:
            field, _, reading = tail.partition(".")
            stat = self.book.fields[listing.name].get(field)
            if stat and stat.type in (None, "flag") and word(reading) in ("", "highest"):
                return Cell(stat, listing, tail=reading, is_a_sum=True)
            head, _, tail = tail.partition(".")
        elif head in known.gauges or (listing := self.book.stock.get(head)) is None:
            return None
        item = next((name for name in self.sheet.items(listing.name) if key_of(name) == head), None)
        return self.in_item(listing, item, tail)

    def in_item(self, listing: ItemList, item: str | None, key: str) -> Cell | None:
        """An item alone stands for its quantity if it has one, and else for its first number."""
        fields, (head, _, tail) = self.book.fields[listing.name], key.partition(".")
        if stat := fields.get(head):
            return self._within(Cell(stat, listing, item), tail)
        if key:
            return Cell(None, listing, item) if word(key) == "quantity" else None
        return Cell(None if listing.counted else next((s for s in fields.values() if not s.type), None), listing, item)

    def chosen(self, among: Sequence[str], name: str | None, tail: str) -> Cell | None:
        """What was chosen among lists and sections. A stat has none of the fields of an item, which read as 0.

        An item that has no number stands for its first dice.
        """
        lists = [listing for each in among if (listing := self.book.everything.lists.get(key_of(each)))]
        if word(tail) in _OF_DICE and not any(tail in self.book.fields[each.name] for each in lists):
            cell = self.chosen(among, name, "")
            return cell._replace(tail=tail) if cell and cell.stat and cell.stat.type == "dice" else cell
        for listing in lists:
            if name in self.sheet.items(listing.name):
                cell, fields = self.in_item(listing, name, tail), listing.stats or ()
                if cell and not (tail or cell.stat or listing.counted):
                    return cell._replace(stat=next((each for each in fields if each.type == "dice"), None))
                return cell
        if not tail:
            return Cell(stat) if name and (stat := self.model.stats.get(key_of(name))) else NOTHING
        return NOTHING if any(self.in_item(listing, None, tail) for listing in lists) else None

    def options(self, among: Sequence[str]) -> list[str]:
        stats, found = [stat for stat in self.model.stats.values() if stat.type in (None, "dice")], list[str]()
        for source in among:
            if source == ANY_STAT:
                found += [stat.name for stat in stats if not stat.type] + [
                    gauge.name for gauge in self.model.gauges.values()
                ]
            elif listing := self.book.everything.lists.get(key_of(source)):
                found += self.sheet.item_names(listing.name)
            else:
                found += (stat.name for stat in stats if stat.section and spelling([stat.section], source))
        return found

    def name_at(self, cell: Cell) -> str | None:
        """What a choice would be given for it: the option, the item or the stat."""
        if cell.stat and cell.stat.options:
            return str(self.held(cell))
        return cell.item or (cell.stat.name if cell.stat and not cell.listing else None)

    def held(self, cell: Cell) -> Any:
        values = self.sheet.items(cell.listing.name).get(cell.item or "") if cell.listing else self.sheet
        if values is None or cell.stat is None:
            return cell.listing and values and (getattr(values, "quantity", 0) if cell.listing.counted else 1)
        return values.held(cell.stat)

    def read(self, cell: Cell) -> Reading | None:
        stat, listing = cell.stat, cell.listing
        if cell.is_a_sum and listing:
            items = self.sheet.items(listing.name).items()
            values = ((self.read(Cell(stat, listing, name)), item.quantity) for name, item in items)
            if cell.tail:
                return max((int(number or 0) for number, times in values if times != 0), default=0)
            return clamp(sum(int(n or 0) * (1 if times is None else times) for n, times in values), -NUMBER, NUMBER)
        if stat is None:
            return int(self.held(cell) or 0)
        if stat.type == "choice":
            return of_option(stat.options or (), self.held(cell), cell.tail)
        if stat.type == "dice":
            with self._working_on(stat):
                return of_dice(filled(self._dice(cell, stat), self.around(cell), self.names), cell.tail)
        if cell.tail or stat.type == "text":
            return None
        if listing and cell.item and stat.formula is not None:
            with self._working_on(stat):
                return clamp(worked_out(stat.formula, self.around(cell), self.names), stat.min, stat.max)
        return self._under_conditions(stat) if self._changes_stats and not listing else int(self.held(cell) or 0)

    def around(self, cell: Cell) -> Lookup:
        """For a formula that lies in that cell. An item's also reads `@item`."""
        listing = cell.listing

        def lookup(key: str) -> Reading | None:
            head, _, tail = key.partition(".")
            if listing and word(head) == "item":
                return (found := self.in_item(listing, cell.item, tail)) and self.read(found)
            return self.get(key)

        return lookup

    def _within(self, cell: Cell, tail: str) -> Cell | None:
        if cell.stat and cell.stat.among:
            return self.chosen(cell.stat.among, self.held(cell), tail)
        return cell._replace(tail=tail) if tail else cell

    def _dice(self, cell: Cell, stat: Stat) -> str | int:
        dice: str | int = self.held(cell) or 0
        for change in () if cell.listing else self._changes_to(stat):
            dice = change.set if change.set is not None else f"{read(dice).formula}+({read(change.add or 0).formula})"
        return dice

    def _changes_to(self, stat: Stat) -> list[Modifier]:
        return [change for change in self.changes if change.stat and key_of(change.stat) == key_of(stat.name)]

    def _under_conditions(self, stat: Stat) -> int:
        """What is worked out from a changed stat changes too. A change that cannot be worked out is none."""
        if not self._changed:
            plain = Reader(self.book, self.sheet, ())
            self._changed = {
                each.name: int(self.sheet.held(each) or 0)
                for each in self.model.stats.values()
                if each.type in (None, "flag")
            }
            for each in (each for each in self.model.working_order if each.name in self._changed):
                with suppress(Refused):
                    if each.formula is not None:
                        self._changed[each.name] = clamp(self.value(each.formula), each.min, each.max)
                    for change in self._changes_to(each):
                        before = self._changed[each.name] if change.set is None else plain.value(change.set)
                        self._changed[each.name] = before + plain.value(change.add or 0)
        return self._changed.get(stat.name, 0)

    @contextmanager
    def _working_on(self, stat: Stat) -> Iterator[None]:
        self._working.append(stat.name)
        try:
            if len(self._working) > _DEPTH:
                raise CYCLE(names=" → ".join(self._working))
            yield
        finally:
            self._working.pop()
