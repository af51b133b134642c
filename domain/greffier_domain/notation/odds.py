"""The exact chance of each total. Work is counted before it is done, and stops at `limits.ODDS_STEPS`.

An exploding die has no last total. Its tail, from where less than `_TAIL` is left, is added to the last one listed.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import count
from math import comb, prod

from greffier_domain import limits
from greffier_domain.dice import Dice
from greffier_domain.notation import counting
from greffier_domain.notation.evaluating import Numbers, pool_of, value_of
from greffier_domain.notation.pools import Keep, Pool
from greffier_domain.notation.syntax import OPERATIONS, Bracketed, Handful, Node, Operation
from greffier_domain.support.pacing import give_way

Weights = dict[int, int]
"""For each total, a number in proportion to its chance."""

_TAIL = Fraction(1, 10**9)
_STEPS_PER_TOTAL = 60
"""To reduce its fraction and send it, beside what grows with the fraction's length."""
_STEPS_PER_PAIR = 4
_STEPS_PER_NODE = 50


class TooCostly(Exception):
    pass


class OddsCalculator:
    def __init__(self, numbers: Numbers) -> None:
        self._numbers = numbers
        self._steps_left = limits.ODDS_STEPS

    def go_on_with(self, numbers: Numbers) -> None:
        self._spend(_STEPS_PER_NODE + len(numbers))
        self._numbers = numbers

    def chance_of(self, condition: Node) -> Fraction:
        weights = self.weights(condition)
        return Fraction(weights.get(1, 0), sum(weights.values()))

    def weights(self, node: Node) -> Weights:
        self._spend(_STEPS_PER_NODE)
        match node:
            case Bracketed():
                return self.weights(node.inner)
            case Operation():
                return self.combined(node.sign, self.weights(node.left), self.weights(node.right))
            case Handful():
                return self._pool(pool_of(node, self._numbers))
        return {value_of(node, self._numbers, Dice()): 1}

    def chances(self, weights: Weights) -> dict[int, Fraction]:
        whole = sum(weights.values())
        self._spend(_steps_to_tell(len(weights), whole))
        reduced = {}
        for weight in set(weights.values()):
            give_way()
            reduced[weight] = Fraction(weight, whole)
        return {total: reduced[weights[total]] for total in sorted(weights)}

    def combined(self, sign: str, left: Weights, right: Weights) -> Weights:
        if sign in ("+", "-") and _is_dense(left) and _is_dense(right):
            return self._convolved(left, right if sign == "+" else _mapped(right, int.__neg__))
        self._spend(len(left) * len(right) * (_STEPS_PER_PAIR + _digits(left) * _digits(right) // 100))
        operation, found = OPERATIONS[sign], Counter[int]()
        for one, its_weight in left.items():
            give_way()
            for other, weight in right.items():
                found[int(operation(one, other))] += its_weight * weight
        return found

    def repeated(self, weights: Weights, times: int, *, has_a_tail: bool = False) -> Weights:
        if times < 2:
            return weights if times else {0: 1}
        half = self.repeated(weights, times // 2, has_a_tail=has_a_tail)
        found = self.combined("+", half, half)
        found = self.combined("+", found, weights) if times % 2 else found
        return _without_tail(found) if has_a_tail else found

    def _spend(self, steps: int) -> None:
        give_way()
        self._steps_left -= steps
        if self._steps_left < 0:
            raise TooCostly

    def _convolved(self, left: Weights, right: Weights) -> Weights:
        first, second = ([each.get(total, 0) for total in range(min(each), max(each) + 1)] for each in (left, right))
        self._spend(counting.steps_of_sum(len(first), len(second), sum(first) * sum(second)))
        return _from_ways(counting.ways_of_sum(first, second), min(left) + min(right))

    def _pool(self, pool: Pool) -> Weights:
        if pool.kind != "digits" and pool == Pool(pool.count, pool.kind, pool.sides, keep=pool.keep):
            return self._even_dice(pool)
        self._spend(len(pool.faces) * _STEPS_PER_PAIR)
        faces = _after_rerolls(pool)
        calm = {face: weight for face, weight in faces.items() if not pool.explodes(face)}
        wild = {face: weight for face, weight in faces.items() if pool.explodes(face)}
        if wild and not pool.compounds:
            calm, wild = _mapped(calm, pool.clamped), _mapped(wild, pool.clamped)
            if pool.keep:
                return self._kept_among_more(pool, pool.keep, calm, wild)
            die = self._exploded(_mapped(calm, pool.score), _mapped(wild, pool.score))
        else:
            die = _mapped(self._exploded(calm, wild), pool.clamped)
            if pool.keep:
                return self._kept([(die, pool.count)], pool.keep, pool.score)
            die = _mapped(die, pool.score)
        return self.repeated(die, pool.count, has_a_tail=bool(wild))

    def _even_dice(self, pool: Pool) -> Weights:
        kept = pool.keep.among(pool.count) if pool.keep else pool.count
        if _steps_to_tell(kept * (pool.sides - 1), pool.sides**pool.count) > self._steps_left:
            raise TooCostly
        if kept in (0, pool.count):
            ways = counting.ways_of_all(kept, pool.sides)
        else:
            self._spend(counting.steps_of_highest(pool.sides, kept))
            ways = counting.ways_of_highest(pool.count, pool.sides, kept)
        return _from_ways(ways[::-1] if pool.keep and not pool.keep.highest else ways, kept * pool.faces[0])

    def _exploded(self, calm: Weights, wild: Weights) -> Weights:
        """One die, built from its last throw back to its first."""
        found = Counter(calm) + Counter(wild)
        again = left = Fraction(sum(wild.values()), found.total())
        while left > _TAIL:
            throws = found.total()
            found = Counter(self.combined("+", wild, found)) + Counter(_scaled(calm, throws))
            left *= again
        return found

    def _kept_among_more(self, pool: Pool, keep: Keep, calm: Weights, wild: Weights) -> Weights:
        """Whatever happens, `count` dice do not explode. The number that do follows a negative binomial law."""
        stop, go_on = sum(calm.values()), sum(wild.values())
        found, covered = Counter[int](), Fraction(0)
        for more in count() if pool.count else ():
            orders = comb(pool.count + more - 1, more)
            kept = self._kept([(calm, pool.count), (wild, more)], keep, pool.score)
            found = Counter(_scaled(found, stop + go_on)) + Counter(_scaled(kept, orders))
            covered += Fraction(orders * stop**pool.count * go_on**more, (stop + go_on) ** (pool.count + more))
            if 1 - covered < _TAIL:
                break
        return found or {0: 1}

    def _kept(self, groups: Sequence[tuple[Weights, int]], keep: Keep, score: Callable[[int], int]) -> Weights:
        """Goes through the values from the best, choosing each time how many of the remaining dice show it."""
        dice = sum(number for _, number in groups)
        dropped = dice - keep.among(dice)
        values = [(value, rank, weight) for rank, (die, _) in enumerate(groups) for value, weight in die.items()]
        worse = [sum(die.values()) for die, _ in groups]
        states, found = {tuple(number for _, number in groups): Counter({0: 1})}, Counter[int]()
        for value, rank, weight in sorted(values, reverse=keep.highest):
            worse[rank] -= weight
            before, states = states, {}
            for remaining, totals in before.items():
                wanted, ways_to_finish = sum(remaining) - dropped, 0
                for showing in range(remaining[rank] + 1):
                    ways = comb(remaining[rank], showing) * weight**showing
                    after = (*remaining[:rank], remaining[rank] - showing, *remaining[rank + 1 :])
                    if showing >= wanted:
                        ways_to_finish += ways * prod(map(pow, worse, after))
                    elif worse[rank] or not after[rank]:
                        self._add(states.setdefault(after, Counter()), totals, showing * score(value), ways)
                self._spend(remaining[rank] * 5 * _STEPS_PER_PAIR)
                if ways_to_finish:
                    self._add(found, totals, wanted * score(value), ways_to_finish)
        return found

    def _add(self, into: Counter[int], totals: Weights, more: int, ways: int) -> None:
        self._spend(len(totals) * (_STEPS_PER_PAIR + ways.bit_length() // 200))
        for total, weight in totals.items():
            into[total + more] += weight * ways


def _after_rerolls(pool: Pool) -> Weights:
    rerolled = set(filter(pool.is_rerolled, pool.faces))
    if pool.rerolls_once and rerolled:
        return {face: len(rerolled) + (0 if face in rerolled else len(pool.faces)) for face in pool.faces}
    return {face: 1 for face in pool.faces if face not in rerolled}


def _mapped(weights: Weights, change: Callable[[int], int]) -> Weights:
    found = Counter[int]()
    for total, weight in weights.items():
        found[change(total)] += weight
    return found


def _scaled(weights: Weights, factor: int) -> Weights:
    return {total: weight * factor for total, weight in weights.items()}


def _without_tail(weights: Weights) -> Weights:
    totals, room, tail = sorted(weights), int(_TAIL * sum(weights.values())), 0
    while tail + weights[totals[-1]] <= room:
        tail += weights[totals.pop()]
    return {total: weights[total] for total in totals} | {totals[-1]: weights[totals[-1]] + tail}


def _from_ways(ways: Iterable[int], lowest: int) -> Weights:
    return {total: number for total, number in enumerate(ways, lowest) if number}


def _is_dense(weights: Weights) -> bool:
    return len(weights) > 3 and max(weights) - min(weights) < 4 * len(weights)


def _digits(weights: Weights) -> int:
    return max(weights.values()).bit_length() // 30 + 1


def _steps_to_tell(totals: int, rolls: int) -> int:
    return totals * (_STEPS_PER_TOTAL + rolls.bit_length() // 8)
