"""La posture défensive: a parry or a dodge that cancels a hit."""

from typing import Annotated, Literal

from greffier_domain.dice import Dice
from greffier_domain.events import SheetEvent
from greffier_domain.refusals import Refusal
from greffier_domain.rules import Decision
from greffier_domain.state import Sight
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_domain.values import CharacterId, Folded, Overt
from greffier_games.aventures.attack import Sequel
from greffier_games.aventures.combat import Assault, Scene, is_alive, open_attacks, take_turn
from greffier_games.aventures.d100 import Attempt, D100Rolled
from greffier_games.aventures.memory import Blow, Memory, sight_of
from greffier_games.aventures.options import Options
from greffier_games.aventures.sheet import Sheet

Defence = Annotated[Literal["parry", "dodge"], Folded]

NOTHING_TO_DEFEND = Refusal(
    "nothing_to_defend",
    Text("{name} n’a aucun coup à parer ou à esquiver.", "No hit is waiting for {name}’s defence."),
)
WRONG_POSTURE = Refusal(
    "posture_forbids_defence",
    Text(
        "{defence:word} impossible dans cette posture ({posture:word}) : il faut la posture défensive.",
        "{defence:word} is not possible in this posture ({posture:word}): it takes the defensive posture.",
    ),
)


def defences(table: Table, sheet: Sheet) -> tuple[Defence, ...]:
    if sheet.posture == "defensive":
        return ("parry", "dodge")
    if sheet.posture == "offensive" or not table.options(Options).open_defence:
        return ()
    return ("parry",) if sheet.posture == "focus" else ("parry", "dodge")


class DefenceRolled(D100Rolled):
    test = same("{defence:word}, {stat:word}[ + {skill}]")

    defence: Overt[Defence]


def awaits_defence(table: Table, blow: Blow, target: Sheet) -> bool:
    return blow.parried is None and target.condition == "ok" and bool(defences(table, target))


def has_a_hit_pending(table: Table, character: str) -> bool:
    """As attacker or as target. The answer must not betray a verdict that the sender may not see."""
    for assault, blow in open_attacks(table):
        if character in (assault.character, assault.opponent) and is_alive(table, assault.opponent):
            # Outside a combat nothing makes a secret miss lapse, so it would hold the posture for good.
            is_pending = blow.stands if blow.sight.admits(table.member) else table.scene(Scene).combat
            if is_pending:
                return True
    return False


class AttackAnswered(SheetEvent[Sheet]):
    """On the attacker."""

    text = Text("[{parried:?}le coup porté par {character} est annulé]", "[{parried:?}{character}’s hit is cancelled]")
    sealed = frozenset({"sight"})

    attack: Overt[str]
    parried: Overt[bool]
    sight: Sight

    def remember(self, memory: Memory) -> Memory:
        blow = memory.blow and memory.blow.but(parried=self.parried, sight=self.sight)
        return memory.settling(self.attack).but(blow=blow)


Attacks = list[tuple[Assault, Blow]]


class Answering(Sequel):
    character: CharacterId
    attacker: Overt[CharacterId | None] = None

    def attack(self, table: Table) -> tuple[Assault, Blow] | None:
        aimed = [
            (assault, blow)
            for assault, blow in open_attacks(table)
            if assault.opponent == self.character and self.attacker in (None, assault.character)
        ]
        # Which attack a player meets must not depend on a verdict that they may not see.
        awaiting = [found for found in aimed if found[1].hit and found[1].parried is None]
        secret = [found for found in aimed if found[1].sight.visibility != "public"]
        in_the_open = [found for found in awaiting if found not in secret]
        unseen = [found for found in secret if not (table.by_staff or found[1].sight.admits(table.member))]
        return next(iter(in_the_open + self.seen_first(awaiting, unseen) + unseen + secret), None)

    def seen_first(self, attacks: Attacks, unseen: Attacks) -> Attacks:
        return sorted(attacks, key=lambda found: found in unseen)

    def awaited(self, table: Table) -> Assault:
        attack = self.attack(table)
        if attack is None or not attack[1].hit or attack[1].parried is not None:
            raise NOTHING_TO_DEFEND(name=table.name(self.character))
        return attack[0]


class Defend(Attempt, Answering):
    """Parry or dodge with a Physique test: the hit of `attacker`, or else the latest one."""

    type = "aventures.defend"
    caption = Text("Se défendre", "Defend")
    player_choices = Attempt.player_choices | {"defence"}

    defence: Overt[Defence] = "parry"

    @property
    def tested(self) -> str:
        return "physique"

    def decide(self, table: Table, dice: Dice) -> Decision:
        sheet = self.actor(table)
        if self.defence not in defences(table, sheet) and not self.overrule:
            raise WRONG_POSTURE(defence=self.defence, posture=sheet.posture)
        assault = self.awaited(table)
        yield from take_turn(table, self.character)
        tested = yield from self.throw(table, dice, DefenceRolled, defence=self.defence, answers=assault.roll)
        yield AttackAnswered(
            character=assault.character, attack=assault.roll, parried=tested.success, sight=sight_of(table)
        )
        return tested


class DefenceWaived(SheetEvent[Sheet]):
    text = Text("{character} renonce à se défendre", "{character} does not defend")


class TakeHit(Answering):
    """Do without a defence, so that the damage can be rolled."""

    type = "aventures.take_hit"
    caption = Text("Subir le coup", "Take the hit")

    def decide(self, table: Table, dice: Dice) -> Decision:
        assault = self.awaited(table)
        yield DefenceWaived(character=self.character)
        yield AttackAnswered(character=assault.character, attack=assault.roll, parried=False, sight=sight_of(table))
        return None
