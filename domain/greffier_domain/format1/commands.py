"""How the core's commands were decided before each version of the core. Amendments have a file of their own."""

from dataclasses import replace

from greffier_domain.commands.characters import CharacterUpdated, MakingCharacters, UpdateCharacter
from greffier_domain.commands.configuration import Configure, CreateCampaign
from greffier_domain.commands.disputes import Reveal
from greffier_domain.commands.free_text import FreeText
from greffier_domain.commands.membership import LinkRenewed, Removal, RenewLink
from greffier_domain.commands.privacy import AboutWords
from greffier_domain.commands.requests import RequestRoll
from greffier_domain.commands.rewording import Rewriter
from greffier_domain.commands.sheets import WritingSheets
from greffier_domain.commands.turn_order import RollTurns
from greffier_domain.commands.turns import PassTurn, Stepping
from greffier_domain.creation import Creation
from greffier_domain.dice import Dice
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import History
from greffier_domain.rules import Decision
from greffier_domain.state import Caution, Sheet
from greffier_domain.support.merge import Json
from greffier_domain.table import Table


class SecretCharacterWasOnStage(MakingCharacters):
    before_core = 2

    def is_offstage(self, table: Table) -> bool:
        return bool(self.offstage)


class NullOwnerChangedNothing(UpdateCharacter):
    before_core = 2

    def changes(self, table: Table) -> CharacterUpdated:
        return super().changes(table).but(unowned=None)


class CreationStepsGaveNoWarning(WritingSheets):
    before_core = 2

    def left_undone(self, sheet: Sheet, creation: Creation) -> list[Caution]:
        return []


class FirstAnswerClosedTheRequest(RequestRoll):
    before_core = 2

    def players_asked(self, table: Table) -> None:
        return None


class EveryCharacterHadBudgets(WritingSheets):
    before_core = 4

    def has_budgets(self, table: Table, character: str) -> bool:
        return True


class UpdateGaveNoPublicNames(UpdateCharacter):
    before_core = 4

    def decide(self, table: Table, dice: Dice) -> Decision:
        yield self.changes(table)
        return None


class SecretNotationWasRemembered(RollTurns):
    before_core = 4

    def may_remember_notation(self, table: Table) -> bool:
        return True


class PassingAlwaysNeededTheTurn(PassTurn):
    before_core = 4

    def decide(self, table: Table, dice: Dice) -> Decision:
        self.require_the_turn(table)
        return (yield from super().decide(table, dice))


class _WithoutOptionsOrAmounts(FreeText):
    def _args(self, command_type: str, args: Json, new: Rewriter) -> Json:
        new = replace(new, in_amounts=False)
        if command_type in (CreateCampaign.type, Configure.type):
            return dict(new.value(self._entry.games.command(command_type), args))
        return super()._args(command_type, args, new)


class MaskMissedOptionsAndAmounts(AboutWords):
    before_core = 4

    def free_text(self, entry: Entry, history: History) -> FreeText:
        return _WithoutOptionsOrAmounts(entry, history)


class RemovalKeptTheInvites(Removal):
    before_core = 5

    def renews(self, table: Table) -> bool:
        return bool(self.renew_invites)


class FallenKeptTheirTurn(Stepping):
    before_core = 6

    def is_out(self, table: Table, character: str) -> bool:
        return False


class NewLinkLeftNoTrace(RenewLink):
    before_core = 7

    def renewal(self, table: Table) -> LinkRenewed:
        return LinkRenewed(member=self.member)


class RevealCountedNothing(Reveal):
    before_core = 7

    def hidden_rolls(self, table: Table, target: Entry) -> None:
        return None
