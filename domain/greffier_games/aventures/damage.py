"""Le dé de dégâts: what a hit takes from its target, once armour is subtracted."""

from collections import defaultdict
from fractions import Fraction

from greffier_domain import notation
from greffier_domain.dice import Dice
from greffier_domain.entry_parts import Delta
from greffier_domain.events import SheetEvent, SheetRoll, StagedEvent
from greffier_domain.refusals import Refusal
from greffier_domain.rules import Decision, Odds
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_domain.values import CharacterId, Flag, Overt, Signed
from greffier_games.aventures.attack import Sequel
from greffier_games.aventures.combat import Assault, Scene, open_attacks
from greffier_games.aventures.defence import awaits_defence
from greffier_games.aventures.gear import GearDamaged
from greffier_games.aventures.health import Health, living, require_conscious, undergo
from greffier_games.aventures.memory import Blow, Memory
from greffier_games.aventures.options import Options
from greffier_games.aventures.sheet import Sheet

NO_HIT = Refusal(
    "no_hit",
    Text(
        "Les dégâts suivent une attaque réussie et non parée ; {name} n’en a aucune en attente.",
        "Damage follows a hit that was not cancelled, and {name} has none waiting.",
    ),
)
DEFENCE_AWAITED = Refusal(
    "defence_awaited",
    Text(
        "{name} peut encore se défendre. Le MJ peut passer outre (overrule).",
        "{name} may still defend. The GM may overrule this (overrule).",
    ),
    passing=True,
)


class DamageRolled(SheetRoll[Sheet]):
    test = Text("Dégâts[ ({weapon})]", "Damage[ ({weapon})]")
    verdict = Text(
        "{damage} {damage:point|points} de dégâts[{maximum:?}, le maximum (posture offensive)]"
        "[ (critique : {percent} %)]",
        "{damage} damage[{maximum:?}, the maximum (offensive posture)][ (critical: {percent}%)]",
    )

    attack: Overt[str]
    weapon: str | None = None
    damage: Overt[int]
    maximum: bool
    percent: int | None = None

    def remember(self, memory: Memory) -> Memory:
        return memory.settling(self.attack).but(blow=None)


class HitTaken(SheetEvent[Sheet]):
    text = Text(
        "{character} encaisse le coup[ et perd {pv} PV][{absorbed:?} (armure : {absorbed})]",
        "{character} takes the hit[ and loses {pv} PV][{absorbed:?} (armour: {absorbed})]",
    )
    shown_as = (
        Delta(
            "pv",
            same("PV"),
            lost=True,
            note=Text("[{absorbed:?}l’armure absorbe {absorbed}]", "[{absorbed:?}armour absorbs {absorbed}]"),
        ),
    )

    attack: Overt[str]
    absorbed: int
    pv: int

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.with_pv(-self.pv)

    def remember(self, memory: Memory) -> Memory:
        return memory.settling(self.attack)


class AttackClosed(StagedEvent[Scene]):
    attack: str

    def apply(self, scene: Scene) -> Scene:
        return scene.but(attacks=tuple(attack for attack in scene.attacks if attack.roll != self.attack))


class Damaged(Health):
    damage: Overt[int]
    absorbed: int
    pv_lost: int


class DealDamage(Sequel):
    """Roll the damage of the character's hit. `modifier` adds to it, for instance after a critical.

    If the attacker has fallen since, the GM rolls it with `overrule`.
    """

    type = "aventures.damage"
    caption = Text("Lancer les dégâts", "Roll damage")
    returns = Damaged
    gm_args = frozenset({"overrule"})

    character: CharacterId
    modifier: Signed = 0
    overrule: Overt[Flag] = False

    def attack(self, table: Table) -> tuple[Assault, Blow] | None:
        return next((found for found in open_attacks(table) if found[0].character == self.character), None)

    def decide(self, table: Table, dice: Dice) -> Decision:
        assault, blow = self._hit(table)
        if not self.overrule:
            require_conscious(table, self.character)
        maximum = table.sheet(self.character, Sheet).posture == "offensive"
        opponent, rule = living(table, assault.opponent), table.options(Options).armour_rule
        if awaits_defence(table, blow, opponent) and not self.overrule:
            raise DEFENCE_AWAITED(name=table.name(assault.opponent))
        die = notation.read(blow.damage)
        damage = self._amount(blow, die.maximum if maximum else die.roll(dice, "damage"))
        armour = [piece for piece in opponent.armour if piece.protection and rule != "ignored"]
        absorbed = min(damage, sum(piece.protection for piece in armour))
        yield DamageRolled(
            character=self.character,
            attack=blow.roll,
            weapon=blow.weapon,
            faces=tuple(rolled.face for rolled in dice.rolled),
            damage=damage,
            maximum=maximum,
            percent=blow.percent,
        )
        hit = HitTaken(character=assault.opponent, attack=blow.roll, absorbed=absorbed, pv=damage - absorbed)
        yield from undergo(table, hit)
        if rule == "wears" and armour and hit.pv:
            yield GearDamaged(character=assault.opponent, item=armour[0].name, state="worn", wear=1)
        yield AttackClosed(scene=table.scene_id, attack=blow.roll)
        after = table.sheet(assault.opponent, Sheet)
        return Damaged(damage=damage, absorbed=absorbed, pv_lost=hit.pv, pv=after.pv, condition=after.condition)

    def odds(self, table: Table) -> Odds | None:
        """Of each amount before armour, which is the opponent's secret."""
        _, blow = self._hit(table)
        die = notation.read(blow.damage)
        offensive = table.sheet(self.character, Sheet).posture == "offensive"
        chances = {die.maximum: Fraction(1)} if offensive else die.distribution()
        if chances is None:
            return None
        outcomes: dict[str, Fraction] = defaultdict(Fraction)
        for total, chance in chances.items():
            outcomes[str(self._amount(blow, total))] += chance
        return Odds(outcomes=dict(outcomes))

    def _amount(self, blow: Blow, rolled: int) -> int:
        return max(rolled * (blow.percent or 100) // 100 + self.modifier, 0)

    def _hit(self, table: Table) -> tuple[Assault, Blow]:
        attack = self.attack(table)
        if attack is None or not attack[1].stands:
            raise NO_HIT(name=table.name(self.character))
        return attack
