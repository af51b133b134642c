"""Rolling one of the game's tests, and applying the effects of its outcome."""

from collections.abc import Collection

from greffier_domain.dice import Dice
from greffier_domain.entry_parts import JudgedDie, Left, by_success
from greffier_domain.events import SheetRoll
from greffier_domain.notation import read
from greffier_domain.refusals import malformed
from greffier_domain.rules import Command, Decision, Odds, Result, refuse_idle
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_domain.values import CharacterId, Json, Overt, Own
from greffier_games.custom.attempt import Attempt, Terms
from greffier_games.custom.gauges import changed, gauge_named, roll_change
from greffier_games.custom.names import BEFORE_THE_ROLL, OPPONENT, names_opponent, uses
from greffier_games.custom.sheet import Sheet, game_in_force

OWN_OPPONENT = malformed(
    "own_opponent", "un personnage n’est pas son propre adversaire.", "a character is not its own opponent."
)
_NOT_NAMED = Text("aucune formule de « {test} » ne contient @{name}", "no formula of “{test}” names @{name}")


class TestRolled(SheetRoll[Sheet]):
    test = same("{name}[, {stat}][ {value}][ ({modifier:+})]")
    against = same("[{difficulty}]")
    verdict = same("[{summed:?}total {total}, ]{outcome}")
    facing = "opponent"

    name: Overt[str]
    stat: Overt[str | None] = None
    value: Own[int | None] = None
    modifier: Own[int | None] = None
    difficulty: int | None = None
    opponent: Overt[CharacterId | None] = None
    numbers: Own[dict[str, int] | None] = None
    total: Own[int]
    own_total: bool | None = None
    """True if a hidden opponent's numbers decide the outcome, but are no part of the total."""
    summed: Own[bool]
    """Whether the total is anything but the face of one die."""
    outcome: Overt[str]
    success: Overt[bool]
    critical: Overt[bool]

    def telltale_fields(self) -> Collection[str]:
        if not names_opponent(self.numbers or ()):
            return ()
        return ("numbers",) if self.own_total else ("numbers", "total", "summed")

    @classmethod
    def judge_dice(cls, seen: Json) -> list[JudgedDie] | None:
        return by_success(seen) if seen.get("summed") is False else None


class Tested(Result):
    repeats = frozenset({"total"})
    shown_left = Left("values", of="change")

    total: int
    outcome: Overt[str]
    success: Overt[bool]
    values: tuple[int, ...] | None = None
    """For each effect that moved a gauge, where it left it."""


class RollTest(Command, Terms):
    """Roll one of the game's tests. `stat` may also name a gauge."""

    type = "custom.test"
    caption = Text("Faire un jet", "Roll a test")
    returns = Tested
    is_named_by_its_arguments = True
    as_request = Text(
        "{test}[, {stat}][{modifier:?} ({modifier:+})][, difficulté {difficulty}][, face à {opponent}]",
        "{test}[, {stat}][{modifier:?} ({modifier:+})][, difficulty {difficulty}][, facing {opponent}]",
    )

    character: CharacterId
    opponent: Overt[CharacterId | None] = None

    def vet(self, table: Table, given: Collection[str]) -> None:
        game = game_in_force(table)
        test = self.test_in(game)
        used = uses(test, game)
        for name in BEFORE_THE_ROLL:
            if name not in used:
                refuse_idle(given, [name], _NOT_NAMED.given({"test": test.name, "name": name}))

    def decide(self, table: Table, dice: Dice) -> Decision:
        game, attempt, first = game_in_force(table), self._attempt(table), len(dice.rolled)
        rolled = attempt.roll(dice)
        numbers = attempt.numbers(**rolled)
        outcome = attempt.outcome(numbers, dice)
        faces = tuple(die.face for die in dice.rolled[first:])
        is_one_sided, read_numbers = self.is_one_sided(table), attempt.numbers_read()
        own_total = is_one_sided and names_opponent(read_numbers) and not attempt.reads_opponent(attempt.test.roll)
        yield TestRolled(
            character=self.character,
            name=attempt.test.name,
            stat=attempt.stat if "stat" in attempt.terms else None,
            value=attempt.terms.get("stat"),
            modifier=attempt.terms.get("modifier") or None,
            difficulty=attempt.terms.get("difficulty"),
            opponent=self.opponent,
            numbers=read_numbers or None,
            faces=faces,
            total=rolled["total"],
            own_total=own_total or None,
            summed=faces != (rolled["total"],),
            outcome=outcome.name,
            success=outcome.success,
            critical=outcome.critical,
        )
        values = []
        for effect in outcome.effects:
            gauge, change = gauge_named(game, effect.gauge), read(effect.change).given(numbers)
            amount = yield from roll_change(change, dice, gauge, self.character, self.opponent)
            event = changed(table, (effect.on == OPPONENT and self.opponent) or self.character, gauge, amount)
            is_told = is_one_sided and effect.on == OPPONENT and not attempt.reads_opponent(effect.change)
            yield event.but(dealt=amount) if is_told else event
            if event.change:
                values.append(table.sheet(event.character, Sheet).gauges[gauge.name])
        return Tested(total=rolled["total"], outcome=outcome.name, success=outcome.success, values=self.told(values))

    def told(self, values: list[int]) -> tuple[int, ...] | None:
        return tuple(values) or None

    def odds(self, table: Table) -> Odds | None:
        return self._attempt(table).odds()

    def is_one_sided(self, table: Table) -> bool:
        """Whether players see its character's sheet and not the opponent's."""
        if self.opponent is None:
            return False
        return table.character(self.opponent).hidden and not table.character(self.character).hidden

    def _attempt(self, table: Table) -> Attempt:
        game = game_in_force(table)
        self.test_in(game)
        if self.opponent == self.character:
            raise OWN_OPPONENT().at("opponent")
        opponent = table.sheet(self.opponent, Sheet) if self.opponent else None
        return Attempt.of(self, game, table.sheet(self.character, Sheet), opponent)
