"""A notation that has been read, and all that can be asked of it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from greffier_domain.dice import Dice
from greffier_domain.notation import problems
from greffier_domain.notation.checking import Demand, Measure, Span, Spans, check_as_written, measure
from greffier_domain.notation.evaluating import Numbers, pool_of, value_of
from greffier_domain.notation.odds import OddsCalculator, TooCostly
from greffier_domain.notation.parsing import parse
from greffier_domain.notation.problems import UNKNOWN_NUMBER, refuse
from greffier_domain.notation.syntax import (
    COMPARISONS,
    Handful,
    Number,
    Operation,
    Phrase,
    Place,
    Reference,
    is_condition,
    replaced,
    walk,
)
from greffier_domain.refusals import Refused
from greffier_domain.support.caching import cached_property
from greffier_domain.support.names import nearest, remembered
from greffier_domain.support.pacing import give_way

FIRST_HANDFUL = " "
"""A key that no name has."""
_NAMES_LISTED = 12
_MEASURES_KEPT = 8


class Thrown(NamedTuple):
    """One roll of a notation that may be repeated."""

    faces: tuple[int, ...]
    total: int
    target: int | None = None
    success: bool | None = None


@dataclass(frozen=True)
class Notation:
    phrase: Phrase
    numbers: Numbers = field(default_factory=dict)
    """Those that it names, once it has been `given` them."""
    _measures: dict[tuple[Span, ...], Measure] = field(default_factory=dict, compare=False, repr=False)
    """By the spans of those numbers. A notation is read once, so most rolls find theirs here."""

    @property
    def label(self) -> str | None:
        return self.phrase.label

    @property
    def formula(self) -> str:
        """As it was typed, without its prefix and its label."""
        return self.phrase.place.words

    @property
    def is_bare(self) -> bool:
        """Whether nothing but the formula was typed."""
        return not self.phrase.place.replaced("")

    @cached_property
    def references(self) -> tuple[Reference, ...]:
        return tuple(node for node in walk(self.phrase.tree) if isinstance(node, Reference))

    @cached_property
    def handfuls(self) -> tuple[Handful, ...]:
        return tuple(node for node in walk(self.phrase.tree) if isinstance(node, Handful))

    @property
    def has_dice(self) -> bool:
        return bool(self.handfuls)

    @property
    def rolls_again(self) -> bool:
        """Whether a face may call for another die."""
        return any(modifier.name[0] in "!r" for each in self.handfuls for modifier in each.modifiers)

    @cached_property
    def only_counts_successes(self) -> bool:
        return all(any(modifier.name == "cs" for modifier in each.modifiers) for each in self.handfuls)

    @cached_property
    def comparison(self) -> Operation | None:
        tree = self.phrase.tree
        return tree if isinstance(tree, Operation) and tree.sign in COMPARISONS else None

    def given(self, numbers: Numbers | None) -> "Notation":
        """The same, checked with the numbers that it names. None stands for a roll that has no character."""
        if not self.references:
            return self
        self.require_known(numbers)
        named = {each.key: (numbers or {})[each.key] for each in self.references}
        self.span({key: Span(number, number) for key, number in named.items()})
        return Notation(self.phrase, named)

    def among(self, numbers: Numbers) -> "Notation":
        """As `given`, for numbers that lie in spans that it was checked with."""
        return Notation(self.phrase, {each.key: numbers[each.key] for each in self.references})

    def require_known(self, known: Collection[str] | None) -> None:
        give_way()
        for reference in self.references:
            if known is None:
                raise refuse(reference.place, problems.NO_SHEET, refusal=UNKNOWN_NUMBER)
            if reference.key not in known:
                near = nearest(reference.key, known)
                spellings = [reference.place.replaced(f"@{near}")] if near else []
                listed = [] if near else [f"@{key}" for key in sorted(known, key=lambda key: ("." in key, key))]
                why, listed = problems.UNKNOWN, listed[:_NAMES_LISTED] + ["…"] * (len(listed) > _NAMES_LISTED)
                raise refuse(reference.place, why, *spellings, refusal=UNKNOWN_NUMBER, known=listed)

    def require_an_amount(self) -> None:
        if self.comparison:
            raise refuse(self.phrase.place, problems.NOT_AN_AMOUNT)

    def require_a_condition(self) -> None:
        if not is_condition(self.phrase.tree) or self.phrase.repeats > 1:
            raise refuse(self.phrase.place, problems.NOT_A_CONDITION)

    def require_no_dice(self) -> None:
        for handful in self.handfuls:
            raise refuse(handful.place, problems.NO_DICE_HERE)

    def dice_by_handful(self) -> list[tuple[int, int]]:
        """How many dice each handful first draws, and their sides."""
        pools = (pool_of(each, self._known) for each in self.handfuls)
        return [(pool.count * pool.dice_per_throw, 6 if pool.kind == "digits" else pool.sides) for pool in pools]

    def largest_face(self, spans: Spans) -> int:
        sides = (measure(Phrase(each.sides, 1, each.place), spans).total.high for each in self.handfuls)
        return max(sides, default=0)

    def span(self, spans: Spans) -> Span:
        """The bounds of its total while each number stays in its span, or the refusal that one of them would meet."""
        total, demand = self._measure(spans)
        demand.require_an_end()
        return total

    def after(self, earlier: Demand, spans: Spans) -> Demand:
        """What an entry asks of its dice once it rolls this too, or a refusal if it could not roll them all."""
        (demand := earlier.plus(self._measure(spans).demand)).require_an_end()
        return demand

    def _measure(self, spans: Spans) -> Measure:
        self.require_known(spans)
        named = tuple([spans[each.key] for each in self.references])
        if (found := self._measures.get(named)) is None:
            if len(self._measures) >= _MEASURES_KEPT:
                self._measures.clear()
            found = self._measures[named] = measure(self.phrase, spans)
        return found

    def filled(self) -> str:
        """The formula with its numbers in place of their names, to be rolled later whatever the sheet becomes."""
        numbers = self._known
        return read(self.rewritten(lambda reference: f"({numbers[reference.key]})")).formula

    def rewritten(self, new: Callable[[Reference], str | None]) -> str:
        """The formula with other words in place of some of its references."""
        text, start, end = self.phrase.place
        for each in reversed(self.references):
            if (words := new(each)) is not None:
                text = f"{text[: each.place.start]}{words}{text[each.place.end :]}"
                end += len(words) - (each.place.end - each.place.start)
        return text[start:end].strip()

    def roll(self, dice: Dice, purpose: str) -> int:
        return sum(thrown.total for thrown in self.throws(dice, purpose))

    def roll_with_faces(self, dice: Dice, purpose: str) -> tuple[int, tuple[int, ...]]:
        """Its total, and the faces of its dice. A plain number has none."""
        throws = list(self.throws(dice, purpose))
        return sum(thrown.total for thrown in throws), tuple(face for thrown in throws for face in thrown.faces)

    def throws(self, dice: Dice, purpose: str) -> Iterator[Thrown]:
        numbers, comparison = self._known, self.comparison
        for _ in range(self.phrase.repeats):
            first = len(dice.rolled)
            total = value_of(comparison.left if comparison else self.phrase.tree, numbers, dice, purpose)
            target = value_of(comparison.right, numbers, dice, purpose) if comparison else None
            success = COMPARISONS[comparison.sign](total, target) if comparison and target is not None else None
            yield Thrown(tuple([die.face for die in dice.rolled[first:]]), total, target, success)

    def value(self, numbers: Numbers) -> int:
        """Of a formula without dice. Here and in `holds`, numbers must lie in spans that it was checked with."""
        give_way()
        return self.phrase.repeats * value_of(self.phrase.tree, numbers, Dice())

    def holds(self, numbers: Numbers, dice: Dice, purpose: str) -> bool:
        give_way()
        return bool(value_of(self.phrase.tree, numbers, dice, purpose))

    @cached_property
    def split(self) -> tuple["Notation", "Notation"] | None:
        """Its first handful, and itself with `FIRST_HANDFUL` in its place. None if it has no dice, or is repeated."""
        if not self.handfuls or self.phrase.repeats > 1:
            return None
        first = self.handfuls[0]
        rest = replaced(self.phrase.tree, first, Reference(FIRST_HANDFUL, first.place))
        return Notation(Phrase(first, 1, first.place)), Notation(Phrase(rest, 1, self.phrase.place))

    @property
    def maximum(self) -> int:
        """With each die at its best, and none exploding."""
        return self.highest({key: Span(number, number) for key, number in self._known.items()})

    def highest(self, spans: Spans) -> int:
        return measure(self.phrase, spans, exploding=False).total.high

    def distribution(self) -> dict[int, Fraction] | None:
        """The exact chance of each total, or None when working it out would pass `limits.ODDS_STEPS`."""
        calculator = OddsCalculator(self._known)
        try:
            once = calculator.weights(self.comparison.left if self.comparison else self.phrase.tree)
            return calculator.chances(calculator.repeated(once, self.phrase.repeats))
        except TooCostly:
            return None

    def chance(self) -> Fraction | None:
        """That its comparison holds, at least once if it is repeated."""
        if self.comparison is None:
            return None
        try:
            return 1 - (1 - OddsCalculator(self._known).chance_of(self.comparison)) ** self.phrase.repeats
        except TooCostly:
            return None

    @property
    def _known(self) -> Numbers:
        if self.references and not self.numbers:
            self.require_known(None)
        return self.numbers


def chances_of_first(
    conditions: Sequence[Notation], cases: Iterable[tuple[Numbers, Fraction]]
) -> list[Fraction] | None:
    """For each condition, that it is the first to hold; then that none does. Each case comes with its own chance."""
    calculator, chances = OddsCalculator({}), [Fraction(0)] * (len(conditions) + 1)
    try:
        for numbers, left in cases:
            calculator.go_on_with(numbers)
            for rank, condition in enumerate(conditions):
                if left and (holding := calculator.chance_of(condition.phrase.tree)):
                    chances[rank] += left * holding
                    left *= 1 - holding
            chances[-1] += left
    except TooCostly:
        return None
    return chances


def read(notation: str | int) -> Notation:
    """One that names numbers must then be `given` them."""
    return _number(notation) if isinstance(notation, int) else _read(notation)


@lru_cache(maxsize=256)
def _number(number: int) -> Notation:
    text = f"{number:d}"
    return Notation(Phrase(Number(int(text)), 1, Place(text, 0, len(text))))


def respelt(text: str, keys: Mapping[str, str]) -> str:
    """The notation with other names, each given by its key. A name of several steps has each step replaced."""

    def new(reference: Reference) -> str | None:
        steps = [reference.key] if reference.key in keys else reference.key.split(".")
        return None if keys.keys().isdisjoint(steps) else "@" + ".".join(keys.get(step, step) for step in steps)

    found = read(text)
    return text if (formula := found.rewritten(new)) == found.formula else formula


def relabelled(text: str, new: Callable[[str], str]) -> str:
    """The notation with other words for its label. Any other text stays as it is."""
    try:
        found = read(text)
    except Refused:
        return text
    if not found.label or (label := new(found.label)) == found.label:
        return text
    return f"{found.formula} # {label}"


@remembered
def _read(text: str) -> Notation:
    give_way()
    found = Notation(parse(text))
    check_as_written(found.phrase)
    if not found.references:
        found.span({})
    return found
