"""Doing one of the game's actions, alone or as a group."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from greffier_domain.dice import Dice
from greffier_domain.entry_parts import Left
from greffier_domain.notation import Demand
from greffier_domain.refusals import NO_EFFECT, malformed
from greffier_domain.rules import INPUTS, Command, Decision, GroupCommand, Odds, Result, RuledField, refuse_idle
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import CharacterId, Json, Name, Overt, Signed
from greffier_games.custom.play.attempt import Attempt, Targets, Terms
from greffier_games.custom.play.cast import AtTable, Samples
from greffier_games.custom.play.forms import fields_of
from greffier_games.custom.play.inputs import declared, default_of
from greffier_games.custom.play.odds import odds_of
from greffier_games.custom.play.playing import Play
from greffier_games.custom.play.scope import Scope
from greffier_games.custom.rules.definition import ByName, Scalar
from greffier_games.custom.rules.names import BEFORE_THE_ROLL, OPPONENT, TOTAL
from greffier_games.custom.rules.rule import Rule
from greffier_games.custom.sheets.sheet import rules_in_force

OWN_OPPONENT = malformed(
    "own_opponent", "un personnage n’est pas son propre adversaire.", "a character is not its own opponent."
)
_NOT_NAMED = Text("aucune formule de « {test} » ne contient @{name}", "no formula of “{test}” names @{name}")
_FIXED = Text("« {test} » le fixe déjà", "“{test}” already fixes it")
_NOT_TAKEN = Text("« {test} » n’en demande pas", "“{test}” does not take it")


def cast_at(table: Table) -> AtTable:
    return AtTable(rules_in_force(table), table)


def for_staff_alone(rule: Rule, inputs: dict[str, int | str] | None) -> Iterator[str]:
    for key, value in declared(rule, inputs).items():
        if (spec := rule.inputs[key]).hidden or (spec.gm and value != default_of(spec)):
            yield f"{INPUTS}.{spec.name}"


def refuse_fixed(rule: Rule, inputs: dict[str, int | str] | None, fixed: Collection[str]) -> None:
    for key in declared(rule, inputs).keys() & fixed:
        raise NO_EFFECT(cause=_FIXED.given({"test": rule.name})).at(f"{INPUTS}.{rule.inputs[key].name}")


class Tested(Result):
    repeats = frozenset({"total"})
    shown_left = Left("values", of="change")

    total: int | None = None
    outcome: Overt[str | None] = None
    success: Overt[bool | None] = None
    values: tuple[int, ...] | None = None
    """For each effect that moved a number, where it left it."""
    held: Overt[bool | None] = None
    """A follow-up may still revise it."""

    @classmethod
    def of(cls, attempt: Attempt | None, values: Sequence[int] | None) -> "Tested":
        scope = attempt and attempt.scope
        outcome = attempt and attempt.outcome
        return cls(
            total=scope.rolled.get(TOTAL) if scope else None,
            outcome=outcome.name if outcome else None,
            success=outcome.success if outcome else None,
            values=tuple(values or ()) or None,
            held=(attempt and attempt.is_held) or None,
        )


class RollTest(Command, Terms):
    """Do one of the game's actions. `stat` may also name a gauge. `inputs` holds those that the action declares."""

    type = "custom.test"
    caption = Text("Faire un jet", "Roll a test")
    returns = Tested
    is_named_by_its_arguments = True
    player_choices = frozenset({INPUTS})
    ruled_args = frozenset({"item", INPUTS, OPPONENT, "targets"})
    as_request = Text(
        "{test}[, {item}][, {stat}][{modifier:?} ({modifier:+})][, {inputs}][, difficulté {difficulty}]"
        "[, face à {opponent}][, sur {targets}]",
        "{test}[, {item}][, {stat}][{modifier:?} ({modifier:+})][, {inputs}][, difficulty {difficulty}]"
        "[, facing {opponent}][, on {targets}]",
    )

    character: CharacterId
    opponent: Overt[CharacterId | None] = None
    targets: Overt[Targets | None] = None

    def gm_values(self, table: Table) -> Iterable[str]:
        rule = self.rule_in(cast_at(table))
        return ["test"] if rule.action.where in ("gm", "nowhere") else for_staff_alone(rule, self.inputs)

    def vet(self, table: Table, given: Collection[str]) -> None:
        rule = self.rule_in(cast_at(table))
        for name in BEFORE_THE_ROLL:
            if name in given and name not in rule.asks:
                cause = _FIXED if name in rule.inputs else _NOT_NAMED
                refuse_idle(given, [name], cause.given({"test": rule.name, "name": name}))
        is_for_several = rule.targets == "several"
        idle = {"item": not rule.listing, "targets": not is_for_several, OPPONENT: is_for_several}
        for name in (name for name in given if idle.get(name)):
            refuse_idle(given, [name], _NOT_TAKEN.given({"test": rule.name}))
        refuse_fixed(rule, self.inputs, rule.given)

    def decide(self, table: Table, dice: Dice) -> Decision:
        attempt, play = self.attempt(table), Play(table, dice, tells_amounts=self.tells_amounts())
        yield from play.perform(attempt)
        return Tested.of(attempt, self.told(play.values))

    def told(self, values: list[int]) -> list[int] | None:
        return values

    def tells_amounts(self) -> bool:
        return True

    def odds(self, table: Table) -> Odds | None:
        return odds_of(self.attempt(table))

    def attempt(self, table: Table) -> Attempt:
        rule = self.rule_in(cast := cast_at(table))
        if self.opponent == self.character and rule.targets != "optional":
            raise OWN_OPPONENT().at(OPPONENT)
        targets = self.targets if rule.targets == "several" else [self.opponent] if self.opponent else None
        for target in targets or ():
            table.character(target)
        return Attempt.of(cast, self, self.character, targets or ())

    @classmethod
    def ruled_fields(cls, table: Table, args: Json) -> Sequence[RuledField] | None:
        return _fields(table, args.get("test"), args.get("character"))


def _fields(table: Table, test: object, character: object) -> list[RuledField] | None:
    if not isinstance(test, str):
        return None
    book = rules_in_force(table)
    cast = AtTable(book, table) if isinstance(character, str) else Samples(book, {})
    return list(fields_of(Scope(cast, book.rule(test), str(character)), is_staff=table.by_staff))


class Gathered(Result):
    text = Text(
        "{test}, en groupe[ : {successes} sur {count}][{held:?}, au premier jet]",
        "{test}, as a group[: {successes} out of {count}][{held:?}, as first rolled]",
    )

    test: Overt[str]
    count: Overt[int]
    successes: Overt[int | None] = None
    held: Overt[bool | None] = None


class RollGroup(GroupCommand):
    """Several characters do the same action, such as a rest. If the GM asks for it, each player does their part."""

    type = "custom.group"
    caption = Text("Action de groupe", "Group action")
    returns = Gathered
    is_named_by_its_arguments = True
    ruled_args = frozenset({INPUTS})

    test: Overt[Name]
    characters: Overt[Targets]
    stat: Overt[Name | None] = None
    modifier: Signed = 0
    difficulty: Signed | None = None
    inputs: ByName[Scalar] | None = None

    def parts(self) -> Sequence[RollTest]:
        terms = self.model_dump(exclude={"characters"}, exclude_defaults=True)
        return [RollTest.load(terms | {"character": character}) for character in self.characters]

    def vet(self, table: Table, given: Collection[str]) -> None:
        self.parts()[0].vet(table, given)

    def check(self, table: Table) -> None:
        so_far = Demand()
        for part in self.parts():
            (so_far := so_far.plus(part.attempt(table).demand)).require_an_end()

    def conclude(self, table: Table, results: Sequence[Any]) -> Decision:
        yield from ()
        verdicts = [result.success for result in results if result.success is not None]
        name = self.parts()[0].rule_in(cast_at(table)).name
        held = any(result.held for result in results) or None
        return Gathered(test=name, count=len(results), successes=sum(verdicts) if verdicts else None, held=held)

    @classmethod
    def ruled_fields(cls, table: Table, args: Json) -> Sequence[RuledField] | None:
        characters = args.get("characters")
        return _fields(table, args.get("test"), characters[0] if isinstance(characters, list) and characters else None)
