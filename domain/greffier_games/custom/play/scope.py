"""What the formulas of one action read. Sheets are read as they were when it began."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from typing import Self

from greffier_domain.notation import Notation, key_of
from greffier_domain.refusals import Refusal, Refused
from greffier_domain.text import Text
from greffier_games.custom.play.cast import Cast
from greffier_games.custom.rules.definition import Input, ItemList, Kind, Outcome
from greffier_games.custom.rules.names import EVERYONE, NOT_DEFINED, OPPONENT, SELF, keys_in, named, spelling, word
from greffier_games.custom.rules.rule import ANY_STAT, Rule
from greffier_games.custom.sheets.reader import Cell, Reader, Reading, expanded, filled, of_dice, of_option, worked_out

NO_SHARED_SHEET = Refusal(
    "no_shared_sheet",
    Text(
        "Il faut une fiche « {kind} » en scène, et une seule. Le MJ peut cacher les autres.",
        "This needs one “{kind}” sheet on stage, and only one. The GM can hide any others.",
    ),
)


class Scope:
    def __init__(self, cast: Cast, rule: Rule, character: str, opponent: str | None = None) -> None:
        self.cast, self.book, self.rule, self.character, self.opponent = cast, cast.book, rule, character, opponent
        self.listing: ItemList | None = named(self.book.game.lists, rule.listing, "lists") if rule.listing else None
        self.item: str | None = None
        self.inputs: dict[str, int | str] = {}
        """By their keys."""
        self.rolled: dict[str, int] = {}
        self.outcome: Outcome | None = None
        self.taken: Mapping[str, int] = {}
        """How often each offer was, by its key."""
        self.happened: Mapping[str, int] = {}
        """What a trigger or a reroll is about, by the language's word for it."""
        self.handed: tuple[str, ...] = ()
        """The keys of the inputs that a rule gave it."""
        self.handed_by: tuple[str, ...] = ()
        """The hidden characters from whose sheets those came."""
        self._readers: dict[str, Reader] = {}
        self.own = self.reader(character)

    @classmethod
    def of_item(cls, cast: Cast, rule: Rule, character: str, item: str | None) -> Self:
        scope = cls(cast, rule, character)
        scope.item = item
        return scope

    def suitable_items(self) -> list[str]:
        """Those that meet the action's requirements that read nothing but the item."""
        found, scope = [], copy(self)
        for scope.item in self.own.sheet.item_names(self.listing.name) if self.listing else ():
            with suppress(Refused):
                found += [scope.item] * all(map(scope.holds, self.rule.of_the_item_alone))
        return found

    def reader(self, character: str) -> Reader:
        return self._readers.get(character) or self._readers.setdefault(character, self.cast.reader(character))

    def afresh(self) -> Self:
        """With the sheets as they are now."""
        twin = copy(self)
        twin._readers = {character: self.cast.reader(character) for character in self._readers}
        twin.own = twin.reader(self.character)
        return twin

    def hand(self, keys: Iterable[str], by: Iterable[str]) -> None:
        self.handed, self.handed_by = tuple(sorted({*self.handed, *keys})), tuple(sorted({*self.handed_by, *by}))

    def facing(self, opponent: str | None) -> Self:
        if opponent == self.opponent:
            return self
        twin = copy(self)
        twin.opponent = opponent
        return twin

    def whose(self, on: str) -> str | None:
        """The character that an effect is `on`."""
        if on in (SELF, OPPONENT, EVERYONE):
            return self.opponent if on == OPPONENT else self.character
        return self._shared(named((kind for kind in self.book.kinds.values() if kind.shared), on, "kinds"))

    def get(self, key: str) -> Reading | None:
        if key in self.rolled:
            return self.rolled[key]
        rule, (head, _, tail) = self.rule, key.partition(".")
        if self.happened and word(key) in self.happened:
            return self.happened[word(key)]
        if head in rule.dice:
            return None
        if key in rule.offer_keys and not self.book.names_a_value(key):
            return self.taken.get(key, 0)
        if spec := self._input(key):
            return self._of_input(spec, tail)
        if self.listing and word(head) == "item":
            return (cell := self.own.in_item(self.listing, self.item, tail)) and self.own.read(cell)
        if (own := self.own.get(key)) is not None:
            return own
        if (other := self._other(head)) and tail:
            return self.reader(other).get(tail)
        return self._of_outcome(word(head), tail) if self.outcome else None

    def locate(self, key: str, reader: Reader) -> Cell | None:
        """Where a name leads on that sheet. The item is always its own character's."""
        head, _, tail = key.partition(".")
        if (spec := self._input(key)) and spec.among:
            return reader.chosen(spec.among, str(self.inputs.get(key_of(spec.name), "")), tail)
        if self.listing and word(head) == "item":
            return reader.in_item(self.listing, self.item, tail) if reader is self.own else None
        return reader.locate(key)

    def cell(self, name: str, reader: Reader) -> Cell:
        """For an effect's `stat`."""
        cell = self.locate(key_of(name), reader)
        if cell is None or cell.tail or cell.is_a_sum:
            raise NOT_DEFINED(name=name)
        return cell

    def clock(self, name: str) -> str | None:
        """For an effect's `clock`: the table's one that an input of that name holds, or else that has that name."""
        spec = self.rule.declared.get(key_of(name))
        return spelling(self.cast.clocks(), str(self.inputs.get(key_of(name), "")) if spec else name)

    def name_at(self, key: str) -> str | None:
        """The option, the item or the stat that a formula's name stands for."""
        if (spec := self._input(key)) and spec.type in ("choice", "clock") and "." not in key:
            return str(self.inputs.get(key_of(spec.name), "")) or None
        if word(key) == "item" and self.listing:
            return self.item
        cell = self.locate(key, self.own)
        return self.own.name_at(cell) if cell else None

    def names(self) -> list[str]:
        sheet = self.own.names()
        theirs = [f"{OPPONENT}.{key}" for key in sheet] if self.opponent else []
        items = [f"item.{key}" for key in self.book.fields[self.listing.name]] if self.listing else []
        return [*self.rolled, *self.happened, *self.rule.inputs, *items, *sheet, *theirs]

    def expanded(self, formula: str | int) -> tuple[Notation, dict[str, int]]:
        return expanded(formula, self.get, self.names)

    def filled(self, formula: str | int) -> Reading:
        return filled(formula, self.get, self.names)

    def value(self, formula: str | int) -> int:
        return worked_out(formula, self.get, self.names)

    def holds(self, when: str | None) -> bool:
        """For a condition that has no dice."""
        if when is None:
            return True
        notation, numbers = self.expanded(when)
        notation.require_no_dice()
        return bool(notation.given(numbers).value(numbers))

    def handing(self, given: Mapping[str, int | str] | None) -> tuple[str, ...]:
        """The hidden characters behind what it gives to another action."""
        return self.hidden_behind(value for value in (given or {}).values() if "@" in str(value))

    def hidden_ones(self) -> tuple[str, ...]:
        """Among those whose sheets it has read."""
        return tuple(sorted(filter(self.cast.is_hidden, {*self._readers, *self.handed_by})))

    def hidden_behind(self, formulas: Iterable[str | int | None]) -> tuple[str, ...]:
        """The hidden characters from whose sheets those formulas take anything, even through dice or inputs."""
        if not self.hidden_ones():
            return ()
        keys = keys_in(formulas)
        keys = keys.union(*map(self.rule.read_by, self.rule.feeding(keys)))
        return tuple(sorted(filter(self.cast.is_hidden, {each for key in keys for each in self._sources(key)})))

    def _sources(self, key: str) -> Iterator[str]:
        head = key.partition(".")[0]
        if any(key in readings for readings in self.rule.readings.values()):
            return
        if (spec := self._input(key)) or word(key) in self.happened:
            if not spec or key_of(spec.name) in self.handed or "@" in str(self.rule.given.get(key_of(spec.name))):
                yield from self.handed_by
            if not spec or spec.among or key_of(spec.name) in self.rule.given:
                yield self.character
            if spec and key_of(spec.name) in self.rule.given:
                given = self.rule.given[key_of(spec.name)]
                keys = keys_in([given]) if "@" in str(given) else ()
                yield from filter(None, (self._other(each.partition(".")[0]) for each in keys))
        elif self.own.get(key) is not None or word(head) == "item":
            yield self.character
        elif other := self._other(head):
            yield other

    def _input(self, key: str) -> Input | None:
        head, rule = key.partition(".")[0], self.rule
        return rule.declared.get(head) or (
            rule.inputs.get(rule.builtin(key) or "") if word(head) in rule.inputs else None
        )

    def _of_input(self, spec: Input, tail: str) -> Reading | None:
        value = self.inputs.get(key_of(spec.name))
        if spec.among == (ANY_STAT,):
            return None if tail else self.own.get(key_of(str(value))) or 0
        if spec.among:
            return (cell := self.own.chosen(spec.among, str(value), tail)) and self.own.read(cell)
        if spec.type == "choice":
            return of_option(spec.options or (), str(value), tail)
        if spec.type == "dice":
            return of_dice(value or 0, tail)
        return None if tail else int(bool(value) if spec.type else value or 0)

    def _other(self, head: str) -> str | None:
        if word(head) == OPPONENT:
            return self.opponent
        return self._shared(kind) if (kind := self.book.kinds.get(head)) and kind.shared else None

    def _shared(self, kind: Kind) -> str:
        if (found := self.character if self.own.model.kind is kind else self.cast.shared(kind)) is None:
            raise NO_SHARED_SHEET(kind=kind.name)
        return found

    def _of_outcome(self, head: str, tail: str) -> int | None:
        outcome = self.outcome
        if outcome is None or (tail and head != "outcome"):
            return None
        if tail:
            is_known = any(key_of(each.name) == tail for each in self.rule.outcomes)
            return int(key_of(outcome.name) == tail) if is_known else None
        return {"outcome": outcome.value or 0, "success": int(outcome.success), "critical": int(outcome.critical)}.get(
            head
        )
