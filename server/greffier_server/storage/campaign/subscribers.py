"""Where each member's notifications go, and what they have been told. It is in no journal, export or backup.

A member has one setting. It is only ever replaced by a process that has read it as it stands, so no lock is needed.
"""

import hashlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import orjson
from pydantic import ConfigDict

from greffier_domain.text import Language
from greffier_domain.values import Value
from greffier_server.storage.engine.database import META, Database

SUBSCRIBER = "push:"
"""With a campaign's id, a colon and a member's, the name of a setting."""
_ID_CHARS = 32


class _Stored(Value):
    model_config = ConfigDict(extra="ignore")  # A later release may share the store.


class Retry(_Stored):
    kind: str
    at: float
    attempts: int


class Subscription(_Stored):
    endpoint: str
    p256dh: str
    auth: str
    language: Language
    site: str | None = None
    """The public https address at which it was made."""
    retry: Retry | None = None

    @property
    def id(self) -> str:
        return hashlib.sha256(self.endpoint.encode()).hexdigest()[:16]


class Subscriber(_Stored):
    """Times are in seconds since 1970."""

    link: str
    """The digest of the token that subscribed. Nothing is sent once that token has stopped working."""
    subscriptions: tuple[Subscription, ...] = ()
    told: tuple[str, ...] = ()
    """The keys of the open waits that they have seen or been sent."""
    heard: int = 0
    """The same for rulings and reminders, which never close: the entry up to which they know of them."""
    active_at: float = 0
    sent_at: float = 0
    ignored: int = 0
    """Notifications since they were last active."""


class Held(NamedTuple):
    text: str
    subscriber: Subscriber | None
    """None if it cannot be read."""


def subscribed_campaigns(database: Database) -> dict[str, int]:
    """Each with its number of subscribers."""
    campaign = f"substr(name, {len(SUBSCRIBER) + 1}, {_ID_CHARS})"
    statement = f"SELECT {campaign}, count(*) FROM {META} WHERE name LIKE ? GROUP BY 1"
    return dict(database.query(statement, (f"{SUBSCRIBER}%",)))


@dataclass(frozen=True, slots=True)
class Subscribers:
    """Those of one campaign. Every call blocks."""

    database: Database
    campaign: str

    def read(self) -> dict[str, Held]:
        stored = self.database.settings_under(self._name(""))
        return {member: Held(text, _loaded(text)) for member, text in stored.items()}

    def swap(self, changes: Mapping[str, tuple[Held, Subscriber | None]]) -> set[str]:
        """Gives the members who were still as they had been read. Of several processes, one gets each."""
        with self.database.projecting(self.campaign) as execute:
            in_order = sorted(changes.items())  # Or two processes could each hold a row that the other waits for.
            return {member for member, (held, new) in in_order if execute(*self._swap(member, held.text, new))}

    def amend(self, member: str, change: Callable[[Subscriber | None], Subscriber | None]) -> None:
        """Durably. `change` is called until it has nothing left to change."""
        while True:
            text = self.database.find_setting(self._name(member))
            old = _loaded(text) if text else None
            if (new := change(old)) == old:
                return
            self.database.query(*self._swap(member, text, new), write=True)

    def drop(self, member: str) -> None:
        self.database.forget(self._name(member))

    def drop_all(self) -> None:
        self.database.query(f"DELETE FROM {META} WHERE name LIKE ?", (self._name("%"),), write=True)

    def _swap(self, member: str, old: str | None, new: Subscriber | None) -> tuple[str, tuple[str | None, ...]]:
        name = self._name(member)
        if not (new and new.subscriptions):
            return f"DELETE FROM {META} WHERE name = ? AND value = ?", (name, old)
        text = orjson.dumps(new.dump()).decode()
        if old is None:
            return f"INSERT INTO {META} VALUES (?, ?) ON CONFLICT DO NOTHING", (name, text)
        return f"UPDATE {META} SET value = ? WHERE name = ? AND value = ?", (text, name, old)

    def _name(self, member: str) -> str:
        return f"{SUBSCRIBER}{self.campaign}:{member}"


def _loaded(text: str) -> Subscriber | None:
    with suppress(ValueError):
        return Subscriber.load(orjson.loads(text))
    return None
