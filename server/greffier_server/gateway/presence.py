"""Who is online at one table, on this process or another. It is not state, and is never stored."""

from collections import Counter

ANNOUNCE_SECONDS = 4
_FORGET_SECONDS = 3 * ANNOUNCE_SECONDS


class Presence:
    def __init__(self) -> None:
        self.here: Counter[str] = Counter()
        """Open sockets on this process, by member."""
        self._elsewhere: dict[tuple[str, str], float] = {}

    def online(self) -> list[str]:
        return sorted({*+self.here, *(member for _, member in self._elsewhere)})

    def heard(self, process: str, member: str, now: float) -> None:
        self._elsewhere[process, member] = now

    def left(self, process: str, member: str) -> None:
        self._elsewhere.pop((process, member), None)

    def forget_the_silent(self, now: float) -> None:
        """A process that was killed says no goodbye."""
        self._elsewhere = {key: then for key, then in self._elsewhere.items() if now - then < _FORGET_SECONDS}
