"""What may still follow from a character's rolls. It holds verdicts, so it stays out of the scene."""

from typing import Self

from greffier_domain import state
from greffier_domain.state import Sight
from greffier_domain.table import Table
from greffier_domain.values import Value


class OpenRoll(Value):
    """The latest d100, which an in extremis may still move."""

    id: str
    value: int
    target: int
    offensive: bool
    sight: Sight
    answers: str | None = None
    """For a defence, the attack's roll."""


class Blow(Value):
    """The latest attack, until its damage is dealt."""

    roll: str
    hit: bool
    weapon: str | None = None
    damage: int | str
    sight: Sight
    """That of the last roll to bear on it."""
    parried: bool | None = None
    percent: int | None = None
    """Of its damage, for a critical hit under a house rule."""

    @property
    def stands(self) -> bool:
        return self.hit and not self.parried


class Memory(state.Memory):
    roll: OpenRoll | None = None
    blow: Blow | None = None
    posture_die: str | None = None
    """An adventure die whose change of posture is still to be made."""
    posture_die_secret: Sight | None = None

    def without_posture_die(self) -> Self:
        return self.but(posture_die=None, posture_die_secret=None)

    def settling(self, attack: str) -> Self:
        """Damage or a defence has followed, so the rolls behind it can no longer move."""
        return self.but(roll=None) if self.roll and attack in (self.roll.id, self.roll.answers) else self


def sight_of(table: Table) -> Sight:
    visibility = table.act.visibility
    audience = table.member if visibility == "private" else None
    return Sight(visibility=visibility, audience=audience, to=table.act.to or None)
