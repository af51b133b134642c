"""One test with every number that is known before its dice."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from greffier_domain.dice import Dice
from greffier_domain.notation import Demand, Notation, Span, chances_of_first, key_of, read
from greffier_domain.refusals import MISSING_FIELD
from greffier_domain.rules import Odds
from greffier_domain.values import Name, Overt, Own, Signed, Value
from greffier_games.custom.checking import at, defined
from greffier_games.custom.definition import Game, Outcome, Test
from greffier_games.custom.names import OPPONENT, in_a_test, keys_in, names_opponent, names_roll, uses
from greffier_games.custom.sheet import Sheet


class Terms(Value):
    test: Overt[Name]
    stat: Overt[Name | None] = None
    modifier: Own[Signed] = 0
    difficulty: Signed | None = None

    def test_in(self, game: Game) -> Test:
        tests = {test.name: test for test in game.tests}
        with at("test"):
            return tests[defined(tests, self.test, "tests")]


@dataclass(frozen=True)
class Attempt:
    test: Test
    stat: str | None
    own: Mapping[str, int]
    opponents: Mapping[str, int]
    terms: Mapping[str, int]
    """Those among `stat`, `modifier` and `difficulty` that the test uses."""
    needs_dice: bool

    @classmethod
    def of(cls, terms: Terms, game: Game, sheet: Sheet, opponent: Sheet | None) -> "Attempt":
        """It is refused here if any of its formulas could fail, whatever the dice."""
        test, own, stat = terms.test_in(game), sheet.numbers_for_notation(), None
        used = uses(test, game)
        if named := terms.stat or test.stat:
            with at("stat"):
                stat = defined([*sheet.stats, *sheet.gauges], named)
        difficulty = test.difficulty if terms.difficulty is None else terms.difficulty
        given = {"stat": own[key_of(stat)] if stat else None, "modifier": terms.modifier, "difficulty": difficulty}
        for name, value in {**given, OPPONENT: opponent}.items():
            if name in used and value is None:
                raise MISSING_FIELD().at(name)
        known = {name: value for name, value in given.items() if name in used and value is not None}
        attempt = cls(test, stat, own, opponent.numbers_for_notation() if opponent else {}, known, "dice" in used)
        attempt._check()
        return attempt

    def numbers(self, **rolled: int) -> dict[str, int]:
        return in_a_test(self.own, self.opponents, {**self.terms, **rolled})

    def numbers_read(self) -> dict[str, int]:
        """Those of the sheets that decide its outcome."""
        keys = keys_in([self.test.roll, *(outcome.when or 0 for outcome in self.test.outcomes)])
        return {key: number for key, number in sorted(in_a_test(self.own, self.opponents, {}).items()) if key in keys}

    def reads_opponent(self, formula: str | int) -> bool:
        """Whether its value comes in part from the opponent's sheet, by name or through the roll."""
        keys = keys_in([formula])
        return names_opponent(keys) or (names_roll(keys) and names_opponent(keys_in([self.test.roll])))

    def roll(self, dice: Dice) -> dict[str, int]:
        """Its `total`, and what its `dice` showed."""
        return self._rolled(self._handful.roll(dice, "test"))

    def outcome(self, numbers: Mapping[str, int], dice: Dice) -> Outcome:
        outcomes = self.test.outcomes
        return next(each for each in outcomes if not each.when or read(each.when).holds(numbers, dice, "when"))

    def odds(self) -> Odds | None:
        if (thrown := self._handful.distribution()) is None:
            return None
        cases = ((self.numbers(**self._rolled(number)), chance) for number, chance in thrown.items())
        chances = chances_of_first([read(each.when) for each in self.test.outcomes if each.when], cases)
        if chances is None:
            return None
        by_name, success = defaultdict[str, Fraction](Fraction), Fraction(0)
        for outcome, chance in zip(self.test.outcomes, chances, strict=True):
            by_name[outcome.name] += chance
            success += chance * outcome.success
        breakdown = [(self.stat if name == "stat" and self.stat else name, n) for name, n in self.terms.items() if n]
        return Odds(success, dict(by_name), breakdown=breakdown)

    @cached_property
    def _parts(self) -> tuple[Notation, Notation] | None:
        return read(self.test.roll).split("dice") if self.needs_dice else None

    @cached_property
    def _handful(self) -> Notation:
        """What is rolled: the dice alone if the test looks at them, and otherwise the whole roll."""
        return (self._parts[0] if self._parts else read(self.test.roll)).given(self.numbers())

    def _rolled(self, number: int) -> dict[str, int]:
        if self._parts is None:
            return {"total": number}
        return {"dice": number, "total": self._parts[1].value(self.numbers(dice=number))}

    def _check(self) -> None:
        own, opponents, terms = (
            {key: Span(number, number) for key, number in numbers.items()}
            for numbers in (self.own, self.opponents, self.terms)
        )
        roll, before = read(self.test.roll), in_a_test(own, opponents, terms)
        rolled = {"total": roll.span(before), "dice": self._handful.span(before)}
        after = in_a_test(own, opponents, terms | rolled)
        so_far = roll.after(Demand(), after)
        for outcome in self.test.outcomes:
            so_far = with_effects = read(outcome.when).after(so_far, after) if outcome.when else so_far
            for effect in outcome.effects:
                with_effects = read(effect.change).after(with_effects, after)
