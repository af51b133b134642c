"""A campaign's secrets, which are stored beside the journal and never in it.

Tokens are kept as digests. Invites and dice seeds are not kept at all: they derive from one random secret. A seed
also derives from the random salt of the entry that commits to it, so no two are alike, even after a restore.
"""

import base64
import hashlib
import re
import secrets
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self, get_args

import orjson
from eventsourcing.persistence import StoredEvent

from greffier_domain.journal.world import World
from greffier_domain.state import Role
from greffier_domain.support import proof
from greffier_server.storage.campaign.lines import last_seq
from greffier_server.storage.engine.checksums import checked_row, passes
from greffier_server.storage.engine.damage import Damaged, naming_damage
from greffier_server.storage.engine.database import GRANT_TOPIC, SECRET_TOPIC, Database, keyring_stream

_KEY = re.compile("[0-9a-f]{64}")


def new_token() -> str:
    return secrets.token_urlsafe(24)


def digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Digested(str):
    """In place of a token that is to be granted, when only its digest is known."""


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
        """None if there is no such campaign."""
        with naming_damage(campaign, "keyring"):
            # The journal is looked at before and after, since the campaign may be founded or deleted meanwhile.
            existed = last_seq(database, campaign)
            stored = database.events.select_events(keyring_stream(campaign))
            if not stored and not (existed and last_seq(database, campaign)):
                return None
            if [row.topic for row in stored] != [SECRET_TOPIC] + [GRANT_TOPIC] * (len(stored) - 1):
                raise Damaged("keyring", "its secret, or a member's token, is missing", campaign)
            first, grants = orjson.loads(stored[0].state), map(_digests_in, stored[1:])
            digests = {member: hashed for grant in grants for member, hashed in grant.items()}
            if first["campaign"] != campaign or not all(map(_KEY.fullmatch, (first["secret"], *digests.values()))):
                raise Damaged("keyring", "it holds a malformed key", campaign)
        return cls(campaign, bytes.fromhex(first["secret"]), {hashed: member for member, hashed in digests.items()})

    def require_fits(self, world: World) -> None:
        """A secret that has changed would give dice that contradict their commitments."""
        gm = world.register.gms[0]
        commitment, salt = world.seeds[gm]
        if proof.commitment(self.seed(gm, salt)) != commitment:
            raise Damaged("keyring", "its secret does not give the seeds that the journal commits to", self.campaign)

    def secret_row(self) -> StoredEvent:
        state = orjson.dumps({"campaign": self.campaign, "secret": self.secret.hex()})
        return StoredEvent(keyring_stream(self.campaign), 0, SECRET_TOPIC, state)

    def rows(self) -> list[StoredEvent]:
        """All of it, as if every token had been given with the first entry."""
        digests = {member: hashed for hashed, member in self.holders.items()}
        return [self.secret_row(), _grant(self.campaign, 1, digests)]

    def granting(self, tokens: Mapping[str, str], seq: int) -> tuple[Self, StoredEvent]:
        """Give members new tokens, as of an entry. Their earlier ones stop working."""
        digests = {member: token if isinstance(token, Digested) else digest(token) for member, token in tokens.items()}
        holders = {hashed: member for hashed, member in self.holders.items() if member not in digests}
        holders |= {hashed: member for member, hashed in digests.items()}
        return replace(self, holders=holders), _grant(self.campaign, seq, digests)

    def seed(self, member: str, salt: str) -> bytes:
        return self._derive("seed", member, salt)

    def invites(self, generation: int) -> dict[Role, str]:
        return {role: _encoded(self._derive("invite", role, str(generation))[:18]) for role in get_args(Role)}

    def joiner(self, invite: str, idempotency_key: str) -> tuple[str, str]:
        """The member id and token for a join, which are the same when it is sent again."""
        derived = self._derive("join", invite, idempotency_key)
        return derived[:8].hex(), _encoded(derived[8:])

    def returner(self, member: str, key: str) -> str:
        """The token for whoever asks for a seat back with that key. It opens nothing until a GM grants it."""
        return _encoded(self._derive("return", digest(member), key)[:24])

    def origin(self, network: str) -> str:
        """Two bytes: they tell a few askers apart, and cannot be traced to an address."""
        return self._derive("origin", network)[:2].hex()

    def digest_of(self, member: str) -> str:
        """Empty for a member who has no token, as after an import."""
        return next((hashed for hashed, holder in self.holders.items() if holder == member), "")

    def _derive(self, *labels: str) -> bytes:
        return hashlib.blake2s("\n".join(labels).encode(errors="replace"), key=self.secret).digest()


def readable_holders(sources: Iterable[Database], campaign: str) -> dict[str, str]:
    """From each sound row of damaged keyrings. A later source overrides an earlier one."""
    digests: dict[str, str] = {}
    for source in sources:
        for row in source.events.select_events(keyring_stream(campaign), gt=0):
            with suppress(Damaged), naming_damage(campaign, "keyring"):
                digests |= {member: hashed for member, hashed in _digests_in(row).items() if _KEY.fullmatch(hashed)}
    return {hashed: member for member, hashed in digests.items()}


def _grant(campaign: str, seq: int, digests: Mapping[str, str]) -> StoredEvent:
    return checked_row(keyring_stream(campaign), seq, GRANT_TOPIC, {"tokens": digests})


def _digests_in(row: StoredEvent) -> dict[str, str]:
    """Before format 4, a row was the digests alone, with no checksum."""
    content = orjson.loads(row.state)
    if "crc" in content and not passes(row):
        raise Damaged("keyring", "a row fails its checksum")
    return dict(content["tokens"] if "crc" in content else content)


def _encoded(raw: bytes) -> str:
    return base64.urlsafe_b64encode(raw).decode()
