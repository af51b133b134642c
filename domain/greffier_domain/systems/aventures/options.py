"""The rulings on which a table may differ from us."""

from typing import Annotated, Literal

from greffier_domain import state
from greffier_domain.values import Between, Flag

SHARED_DICE = 4
DiceHeld = Annotated[int, Between(0, SHARED_DICE)]


class Options(state.Options):
    adventure_dice: DiceHeld = SHARED_DICE
    """How many of the four the players hold when the campaign begins."""
    focus_discount: Annotated[int, Between(0, 3)] = 1
    open_defence: Flag = False
    armour_rule: Literal["subtracts", "wears", "ignored"] = "subtracts"
