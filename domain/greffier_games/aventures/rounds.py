"""Initiatives: a combat runs on the scene, in rounds."""

from collections.abc import Iterator
from typing import Annotated

from greffier_domain.dice import Dice
from greffier_domain.entry_parts import Place, Ranking
from greffier_domain.events import SheetEvent, StagedEvent
from greffier_domain.refusals import Refusal
from greffier_domain.rules import Command, Decision, Result
from greffier_domain.state import Caution
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_domain.values import GROUP_SIZE, LIST_ITEMS, Between, CharacterId, Context, Items, Overt
from greffier_games.aventures.combat import (
    ALREADY_ATTACKED,
    IN_COMBAT,
    Characters,
    Combat,
    CombatEvent,
    Scene,
    combat_of,
    count_turn,
    fighters_of,
    take_turn,
    undealt,
)
from greffier_games.aventures.health import require_conscious
from greffier_games.aventures.sheet import Sheet

NOT_OFFERED = Refusal(
    "initiative_not_offered",
    Text("Le MJ n’a pas laissé ce choix aux joueurs.", "The GM has not left this choice to the players."),
)
ALREADY_FIRST = Refusal("already_first", Text("{name} a déjà l’initiative.", "{name} already has the initiative."))


_FIRST = Ranking(same("Initiative"), lambda seen: map(Place, seen.get("initiative", ())))


class _Initiative(Command):
    role = "gm"

    initiative: Overt[Items[CharacterId]] = ()

    def first(self, table: Table) -> tuple[str, ...]:
        for character in self.initiative:
            table.sheet(character, Sheet)
        return tuple(dict.fromkeys(self.initiative))


class Round(Result):
    text = Text("Tour {round}", "Round {round}")

    round: Overt[int]


class CombatStarted(StagedEvent[Scene]):
    text = Text("Le combat commence[, initiative : {initiative}]", "The combat begins[, initiative: {initiative}]")
    shown_as = (Text("Le combat commence", "The combat begins"), _FIRST)

    combat: Overt[Context[str]]
    initiative: Characters
    bystanders: Overt[tuple[CharacterId, ...] | None] = None

    def apply(self, scene: Scene) -> Scene:
        combat = Combat(id=self.combat, round_id=self.combat, initiative=self.initiative, bystanders=self.bystanders)
        return scene.but(combat=combat)


class StartCombat(_Initiative):
    """Open the first round. Those in `initiative` act first; then anyone may, in any order."""

    type = "aventures.start_combat"
    caption = Text("Commencer un combat", "Start a combat")
    returns = Round

    bystanders: Overt[Items[CharacterId]] = ()

    def decide(self, table: Table, dice: Dice) -> Decision:
        if table.scene(Scene).combat:
            raise IN_COMBAT()
        first = self.first(table)
        aside = tuple(each for each in dict.fromkeys(self.bystanders) if table.character(each) and each not in first)
        yield CombatStarted(
            scene=table.scene_id, combat=table.new_id("combat"), initiative=first, bystanders=aside or None
        )
        return Round(round=1)


class RoundStarted(StagedEvent[Scene]):
    text = Text("Le combat continue[, initiative : {initiative}]", "The combat goes on[, initiative: {initiative}]")
    shown_as = (Text("Le combat continue", "The combat goes on"), _FIRST)

    combat: Overt[Context[str]]
    round_id: Overt[Context[str]]
    initiative: Characters

    def apply(self, scene: Scene) -> Scene:
        was = scene.combat
        fresh = {"round_id": self.round_id, "initiative": self.initiative, "acted": (), "attacked": (), "offered": None}
        return Scene(combat=was and was.but(round=was.round + 1, **fresh))


class NextRound(_Initiative):
    """Begin the next round. An attack whose damage was not dealt lapses."""

    type = "aventures.next_round"
    caption = Text("Tour suivant", "Next round")
    returns = Round

    def decide(self, table: Table, dice: Dice) -> Decision:
        combat = combat_of(table)
        for character in sorted(fighters_of(table)):  # Not by name, which an erasure changes.
            yield from count_turn(table, character, combat)
        yield RoundStarted(
            scene=table.scene_id, combat=combat.id, round_id=table.new_id("round"), initiative=self.first(table)
        )
        return Round(round=combat.round + 1)

    def cuts_short(self, table: Table) -> Iterator[Caution]:
        return undealt(table)


class InitiativeGiven(CombatEvent):
    text = Text("L’initiative change de mains[ : {initiative}]", "The initiative changes hands[: {initiative}]")
    shown_as = (Text("L’initiative change de mains", "The initiative changes hands"), _FIRST)

    round_id: Overt[Context[str]]
    initiative: Characters

    def change(self, combat: Combat) -> Combat:
        return combat.but(initiative=self.initiative, offered=None)


class GiveInitiative(_Initiative):
    """Say who acts next in this round, such as an enemy between two characters. An empty list frees everyone."""

    type = "aventures.give_initiative"
    caption = Text("Donner l’initiative", "Give the initiative")

    def decide(self, table: Table, dice: Dice) -> Decision:
        yield InitiativeGiven(scene=table.scene_id, round_id=combat_of(table).round_id, initiative=self.first(table))
        return None


class InitiativeOffered(CombatEvent):
    text = Text(
        "Aux joueurs de désigner qui agit en premier ({count} {count:personnage|personnages})",
        "The players choose who acts first ({count} {count:character|characters})",
    )

    round_id: Overt[Context[str]]
    count: Overt[int]

    def change(self, combat: Combat) -> Combat:
        return combat.but(offered=self.count)


class OfferInitiative(Command):
    """Let the players choose which of their characters act before the enemies in this round."""

    type = "aventures.offer_initiative"
    caption = Text("Laisser l’initiative aux joueurs", "Let the players choose who starts")
    role = "gm"

    count: Overt[Annotated[int, Between(1, GROUP_SIZE)]] = 1

    def decide(self, table: Table, dice: Dice) -> Decision:
        yield InitiativeOffered(scene=table.scene_id, round_id=combat_of(table).round_id, count=self.count)
        return None


class InitiativeTaken(CombatEvent):
    text = Text("{character} prend l’initiative", "{character} takes the initiative")

    round_id: Overt[Context[str]]
    character: CharacterId

    def change(self, combat: Combat) -> Combat:
        initiative = (*combat.initiative, self.character)[-LIST_ITEMS:]
        return combat.joined_by(self.character).but(initiative=initiative, offered=(combat.offered or 1) - 1 or None)


class TakeInitiative(Command):
    """Be one of those who act first, when the GM has left that to the players."""

    type = "aventures.take_initiative"
    caption = Text("Prendre l’initiative", "Take the initiative")

    character: CharacterId

    def decide(self, table: Table, dice: Dice) -> Decision:
        combat = combat_of(table)
        if not combat.offered:
            raise NOT_OFFERED()
        if self.character in combat.initiative:
            raise ALREADY_FIRST(name=table.name(self.character))
        require_conscious(table, self.character)
        yield InitiativeTaken(scene=table.scene_id, round_id=combat.round_id, character=self.character)
        return None


class TurnPassed(SheetEvent[Sheet]):
    text = Text("{character} n’attaque pas ce tour-ci", "{character} does not attack this round")


class Pass(Command):
    """Do without this round's attack, so that nobody waits for it."""

    type = "aventures.pass"
    caption = Text("Passer son tour", "Pass")

    character: CharacterId

    def decide(self, table: Table, dice: Dice) -> Decision:
        combat = combat_of(table)
        if self.character in combat.attacked:
            raise ALREADY_ATTACKED(name=table.name(self.character))
        table.sheet(self.character, Sheet)
        yield from take_turn(table, self.character, attack=True)
        yield TurnPassed(character=self.character)
        yield from count_turn(table, self.character, combat)
        return None


class CombatEnded(StagedEvent[Scene]):
    text = Text("Le combat prend fin", "The combat ends")

    combat: Overt[Context[str]]

    def apply(self, scene: Scene) -> Scene:
        return Scene()


class EndCombat(Command):
    """End the combat. Postures stay as they are."""

    type = "aventures.end_combat"
    caption = Text("Terminer le combat", "End the combat")
    role = "gm"

    def decide(self, table: Table, dice: Dice) -> Decision:
        yield CombatEnded(scene=table.scene_id, combat=combat_of(table).id)
        return None

    def cuts_short(self, table: Table) -> Iterator[Caution]:
        return undealt(table)
