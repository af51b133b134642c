"""What a combat holds, and whose turn it is."""

from collections.abc import Iterator
from typing import Literal, Self

from greffier_domain import state
from greffier_domain.events import StagedEvent
from greffier_domain.fights import end_turn
from greffier_domain.moves import on_stage
from greffier_domain.refusals import Refusal
from greffier_domain.rules import Events
from greffier_domain.state import Caution, CharacterState
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import LIST_ITEMS, CharacterId, Context, Overt, Value
from greffier_games.aventures.memory import Blow, Memory
from greffier_games.aventures.sheet import Condition, Sheet

NO_COMBAT = Refusal("no_combat", Text("Aucun combat n’est en cours.", "No combat is under way."))
IN_COMBAT = Refusal(
    "in_combat",
    Text("Un combat est en cours : terminez-le d’abord.", "A combat is under way: end it first."),
    passing=True,
)
NOT_YOUR_TURN = Refusal(
    "not_your_turn",
    Text(
        "L’initiative est à {first}. Le MJ peut passer outre (overrule).",
        "The initiative is with {first}. The GM may overrule this (overrule).",
    ),
    passing=True,
)
ALREADY_ATTACKED = Refusal(
    "already_attacked",
    Text(
        "{name} a déjà attaqué pendant ce tour. Le MJ peut passer outre (overrule).",
        "{name} has already attacked in this round. The GM may overrule this (overrule).",
    ),
    passing=True,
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
    strat_over: Overt[bool | None] = None
    offered: Overt[int | None] = None
    """How many more characters the players may send first."""

    bystanders: Overt[tuple[CharacterId, ...] | None] = None
    """Those who stay out of it, until they act or are attacked."""

    def joined_by(self, character: str) -> Self:
        return self.but(bystanders=tuple(other for other in self.bystanders or () if other != character) or None)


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
    round_id: Overt[Context[str]]
    character: CharacterId
    attack: Overt[bool]

    def change(self, combat: Combat) -> Combat:
        attacked = self._among(combat.attacked) if self.attack else combat.attacked
        return combat.joined_by(self.character).but(acted=self._among(combat.acted), attacked=attacked)

    def _among(self, characters: tuple[str, ...]) -> tuple[str, ...]:
        return characters if self.character in characters else (*characters, self.character)[-LIST_ITEMS:]


def take_turn(table: Table, character: str, *, attack: bool = False) -> Events:
    if combat := table.scene(Scene).combat:
        yield TurnTaken(scene=table.scene_id, round_id=combat.round_id, character=character, attack=attack)


def count_turn(table: Table, character: str, before: Combat | None) -> Events:
    """A turn ends with its first attack or its pass, or else with the round. `before` is the combat until then."""
    if before and character not in before.attacked:
        yield from end_turn(table, character)


def fighters_of(table: Table) -> list[str]:
    combat, attacks = combat_of(table), table.scene(Scene).attacks
    involved = [*combat.initiative, *combat.acted, *(attack.opponent for attack in attacks)]
    return [each for each in on_stage(table, Sheet, involved) if each not in (combat.bystanders or ())]


def require_turn(table: Table, character: str) -> None:
    combat = table.scene(Scene).combat
    if combat is None:
        return
    if character in combat.attacked:
        raise ALREADY_ATTACKED(name=table.name(character))
    first = [other for other in combat.initiative if other not in combat.acted and is_standing(table, other)]
    if first and character not in combat.initiative:
        raise NOT_YOUR_TURN(first=[table.name(other) for other in first])


def _condition(table: Table, character: str) -> Condition | None:
    # Everyone sees a fighter fall, so this is no secret of a hidden sheet.
    found = table.find_character(character)
    return found.sheet.condition if found and isinstance(found.sheet, Sheet) else None


def is_standing(table: Table, character: str) -> bool:
    return _condition(table, character) == "ok"


def is_alive(table: Table, character: str) -> bool:
    return _condition(table, character) in ("ok", "coma")


def open_attacks(table: Table) -> Iterator[tuple[Assault, Blow]]:
    """The latest first. A hidden attacker's hit or miss is overt, so its memory is read without `table.memory`."""
    for assault in reversed(table.scene(Scene).attacks):
        attacker = table.find_character(assault.character)
        if isinstance(attacker, CharacterState) and isinstance(attacker.memory, Memory) and attacker.memory.blow:
            yield assault, attacker.memory.blow


def undealt(table: Table) -> Iterator[Caution]:
    """A secret attack is listed whether it hit or not, since that is the secret."""
    for assault, blow in open_attacks(table):
        if is_alive(table, assault.opponent) and (blow.sight.visibility != "public" or blow.stands):
            yield Caution(code="attack_undealt", values={"attacker": assault.character, "target": assault.opponent})


def unfinished(table: Table) -> Iterator[Caution]:
    if combat := table.scene(Scene).combat:
        yield Caution(code="combat_unfinished", values={"round": combat.round})
    yield from undealt(table)
