"""An attack: a weapon on Habileté, or a pouvoir de Force on Intelligence."""

from collections.abc import Collection

from greffier_domain.dice import Dice
from greffier_domain.events import DuelEvent
from greffier_domain.refusals import ONE_OF, Refusal
from greffier_domain.rules import Decision, Odds, refuse_under_automatic
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import CharacterId, Flag, Name, Overt, Own, find
from greffier_games.aube import gauges
from greffier_games.aube.d100 import Check, D100Rolled, Modifier
from greffier_games.aube.defence import Defend
from greffier_games.aube.duel import Blow, Duel, DuelMove
from greffier_games.aube.exchange import Exchanged, resolve
from greffier_games.aube.options import Options
from greffier_games.aube.sheet import Power, Sheet, Weapon
from greffier_games.aube.turns import ActionDieGained, ActionDieSpent
from greffier_games.aube.words import WORDS

NOT_ENOUGH_PF = Refusal(
    "not_enough_pf",
    Text("{power} coûte {cost} PF, et il en reste {pf}.", "{power} costs {cost} PF, with {pf} left."),
)


class AttackRolled(D100Rolled):
    test = Text("Attaque[, {means}] ({characteristic:word})", "Attack[, {means}] ({characteristic:word})")

    means: str


class AttackLanded(DuelEvent[Duel]):
    text = Text("{target} doit se défendre", "{target} must defend")

    target: CharacterId
    blow: Overt[Blow]

    def apply(self, duel: Duel) -> Duel:
        return duel.moved(blow=self.blow)


class Attack(DuelMove):
    """Attack with a weapon or a power. If the target has a standing defence, it is rolled too."""

    type = "aube.attack"
    caption = Text("Attaquer", "Attack")
    returns = Exchanged
    gm_args = frozenset({"modifier", "automatic"})
    alternatives = frozenset({"weapon", "power"})

    weapon: Own[Name | None] = None
    power: Own[Name | None] = None
    modifier: Own[Modifier] = 0
    automatic: Overt[Flag] = False

    def vet(self, table: Table, given: Collection[str]) -> None:
        refuse_under_automatic(given, self.automatic, ["modifier"])

    def decide(self, table: Table, dice: Dice) -> Decision:
        if bool(self.weapon) == bool(self.power):
            raise ONE_OF(fields=("weapon", "power"))
        duel = self.duel_expecting(table, "attack")
        means = self._means(table, duel)
        blow = Blow(
            attack=table.new_id("attack"),
            attacker=self.character,
            defences=("resister",) if self.power else ("encaisser", "esquiver"),
            damage=table.filled(means.damage, self.character),
        )
        thrown = self._check(table).roll(dice, "attack")
        rolled = AttackRolled(character=self.character, attack=blow.attack, means=means.name, **thrown)
        yield ActionDieSpent(duel=self.duel, character=self.character, turn=duel.turn_id)
        yield rolled
        if isinstance(means, Power) and means.cost:
            yield gauges.spend_pf(table, self.duel, self.character, means.cost)

        target, options = duel.opponent(self.character), table.options(Options)
        match rolled.outcome:
            case "critical_success":
                percent = options.critical_damage
                return (yield from resolve(table, dice, self.duel, blow, outcome=rolled.outcome, percent=percent))
            case "success":
                return (yield from self._land(table, dice, blow, target))
            case "failure":
                gift = None
            case "critical_failure":
                at_once = options.extra_die == "at_once"
                gift = ActionDieGained(duel=self.duel, character=target, at_once=at_once)
        return (yield from resolve(table, dice, self.duel, blow, outcome=rolled.outcome, percent=None, aftermath=gift))

    def odds(self, table: Table) -> Odds:
        return self._check(table).odds()

    def _check(self, table: Table) -> Check:
        characteristic = "intelligence" if self.power else "habilete"
        sheet = table.sheet(self.character, Sheet)
        return Check(table.options(Options), sheet, characteristic, self.modifier, self.automatic)

    def _means(self, table: Table, duel: Duel) -> Weapon | Power:
        sheet = table.sheet(self.character, Sheet)
        pv, pf = gauges.left(table, duel, self.character)
        if not pv:
            raise gauges.OUT_OF_THE_FIGHT(name=table.name(self.character))
        if not self.power:
            return find(sheet.weapons, str(self.weapon), WORDS["weapon"])
        power = find(sheet.powers, self.power, WORDS["power"])
        if power.cost > pf:
            raise NOT_ENOUGH_PF(power=power.name, cost=power.cost, pf=pf).at("power")
        return power

    def _land(self, table: Table, dice: Dice, blow: Blow, target: str) -> Decision:
        yield AttackLanded(duel=self.duel, target=target, blow=blow)
        for defence in table.duel(self.duel, Duel).fighters[target].standing:
            if defence in blow.defences:
                defended = yield from Defend(duel=self.duel, character=target, defence=defence).decide(table, dice)
                return defended.but(outcome="success")
        return Exchanged(outcome="success")
