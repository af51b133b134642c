"""Sheets that staff approve before they fight: the `approved_sheets` option."""

from collections.abc import Collection

from greffier_domain.core_state.approval import Approval
from greffier_domain.dice import Dice
from greffier_domain.events import CharacterEvent
from greffier_domain.refusals import Refusal, malformed
from greffier_domain.rules import Command, Decision, Events, approves_sheets
from greffier_domain.state import CharacterState, Sheet
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import CharacterId, Id, Overt, Reason

NO_APPROVAL = Refusal(
    "approval_off",
    Text(
        "Dans cette campagne, les fiches ne passent pas par le staff.",
        "In this campaign sheets do not go through staff.",
    ),
)
ALREADY_APPROVED = Refusal(
    "already_approved", Text("La fiche « {name} » est déjà validée.", "{name}’s sheet is already approved.")
)
EDITED_SINCE = Refusal(
    "edited_since",
    Text(
        "La fiche « {name} » vient d’être modifiée. Relisez-la avant de la valider.",
        "{name}’s sheet has just been edited. Read it again before you approve it.",
    ),
)
UNREAD = malformed(
    "missing_field",
    "indiquez la version de la fiche que vous avez lue, qui est sa valeur « review.submission ».",
    "name the version of the sheet that you have read, which is its “review.submission”.",
)


class SheetSubmitted(CharacterEvent):
    text = Text("la fiche « {character} » attend sa validation", "{character}’s sheet awaits approval")

    submission: Overt[str]
    changed: tuple[str, ...] | None = None

    def evolve(self, state: CharacterState) -> CharacterState:
        earlier = state.review.changed if state.review else ()
        changed = None if earlier is None or self.changed is None else tuple(sorted({*earlier, *self.changed}))
        return state.but(review=Approval(status="submitted", submission=self.submission, changed=changed))


def submit(table: Table, character: str, before: Sheet | None = None) -> Events:
    """Submit a sheet for approval after a creation or an edit. What staff write on another's sheet needs none."""
    state = table.character(character)
    if not approves_sheets(table) or state.owner != table.member:
        return
    changed = state.sheet.fields_unlike(before) if before else None
    was_sent_back = state.review is not None and state.review.status == "sent_back"
    # Leaving a hidden sheet approved would tell that its values have not changed.
    if before is None or changed or was_sent_back or state.hidden:
        yield SheetSubmitted(character=character, submission=table.new_id("submission"), changed=changed)


class SheetApproved(CharacterEvent):
    text = Text("{author} valide la fiche « {character} »", "{author} approves {character}’s sheet")

    submission: Overt[str | None] = None

    def evolve(self, state: CharacterState) -> CharacterState:
        return state.but(review=None)


class _Verdict(Command):
    role = "gm"

    character: CharacterId

    def review(self, table: Table) -> Approval | None:
        if not approves_sheets(table):
            raise NO_APPROVAL()
        return table.character(self.character).review


class Approve(_Verdict):
    """Let a sheet fight. `submission` names what staff have read, and its player must not have edited it since."""

    type = "character.approve"
    caption = Text("Valider la fiche", "Approve the sheet")

    submission: Overt[Id | None] = None

    def vet(self, table: Table, given: Collection[str]) -> None:
        """A sheet that was sent back after its approval has no submission, until its player edits it."""
        if self.submission is None and (review := self.review(table)) and review.submission:
            raise UNREAD().at("submission")

    def premise(self, table: Table) -> object:
        """The edited values that staff read. Those that only play has moved are not theirs to approve."""
        state = table.character(self.character)
        fields = state.review.changed if state.review else ()
        return {name: value for name, value in state.sheet if name != "notes" and (fields is None or name in fields)}

    def decide(self, table: Table, dice: Dice) -> Decision:
        if (review := self.review(table)) is None:
            raise ALREADY_APPROVED(name=table.name(self.character))
        if self.submission not in (None, review.submission):
            raise EDITED_SINCE(name=table.name(self.character))
        yield SheetApproved(character=self.character, submission=review.submission)
        return None


class SheetSentBack(CharacterEvent):
    text = Text(
        "{author} renvoie la fiche « {character} » pour correction : {reason}",
        "{author} sends {character}’s sheet back: {reason}",
    )

    reason: Overt[str]
    in_secret: bool | None = None
    """Everyone reads the state, so the reason then stays in the entry."""

    def evolve(self, state: CharacterState) -> CharacterState:
        review = state.review or Approval(status="sent_back", changed=())
        return state.but(review=review.but(status="sent_back", reason=None if self.in_secret else self.reason))


class SendBack(_Verdict):
    """Keep a sheet from fighting until its player has edited it, even one that was approved."""

    type = "character.send_back"
    caption = Text("Renvoyer la fiche", "Send the sheet back")

    reason: Overt[Reason]

    def decide(self, table: Table, dice: Dice) -> Decision:
        self.review(table)
        in_secret = table.act.visibility != "public" or None
        yield SheetSentBack(character=self.character, reason=self.reason, in_secret=in_secret)
        return None
