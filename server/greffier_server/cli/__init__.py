"""The `greffier` command."""

import atexit
import gc
import io
import sys
from importlib.metadata import version
from typing import Annotated

import typer
from eventsourcing.persistence import PersistenceError

from greffier_domain.journal.games import UNKNOWN_SYSTEM
from greffier_domain.refusals import GAME_MISSING, Refused
from greffier_projections.audit.campaign_file import Unsound
from greffier_server.cli import (
    admin,
    backups,
    check,
    discord,
    files,
    links,
    privacy,
    replay,
    rosters,
    serve,
    table,
    verify,
)
from greffier_server.cli.shared import Failure, warn_of_games_left_out, with_advice
from greffier_server.storage.engine.damage import Damaged
from greffier_server.storage.engine.database import UnusableStore
from greffier_server.storage.maintenance.transfer import AlreadyStored

_GC_ALLOCATIONS = 20_000

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for commands in (
    serve.commands,
    files.commands,
    verify.commands,
    replay.commands,
    admin.commands,
    links.commands,
    backups.commands,
    check.commands,
    table.commands,
    rosters.commands,
    privacy.commands,
    discord.commands,
):
    app.add_typer(commands)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"greffier {version('greffier')}")
        raise typer.Exit


@app.callback()
def greffier(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """The clerk at a role-playing table: everyone in sync, any session replayable, any roll undoable."""


def main() -> None:
    gc.set_threshold(_GC_ALLOCATIONS)
    atexit.register(gc.freeze)  # Collecting the games' classes on the way out takes a fifth of a short command's time.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", line_buffering=True)
    try:
        app()
    except Damaged as damage:
        sys.exit(f"greffier: {with_advice(damage)}")
    except (Failure, Unsound, UnusableStore, AlreadyStored, Refused, PersistenceError, OSError) as error:
        if isinstance(error, Refused) and error.refusal in (GAME_MISSING, UNKNOWN_SYSTEM):
            warn_of_games_left_out()
        sys.exit(f"greffier: {error}")
