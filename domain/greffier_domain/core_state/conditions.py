"""A condition on a character of any game, such as "Stunned". No rule reads it, unless it is `ruled`."""

from greffier_domain.values import Overt, Value, fold


class Condition(Value):
    id: Overt[str]
    """Its name is free text and may be erased, so events go by this."""
    name: Overt[str]
    rounds: Overt[int | None] = None
    """How many more of its character's turns it lasts. None until it is cleared."""
    ruled: Overt[bool | None] = None
    """Its game's rules gave it its name, which is then no free text."""

    def is_called(self, name: str) -> bool:
        return fold(self.name) == fold(name)
