"""Attaques: a test of `d100.py` against an opponent. The defence and the damage follow as commands of their own."""

from collections.abc import Iterator
from typing import Self

from greffier_domain.dice import Dice
from greffier_domain.events import StagedEvent
from greffier_domain.notation import Amount
from greffier_domain.refusals import ONE_OF, Refusal
from greffier_domain.rules import Command, Decision
from greffier_domain.state import Caution, Sight
from greffier_domain.table import Table
from greffier_domain.text import Text, sentences
from greffier_domain.values import LIST_ITEMS, CharacterId, Name, Overt, Own, find
from greffier_games.aventures.combat import Assault, Scene, count_turn, require_turn, take_turn, undealt
from greffier_games.aventures.d100 import Attempt, D100Rolled, Tested, Verdict, critical_damage
from greffier_games.aventures.gear import require_usable
from greffier_games.aventures.gifts import cost_in_pv, pay
from greffier_games.aventures.health import living
from greffier_games.aventures.memory import Blow, Memory
from greffier_games.aventures.options import Options
from greffier_games.aventures.sheet import Gift, Sheet, Stat, Weapon
from greffier_games.aventures.words import WORDS

SELF_ATTACK = Refusal("self_attack", Text("Un personnage ne s’attaque pas lui-même.", "Nobody attacks themselves."))
NO_DAMAGE_DIE = Refusal(
    "no_damage_die",
    Text(
        "Il faut une arme en état ou un don qui inflige des dégâts. À défaut, le MJ fixe les dégâts (damage).",
        "It takes a usable weapon or a gift that deals damage. Failing that, the GM states the damage (damage).",
    ),
)
SECRET_ATTACK = Refusal(
    "secret_attack",
    Text(
        "Cette attaque tient à un jet secret : c’est au MJ de la résoudre.",
        "This attack hangs on a secret roll, so the GM resolves it.",
    ),
    "forbidden",
)


class AttackDeclared(StagedEvent[Scene]):
    text = Text("{character} attaque {opponent}", "{character} attacks {opponent}")
    facing = "opponent"
    shown_as = ()

    roll: Overt[str]
    character: CharacterId
    opponent: CharacterId

    def apply(self, scene: Scene) -> Scene:
        others = (attack for attack in scene.attacks if attack.character != self.character)
        assault = Assault(roll=self.roll, character=self.character, opponent=self.opponent)
        combat = scene.combat and scene.combat.joined_by(self.opponent)
        return scene.but(combat=combat, attacks=(*others, assault)[-LIST_ITEMS:])


class AttackRolled(D100Rolled):
    test = Text("Attaque[ ({weapon})], {stat:word}[ + {skill}]", "Attack[ ({weapon})], {stat:word}[ + {skill}]")

    weapon: str | None = None
    damage: int | str
    percent: int | None = None

    def under(self, options: Options) -> Self:
        return self.but(percent=critical_damage(Verdict(self.success, self.critical), options))

    def remember(self, memory: Memory) -> Memory:
        blow = Blow(roll=self.roll, hit=self.success, weapon=self.weapon, damage=self.damage, sight=self.sight)
        return super().remember(memory).but(blow=blow.but(percent=self.percent))


class Attacked(Tested):
    psy_spent: int | None = None
    pv_spent: int | None = None


class Attack(Attempt):
    """Attack with a weapon, by default the first usable one, or with a gift. `damage` replaces its damage die."""

    type = "aventures.attack"
    caption = Text("Attaquer", "Attack")
    returns = Attacked
    gm_args = Attempt.gm_args | {"damage"}
    alternatives = frozenset({"weapon", "gift"})

    opponent: CharacterId
    weapon: Own[Name | None] = None
    gift: Own[Name | None] = None
    stat: Overt[Stat | None] = None
    damage: Amount | None = None

    @property
    def tested(self) -> str:
        return self.stat or ("mental" if self.gift else "physique")

    def decide(self, table: Table, dice: Dice) -> Decision:
        if self.opponent == self.character:
            raise SELF_ATTACK().at("opponent")
        if not self.overrule:
            require_turn(table, self.character)
        sheet = self.actor(table)
        means = self._means(sheet)
        damage = means.damage if means and self.damage is None else self.damage
        if damage is None:
            raise NO_DAMAGE_DIE()
        damage = table.filled(damage, self.character)
        # A misspelt skill is told plainly only if it is met before a hidden opponent's sheet is read.
        self.terms(table)
        living(table, self.opponent)
        combat = table.scene(Scene).combat
        yield from take_turn(table, self.character, attack=True)
        yield AttackDeclared(
            scene=table.scene_id, roll=table.new_id("roll"), character=self.character, opponent=self.opponent
        )
        tested = yield from self.throw(table, dice, AttackRolled, weapon=means and means.name, damage=damage)
        paid = (yield from pay(table, self.character, means)).dump() if isinstance(means, Gift) else {}
        yield from count_turn(table, self.character, combat)
        return Attacked(**tested.dump(), **paid)

    def forewarning(self, table: Table) -> Text | None:
        cost = cost_in_pv(table, self.character, self.gift) if self.gift else None
        return sentences(super().forewarning(table), cost)

    def cuts_short(self, table: Table) -> Iterator[Caution]:
        return (each for each in undealt(table) if each.values["attacker"] == self.character)

    def _means(self, sheet: Sheet) -> Weapon | Gift | None:
        if self.gift and self.weapon:
            raise ONE_OF(fields=("weapon", "gift"))
        if self.gift:
            return find(sheet.gifts, self.gift, WORDS["gift"])
        if self.weapon:
            weapon = find(sheet.weapons, self.weapon, WORDS["weapon"])
            require_usable(weapon)
            return weapon
        return next((weapon for weapon in sheet.weapons if weapon.usable), None) if self.damage is None else None


class Sequel(Command):
    """A defence or a damage roll. Even its refusal would give a secret roll away, so it keeps that roll's secrecy."""

    def attack(self, table: Table) -> tuple[Assault, Blow] | None:
        raise NotImplementedError

    def inherits(self, table: Table) -> Sight | None:
        attack = self.attack(table)
        return attack[1].sight if attack else None

    def authorise(self, table: Table) -> None:
        super().authorise(table)
        sight = self.inherits(table)
        if sight and not sight.admits(table.member) and not table.by_staff:
            raise SECRET_ATTACK()
