"""Experience, and the gauges that the MD keeps."""

from greffier_domain.dice import Dice
from greffier_domain.events import SheetEvent
from greffier_domain.refusals import ONE_OF, Refusal
from greffier_domain.rules import Command, Decision, Result
from greffier_domain.systems.ardri.sheet import MAX_DOMAIN, MAX_TALENT, Domain, Sheet, Talent
from greffier_domain.systems.ardri.words import WORDS
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import CharacterId, Count, Name, Positive, Reason, Signed, find, fold

NOT_ENOUGH_XP = Refusal(
    "not_enough_xp",
    Text("Il faut {cost} XP, et il en reste {xp}.", "That costs {cost} XP, and {xp} are left."),
)
AT_THE_TOP = Refusal(
    "at_the_top",
    Text("{name:word} est déjà au niveau le plus haut.", "{name:word} is already at its highest."),
)


class ExperienceGained(SheetEvent[Sheet]):
    text = Text("{character} gagne[ {xp}] XP[ ({reason})]", "{character} gains[ {xp}] XP[ ({reason})]")

    xp: int
    reason: str | None = None

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.but(xp=sheet.xp + self.xp)


class Award(Command):
    """Give experience."""

    type = "ardri.award"
    caption = Text("Donner de l’expérience", "Award experience")
    role = "gm"

    character: CharacterId
    xp: Positive
    reason: Reason | None = None

    def decide(self, table: Table, dice: Dice) -> Decision:
        table.sheet(self.character, Sheet)
        yield ExperienceGained(character=self.character, xp=self.xp, reason=self.reason)
        return None


class DomainRaised(SheetEvent[Sheet]):
    text = Text(
        "{character} progresse[ en {domain:word}][ pour {cost} XP]",
        "{character} improves[ in {domain:word}][ for {cost} XP]",
    )

    domain: Domain
    cost: int

    def apply(self, sheet: Sheet) -> Sheet:
        domains = {**sheet.domains, self.domain: sheet.domains[self.domain] + 1}
        return sheet.but(xp=sheet.xp - self.cost, domains=domains)


class TalentRaised(SheetEvent[Sheet]):
    text = Text(
        "{character} progresse[ en {talent}][ pour {cost} XP]",
        "{character} improves[ in {talent}][ for {cost} XP]",
    )

    talent: str
    learnt_under: Domain | None = None
    cost: int

    def apply(self, sheet: Sheet) -> Sheet:
        talents = [t.but(level=t.level + 1) if t.name == self.talent else t for t in sheet.talents]
        if self.learnt_under:
            talents.append(Talent(name=self.talent, domain=self.learnt_under))
        return sheet.but(xp=sheet.xp - self.cost, talents=tuple(talents))


class Advance(Command):
    """Raise a domain or a talent by one, at the cost that the MD states. A new talent needs its domain."""

    type = "ardri.advance"
    caption = Text("Progresser", "Advance")
    role = "gm"

    character: CharacterId
    domain: Domain | None = None
    talent: Name | None = None
    cost: Count

    def decide(self, table: Table, dice: Dice) -> Decision:
        sheet = table.sheet(self.character, Sheet)
        if self.cost > sheet.xp:
            raise NOT_ENOUGH_XP(cost=self.cost, xp=sheet.xp)
        known = self.talent and any(fold(talent.name) == fold(self.talent) for talent in sheet.talents)
        if self.talent and self.domain and not known:
            yield TalentRaised(character=self.character, talent=self.talent, learnt_under=self.domain, cost=self.cost)
        elif self.talent:
            talent = find(sheet.talents, self.talent, WORDS["talent"])
            if talent.level >= MAX_TALENT:
                raise AT_THE_TOP(name=talent.name)
            yield TalentRaised(character=self.character, talent=talent.name, cost=self.cost)
        elif self.domain:
            if sheet.domains[self.domain] >= MAX_DOMAIN:
                raise AT_THE_TOP(name=self.domain)
            yield DomainRaised(character=self.character, domain=self.domain, cost=self.cost)
        else:
            raise ONE_OF(fields=("domain", "talent"))
        return None


class GaugeMoved(SheetEvent[Sheet]):
    text = Text("{character}[ : {gauge} {change:+}][ ({reason})]", "{character}[: {gauge} {change:+}][ ({reason})]")

    gauge: str
    change: int
    reason: str | None = None

    def apply(self, sheet: Sheet) -> Sheet:
        moved = (g.but(value=g.value + self.change) if g.name == self.gauge else g for g in sheet.gauges)
        return sheet.but(gauges=tuple(moved))


class Reading(Result):
    value: int


class MoveGauge(Command):
    """Move a free gauge, which stops at 0 and at its size."""

    type = "ardri.gauge"
    caption = Text("Modifier une jauge", "Move a gauge")
    returns = Reading

    character: CharacterId
    gauge: Name
    change: Signed
    reason: Reason | None = None

    def decide(self, table: Table, dice: Dice) -> Decision:
        gauge = find(table.sheet(self.character, Sheet).gauges, self.gauge, WORDS["gauge"])
        value = min(max(gauge.value + self.change, 0), gauge.max)
        yield GaugeMoved(character=self.character, gauge=gauge.name, change=value - gauge.value, reason=self.reason)
        return Reading(value=value)
