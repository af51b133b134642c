"""Options and habits that the commands have in common."""

import sys
from collections.abc import Iterable, Iterator, Sequence, Sized
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Annotated, Any, TypeVar

import typer
from pydantic import ValidationError
from rich.console import Console
from rich.progress import track
from rich.table import Table
from rich.text import Text

from greffier_server.bootstrap import installed
from greffier_server.settings import Settings
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.engine.damage import Damaged
from greffier_server.storage.engine.database import Database

T = TypeVar("T")

SERVED_AT = "served_at"
_LONG_ENTRIES = 2_000
_UNWRAPPED = 10_000

DatabaseOption = Annotated[
    str | None,
    typer.Option(
        "--database",
        envvar="GREFFIER_DATABASE",
        metavar="PATH_OR_URL",
        help="A SQLite file or a postgresql:// URL. By default, a file in your data folder.",
    ),
]
LinkPortOption = Annotated[
    int | None,
    typer.Option(envvar="GREFFIER_PORT", help="The port in the link. By default, where this store was last served."),
]
CampaignArgument = Annotated[str, typer.Argument(metavar="CAMPAIGN", help="The campaign's id.")]
FileArgument = Annotated[Path, typer.Argument(metavar="FILE", help="A campaign file, or - for standard input.")]


class Failure(Exception):
    """Ends the command with its message and exit code 1."""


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


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    if str(path) == "-":
        yield sys.stdin.buffer
    else:
        with path.open("rb") as file:
            yield file


def with_progress(items: Iterable[T], total: int, description: str) -> Iterable[T]:
    """A bar on a terminal's standard error, for long files."""
    console = Console(stderr=True)
    if total < _LONG_ENTRIES or not console.is_terminal:
        return items
    return track(items, description, total=total, console=console, transient=True)


def counted(campaigns: Sized) -> str:
    return f"{len(campaigns)} campaign{'' if len(campaigns) == 1 else 's'}"


def with_advice(damage: Damaged) -> str:
    return f"{damage}. “greffier check” says what to do."


def warn_of_damage(database: Database) -> None:
    if cause := database.evident_damage():
        print(f"greffier: {with_advice(Damaged('structure', cause))}", file=sys.stderr)


def warn_of_games_left_out() -> None:
    for problem in installed().problems:
        print(f"greffier: {problem}", file=sys.stderr)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """One line for each row, whatever the terminal's width. A cell is never read as markup."""
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(Text, row))
    Console(width=_UNWRAPPED).print(table)
