"""One action with all that is known before its dice, and the throwing of those dice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple, Self

from greffier_domain.dice import Dice, Die
from greffier_domain.notation import FIRST_HANDFUL, Demand, Notation, Span, key_of
from greffier_domain.refusals import MISSING_FIELD, Refusal
from greffier_domain.text import Text, same
from greffier_domain.values import GROUP_SIZE, Between, CharacterId, Name, Overt, Own, Signed, Value, find_key
from greffier_games.custom.play import inputs
from greffier_games.custom.play.bounds import bounds_of
from greffier_games.custom.play.cast import Cast
from greffier_games.custom.play.costs import require_payable
from greffier_games.custom.play.memory import Face
from greffier_games.custom.play.scope import Scope
from greffier_games.custom.rules.definition import ByName, Effect, Outcome, Scalar
from greffier_games.custom.rules.names import BEFORE_THE_ROLL, DICE, OPPONENT, TOTAL, at
from greffier_games.custom.rules.rule import NO_OUTCOME, Rule

NOT_FOR_THIS_KIND = Refusal(
    "not_for_this_kind",
    Text("« {test} » ne se joue pas avec une fiche « {kind} ».", "“{test}” is not for a “{kind}” sheet."),
)
NOT_MET = Refusal(
    "requirement_not_met",
    Text(
        "« {test} » n’est pas possible pour l’instant[ : {why}].",
        "“{test}” cannot be done now[: {why}].",
    ),
)

Targets = Annotated[tuple[CharacterId, ...], Between(1, GROUP_SIZE)]


class Terms(Value):
    test: Overt[Name]
    item: Own[Name | None] = None
    stat: Overt[Name | None] = None
    modifier: Own[Signed] = 0
    difficulty: Signed | None = None
    inputs: Own[ByName[Scalar] | None] = None

    def rule_in(self, cast: Cast) -> Rule:
        with at("test"):
            return cast.book.rule(self.test)

    def sent_to(self, rule: Rule) -> dict[str, int | str]:
        """Its inputs, by key."""
        built_in = ((name, getattr(self, name)) for name in BEFORE_THE_ROLL if name in rule.inputs)
        declared = inputs.declared(rule, self.inputs) if self.inputs else {}
        return {name: value for name, value in built_in if value is not None} | declared


class Throw(NamedTuple):
    """The dice that were drawn for one named dice, or for the `total`."""

    step: str
    faces: tuple[int, ...]


@dataclass(slots=True)
class Attempt:
    scope: Scope
    targets: tuple[str, ...] = ()
    """All of them, whether it has one or several."""
    spans: Mapping[str, Span] = field(default_factory=dict)
    """Of what is rolled, once it has been checked."""
    demand: Demand = field(default_factory=Demand)
    """What its roll asks of the dice, once it has been checked."""
    dice: Sequence[Face] = ()
    """Those that its roll stands on."""
    is_held: bool = False

    @classmethod
    def of(cls, cast: Cast, terms: Terms, character: str, targets: Sequence[str]) -> Self:
        rule = terms.rule_in(cast)
        return cls.begun(cast, rule, character, targets, terms.item, terms.sent_to(rule))

    @classmethod
    def begun(
        cls,
        cast: Cast,
        rule: Rule,
        character: str,
        targets: Sequence[str],
        item: str | None,
        sent: inputs.Values,
        handed: inputs.Values | None = None,
        handed_by: tuple[str, ...] = (),
    ) -> Self:
        """It is refused here if it cannot be done, or if any of its own formulas could fail whatever the dice."""
        attempt = cls.facing(cast, rule, character, targets, reads_them=False)
        scope = attempt.scope
        if not scope.own.model.has(rule.action):
            raise NOT_FOR_THIS_KIND(test=rule.name, kind=scope.own.sheet.kind)
        if scope.listing:
            if item is None:
                raise MISSING_FIELD().at("item")
            with at("item"):
                scope.item = find_key(scope.own.sheet.items(scope.listing.name), item, same(scope.listing.name))
        scope.hand(handed or (), handed_by)
        inputs.settle(scope, sent, handed or {})
        if rule.has_a_target and not scope.opponent:
            raise MISSING_FIELD().at("targets" if rule.targets == "several" else OPPONENT)
        for requirement in rule.requires:
            if not scope.holds(requirement.when):
                raise NOT_MET(test=rule.name, why=requirement.otherwise and requirement.otherwise.rstrip("."))
        require_payable(scope, rule.cost, character)
        # Only now, since a player is not told why an action is refused once it has read a hidden sheet.
        for target in attempt.targets:
            scope.reader(target)
        attempt.check()
        return attempt

    @classmethod
    def facing(cls, cast: Cast, rule: Rule, character: str, targets: Sequence[str], *, reads_them: bool = True) -> Self:
        """With nothing settled yet. Where a target is optional, the character stands in for none."""
        targets = tuple(dict.fromkeys(targets)) or ((character,) if rule.targets == "optional" else ())
        scope = Scope(cast, rule, character, targets[0] if targets else None)
        for target in targets if reads_them else ():
            scope.reader(target)
        return cls(scope, targets)

    @property
    def rule(self) -> Rule:
        return self.scope.rule

    @property
    def outcome(self) -> Outcome | None:
        """None until it is rolled, and for an action that has no outcomes."""
        return None if self.scope.outcome is NO_OUTCOME else self.scope.outcome

    @property
    def effects(self) -> list[Effect]:
        """Those of its outcome, then its own."""
        return [*(self.outcome.effects if self.outcome else ()), *self.rule.effects]

    @property
    def steps(self) -> list[str]:
        return list(self.rule.readings)

    def formula_of(self, step: str) -> str | int:
        """Of several with one name, the first that applies. With none, it is 0."""
        if step == TOTAL:
            return self.rule.roll or 0
        return next((each.roll for each in self.rule.dice[step] if self._holds(each.when, Dice())), 0)

    def throw(self, dice: Dice, kept: Sequence[Face] = ()) -> list[Throw]:
        """It settles what was rolled, and the outcome. The dice in an outcome's `when` count with the total's."""
        scope, source, throws = self.scope, dice, []
        dice, scope.rolled, scope.outcome = dice.beside(each[:3] for each in kept) if kept else dice, {}, None
        start = len(dice.rolled)
        for step in self.steps:
            first = len(source.rolled)
            notation, numbers = scope.expanded(self.formula_of(step))
            scope.rolled |= read_off(notation, numbers, self.rule.readings[step], dice, purpose_of(step))
            throws.append(Throw(step, tuple([die.face for die in source.rolled[first:]])))
        first = len(source.rolled)
        scope.outcome = next((each for each in self.rule.outcomes if self._holds(each.when, dice)), NO_OUTCOME)
        self.dice = [
            Face(die.purpose, die.sides, die.face, shown_by(die))
            for die in (dice.rolled[start:] if self.rule.may_be_rolled_again else ())
        ]
        return [*throws, Throw(TOTAL, tuple([die.face for die in source.rolled[first:]]))]

    def _holds(self, when: str | None, dice: Dice) -> bool:
        if when is None:
            return True
        notation, numbers = self.scope.expanded(when)
        return notation.holds(numbers, dice, "when")

    def check(self) -> None:
        self.spans, self.demand = bounds_of(self.scope)


def purpose_of(step: str) -> str:
    return "test" if step == TOTAL else f"@{key_of(step)}"


def read_off(
    notation: Notation, numbers: dict[str, int], readings: Mapping[str, tuple[str, ...]], dice: Dice, purpose: str
) -> dict[str, int]:
    """It rolls the notation. A die that is dropped still counts among its faces, and one that is rerolled does not."""
    if not notation.has_dice:
        total = notation.value(numbers)
        return {key: total if reading in ((), (DICE,)) else 0 for key, reading in readings.items()}
    first = len(dice.rolled)
    if notation.split and (DICE,) in readings.values():
        handful = notation.split[0].among(numbers).roll(dice, purpose)
        total = notation.split[1].among(numbers | {FIRST_HANDFUL: handful}).roll(dice, purpose)
    else:
        total = handful = notation.among(numbers).roll(dice, purpose)
    faces = [shown_by(die) for die in dice.rolled[first:] if "rerolled" not in (die.marks or ())]
    return {key: _read(reading, total, handful, faces) for key, reading in readings.items()}


def shown_by(die: Die) -> int:
    return die.face if die.counts_as is None or "fate" not in (die.marks or ()) else die.counts_as


def _read(reading: tuple[str, ...], total: int, handful: int, faces: list[int]) -> int:
    match reading:
        case ("dice",):
            return handful
        case ("highest",):
            return max(faces, default=0)
        case ("lowest",):
            return min(faces, default=0)
        case ("count",):
            return len(faces)
        case ("count", face):
            return faces.count(int(face))
        case ("face", rank):
            return faces[int(rank) - 1] if 0 < int(rank) <= len(faces) else 0
    return total
