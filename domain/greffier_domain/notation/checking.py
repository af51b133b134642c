"""Refusing, before the first die, whatever could run away, overflow, divide by zero or be read in two ways."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from greffier_domain import limits
from greffier_domain.notation import problems
from greffier_domain.notation.evaluating import pool_of
from greffier_domain.notation.pools import Condition, Pool, faces_of
from greffier_domain.notation.problems import AMBIGUOUS_NOTATION, UNSAFE_NOTATION, refuse, within
from greffier_domain.notation.syntax import (
    ARITHMETIC,
    COMPARISONS,
    OPERATIONS,
    Bracketed,
    Handful,
    Modifier,
    Node,
    Number,
    Operation,
    Phrase,
    Place,
    Reference,
    walk,
)
from greffier_domain.support.pacing import give_way
from greffier_domain.text import Text

_DICE = Text("dés", "dice")
_DICE_PER_ENTRY = Text("dés par jet", "dice per entry")


class Span(NamedTuple):
    low: int
    high: int


Spans = Mapping[str, Span]


class Demand(NamedTuple):
    """What some notations ask of the dice of one entry. Two are added up without reading either again."""

    dice: int = 0
    """Of the handfuls that are sure to end."""
    open_throws: int = 0
    """Of the others, before any is thrown again."""
    widest: int = 0
    """The most dice that one of those throws takes."""
    chance_to_stop: Fraction = Fraction(1)
    """The lowest among them."""
    worst: Place | None = None

    def plus(self, other: "Demand") -> "Demand":
        worse = other if other.worst and other.chance_to_stop < self.chance_to_stop else self
        throws, widest = self.open_throws + other.open_throws, max(self.widest, other.widest)
        return Demand(self.dice + other.dice, throws, widest, worse.chance_to_stop, worse.worst)

    def require_an_end(self) -> None:
        """The chance of needing more dice than an entry may hold must be negligible. Each is taken as the worst."""
        within(self.dice, 0, limits.DICE_PER_ENTRY, _DICE_PER_ENTRY)
        if self.worst:
            room = (limits.DICE_PER_ENTRY - self.dice) // self.widest
            if _may_run_out(room, self.open_throws, *self.chance_to_stop.as_integer_ratio()):
                raise refuse(self.worst, problems.RUNS_AWAY, refusal=UNSAFE_NOTATION)


class Measure(NamedTuple):
    total: Span
    demand: Demand


def measure(phrase: Phrase, spans: Spans, *, exploding: bool = True) -> Measure:
    """Its cost follows the length of the text, and not the dice or their faces."""
    give_way()
    walker, tree, times = _Walker(exploding), phrase.tree, phrase.repeats
    if isinstance(tree, Operation) and tree.sign in COMPARISONS:
        span, _ = walker.span(tree.left, spans), walker.span(tree.right, spans)
    else:
        span = walker.span(tree, spans)
    within(walker.count * times, 0, limits.NOTATION_DICE, _DICE)
    once = walker.demand
    demand = once._replace(dice=once.dice * times, open_throws=once.open_throws * times)
    return Measure(Span(span.low * times, span.high * times), demand)


class _Walker:
    def __init__(self, exploding: bool) -> None:
        self._exploding = exploding
        self.count = 0
        self.demand = Demand()

    def span(self, node: Node, spans: Spans) -> Span:
        match node:
            case Number():
                return Span(node.value, node.value)
            case Reference():
                return spans[node.key]
            case Bracketed():
                return self.span(node.inner, spans)
            case Operation():
                return _operated(node, self.span(node.left, spans), self.span(node.right, spans))
            case Handful():
                return self._handful(node, spans)

    def _handful(self, handful: Handful, spans: Spans) -> Span:
        """Numbers that are only known to lie in a span are tried at its ends."""
        parts = [handful.count, handful.sides, *(each.operand for each in handful.modifiers if each.operand)]
        count, sides, *_ = [self.span(part, spans) for part in parts]
        within(max(count.high, 0), 0, limits.NOTATION_DICE, _DICE, handful.place)
        for number in sides:
            within(number, 1, limits.DIE_FACES, Text("faces", "faces"), handful.place)
        keys = sorted({node.key for node in walk(handful) if isinstance(node, Reference)})
        ends = product(*(sorted(set(spans[key])) for key in keys))
        pools = [pool_of(handful, dict(zip(keys, numbers, strict=True))) for numbers in ends]
        chances = list(map(_chance_to_stop, pools))
        if not all(chances):
            raise refuse(handful.place, problems.RUNS_AWAY, refusal=UNSAFE_NOTATION)
        self._add(*max(zip(pools, chances, strict=True), key=lambda each: each[0].count / each[1]), handful.place)
        bounds = [bound for pool in pools for bound in pool.bounds(exploding=self._exploding)]
        return Span(min(bounds), max(bounds))

    def _add(self, pool: Pool, chance: Fraction, place: Place) -> None:
        width = pool.dice_per_throw * (2 if pool.rerolls_once else 1)
        self.count += pool.count
        if pool.count:
            more = Demand(pool.count * width) if chance == 1 else Demand(0, pool.count, width, chance, place)
            self.demand = self.demand.plus(more)


def _operated(node: Operation, left: Span, right: Span) -> Span:
    if node.sign not in ARITHMETIC:
        known = int(OPERATIONS[node.sign](left.low, right.low))
        return Span(known, known) if left.low == left.high and right.low == right.high else Span(0, 1)
    if node.sign == "/" and right.low <= 0 <= right.high:
        raise refuse(node.place, problems.BY_ZERO, refusal=UNSAFE_NOTATION)
    corners = [ARITHMETIC[node.sign](one, other) for one in left for other in right]
    if max(map(abs, corners)) > limits.NOTATION_TOTAL:
        raise refuse(node.place, problems.TOO_LARGE, refusal=UNSAFE_NOTATION, limit=limits.NOTATION_TOTAL)
    return Span(min(corners), max(corners))


def _chance_to_stop(pool: Pool) -> Fraction:
    """That a throw calls for no other. A single reroll and the die that it replaces are one throw."""
    if not (pool.explosion or pool.rerolls):
        return Fraction(1)
    faces, rerolled, exploding = len(pool.faces), pool.rerolled_bits, pool.exploding_bits
    final = faces - (rerolled | exploding).bit_count()
    if not pool.rerolls_once:
        return Fraction(final, faces)
    return Fraction(final * faces + rerolled.bit_count() * (faces - exploding.bit_count()), faces**2)


@lru_cache(maxsize=4096)
def _may_run_out(throws: int, needed: int, stop: int, out_of: int) -> bool:
    """Whether fewer than `needed` of so many throws may stop. Each binomial term follows from the one before."""
    give_way()
    go_on, too_few = out_of - stop, 0
    ways = go_on**throws
    for stopped in range(min(needed, throws + 1)):
        too_few += ways
        ways = ways * ((throws - stopped) * stop) // ((stopped + 1) * go_on)
    return bool(too_few * limits.RUNAWAY_ONE_IN > out_of**throws)


def check_as_written(phrase: Phrase) -> None:
    """What is wrong whatever the sheet. A number that comes from one is never taken for a slip."""
    nodes = list(walk(phrase.tree))
    sizes = {id(part) for node in nodes if isinstance(node, Handful) for part in (node.count, node.sides)}
    for node in nodes:
        if isinstance(node, Handful):
            _check_handful(node)
        elif isinstance(node, Operation):
            _check_comparison(node)
        elif isinstance(node, Number) and id(node) not in sizes:
            within(node.value, 0, limits.NUMBER, Text("pour une constante", "for a constant"))


def _check_handful(handful: Handful) -> None:
    count, sides, place = _literal(handful.count), _literal(handful.sides), handful.place
    within(count or 0, 0, limits.NOTATION_DICE, _DICE, place)
    if sides is not None:
        within(sides, 1, limits.DIE_FACES, Text("faces", "faces"), place)
    grows = any(modifier.name == "!" for modifier in handful.modifiers)
    for modifier in handful.modifiers:
        number = 1 if modifier.operand is None else _literal(modifier.operand)
        if number is None:
            continue
        if modifier.name[0] == "k" and count and not grows:
            within(number, 1, count, Text("dés gardés", "dice kept"), place)
        elif modifier.name[0] == "d" and count and not grows:
            within(number, 0, count - 1, Text("dés écartés", "dice dropped"), place)
        elif modifier.name[0] == "!" and modifier.sign and sides:
            _require_an_exploding_face(handful, modifier, Condition(modifier.sign, number), sides)


def _require_an_exploding_face(handful: Handful, modifier: Modifier, condition: Condition, sides: int) -> None:
    """`3d6!>=12` was meant to compare the total."""
    if not condition.among(faces_of(handful.kind, sides)):
        place = handful.place
        dice = place.text[place.start : modifier.place.start].strip() + modifier.name
        spelling = place.replaced(f"({dice}){condition.sign}{condition.number}")
        raise refuse(modifier.place, problems.NEVER_EXPLODES, spelling)


def _check_comparison(node: Operation) -> None:
    dice, number = node.left, _literal(node.right)
    if node.sign not in COMPARISONS or not isinstance(dice, Handful) or number is None:
        return
    sides, is_bare = _literal(dice.sides), all(each.name[0] not in "kdc" for each in dice.modifiers)
    if is_bare and _literal(dice.count) not in (0, 1) and sides and 1 <= sides <= limits.DIE_FACES:
        faces = faces_of(dice.kind, sides)
        if faces[0] <= number <= faces[-1]:
            counted = [] if node.sign == "!=" else [dice.place.replaced(f"{dice.place.words}cs")]
            spellings = [*counted, dice.place.replaced(f"({dice.place.words})")]
            raise refuse(node.place, problems.EACH_OR_TOTAL, *spellings, refusal=AMBIGUOUS_NOTATION)


def _literal(node: Node) -> int | None:
    return node.value if isinstance(node, Number) else None
