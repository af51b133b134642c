"""All that the client raises."""

from greffier_domain.support.merge import Json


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


class HistoryChanged(ClientError):
    """The server no longer has the last entry seen, as happens when an older backup is restored."""
