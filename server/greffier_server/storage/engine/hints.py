"""Short messages between the processes that share a store. Any of them may be lost."""

from collections.abc import Callable
from typing import Literal, NamedTuple


class Hint(NamedTuple):
    kind: Literal["moved", "who", "here", "gone"]
    """The journal has a new entry; who is online?; a member is online; a member has left."""
    campaign: str
    member: str = ""


class Hints:
    """This base class delivers nothing, which is all that SQLite can offer."""

    def __init__(self) -> None:
        self._subscribers: list[Callable[[str, Hint], None]] = []

    def subscribe(self, hear: Callable[[str, Hint], None]) -> None:
        """`hear` is called on the event loop, with an id of the sending process."""
        self._subscribers.append(hear)

    def send(self, hint: Hint) -> None:
        pass

    async def close(self) -> None:
        pass
