"""Requests to have a seat back, as stored: one named value for each campaign. It holds no name and no token."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

import orjson

from greffier_server.storage.engine.database import META, Database

SEAT_REQUESTS = "seat_requests:"
"""With a campaign's id, the name of its setting. Backups leave it out."""


@dataclass(frozen=True, slots=True)
class SeatRequest:
    id: str
    member: str
    code: str
    digest: str
    """Of the token that the asker will get."""
    replaces: str
    """The digest of the member's token when it was made."""
    invites: int
    """How many times they had been renewed by then."""
    origin: str
    """The same for all who ask from one network, and too short to say which."""
    until: float
    status: Literal["waiting", "accepting", "refused"] = "waiting"


class Held(NamedTuple):
    """A campaign's requests, the oldest first, and the text that they were read from."""

    requests: list[SeatRequest]
    text: str | None

    @classmethod
    def read(cls, text: str | None) -> Self:
        with suppress(ValueError, TypeError):  # If it is damaged, people ask again.
            return cls([SeatRequest(**each) for each in orjson.loads(text or "[]")], text)
        return cls([], text)


def load(database: Database, campaign: str) -> Held:
    return Held.read(database.find_setting(SEAT_REQUESTS + campaign))


def load_all(database: Database) -> dict[str, Held]:
    return {campaign: Held.read(text) for campaign, text in database.settings_under(SEAT_REQUESTS).items()}


def swap(database: Database, campaign: str, held: Held, requests: Sequence[SeatRequest]) -> None:
    """It does nothing if they have changed since `held` was read."""
    name, text = SEAT_REQUESTS + campaign, orjson.dumps(requests).decode()
    if held.text is None:
        database.query(f"INSERT INTO {META} VALUES (?, ?) ON CONFLICT DO NOTHING", (name, text), write=True)
    elif requests:
        database.query(f"UPDATE {META} SET value = ? WHERE name = ? AND value = ?", (text, name, held.text), write=True)
    else:
        database.query(f"DELETE FROM {META} WHERE name = ? AND value = ?", (name, held.text), write=True)


def keep_only(database: Database, campaign: str, members: Collection[str]) -> None:
    """Forget the requests for any other member's seat."""
    while True:
        held = load(database, campaign)
        if (kept := [each for each in held.requests if each.member in members]) == held.requests:
            return
        swap(database, campaign, held, kept)


def forget_expired(database: Database, stored: dict[str, Held], now: float) -> None:
    for campaign, held in stored.items():
        kept = [each for each in held.requests if now < each.until]
        if not kept or kept != held.requests:
            swap(database, campaign, held, kept)
