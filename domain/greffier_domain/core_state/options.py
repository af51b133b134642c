"""The options that every campaign has, whatever its games."""

from typing import Annotated

from greffier_domain import limits
from greffier_domain.text import Language
from greffier_domain.values import Between, Flag, Value


class CampaignOptions(Value):
    """A new option is None until it is set, so that what is already stored reads as it did."""

    entered_dice: Flag = False
    locked_sheets: Flag = False
    permalinks: Flag = False
    approved_sheets: Flag | None = None
    marked_conflicts: Flag | None = None
    turn_hours: Annotated[int, Between(1, limits.TURN_HOURS)] | None = None
    language: Language = "fr"
