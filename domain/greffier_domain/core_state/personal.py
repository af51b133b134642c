"""What ties a character to members other than by ownership: its private notes, and a loan."""

from greffier_domain.values import Value


class PlayerNote(Value):
    text: str
    member: str | None = None
    """The player for whom it was written. None until the character has one."""


class PrivateNotes(Value):
    gm: str | None = None
    owner: PlayerNote | None = None

    def handed_to(self, member: str) -> "PrivateNotes":
        """A note that awaited a player gets this one. Any other stays with the player for whom it was written."""
        return self.but(owner=self.owner.but(member=member)) if self.owner and not self.owner.member else self


class Loan(Value):
    by: str
    back_to: str | None = None
    """Its owner before the loan, if it had one."""
