"""Initiatives: a combat runs on the scene, in rounds."""

from typing import Literal

from greffier_domain import state
from greffier_domain.dice import Dice
from greffier_domain.events import StagedEvent
from greffier_domain.refusals import Refusal
from greffier_domain.rules import Command, Decision, Events, Result
from greffier_domain.systems.aventures.sheet import Sheet
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import LIST_ITEMS, CharacterId, Items, Overt, Value

NO_COMBAT = Refusal("no_combat", Text("Aucun combat n’est en cours.", "No combat is under way."))
IN_COMBAT = Refusal(
    "in_combat", Text("Un combat est en cours : terminez-le d’abord.", "A combat is under way: end it first.")
)
NOT_YOUR_TURN = Refusal(
    "not_your_turn",
    Text(
        "L’initiative est à {first}. Le MJ peut passer outre (overrule).",
        "The initiative is with {first}. The GM may overrule this (overrule).",
    ),
)
ALREADY_ATTACKED = Refusal(
    "already_attacked",
    Text(
        "{name} a déjà attaqué pendant ce tour. Le MJ peut passer outre (overrule).",
        "{name} has already attacked in this round. The GM may overrule this (overrule).",
    ),
)

Characters = Overt[tuple[CharacterId, ...]]


class Combat(Value):
    id: Overt[str]
    round: Overt[int] = 1
    round_id: Overt[str]
    initiative: Characters = ()
    """Those who act before anyone else attacks."""
    acted: Characters = ()
    attacked: Characters = ()
    strat: Overt[Literal["asked", "granted", "denied"] | None] = None
    strat_minutes: Overt[int | None] = None


class Assault(Value):
    """An attack whose damage has not been dealt. Whether it hit is in the attacker's memory."""

    roll: Overt[str]
    character: CharacterId
    opponent: CharacterId


class Scene(state.Staged):
    combat: Overt[Combat | None] = None
    attacks: Overt[tuple[Assault, ...]] = ()


def combat_of(table: Table) -> Combat:
    combat = table.scene(Scene).combat
    if combat is None:
        raise NO_COMBAT()
    return combat


class CombatEvent(StagedEvent[Scene]):
    def change(self, combat: Combat) -> Combat:
        raise NotImplementedError

    def apply(self, scene: Scene) -> Scene:
        return scene.but(combat=scene.combat and self.change(scene.combat))


class TurnTaken(CombatEvent):
    round_id: Overt[str]
    character: CharacterId
    attack: Overt[bool]

    def change(self, combat: Combat) -> Combat:
        attacked = self._among(combat.attacked) if self.attack else combat.attacked
        return combat.but(acted=self._among(combat.acted), attacked=attacked)

    def _among(self, characters: tuple[str, ...]) -> tuple[str, ...]:
        return characters if self.character in characters else (*characters, self.character)[-LIST_ITEMS:]


def take_turn(table: Table, character: str, *, attack: bool = False) -> Events:
    if combat := table.scene(Scene).combat:
        yield TurnTaken(scene=table.scene_id, round_id=combat.round_id, character=character, attack=attack)


def require_turn(table: Table, character: str) -> None:
    combat = table.scene(Scene).combat
    if combat is None:
        return
    if character in combat.attacked:
        raise ALREADY_ATTACKED(name=table.name(character))
    first = [other for other in combat.initiative if other not in combat.acted and _is_standing(table, other)]
    if first and character not in combat.initiative:
        raise NOT_YOUR_TURN(first=[table.name(other) for other in first])


def _is_standing(table: Table, character: str) -> bool:
    # Everyone sees a fighter fall, so this is no secret of a hidden sheet.
    found = table.find_character(character)
    return isinstance(found, state.CharacterState) and isinstance(found.sheet, Sheet) and found.sheet.condition == "ok"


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

    combat: Overt[str]
    initiative: Characters

    def apply(self, scene: Scene) -> Scene:
        return scene.but(combat=Combat(id=self.combat, round_id=self.combat, initiative=self.initiative))


class StartCombat(_Initiative):
    """Open the first round. Those in `initiative` act first; then anyone may, in any order."""

    type = "aventures.start_combat"
    caption = Text("Commencer un combat", "Start a combat")
    returns = Round

    def decide(self, table: Table, dice: Dice) -> Decision:
        if table.scene(Scene).combat:
            raise IN_COMBAT()
        yield CombatStarted(scene=table.scene_id, combat=table.new_id("combat"), initiative=self.first(table))
        return Round(round=1)


class RoundStarted(StagedEvent[Scene]):
    text = Text("Le combat continue[, initiative : {initiative}]", "The combat goes on[, initiative: {initiative}]")

    combat: Overt[str]
    round_id: Overt[str]
    initiative: Characters

    def apply(self, scene: Scene) -> Scene:
        was = scene.combat
        fresh = {"round_id": self.round_id, "initiative": self.initiative, "acted": (), "attacked": ()}
        return Scene(combat=was and was.but(round=was.round + 1, **fresh))


class NextRound(_Initiative):
    """Begin the next round. An attack whose damage was not dealt lapses."""

    type = "aventures.next_round"
    caption = Text("Tour suivant", "Next round")
    returns = Round

    def decide(self, table: Table, dice: Dice) -> Decision:
        combat = combat_of(table)
        yield RoundStarted(
            scene=table.scene_id, combat=combat.id, round_id=table.new_id("round"), initiative=self.first(table)
        )
        return Round(round=combat.round + 1)


class InitiativeGiven(CombatEvent):
    text = Text("L’initiative change de mains[ : {initiative}]", "The initiative changes hands[: {initiative}]")

    round_id: Overt[str]
    initiative: Characters

    def change(self, combat: Combat) -> Combat:
        return combat.but(initiative=self.initiative)


class GiveInitiative(_Initiative):
    """Say who acts next in this round, such as an enemy between two characters. An empty list frees everyone."""

    type = "aventures.give_initiative"
    caption = Text("Donner l’initiative", "Give the initiative")

    def decide(self, table: Table, dice: Dice) -> Decision:
        yield InitiativeGiven(scene=table.scene_id, round_id=combat_of(table).round_id, initiative=self.first(table))
        return None


class CombatEnded(StagedEvent[Scene]):
    text = Text("Le combat prend fin", "The combat ends")

    combat: Overt[str]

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
