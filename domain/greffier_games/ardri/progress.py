"""Experience: the MD gives it, a player proposes how to spend it, and the MD agrees."""

from collections.abc import Collection

from greffier_domain.dice import Dice
from greffier_domain.entry_parts import Delta
from greffier_domain.events import SheetEvent
from greffier_domain.refusals import ONE_OF, Refusal
from greffier_domain.rules import Command, Decision, refuse_idle
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_domain.values import CharacterId, Count, Name, Overt, Positive, Reason, find, fold, nearest
from greffier_games.ardri.options import MAX_DOMAIN, Options
from greffier_games.ardri.sheet import Domain, Memory, Proposal, Sheet, Talent
from greffier_games.ardri.words import WORDS

NOT_ENOUGH_XP = Refusal(
    "not_enough_xp",
    Text("Il faut {cost} XP, et il en reste {xp}.", "That costs {cost} XP, and {xp} are left."),
)
NO_PROPOSAL = Refusal("no_proposal", Text("Aucune proposition n’attend.", "No proposal is waiting."))
_HAS_ITS_DOMAIN = Text(
    "le talent {name} a déjà son domaine, {domain:word}", "the talent {name} already has its domain, {domain:word}"
)
TALENT_NEEDS_DOMAIN = Refusal(
    "talent_needs_domain",
    Text(
        "« {talent} » est un nouveau talent : choisissez son domaine.[ Ou vouliez-vous dire {near} ?]",
        "“{talent}” is a new talent. Choose its domain.[ Or did you mean {near}?]",
    ),
)
AT_THE_TOP = Refusal(
    "at_the_top",
    Text("{name:word} est déjà au niveau le plus haut.", "{name:word} is already at its highest."),
)


class ExperienceGained(SheetEvent[Sheet]):
    text = Text("{character} gagne[ {xp}] XP[ ({reason})]", "{character} gains[ {xp}] XP[ ({reason})]")
    shown_as = (Delta("xp", same("XP"), note=same("[{reason}]")),)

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


class _Progress(Command):
    character: CharacterId
    domain: Domain | None = None
    talent: Name | None = None

    def vet(self, table: Table, given: Collection[str]) -> None:
        for talent in table.sheet(self.character, Sheet).talents:
            if fold(talent.name) == fold(self.talent or "") and talent.domain != self.domain:
                refuse_idle(given, ["domain"], _HAS_ITS_DOMAIN.given(talent.dump(), WORDS))

    def progress(self, table: Table, cost: int) -> DomainRaised | TalentRaised:
        sheet = table.sheet(self.character, Sheet)
        if cost > sheet.xp:
            raise NOT_ENOUGH_XP(cost=cost, xp=sheet.xp)
        known = self.talent and any(fold(talent.name) == fold(self.talent) for talent in sheet.talents)
        if self.talent and not known:
            if not self.domain:
                near = nearest(self.talent, [talent.name for talent in sheet.talents])
                raise TALENT_NEEDS_DOMAIN(talent=self.talent, near=near).at("domain")
            return TalentRaised(character=self.character, talent=self.talent, learnt_under=self.domain, cost=cost)
        if self.talent:
            talent = find(sheet.talents, self.talent, WORDS["talent"])
            if talent.level >= table.options(Options).highest_talent:
                raise AT_THE_TOP(name=talent.name)
            return TalentRaised(character=self.character, talent=talent.name, cost=cost)
        if not self.domain:
            raise ONE_OF(fields=("domain", "talent"))
        if sheet.domains[self.domain] >= MAX_DOMAIN:
            raise AT_THE_TOP(name=self.domain)
        return DomainRaised(character=self.character, domain=self.domain, cost=cost)


class ProgressProposed(SheetEvent[Sheet]):
    text = Text(
        "{character} propose de progresser[ en {talent}][ en {raised:word}][ pour {cost} XP]",
        "{character} proposes to improve[ in {talent}][ in {raised:word}][ for {cost} XP]",
    )

    proposal: str
    domain: Domain | None = None
    talent: str | None = None
    raised: Domain | None = None
    cost: int | None = None

    def remember(self, memory: Memory) -> Memory:
        return memory.but(proposal=Proposal(id=self.proposal, domain=self.domain, talent=self.talent, cost=self.cost))


class ProposeAdvance(_Progress):
    """Ask the MD for an `ardri.advance`, in place of any earlier proposal. Without a `cost`, the MD states it."""

    type = "ardri.propose_advance"
    caption = Text("Dépenser de l’expérience", "Spend experience")

    cost: Count | None = None

    def decide(self, table: Table, dice: Dice) -> Decision:
        self.progress(table, self.cost or 0)
        yield ProgressProposed(
            character=self.character,
            proposal=table.new_id("proposal"),
            domain=self.domain,
            talent=self.talent,
            raised=None if self.talent else self.domain,
            cost=self.cost,
        )
        return None


class ProposalClosed(SheetEvent[Sheet]):
    text = Text(
        "[{dropped:?}{character} ne progresse pas pour l’instant]", "[{dropped:?}{character} does not improve for now]"
    )

    proposal: str
    dropped: Overt[bool] = False

    def remember(self, memory: Memory) -> Memory:
        return memory.but(proposal=None)


class Advance(_Progress):
    """Raise a domain or a talent by one, at the cost that the MD states. A new talent needs its domain."""

    type = "ardri.advance"
    caption = Text("Progresser", "Advance")
    role = "gm"

    cost: Count

    def decide(self, table: Table, dice: Dice) -> Decision:
        yield self.progress(table, self.cost)
        proposal = table.memory(self.character, Memory).proposal
        if proposal and (proposal.domain, fold(proposal.talent or "")) == (self.domain, fold(self.talent or "")):
            yield ProposalClosed(character=self.character, proposal=proposal.id)
        return None


class DeclineAdvance(Command):
    """Turn a proposal down, or withdraw one's own."""

    type = "ardri.decline_advance"
    caption = Text("Écarter la proposition", "Drop the proposal")

    character: CharacterId

    def decide(self, table: Table, dice: Dice) -> Decision:
        proposal = table.memory(self.character, Memory).proposal
        if proposal is None:
            raise NO_PROPOSAL()
        yield ProposalClosed(character=self.character, proposal=proposal.id, dropped=True)
        return None
