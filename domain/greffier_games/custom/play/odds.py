"""The odds of an action's outcomes: exact, or else an estimate from a fixed sample.

Each named dice is taken in turn. Cases that agree on all that is still to be read are merged, which keeps them few.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import partial
from itertools import combinations_with_replacement, product
from math import comb, factorial, prod

from greffier_domain.dice import Dice, ServerDice
from greffier_domain.limits import ODDS_CASES, ODDS_SAMPLE, ODDS_SAMPLE_DICE
from greffier_domain.notation import FIRST_HANDFUL, Notation, chances_of_first
from greffier_domain.rules import Odds
from greffier_domain.values import give_way
from greffier_games.custom.play.attempt import Attempt, read_off
from greffier_games.custom.play.terms import breakdown_of
from greffier_games.custom.rules.names import DICE, TOTAL, keys_in

Case = tuple[tuple[str, int], ...]
Chances = dict[Case, Fraction]
Readings = Mapping[str, tuple[str, ...]]

_NEGLIGIBLE = Fraction(1, 10**6 * ODDS_CASES)
"""Long runs of exploding dice are left out, as long as all of them together stay under one chance in a million."""


class _TooMany(Exception):
    pass


def odds_of(attempt: Attempt) -> Odds | None:
    """For an action with no outcome, those of its total. None if it has nothing to leave to chance."""
    rule = attempt.rule
    if not (rule.readings or rule.outcomes) or not (rule.outcomes or rule.roll):
        return None
    try:
        chances, is_an_estimate = _Exact(attempt).chances(), False
    except _TooMany:
        chances, is_an_estimate = _sampled(attempt), True
    if not rule.outcomes:
        return Odds(outcomes={str(total): chances[total] for total in sorted(chances)}, is_an_estimate=is_an_estimate)
    by_name = defaultdict[str, Fraction](Fraction)
    for rank, outcome in enumerate(rule.outcomes):
        by_name[outcome.name] += chances.get(rank, 0)
    success = sum((chance for rank, chance in chances.items() if rule.outcomes[rank].success), Fraction(0))
    return Odds(success, dict(by_name), breakdown=breakdown_of(attempt.scope), is_an_estimate=is_an_estimate)


def _sampled(attempt: Attempt) -> dict[int, Fraction]:
    seen, drawn, outcomes = Counter[int](), 0, attempt.rule.outcomes
    while seen.total() < ODDS_SAMPLE and drawn < ODDS_SAMPLE_DICE:
        attempt.throw(dice := ServerDice.seeded(b"odds", "", str(seen.total())))
        ranks = (rank for rank, outcome in enumerate(outcomes) if outcome is attempt.scope.outcome)
        seen[next(ranks) if outcomes else attempt.scope.rolled[TOTAL]] += 1
        drawn += len(dice.rolled)
    return {key: Fraction(count, seen.total()) for key, count in seen.items()}


def _next_face(faces: Iterator[int], sides: int) -> int:
    return next(faces)


class _Exact:
    def __init__(self, attempt: Attempt) -> None:
        self._attempt, self._left = attempt, ODDS_CASES
        self._known: dict[tuple[str, Case], Chances] = {}

    def chances(self) -> dict[int, Fraction]:
        """By the rank of each outcome, or by total if there is none."""
        attempt, rule = self._attempt, self._attempt.rule
        last = keys_in(each.when for each in rule.outcomes) if rule.outcomes else {TOTAL}
        steps, cases = (
            [step for step in attempt.steps if step in rule.feeding(last)],
            dict[Case, Fraction]({(): Fraction(1)}),
        )
        for rank, step in enumerate(steps):
            cases = self._after(step, cases, last.union(*map(rule.read_by, steps[rank + 1 :])))
        if not rule.outcomes:
            return {dict(case)[TOTAL]: chance for case, chance in cases.items()}
        attempt.scope.rolled = {key: 0 for readings in rule.readings.values() for key in readings}
        conditions = [attempt.scope.expanded(each.when) for each in rule.outcomes if each.when]
        numbers = {key: number for _, known in conditions for key, number in known.items()}
        weighed = ((numbers | dict(case), chance) for case, chance in cases.items())
        if (chances := chances_of_first([notation for notation, _ in conditions], weighed)) is None:
            raise _TooMany
        return dict(enumerate(chances))

    def _after(self, step: str, cases: Chances, wanted: set[str]) -> Chances:
        scope, found = self._attempt.scope, defaultdict[Case, Fraction](Fraction)
        readings = {key: reading for key, reading in scope.rule.readings[step].items() if key in wanted}
        is_whole = True
        for case, chance in cases.items():
            give_way()
            scope.rolled = dict(case)
            notation, numbers = scope.expanded(self._attempt.formula_of(step))
            if (known := (f"{step} {notation.formula}", tuple(numbers.items()))) not in self._known:
                self._known[known] = self._of(notation, numbers, readings)
            kept = tuple(pair for pair in case if pair[0] in wanted)
            least = _NEGLIGIBLE / chance if notation.rolls_again and len(cases) > 1 else 0
            likely = [each for each in self._known[known].items() if each[1] > least]
            self._spend(len(likely))
            is_whole = is_whole and len(likely) == len(self._known[known])
            for read, its_chance in likely:
                found[kept + read] += chance * its_chance
        whole = 1 if is_whole else sum(found.values())
        return found if is_whole else {case: chance / whole for case, chance in found.items()}

    def _of(self, notation: Notation, numbers: dict[str, int], readings: Readings) -> Chances:
        found = defaultdict[Case, Fraction](Fraction)
        if not notation.has_dice:
            found[tuple(read_off(notation, numbers, readings, Dice(), "").items())] += 1
        elif all(reading in ((), (DICE,)) for reading in readings.values()):
            for handful, total, chance in self._totals(notation, numbers, is_split=(DICE,) in readings.values()):
                found[tuple((key, handful if reading else total) for key, reading in readings.items())] += chance
        else:
            is_ordered = any(reading[:1] == ("face",) for reading in readings.values())
            for faces, chance in self._falls(notation, numbers, is_ordered=is_ordered):
                dice = ServerDice(partial(_next_face, iter(faces)))
                found[tuple(read_off(notation, numbers, readings, dice, "").items())] += chance
        return found

    def _totals(
        self, notation: Notation, numbers: dict[str, int], *, is_split: bool
    ) -> Iterator[tuple[int, int, Fraction]]:
        if not (is_split and notation.split):
            yield from ((total, total, chance) for total, chance in self._distribution(notation, numbers).items())
            return
        first, rest = notation.split
        for handful, chance in self._distribution(first, numbers).items():
            totals = self._distribution(rest, numbers | {FIRST_HANDFUL: handful})
            yield from ((handful, total, chance * its_chance) for total, its_chance in totals.items())

    def _distribution(self, notation: Notation, numbers: dict[str, int]) -> Mapping[int, Fraction]:
        if not notation.has_dice:
            return {notation.value(numbers): Fraction(1)}
        if (found := notation.among(numbers).distribution()) is None:
            raise _TooMany
        self._spend(len(found))
        return found

    def _falls(
        self, notation: Notation, numbers: dict[str, int], *, is_ordered: bool
    ) -> Iterator[tuple[list[int], Fraction]]:
        """Each way in which its dice may fall. Within a handful their order does not count, unless it is read."""
        if notation.rolls_again or notation.phrase.repeats > 1:
            raise _TooMany
        handfuls = notation.among(numbers).dice_by_handful()
        if is_ordered or any(each.kind == "digits" for each in notation.handfuls):
            handfuls = [(1, sides) for count, sides in handfuls for _ in range(count)]
        self._spend(
            sum(count for count, _ in handfuls) * prod(comb(count + sides - 1, count) for count, sides in handfuls)
        )
        ways = prod(sides**count for count, sides in handfuls)
        for fall in product(*(combinations_with_replacement(range(1, sides + 1), count) for count, sides in handfuls)):
            give_way()
            orders = prod(factorial(len(faces)) // prod(map(factorial, Counter(faces).values())) for faces in fall)
            yield [face for faces in fall for face in faces], Fraction(orders, ways)

    def _spend(self, cases: int) -> None:
        self._left -= cases
        if self._left < 0:
            raise _TooMany
