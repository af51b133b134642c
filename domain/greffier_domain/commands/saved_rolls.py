"""Rolls that a character keeps at hand. To play one, a client sends its notation and its name as an ordinary `roll`."""

from greffier_domain import limits
from greffier_domain.commands.sheets import require_readable
from greffier_domain.core_state.extras import SavedRoll
from greffier_domain.dice import Dice
from greffier_domain.events import CharacterEvent
from greffier_domain.notation import FreeRoll
from greffier_domain.refusals import LIMIT_REACHED, Refusal, Refused
from greffier_domain.rules import Command, Decision, Result
from greffier_domain.state import CharacterState
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import CharacterId, Id, Overt, Title

UNKNOWN_SAVED_ROLL = Refusal(
    "unknown_saved_roll",
    Text("Ce jet ne figure pas, ou plus, sur la fiche.", "This saved roll is not on the sheet, or no longer."),
    "missing",
)


class _AboutSavedRolls(Command):
    """A saved roll grants nothing, so a player keeps theirs even while sheets are locked."""

    character: CharacterId

    def authorise(self, table: Table) -> None:
        super().authorise(table)
        require_readable(table, self.character, self.type)

    def find(self, table: Table, saved_roll: str) -> SavedRoll:
        for each in table.character(self.character).saved_rolls or ():
            if each.id == saved_roll:
                return each
        raise UNKNOWN_SAVED_ROLL().at("saved_roll")


class RollSaved(CharacterEvent):
    text = Text(
        "{author} enregistre un jet pour {character}[ : {name} ({notation})]",
        "{author} saves a roll for {character}[: {name} ({notation})]",
    )

    saved_roll: Overt[str]
    name: str
    notation: str

    def evolve(self, state: CharacterState) -> CharacterState:
        rolls = {each.id: each for each in state.saved_rolls or ()}
        rolls[self.saved_roll] = SavedRoll(id=self.saved_roll, name=self.name, notation=self.notation)
        return state.but(saved_rolls=tuple(rolls.values()))


class Saved(Result):
    saved_roll: Overt[str]


class SaveRoll(_AboutSavedRolls):
    """Keep a notation on a sheet under a name, which stands for its label. With `saved_roll`, replace that one."""

    type = "roll.save"
    caption = Text("Enregistrer un jet", "Save a roll")
    returns = Saved

    name: Title
    notation: FreeRoll
    saved_roll: Id | None = None

    def decide(self, table: Table, dice: Dice) -> Decision:
        if self.saved_roll:
            self.find(table, self.saved_roll)
        elif len(table.character(self.character).saved_rolls or ()) >= limits.SAVED_ROLLS:
            what = Text("jets enregistrés par personnage", "saved rolls for one character")
            raise LIMIT_REACHED(limit=limits.SAVED_ROLLS, what=what)
        try:
            notation = table.notation(self.notation, self.character).formula
        except Refused as refused:
            raise refused.at("notation") from None
        saved_roll = self.saved_roll or table.new_id("saved roll")
        yield RollSaved(character=self.character, saved_roll=saved_roll, name=self.name, notation=notation)
        return Saved(saved_roll=saved_roll)


class RollForgotten(CharacterEvent):
    text = Text(
        "{author} retire un jet de la fiche « {character} »[ : {name}]",
        "{author} removes a saved roll from {character}’s sheet[: {name}]",
    )

    saved_roll: Overt[str]
    name: str

    def evolve(self, state: CharacterState) -> CharacterState:
        left = tuple(each for each in state.saved_rolls or () if each.id != self.saved_roll)
        return state.but(saved_rolls=left or None)


class ForgetRoll(_AboutSavedRolls):
    """Take a saved roll off a sheet."""

    type = "roll.forget"
    caption = Text("Retirer un jet enregistré", "Remove a saved roll")

    saved_roll: Id

    def decide(self, table: Table, dice: Dice) -> Decision:
        name = self.find(table, self.saved_roll).name
        yield RollForgotten(character=self.character, saved_roll=self.saved_roll, name=name)
        return None
