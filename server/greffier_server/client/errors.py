"""All that the client raises."""

from typing import Literal

from greffier_domain.support.merge import Json

AlarmKind = Literal["command", "dice", "replaced", "stale"]

_ALARMS: dict[AlarmKind, str] = {
    "command": "the server recorded another command than the one that was sent",
    "dice": "the server gave dice that do not follow from the seed that it had committed to, or from those entered",
    "replaced": "the server's log holds another entry than the one that it answered with",
    "stale": "the server changed your dice seed, and nothing in its log explains why",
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
        super().__init__(f"{_ALARMS[kind]}: its host may be choosing the dice")
        self.kind, self.evidence = kind, {"alarm": kind, **evidence}


class HistoryChanged(ClientError):
    """The server no longer has the last entry seen, as happens when an older backup is restored."""
