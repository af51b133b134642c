"""Postures: when one may change. What each does is told with the rule that it bends."""

from collections.abc import Collection

from greffier_domain.dice import Dice
from greffier_domain.events import SheetEvent
from greffier_domain.refusals import Refusal
from greffier_domain.rules import Command, Decision
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import CharacterId, Context, Flag, Overt
from greffier_games.aventures.combat import Scene
from greffier_games.aventures.defence import has_a_hit_pending
from greffier_games.aventures.health import require_conscious
from greffier_games.aventures.memory import Memory
from greffier_games.aventures.sheet import Posture, Sheet

POSTURE_LOCKED = Refusal(
    "posture_locked",
    Text(
        "La posture ne change qu’en début de tour, et {name} a déjà agi. Le MJ peut passer outre (overrule).",
        "A posture changes only at the start of a turn, and {name} has acted. The GM may overrule this (overrule).",
    ),
    passing=True,
)
POSTURE_HELD = Refusal(
    "posture_locked",
    Text(
        "{name} garde sa posture tant qu’une attaque est en suspens. Le MJ peut passer outre (overrule).",
        "{name}’s posture holds while an attack is pending. The GM may overrule this (overrule).",
    ),
    passing=True,
)
NO_POSTURE_DIE = Refusal(
    "no_posture_die",
    Text(
        "Il faut un 3 ou un 4 au dé d’aventure pour changer la posture d’un adversaire.",
        "It takes a 3 or a 4 on an adventure die to change an opponent’s posture.",
    ),
)


class PostureChanged(SheetEvent[Sheet]):
    text = Text("{character} change de posture[ : {posture:word}]", "{character} changes posture[: {posture:word}]")

    posture: Posture

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.but(posture=self.posture)


class PostureDieSpent(SheetEvent[Sheet]):
    text = Text("{character} profite de son dé d’aventure", "{character} makes use of the adventure die")

    die: Overt[Context[str]]

    def remember(self, memory: Memory) -> Memory:
        return memory.without_posture_die()


class SetPosture(Command):
    """Take a posture. After a 3 or a 4 on an adventure die it may be done at once, or to an `opponent`."""

    type = "aventures.set_posture"
    caption = Text("Changer de posture", "Change posture")
    gm_args = frozenset({"overrule"})

    character: CharacterId
    posture: Posture
    opponent: Overt[CharacterId | None] = None
    overrule: Overt[Flag] = False

    def vet(self, table: Table, given: Collection[str]) -> None:
        """Not in `decide`, so that a posture stands if an earlier miss is later rerolled to a hit."""
        whose = self.opponent or self.character
        if not (self.overrule or self._die(table)) and self._lock(table, whose) is POSTURE_HELD:
            raise POSTURE_HELD(name=table.name(whose))

    def decide(self, table: Table, dice: Dice) -> Decision:
        whose, die = self.opponent or self.character, self._die(table)
        if not self.overrule:
            require_conscious(table, self.character)
            if (lock := self._lock(table, whose)) and die:
                yield PostureDieSpent(character=self.character, die=die)
            elif lock and lock is not POSTURE_HELD:
                raise lock(name=table.name(whose))
        table.sheet(whose, Sheet)
        yield PostureChanged(character=whose, posture=self.posture)
        return None

    def _die(self, table: Table) -> str | None:
        memory = table.memory(self.character, Memory)
        return None if table.is_kept_from_player(self.character, memory.posture_die_secret) else memory.posture_die

    def _lock(self, table: Table, whose: str) -> Refusal | None:
        """What only an adventure die gets past."""
        if whose != self.character:
            return NO_POSTURE_DIE
        if (combat := table.scene(Scene).combat) and whose in combat.acted:
            return POSTURE_LOCKED
        return POSTURE_HELD if has_a_hit_pending(table, whose) else None
