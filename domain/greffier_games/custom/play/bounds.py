"""Refusing an action before its first die if any of its own formulas could fail, however the dice fall."""

from collections.abc import Iterable, Mapping
from copy import copy
from typing import NamedTuple

from greffier_domain.limits import DICE_PER_ENTRY
from greffier_domain.notation import Demand, Notation, Span
from greffier_domain.values import by_identity
from greffier_games.custom.play.scope import Scope
from greffier_games.custom.rules.definition import Effect
from greffier_games.custom.rules.names import DICE, OPPONENT, SELF, TOTAL, keys_in
from greffier_games.custom.rules.rule import NO_OUTCOME, Rule, amount_of

_KEPT = 64


class Bounds(NamedTuple):
    spans: Mapping[str, Span]
    """Of each name that reads what is rolled."""
    demand: Demand
    """What the roll asks of the dice."""


class _Checked(NamedTuple):
    keys: list[str]
    """All that its bounds depend on."""
    shared: set[str]
    found: dict[tuple[object, ...], Bounds]


@by_identity
def _checked(rule: Rule) -> _Checked:
    effects = [*(effect for outcome in rule.outcomes for effect in outcome.effects), *rule.effects]
    keys = rule.deciding_keys | keys_in(map(amount_of, effects))
    rolled = {key for readings in rule.readings.values() for key in readings}
    return _Checked(sorted(keys - rolled), {effect.on for effect in effects} - {SELF, OPPONENT}, {})


def bounds_of(scope: Scope) -> Bounds:
    """Most rolls read the same numbers as an earlier one, and are not checked again."""
    keys, shared, found = _checked(scope.rule)
    scope = copy(scope)
    scope.rolled, scope.outcome = {}, None
    for kind in shared:
        scope.whose(kind)
    if (bounds := found.get(numbers := tuple(map(scope.get, keys)))) is None:
        if len(found) >= _KEPT:
            found.clear()
        bounds = found[numbers] = _Walk(scope).bounds()
    return bounds


def spanned(scope: Scope, rolled: Mapping[str, Span], formula: str | int) -> tuple[Notation, dict[str, Span]]:
    notation, numbers = scope.expanded(formula)
    return notation, {key: rolled.get(key) or Span(number, number) for key, number in numbers.items()}


class _Walk:
    def __init__(self, scope: Scope) -> None:
        self._scope, self._spans = scope, dict[str, Span]()

    def bounds(self) -> Bounds:
        scope, rule, so_far = self._scope, self._scope.rule, Demand()
        for step, readings in rule.readings.items():
            so_far = self._step(step, readings, so_far)
        for outcome in rule.outcomes or (NO_OUTCOME,):
            scope.outcome = None
            so_far = self._after(outcome.when, so_far)
            scope.outcome = outcome
            self._effects(outcome.effects, so_far)
        self._effects(rule.effects, so_far)
        return Bounds(self._spans, so_far)

    def _after(self, formula: str | int | None, so_far: Demand) -> Demand:
        if not isinstance(formula, str):
            return so_far
        notation, spans = spanned(self._scope, self._spans, formula)
        return notation.after(so_far, spans)

    def _effects(self, effects: Iterable[Effect], so_far: Demand) -> None:
        for effect in effects:
            so_far = self._after(amount_of(effect), so_far)

    def _step(self, step: str, readings: Mapping[str, tuple[str, ...]], so_far: Demand) -> Demand:
        """Of several formulas with one name, those that may apply are all taken to."""
        found: dict[str, list[Span]] = {key: [] for key in readings}
        for formula in self._candidates(step):
            notation, spans = spanned(self._scope, self._spans, formula)
            so_far = notation.after(so_far, spans)
            for key, reading in readings.items():
                found[key].append(_span_of(reading, notation, spans))
        for key, each in found.items():
            self._spans[key] = Span(min(span.low for span in each), max(span.high for span in each))
        self._scope.rolled |= dict.fromkeys(readings, 0)
        return so_far

    def _candidates(self, step: str) -> list[str | int]:
        rule, found = self._scope.rule, list[str | int]()
        if step == TOTAL:
            return [rule.roll or 0]
        for each in rule.dice[step]:
            notation, spans = spanned(self._scope, self._spans, each.when or 1)
            notation.span(spans)
            is_settled = self._spans.keys().isdisjoint(spans)
            if not is_settled or notation.value({key: span.low for key, span in spans.items()}):
                found.append(each.roll)
                if is_settled:
                    return found
        return [*found, 0]


def _span_of(reading: tuple[str, ...], notation: Notation, spans: Mapping[str, Span]) -> Span:
    if not reading or (reading == (DICE,) and not notation.split):
        return notation.span(spans)
    if reading == (DICE,) and notation.split:
        return notation.split[0].span(spans)
    if reading[0] == "count":
        demand = notation.after(Demand(), spans)
        return Span(0, demand.dice if not demand.open_throws else DICE_PER_ENTRY)
    return Span(-1, notation.largest_face(spans))
