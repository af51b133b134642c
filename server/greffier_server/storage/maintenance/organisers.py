"""Organisers, their keys, and whose each campaign is. All of it is in the store's settings. Every call blocks.

A campaign's `OWNER` setting is written in the transaction that stores it, and goes in the one that deletes it. A
campaign is the host's unless that setting names an organiser who is not revoked.
"""

import hmac
import re
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress

import orjson

from greffier_domain import limits
from greffier_domain.refusals import LIMIT_REACHED, Refusal
from greffier_domain.text import Text
from greffier_domain.values import Value
from greffier_server.storage.campaign.keyring import digest, new_token
from greffier_server.storage.engine.database import META, ORGANISER, OWNER, SET, Database, Statements
from greffier_server.storage.engine.slices import batched

BAD_KEY = Refusal(
    "bad_organiser_key",
    Text(
        "Ce lien d’organisateur ne fonctionne plus : l’hébergeur l’a révoqué ou remplacé. Les campagnes sont intactes, "
        "et leurs membres y jouent toujours. Demandez un nouveau lien à l’hébergeur.",
        "This organiser’s link no longer works: the host has revoked or replaced it. The campaigns are safe, and their "
        "members play on. Ask the host for a new link.",
    ),
    "unknown_user",
)
UNKNOWN_ORGANISER = Refusal(
    "unknown_organiser", Text("Cet organisateur n’existe pas ici.", "There is no such organiser here."), "missing"
)

KEY_PREFIX = "organiser-"
_ID = re.compile("[0-9a-f]{16}")
_REVOKED = "revoked"
"""It stays in an organiser's place, or mending the store from a backup would bring them back."""
_HOST = "host"
_NAMES_AT_ONCE = 500


class Organiser(Value):
    id: str
    name: str
    digest: str
    campaigns: int
    storage_mib: int
    candidates: tuple[str, ...] = ()
    """Every campaign of theirs, so that none has to be searched for, and some that were deleted since."""

    @property
    def text(self) -> str:
        return orjson.dumps(self.dump()).decode()


def add(database: Database, name: str, campaigns: int, storage_mib: int) -> tuple[Organiser, str]:
    """Gives their key, which is not kept."""
    if len(everyone(database)) >= limits.ORGANISERS:
        raise LIMIT_REACHED(limit=limits.ORGANISERS, what=Text("organisateurs", "organisers"))
    key = _new_key(organiser_id := secrets.token_hex(8))
    organiser = Organiser(id=organiser_id, name=name, digest=digest(key), campaigns=campaigns, storage_mib=storage_mib)
    database.remember(ORGANISER + organiser_id, organiser.text)
    return organiser, key


def find(database: Database, organiser_id: str) -> Organiser | None:
    return _read(database.find_setting(ORGANISER + organiser_id)) if _ID.fullmatch(organiser_id) else None


def holder_of(database: Database, key: str) -> Organiser | None:
    organiser = find(database, key.removeprefix(KEY_PREFIX).partition("-")[0])
    return organiser if organiser and hmac.compare_digest(organiser.digest, digest(key)) else None


def everyone(database: Database) -> list[Organiser]:
    found = filter(None, map(_read, database.settings_under(ORGANISER).values()))
    return sorted(found, key=lambda organiser: (organiser.name.casefold(), organiser.id))


def change(database: Database, organiser_id: str, **changes: object) -> Organiser:
    return _replace(database, organiser_id, lambda organiser: organiser.but(**changes).text).but(**changes)


def renew_key(database: Database, organiser_id: str) -> str:
    change(database, organiser_id, digest=digest(key := _new_key(organiser_id)))
    return key


def revoke(database: Database, organiser_id: str) -> None:
    _replace(database, organiser_id, lambda _: _REVOKED)


def owner_of(database: Database, campaign: str) -> Organiser | None:
    deed = database.find_setting(OWNER + campaign)
    return find(database, _owner_in(deed)) if deed else None


def owners(database: Database) -> dict[str, Organiser]:
    """By campaign."""
    deeds, known = database.settings_under(OWNER), {organiser.id: organiser for organiser in everyone(database)}
    return {campaign: owner for campaign, deed in deeds.items() if (owner := known.get(_owner_in(deed)))}


def deeds_of(database: Database, organiser: Organiser) -> dict[str, str]:
    """Their campaigns, each with a text that differs if it is deleted and imported again."""
    deeds: dict[str, str] = {}
    for names in batched((OWNER + campaign for campaign in organiser.candidates), _NAMES_AT_ONCE):
        rows = database.query(f"SELECT name, value FROM {META} WHERE name IN ({','.join('?' * len(names))})", names)
        deeds |= {name.removeprefix(OWNER): deed for name, deed in rows if _owner_in(deed) == organiser.id}
    return deeds


def hold(database: Database, execute: Statements, organiser_id: str) -> Organiser | None:
    """As they now are. No process can change them, or give them a campaign, until this transaction ends."""
    execute(f"UPDATE {META} SET value = value WHERE name = ?", (ORGANISER + organiser_id,))
    return find(database, organiser_id)


def give(execute: Statements, held: Organiser, kept: Sequence[str], new: Sequence[str]) -> None:
    execute(SET, (ORGANISER + held.id, held.but(candidates=tuple(sorted({*kept, *new}))).text))
    for campaign in new:
        execute(SET, (OWNER + campaign, f"{held.id} {secrets.token_hex(8)}"))


def give_to_the_host(execute: Statements, campaign: str) -> None:
    """In writing, or mending the store from a backup would bring back the owner of an earlier campaign with that id."""
    execute(SET, (OWNER + campaign, _HOST))


def give_back(database: Database, backup: Database, campaigns: Sequence[str], execute: Statements) -> None:
    """For the campaigns that a restore adds. An owner whom the store never knew comes too, and no limit stops them."""
    whose = {campaign: owner for campaign, owner in owners(backup).items() if campaign in campaigns}
    for owner in sorted({each.id: each for each in whose.values()}.values(), key=lambda each: each.id):
        is_new = execute(f"INSERT INTO {META} VALUES (?, ?) ON CONFLICT DO NOTHING", (ORGANISER + owner.id, owner.text))
        if held := owner if is_new else hold(database, execute, owner.id):
            give(execute, held, held.candidates, [campaign for campaign in whose if whose[campaign].id == owner.id])


def _new_key(organiser_id: str) -> str:
    return f"{KEY_PREFIX}{organiser_id}-{new_token()}"


def _owner_in(deed: str) -> str:
    return deed.partition(" ")[0]


def _read(text: str | None) -> Organiser | None:
    """One that is damaged counts as revoked."""
    with suppress(ValueError):
        return Organiser.load(orjson.loads(text or _REVOKED))
    return None


def _replace(database: Database, organiser_id: str, wanted: Callable[[Organiser], str]) -> Organiser:
    """It undoes nothing that another process changes meanwhile. Gives them as they were."""
    name, swap = ORGANISER + organiser_id, f"UPDATE {META} SET value = ? WHERE name = ? AND value = ?"
    while _ID.fullmatch(organiser_id) and (organiser := _read(stored := database.find_setting(name))):
        database.query(swap, (text := wanted(organiser), name, stored), write=True)
        if database.find_setting(name) == text:
            return organiser
    raise UNKNOWN_ORGANISER()
