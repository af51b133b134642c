"""What the server sends. Fields that are not named here, or that a later server adds, are attributes too."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from greffier_domain.support.merge import Json

Visibility = Literal["public", "private", "blind"]


class _Reply(BaseModel):
    model_config = ConfigDict(frozen=True, extra="allow")


class Member(_Reply):
    id: str
    name: str
    role: str
    sponsor: str | None = None


class Command(_Reply):
    id: str = ""
    type: str = ""
    args: Json = {}


class Die(_Reply):
    sides: int
    face: int
    purpose: str
    source: str
    from_seq: int | None = None
    marks: tuple[str, ...] | None = None


class Entry(_Reply):
    """One that is `hidden` from this member has a `seq` and a `hash`, and its other fields are empty."""

    seq: int
    hash: str
    hidden: bool = False
    at: datetime | None = None
    author: str = ""
    author_name: str = ""
    on_behalf_of: str | None = None
    command: Command = Command()
    visibility: Visibility | None = None
    dice: tuple[Die, ...] = ()
    events: list[Json] = []
    result: Json = {}
    result_then: Json | None = None
    """As first told, if amendments have changed `result` since."""
    text: str = ""
    rolls: list[Json] = []
    status: str = ""
    changed: tuple[int, ...] = ()
    reworded: bool = False
    revealed: bool = False
    undone_by: Json | None = None
    proof: Json | None = None
    next_commitment: str | None = None
    assurance: Literal["witnessed", "signed", "server", "entered"] | None = None
    signature: Json | None = None
    witness: Json | None = None

    @property
    def signed_with(self) -> str:
        """The value of its signature, or nothing."""
        return str(self.signature.get("value", "")) if self.signature else ""


class Option(_Reply):
    value: Any
    label: str


class Choice(_Reply):
    label: str
    command: Command
    needs: tuple[str, ...] = ()
    options: dict[str, tuple[Option, ...]] = {}
    may_add: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()


class Move(_Reply):
    id: str
    prompt: str
    since: int
    at: datetime
    choices: tuple[Choice, ...]
    character: str | None = None
    optional: bool = False
    seconds: int | None = None
    secret: bool = False
    """It is not to be shown to the rest of the table."""


class RosterFile(bytes):
    left_out: int = 0
    """How many characters are too secret for it, among those that the member knows of."""


class Imported(_Reply):
    characters: tuple[str, ...]
    warnings: tuple[str, ...]
    sheets: tuple[Json, ...] = ()
    updated: tuple[str, ...] = ()
    changes: tuple[Json, ...] = ()
    namesakes: tuple[str, ...] = ()
    questions: tuple[Json, ...] = ()
    seen: int | None = None
