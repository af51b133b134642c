"""Lending a character for one session. The borrower is its `owner` meanwhile, and so its player in every rule."""

from collections.abc import Sequence

from greffier_domain.commands.membership import member_of
from greffier_domain.core_state.personal import Loan
from greffier_domain.dice import Dice
from greffier_domain.events import CharacterEvent
from greffier_domain.refusals import NOT_YOURS, Refusal
from greffier_domain.rules import Command, Decision, Events
from greffier_domain.state import CharacterState
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import CharacterId, MemberId

ALREADY_LENT = Refusal("already_lent", Text("{name} fait déjà l’objet d’un prêt.", "{name} is already on loan."))
NOT_LENT = Refusal("not_lent", Text("{name} ne fait l’objet d’aucun prêt.", "{name} is not on loan."))
NOT_A_BORROWER = Refusal(
    "not_a_borrower",
    Text("Un personnage ne se prête qu’à un autre joueur.", "A character can only be lent to another player."),
)
OFFSTAGE = Refusal(
    "offstage",
    Text(
        "{name} doit entrer en scène avant qu’on le prête.", "{name} must come on stage before anyone can borrow them."
    ),
)


class CharacterLent(CharacterEvent):
    text = Text(
        "{author} prête {character} à {owner} pour la séance", "{author} lends {character} to {owner} for the session"
    )

    owner: MemberId
    by: MemberId

    def evolve(self, state: CharacterState) -> CharacterState:
        return state.but(owner=self.owner, loan=Loan(by=self.by, back_to=state.owner))


class CharacterReturned(CharacterEvent):
    text = Text("Fin du prêt : {character}", "{character} is no longer on loan")

    owner: MemberId | None = None

    def evolve(self, state: CharacterState) -> CharacterState:
        return state.but(owner=self.owner, loan=None)


def end_loan(table: Table, character: str) -> Events:
    if loan := table.character(character).loan:
        yield CharacterReturned(character=character, owner=loan.back_to)


def end_loans(table: Table) -> Events:
    for character in [key for key, state in table.all(CharacterState) if state.loan]:
        yield from end_loan(table, character)


class _AboutALoan(Command):
    character: CharacterId

    def actors(self) -> Sequence[str]:
        return ()


class LendCharacter(_AboutALoan):
    """Let another player play a character until the current session ends or, if none is open, the next one."""

    type = "character.lend"
    caption = Text("Prêter pour la séance", "Lend for the session")

    member: MemberId

    def authorise(self, table: Table) -> None:
        if not table.by_staff and table.character(self.character).keeper != table.member:
            raise NOT_YOURS(name=table.name(self.character))

    def decide(self, table: Table, dice: Dice) -> Decision:
        character, borrower = table.character(self.character), member_of(table, self.member)
        if character.loan:
            raise ALREADY_LENT(name=table.name(self.character))
        # The end of the session would name it, and so be blind.
        if character.offstage:
            raise OFFSTAGE(name=table.name(self.character))
        if borrower.role != "player" or borrower.sponsor or self.member == character.owner:
            raise NOT_A_BORROWER().at("member")
        yield CharacterLent(character=self.character, owner=self.member, by=table.member)
        return None


class ReturnCharacter(_AboutALoan):
    """End a loan early: its player or a GM takes the character back, or the borrower gives it back."""

    type = "character.return"
    caption = Text("Mettre fin au prêt", "End the loan")

    def authorise(self, table: Table) -> None:
        if table.character(self.character).keeper != table.member:
            table.require_control(self.character)

    def decide(self, table: Table, dice: Dice) -> Decision:
        if not table.character(self.character).loan:
            raise NOT_LENT(name=table.name(self.character))
        yield from end_loan(table, self.character)
        return None
