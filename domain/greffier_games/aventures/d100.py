"""Les dés, les critiques: a d100 at or under a stat."""

from collections import Counter
from collections.abc import Collection, Generator
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple, Self

from greffier_domain.dice import Dice
from greffier_domain.entry_parts import JudgedDie, by_success
from greffier_domain.events import Event, SheetRoll
from greffier_domain.rules import Command, Decision, Odds, Result, refuse_under_automatic
from greffier_domain.state import Sight
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_domain.values import CharacterId, Flag, Json, Name, Overt, Own, Signed, find
from greffier_games.aventures.combat import take_turn
from greffier_games.aventures.health import require_conscious
from greffier_games.aventures.memory import Memory, OpenRoll, sight_of
from greffier_games.aventures.options import Options
from greffier_games.aventures.sheet import Sheet, Stat
from greffier_games.aventures.words import WORDS

FACES = 100

POSTURE_DIE_LOST = Text(
    "Le changement de posture gagné au dé d’aventure sera perdu s’il n’est pas fait d’abord.",
    "The change of posture that the adventure die gave will be lost unless it is made first.",
)

Terms = list[tuple[str, int]]


class Verdict(NamedTuple):
    success: bool
    critical: bool


def judge(value: int, target: int, options: Options, *, offensive: bool) -> Verdict:
    if value <= (options.offensive_critical_up_to if offensive else options.critical_up_to):
        return Verdict(success=True, critical=True)
    if value >= (options.offensive_fumble_from if offensive else options.fumble_from):
        return Verdict(success=False, critical=True)
    return Verdict(success=value <= target, critical=False)


def critical_damage(verdict: Verdict, options: Options) -> int | None:
    """In percent, or None for a blow that deals its plain damage."""
    return options.critical_damage if verdict.success and verdict.critical and options.critical_damage != 100 else None


class D100Rolled(SheetRoll[Sheet]):
    sealed = frozenset({"sight"})
    against = same("[{faces:?}{target}]")
    verdict = Text(
        "{success:réussite|échec}[{critical:?} critique][{automatic:?} automatique]",
        "[{critical:?}critical ][{automatic:?}automatic ]{success:success|failure}",
    )

    roll: Overt[str]
    stat: Overt[str]
    skill: str | None = None
    target: int
    offensive: bool
    success: Overt[bool]
    critical: Overt[bool]
    automatic: Overt[bool]
    answers: Overt[str | None] = None
    sight: Sight

    def under(self, options: Options) -> Self:
        """With whatever the options make of its verdict."""
        return self

    def remember(self, memory: Memory) -> Memory:
        if self.automatic:
            return memory.but(roll=None).without_posture_die()
        roll = OpenRoll(
            id=self.roll,
            value=self.faces[0],
            target=self.target,
            offensive=self.offensive,
            sight=self.sight,
            answers=self.answers,
        )
        return memory.but(roll=roll).without_posture_die()

    @classmethod
    def judge_dice(cls, seen: Json) -> list[JudgedDie]:
        return by_success(seen)


class TestRolled(D100Rolled):
    test = same("{stat:word}[ + {skill}]")


class Tested(Result):
    target: int
    success: Overt[bool]
    critical: Overt[bool]


class Attempt(Command):
    """What tests, gifts, attacks and defences share. With `overrule`, the GM lets a character act regardless."""

    returns: ClassVar[type[Result]] = Tested
    gm_args = frozenset({"automatic", "overrule"})
    player_choices = frozenset({"skill"})

    character: CharacterId
    skill: Own[Name | None] = None
    modifier: Own[Signed] = 0
    automatic: Overt[Flag] = False
    overrule: Overt[Flag] = False

    @property
    def tested(self) -> str:
        raise NotImplementedError

    def vet(self, table: Table, given: Collection[str]) -> None:
        refuse_under_automatic(given, self.automatic, ["modifier"])

    def terms(self, table: Table) -> Terms:
        sheet = table.sheet(self.character, Sheet)
        terms = [(self.tested, getattr(sheet, self.tested))]
        if self.skill:
            skill = find(sheet.skills, self.skill, WORDS["skill"])
            terms.append((skill.name, skill.bonus))
        focus = table.options(Options).focus_bonus if sheet.posture == "focus" else 0
        extras = (("modifier", self.modifier), ("focus", focus))
        return terms + [(name, value) for name, value in extras if value]

    def actor(self, table: Table) -> Sheet:
        if not self.overrule:
            require_conscious(table, self.character)
        return table.sheet(self.character, Sheet)

    def throw(self, table: Table, dice: Dice, kind: type[D100Rolled], **details: Any) -> Generator[Event, None, Tested]:
        offensive = table.sheet(self.character, Sheet).posture == "offensive"
        terms, options = self.terms(table), table.options(Options)
        target = sum(value for _, value in terms)
        faces = () if self.automatic else (dice.roll(FACES, "test"),)
        success, critical = judge(faces[0], target, options, offensive=offensive) if faces else (True, False)
        rolled = kind(
            character=self.character,
            roll=table.new_id("roll"),
            stat=self.tested,
            skill=terms[1][0] if self.skill else None,
            target=target,
            offensive=offensive,
            faces=faces,
            success=success,
            critical=critical,
            automatic=self.automatic,
            sight=sight_of(table),
            **details,
        )
        yield rolled.under(options)
        return Tested(target=target, success=success, critical=critical)

    def forewarning(self, table: Table) -> Text | None:
        memory = table.memory(self.character, Memory)
        is_held = memory.posture_die and not table.is_kept_from_player(self.character, memory.posture_die_secret)
        return POSTURE_DIE_LOST if is_held else None

    def odds(self, table: Table) -> Odds | None:
        if self.automatic:
            return Odds(success=Fraction(1))
        offensive = table.sheet(self.character, Sheet).posture == "offensive"
        terms, options = self.terms(table), table.options(Options)
        target = sum(value for _, value in terms)
        ways = Counter(judge(face, target, options, offensive=offensive) for face in range(1, FACES + 1))
        return Odds(
            success=Fraction(sum(count for verdict, count in ways.items() if verdict.success), FACES),
            outcomes={
                "critical_success": Fraction(ways[Verdict(success=True, critical=True)], FACES),
                "critical_failure": Fraction(ways[Verdict(success=False, critical=True)], FACES),
            },
            threshold=target,
            breakdown=terms,
        )


class RollTest(Attempt):
    """Test a stat, with a skill when the situation calls for it."""

    type = "aventures.test"
    caption = same("Test")
    is_named_by_its_arguments = True

    stat: Overt[Stat]

    @property
    def tested(self) -> str:
        return self.stat

    def decide(self, table: Table, dice: Dice) -> Decision:
        self.actor(table)
        yield from take_turn(table, self.character)
        return (yield from self.throw(table, dice, TestRolled))
