"""Résoudre une action: three d12 under a threshold, of which enough must hit."""

from collections.abc import Collection, Generator
from fractions import Fraction
from itertools import product
from typing import Annotated

from greffier_domain.dice import Dice
from greffier_domain.entry_parts import HIT, MISSED, UNKNOWN, JudgedDie
from greffier_domain.events import Event, SheetRoll
from greffier_domain.refusals import ONE_OF, Refusal
from greffier_domain.rules import Command, Decision, Odds, Result, refuse_under_automatic
from greffier_domain.state import Sight
from greffier_domain.table import Table
from greffier_domain.text import Text, same, sentences
from greffier_domain.values import Between, CharacterId, Flag, Json, Name, Overt, Own, Value, find
from greffier_games.ardri import murphy
from greffier_games.ardri.options import Options
from greffier_games.ardri.sheet import (
    CHARACTERISTIC_OF,
    Characteristic,
    Domain,
    Memory,
    OpponentLevel,
    Score,
    Sheet,
    SituationLevel,
)
from greffier_games.ardri.words import WORDS

BLESSING = (3, 3, 3)
OMA = (12, 12, 12)

TALENT_OF_ANOTHER_DOMAIN = Refusal(
    "talent_of_another_domain",
    Text(
        "Le talent {talent} ne compte qu’avec son propre domaine, {domain:word}.",
        "The talent {talent} counts only with its own domain, {domain:word}.",
    ),
)
OWN_ADVERSARY = Refusal("own_adversary", Text("Nul n’est son propre adversaire.", "Nobody is their own adversary."))
BANKING_SHOWS = Text(
    "Emmagasiner une réussite de ce jet la ferait paraître sur la fiche, sous les yeux de la table.",
    "Banking a hit from this roll would put it on the sheet, for the whole table to see.",
)


def _hits(face: int, faces: tuple[int, ...], threshold: int) -> bool:
    return (face <= threshold and faces != OMA) or faces == BLESSING


class ActionRolled(SheetRoll[Sheet]):
    test = Text(
        "{tested:word}[ + {talent}][{stressed:?}, sous le coup de l’émotion][{in_group:?}, jet de groupe]",
        "{tested:word}[ + {talent}][{stressed:?}, under stress][{in_group:?}, group roll]",
    )
    against = same("[{threshold}]")
    verdict = Text(
        "[{hits} {hits:réussite|réussites}][{automatic:?}succès automatique]"
        "[{hits:|}, {success:succès|échec}][{critical:?} (critique)][{oma:?} (OMA)]",
        "[{hits} {hits:hit|hits}][{automatic:?}automatic success]"
        "[{hits:|}, {success:success|failure}][{critical:?} (critical)][{oma:?} (OMA)]",
    )
    facing = "adversary"

    roll: str
    tested: Overt[str]
    talent: Own[str | None] = None
    adversary: Overt[CharacterId | None] = None
    stressed: Overt[bool] = False
    threshold: int | None = None
    hits: Overt[int | None] = None
    success: Overt[bool | None] = None
    critical: Overt[bool] = False
    oma: Overt[bool] = False
    automatic: Overt[bool] = False
    in_group: Overt[bool] = False
    spare_hits: Own[tuple[int, ...]] = ()
    secret: Sight | None = None
    """Who saw those spare hits, unless everyone did."""

    def remember(self, memory: Memory) -> Memory:
        if not self.spare_hits and not memory.spare_hits:
            return memory
        return memory.but(roll=self.roll if self.spare_hits else None, spare_hits=self.spare_hits, secret=self.secret)

    @classmethod
    def judge_dice(cls, seen: Json) -> list[JudgedDie]:
        faces = tuple(seen["faces"])
        if "threshold" not in seen:
            return [UNKNOWN] * len(faces)
        return [HIT if _hits(face, faces, seen["threshold"]) else MISSED for face in faces]


class Rolled(Result):
    threshold: int
    hits: Overt[int]
    success: Overt[bool]
    critical: Overt[bool]
    oma: Overt[bool]


class Throw(Value):
    """Three dice read against a threshold, with the réussite de Murphy that replaced a miss, if one did."""

    hit_dice: tuple[int, ...]
    critical: bool
    spent: int | None = None

    @classmethod
    def read(cls, faces: tuple[int, ...], threshold: int, offered: int | None) -> "Throw":
        hit_dice = [face for face in faces if _hits(face, faces, threshold)]
        spent = offered if len(hit_dice) < len(faces) and faces != OMA else None
        return cls(
            hit_dice=tuple(sorted([*hit_dice, spent] if spent else hit_dice)),
            critical=len(set(faces)) == 1,
            spent=spent,
        )


class Attempt(Value):
    """What one character tries, and the MD's modifiers."""

    character: CharacterId
    domain: Overt[Domain | None] = None
    characteristic: Overt[Characteristic | None] = None
    talent: Own[Name | None] = None
    adversary: Overt[CharacterId | None] = None
    opponent: Overt[OpponentLevel] = 0
    situation: Overt[SituationLevel] = 0
    advantages: Overt[Annotated[int, Between(0, 20)]] = 0
    other: Annotated[int, Between(-20, 20)] = 0
    stressed: Overt[Flag] = False
    murphy: Own[Score | None] = None

    @property
    def tested(self) -> str:
        if self.stressed:
            return "passion"
        named = self.domain or self.characteristic
        if named is None or (self.domain and self.characteristic not in (None, CHARACTERISTIC_OF[self.domain])):
            raise ONE_OF(fields=("domain", "characteristic"))
        return named

    def own_terms(self, sheet: Sheet) -> list[tuple[str, int]]:
        """Characteristic, domain and talent: what a competition compares."""
        tested = self.tested
        characteristic = CHARACTERISTIC_OF.get(tested, tested)  # type: ignore[call-overload]
        terms = [(characteristic, getattr(sheet, characteristic))]
        terms += [(domain, bonus) for domain, bonus in sheet.domains.items() if domain == tested]
        if self.talent:
            talent = find(sheet.talents, self.talent, WORDS["talent"])
            if talent.domain == tested:
                terms.append((talent.name, talent.level))
            elif not self.stressed:
                raise TALENT_OF_ANOTHER_DOMAIN(talent=talent.name, domain=talent.domain).at("talent")
        return terms

    def challenge(self, table: Table) -> int:
        """The ND that the MD states, or else the adversary's own."""
        if self.adversary == self.character:
            raise OWN_ADVERSARY().at("adversary")
        own = table.sheet(self.adversary, Sheet).challenge_against(self.tested) if self.adversary else 0
        return self.opponent or own

    def terms(self, table: Table) -> list[tuple[str, int]]:
        own = self.own_terms(table.sheet(self.character, Sheet))
        modifiers = (
            ("other", self.other),
            ("opponent", -self.challenge(table)),
            ("situation", -self.situation),
            ("advantages", self.advantages),
        )
        return own + [(name, value) for name, value in modifiers if value]

    def threshold(self, table: Table) -> int:
        # Règles d'or: there is always a slim chance to succeed, and a slim chance to fail.
        options, total = table.options(Options), sum(value for _, value in self.terms(table))
        return min(max(total, options.lowest_threshold), options.highest_threshold)

    def throws(self, table: Table) -> list[Throw]:
        """All 1,728 ways in which the dice can fall."""
        threshold = self.threshold(table)
        return [Throw.read(faces, threshold, self.murphy) for faces in product(range(1, 13), repeat=3)]

    def throw(self, table: Table, dice: Dice, *, in_group: bool) -> Generator[Event, None, tuple[Throw, Rolled]]:
        sheet = table.sheet(self.character, Sheet)
        threshold, needed = self.threshold(table), table.options(Options).hits_needed
        murphy.check_offer(sheet, self.murphy, threshold)
        faces = dice.roll_many(3, 12, f"action {self.character}" if in_group else "action")
        throw = Throw.read(faces, threshold, self.murphy)
        hits = len(throw.hit_dice)
        if not in_group and throw.spent and hits != needed:
            # Alone, a réussite de Murphy is spent only when it turns failure into success.
            throw = Throw.read(faces, threshold, None)
            hits -= 1
        can_bank = hits > needed and not (in_group or table.blind or faces == BLESSING)
        yield ActionRolled(
            character=self.character,
            roll=table.new_id("roll"),
            tested=self.tested,
            talent=find(sheet.talents, self.talent, WORDS["talent"]).name if self.talent else None,
            adversary=self.adversary,
            stressed=self.stressed,
            threshold=threshold,
            faces=faces,
            hits=hits,
            success=None if in_group else hits >= needed,
            critical=throw.critical,
            oma=faces == OMA,
            in_group=in_group,
            spare_hits=throw.hit_dice if can_bank else (),
            secret=table.secret if can_bank else None,
        )
        if throw.spent:
            yield murphy.MurphySpent(character=self.character, value=throw.spent, session=table.session_id)
        if faces == BLESSING:
            yield murphy.blessing(table, self.character)
        rolled = Rolled(
            threshold=threshold,
            hits=hits,
            success=hits >= needed,
            critical=throw.critical,
            oma=faces == OMA,
        )
        return throw, rolled

    def chances(self, table: Table) -> Odds:
        throws, needed = self.throws(table), table.options(Options).hits_needed
        successes = [throw for throw in throws if len(throw.hit_dice) >= needed]
        criticals = sum(throw.critical for throw in successes)
        return Odds(
            success=Fraction(len(successes), len(throws)),
            outcomes={
                "critical_success": Fraction(criticals, len(throws)),
                "critical_failure": Fraction(12 - criticals, len(throws)),
            },
            threshold=self.threshold(table),
            breakdown=self.terms(table),
        )


class Act(Attempt, Command):
    """Roll an action. `murphy` offers a banked réussite of that value, in case one hit is missing."""

    type = "ardri.act"
    caption = Text("Jet d’action", "Action roll")
    is_named_by_its_arguments = True
    returns = Rolled
    gm_args = frozenset({"automatic"})
    player_choices = frozenset({"murphy"})
    alternatives = frozenset({"domain", "characteristic"})

    automatic: Overt[Flag] = False

    def vet(self, table: Table, given: Collection[str]) -> None:
        of_the_dice = ("talent", "opponent", "situation", "advantages", "other", "murphy")
        refuse_under_automatic(given, self.automatic, of_the_dice)

    def decide(self, table: Table, dice: Dice) -> Decision:
        if not self.automatic:
            return (yield from self.throw(table, dice, in_group=False))[1]
        threshold, needed = self.threshold(table), table.options(Options).hits_needed
        yield ActionRolled(
            character=self.character,
            roll=table.new_id("roll"),
            tested=self.tested,
            faces=(),
            success=True,
            automatic=True,
        )
        return Rolled(threshold=threshold, hits=needed, success=True, critical=False, oma=False)

    def forewarning(self, table: Table) -> Text | None:
        is_open_to_player = table.secret and not table.is_kept_from_player(self.character, table.secret)
        shows = BANKING_SHOWS if is_open_to_player and not self.automatic else None
        return sentences(murphy.spare_hit_at_stake(table, self.character), shows)

    def odds(self, table: Table) -> Odds:
        return Odds(success=Fraction(1)) if self.automatic else self.chances(table)
