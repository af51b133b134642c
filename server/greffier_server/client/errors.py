"""All that the client raises."""

from typing import Literal

from greffier_domain.support.merge import Json

AlarmKind = Literal["command", "signature", "dice", "replaced", "stale", "log", "history"]

_ALARMS: dict[AlarmKind, str] = {
    "command": "the server recorded another command than the one that was sent",
    "signature": "the server rejected, left out or replaced this device's signature, or added a witness to its roll",
    "dice": "the server gave dice that do not follow from the seed that it had committed to, or from those entered",
    "replaced": "the server's log holds another entry than the one that it answered with",
    "stale": "the server turned a command down and wants other dice, and nothing in its log explains why",
    "log": "the server's log has an entry that does not hold",
    "history": "the server's log has lost an entry that this device saw",
}


class ClientError(Exception):
    pass


class BadLink(ClientError, ValueError):
    pass


class Refused(ClientError):
    """The server said no. `problem` is its whole answer."""

    def __init__(self, problem: Json) -> None:
        super().__init__(problem["detail"])
        self.problem = problem
        self.status: int = problem["status"]
        self.code: str = problem["code"]


class Unreachable(ClientError):
    """No answer came in time. A command may have been stored all the same: send it again with `command_id`."""

    command_id: str | None = None


class Alarm(ClientError):
    """The server did what an honest one never does. `evidence` is JSON: what was sent, and what came back."""

    def __init__(self, kind: AlarmKind, evidence: Json) -> None:
        self.kind, self.evidence = kind, {"alarm": kind, **evidence}
        super().__init__(self._told())

    def _told(self) -> str:
        entry, cause = self.evidence.get("entry", {}), self.evidence.get("cause")
        detail = f" (entry {entry.get('seq')}: {cause})" if cause else ""
        return f"{_ALARMS[self.kind]}{detail}: its host may be choosing the dice"


class HistoryChanged(Alarm):
    """The server no longer has an entry that was seen. This one has an honest cause too: a restored backup."""

    def __init__(self, lost: str, **evidence: object) -> None:
        """`lost` begins with the entry's seq."""
        super().__init__("history", {"lost": lost, **evidence})

    def _told(self) -> str:
        seq = self.evidence["lost"].partition(":")[0]
        return f"entry {seq} is no longer in the server's history: was a backup restored?"
