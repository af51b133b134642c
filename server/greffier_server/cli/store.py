"""What the commands that open a store have in common."""

import sys
from typing import Any

from pydantic import ValidationError

from greffier_server.cli.shared import Failure
from greffier_server.hosting.network import own_url
from greffier_server.hosting.running import Running
from greffier_server.settings import FIXED_ADDRESS, Settings
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.engine.damage import Damaged
from greffier_server.storage.engine.database import Database
from greffier_server.storage.engine.sqlite import SQLite

SERVED_AT = "served_at"


def read_settings(**flags: Any) -> Settings:
    """Flags first, then `GREFFIER_*` variables, then defaults."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        first = error.errors()[0]
        raise Failure(
            f"GREFFIER_{str(first['loc'][0]).upper()}: {first['msg'].removeprefix('Value error, ')}"
        ) from None


def served_at(settings: Settings, database: Database, *, for_the_host: bool = False) -> str:
    """Where this store is online or was last served, unless a flag or a variable says otherwise."""
    stated = settings.public_url or own_url(settings.host, settings.port)
    if settings.model_fields_set & {"host", "port", "public_url"}:
        return stated
    known = database.settings()
    if for_the_host:
        return known.get(SERVED_AT) or stated
    tunnel = Running(database.path).online_address() if isinstance(database, SQLite) else None
    return tunnel or known.get(FIXED_ADDRESS) or known.get(SERVED_AT) or stated


def journal_of(database: Database, campaign: str) -> Journal:
    """Pinned to its present head."""
    if campaign not in database.campaigns() and campaign not in database.search_campaigns():
        raise Failure(f"there is no campaign “{campaign}” in this database; “greffier campaigns” lists them")
    journal = Journal(database, campaign)
    return journal.until(journal.head())


def with_advice(damage: Damaged) -> str:
    return f"{damage}. “greffier check” says what to do."


def warn_of_damage(database: Database) -> None:
    if cause := database.evident_damage():
        print(f"greffier: {with_advice(Damaged('structure', cause))}", file=sys.stderr)
