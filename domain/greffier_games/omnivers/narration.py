"""Réaction de l'Omnivers: the GM tells what it is, and it never kills a player character."""

from collections.abc import Collection, Sequence
from typing import Annotated, Literal

from greffier_domain.dice import Dice
from greffier_domain.events import SharedEvent, SheetEvent
from greffier_domain.refusals import MISSING_FIELD, Refusal
from greffier_domain.rules import Command, Decision, Events, refuse_idle, retire
from greffier_domain.state import Sheet as AnySheet
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import CharacterId, Folded, Id, Overt, Prose
from greffier_games.omnivers.quintessence import Intensity, Quintessence, Reaction
from greffier_games.omnivers.sheet import Sheet, Wound

NOTHING_TO_NARRATE = Refusal(
    "no_such_reaction",
    Text("Cette réaction n’attend pas d’être racontée.", "No such reaction is waiting to be narrated."),
)
NEVER_A_PLAYER_CHARACTER = Refusal(
    "reaction_kills_no_player_character",
    Text(
        "{name} est un PJ : une réaction de l’Omnivers ne peut pas causer sa mort.",
        "{name} is a player character, whom a reaction of the Omnivers never kills.",
    ),
)


class ReactionNarrated(SharedEvent[Quintessence]):
    text = Text(
        "Réaction de l’Omnivers ({intensity:word})[ : {story}]", "The Omnivers’ reaction ({intensity:word})[: {story}]"
    )

    reaction: str
    intensity: Intensity
    story: str

    def apply(self, shared: Quintessence) -> Quintessence:
        return shared.but(reactions=tuple(waiting for waiting in shared.reactions if waiting.id != self.reaction))


class WoundSuffered(SheetEvent[Sheet]):
    text = Text("{character} subit une {wound:word}", "{character} suffers a {wound:word}")

    reaction: str
    wound: Overt[Wound]

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.but(wounds={**sheet.wounds, self.wound: sheet.wounds[self.wound] + 1})


class NpcKilled(SheetEvent[AnySheet]):
    text = Text("{character} y perd la vie", "{character} dies of it")

    reaction: str


class Narrate(Command):
    """Tell a reaction, by default the oldest. A `consequence` falls on `character`, or on whoever provoked it."""

    type = "omnivers.narrate"
    caption = Text("Raconter la réaction", "Narrate the reaction")
    role = "gm"

    reaction: Overt[Id | None] = None
    text: Overt[Prose] = ""
    consequence: Overt[Annotated[Literal["legere", "grave", "critique", "mort"], Folded] | None] = None
    character: Overt[CharacterId | None] = None

    def actors(self) -> Sequence[str]:
        """None, so that a player cannot be asked to narrate."""
        return ()

    def vet(self, table: Table, given: Collection[str]) -> None:
        if self.consequence is None:
            cause = Text("aucune conséquence ne lui est infligée", "no consequence falls on them")
            refuse_idle(given, ["character"], cause)

    def decide(self, table: Table, dice: Dice) -> Decision:
        waiting = table.shared(Quintessence).reactions
        reaction = next((found for found in waiting if self.reaction in (None, found.id)), None)
        if reaction is None:
            raise NOTHING_TO_NARRATE()
        yield ReactionNarrated(reaction=reaction.id, intensity=reaction.intensity, story=self.text)
        if self.consequence == "mort":
            yield from self._kill(table, dice, reaction)
        elif self.consequence:
            victim = self._victim(reaction)
            table.sheet(victim, Sheet)
            yield WoundSuffered(character=victim, reaction=reaction.id, wound=self.consequence)
        return None

    def _victim(self, reaction: Reaction) -> str:
        victim = self.character or reaction.character
        if victim is None:
            raise MISSING_FIELD().at("character")
        return victim

    def _kill(self, table: Table, dice: Dice, reaction: Reaction) -> Events:
        victim = self._victim(reaction)
        state = table.character(victim)
        if state.offered or (state.owner and not table.register.is_staff(state.owner)):
            raise NEVER_A_PLAYER_CHARACTER(name=state.name)
        yield NpcKilled(character=victim, reaction=reaction.id)
        yield from retire(table, victim)
