"""What the commands that open a store have in common."""

import sys
from typing import Any

from pydantic import ValidationError

from greffier_server.cli.shared import Failure
from greffier_server.settings import Settings
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.engine.damage import Damaged
from greffier_server.storage.engine.database import Database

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


def base_url(settings: Settings) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
    return settings.public_url or f"http://{f'[{host}]' if ':' in host else host}:{settings.port}"


def served_at(settings: Settings, database: Database) -> str:
    """Where this store was last served, unless a flag or a variable says otherwise."""
    is_stated = settings.model_fields_set & {"host", "port", "public_url"}
    return (None if is_stated else database.settings().get(SERVED_AT)) or base_url(settings)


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
