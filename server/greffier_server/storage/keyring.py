"""A campaign's secrets, which are stored beside the journal and never in it.

Tokens are kept as digests. Invites and dice seeds are not kept at all: they derive from one random secret. A seed
also derives from the random salt of the entry that commits to it, so no two are alike, even after a restore.
"""

import base64
import hashlib
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self, get_args
from uuid import UUID

import orjson
from eventsourcing.persistence import StoredEvent

from greffier_domain.aggregates.stream import stream_id
from greffier_domain.state import Role
from greffier_server.storage.database import SECRET_TOPIC, Database


def keyring_stream(campaign: str) -> UUID:
    return stream_id(campaign, "keyring")


def new_token() -> str:
    return secrets.token_urlsafe(24)


def digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


@dataclass(frozen=True, slots=True)
class Keyring:
    campaign: str
    secret: bytes
    holders: Mapping[str, str]
    """For the digest of each member's current token, that member."""

    @classmethod
    def new(cls, campaign: str) -> Self:
        return cls(campaign, secrets.token_bytes(32), {})

    @classmethod
    def load(cls, database: Database, campaign: str) -> Self | None:
        rows = [orjson.loads(row.state) for row in database.events.select_events(keyring_stream(campaign))]
        if not rows:
            return None
        digests = {member: hashed for row in rows[1:] for member, hashed in row.items()}
        return cls(campaign, bytes.fromhex(rows[0]["secret"]), {hashed: member for member, hashed in digests.items()})

    def secret_row(self) -> StoredEvent:
        state = orjson.dumps({"campaign": self.campaign, "secret": self.secret.hex()})
        return StoredEvent(keyring_stream(self.campaign), 0, SECRET_TOPIC, state)

    def granting(self, tokens: Mapping[str, str], seq: int) -> tuple[Self, StoredEvent]:
        """Give members new tokens, as of an entry. Their earlier ones stop working."""
        digests = {member: digest(token) for member, token in tokens.items()}
        holders = {hashed: member for hashed, member in self.holders.items() if member not in digests}
        holders |= {hashed: member for member, hashed in digests.items()}
        row = StoredEvent(keyring_stream(self.campaign), seq, "TokensGranted", orjson.dumps(digests))
        return replace(self, holders=holders), row

    def seed(self, member: str, salt: str) -> bytes:
        return self._derive("seed", member, salt)

    def invites(self, generation: int) -> dict[Role, str]:
        return {role: _encoded(self._derive("invite", role, str(generation))[:18]) for role in get_args(Role)}

    def joiner(self, invite: str, idempotency_key: str) -> tuple[str, str]:
        """The member id and token for a join, which are the same when it is sent again."""
        derived = self._derive("join", invite, idempotency_key)
        return derived[:8].hex(), _encoded(derived[8:])

    def _derive(self, *labels: str) -> bytes:
        return hashlib.blake2s("\n".join(labels).encode(errors="replace"), key=self.secret).digest()


def _encoded(raw: bytes) -> str:
    return base64.urlsafe_b64encode(raw).decode()
