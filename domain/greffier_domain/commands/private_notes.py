"""A character's two private notes: one for staff alone, and one for its player and staff."""

from collections.abc import Sequence
from typing import Literal

from greffier_domain.core_state.personal import PlayerNote, PrivateNotes
from greffier_domain.dice import Dice
from greffier_domain.events import CharacterEvent
from greffier_domain.journal.deciding import BLIND
from greffier_domain.refusals import NOT_YOURS, Refusal
from greffier_domain.rules import Command, Decision
from greffier_domain.state import CharacterState, Sight
from greffier_domain.support.merge import Json
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import CharacterId, MemberId, Overt, Prose

Readers = Literal["gm", "owner"]

GM_NOTE = Refusal("gm_only", Text("Seul le MJ écrit les notes du MJ.", "Only a GM writes the GM’s notes."), "forbidden")
SAME_READERS = Refusal(
    "same_readers",
    Text(
        "Une note garde sa fiche et ses lecteurs. Annulez-la, puis écrivez-en une autre.",
        "A note keeps its sheet and its readers. Undo it, and write another.",
    ),
)


class _Noted(CharacterEvent):
    note: Overt[str]
    """Overt, since a player reads their note even on a hidden sheet. The entry's own sight keeps others out."""
    cleared: Overt[bool | None] = None

    def apply(self, notes: PrivateNotes) -> PrivateNotes:
        raise NotImplementedError

    def evolve(self, state: CharacterState) -> CharacterState:
        notes = self.apply(state.private_notes or PrivateNotes())
        return state.but(private_notes=notes if notes.gm or notes.owner else None)


class GmNoteWritten(_Noted):
    text = Text(
        "{character} — note du MJ[ : {note}][{cleared:?} effacée]",
        "{character} — GM’s note[: {note}][{cleared:?} cleared]",
    )

    def apply(self, notes: PrivateNotes) -> PrivateNotes:
        return notes.but(gm=self.note or None)


class PlayerNoteWritten(_Noted):
    text = Text(
        "{character} — note privée[ : {note}][{cleared:?} effacée]",
        "{character} — private note[: {note}][{cleared:?} cleared]",
    )

    member: MemberId | None = None

    def apply(self, notes: PrivateNotes) -> PrivateNotes:
        return notes.but(owner=PlayerNote(text=self.note, member=self.member) if self.note else None)


class WritePrivateNote(Command):
    """Replace a character's note for the GMs, or the one for its player and the GMs. An empty text removes it."""

    type = "character.note"
    caption = Text("Écrire une note privée", "Write a private note")
    revealable = False

    character: CharacterId
    readers: Overt[Readers]
    text: Overt[Prose]

    def actors(self) -> Sequence[str]:
        return ()

    def authorise(self, table: Table) -> None:
        if table.by_staff:
            return
        if table.character(self.character).keeper != table.member:
            raise NOT_YOURS(name=table.name(self.character))
        if self.readers == "gm":
            raise GM_NOTE().at("readers")

    def inherits(self, table: Table) -> Sight:
        if (reader := self._reader(table)) is None:
            return BLIND
        return Sight(visibility="private", audience=table.member, to=None if reader == table.member else (reader,))

    def premise(self, table: Table) -> object:
        """No amendment may carry a note over to another player."""
        return self._reader(table)

    @classmethod
    def corrected(cls, args: Json, changes: Json) -> Json:
        """A correction is seen by whoever saw the note, so it cannot be about anyone else's."""
        for name in ("character", "readers"):
            if changes.get(name, args[name]) != args[name]:
                raise SAME_READERS().at(name)
        return super().corrected(args, changes)

    def decide(self, table: Table, dice: Dice) -> Decision:
        reader, cleared = self._reader(table), not self.text or None
        if self.readers == "gm":
            yield GmNoteWritten(character=self.character, note=self.text, cleared=cleared)
        else:
            yield PlayerNoteWritten(character=self.character, note=self.text, cleared=cleared, member=reader)
        return None

    def _reader(self, table: Table) -> str | None:
        """The one member who reads it without being staff."""
        keeper, register = table.character(self.character).keeper, table.register
        return (
            keeper if self.readers == "owner" and keeper in register.members and not register.is_staff(keeper) else None
        )
