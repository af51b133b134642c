"""A condition on a character of any game, such as "Stunned". It is a reminder for the table, and no rule reads it."""

from greffier_domain.values import Overt, Value, fold


class Condition(Value):
    id: Overt[str]
    """Its name is free text and may be erased, so events go by this."""
    name: Overt[str]
    rounds: Overt[int | None] = None
    """How many more of its character's turns it lasts. None until it is cleared."""

    def is_called(self, name: str) -> bool:
        return fold(self.name) == fold(name)
