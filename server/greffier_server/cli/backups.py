"""`backup` and `restore`."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from greffier_server.bootstrap import open_database
from greffier_server.cli.links import renew_every_link
from greffier_server.cli.restoring import restore_what_is_lost
from greffier_server.cli.shared import DatabaseOption, Failure, counted, harmless
from greffier_server.cli.store import read_settings
from greffier_server.installed import installed
from greffier_server.settings import Settings, StoreSettings
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.engine.database import Database
from greffier_server.storage.maintenance.backup import back_up, opened_backup
from greffier_server.storage.maintenance.backup_folder import is_automatic_backup
from greffier_server.storage.maintenance.catalogue import describe, member_names
from greffier_server.storage.maintenance.repairing import RestoredCampaign

_HELP = "A backup, which is a SQLite file."


def backup(path: Annotated[Path, typer.Argument(metavar="FILE", help=_HELP)], database: DatabaseOption = None) -> None:
    if path.resolve() == StoreSettings(database=database).path:
        raise Failure(f"{path} is the store itself, which a backup would overwrite")
    with open_database(database, read_only=True) as store:
        saved = back_up(store, path)
    print(f"Saved {counted(saved)} to {path}. It holds the dice seeds and every secret of play: keep it private.")


def restore(
    path: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help=f"{_HELP} Without one, only what a damaged store still holds."),
    ] = None,
    campaign: Annotated[str | None, typer.Option(metavar="ID", help="Only this campaign.")] = None,
    database: DatabaseOption = None,
    renew_links: Annotated[
        bool, typer.Option("--renew-links", help="Replace the links and invites that predate the backup.")
    ] = False,
) -> None:
    settings = read_settings(database=database)
    if path and is_automatic_backup(path) and not settings.backups:  # This shell may not have the server's variable.
        settings = settings.model_copy(update={"backups": str(path.resolve().parent)})
    with opened_backup(path, installed().games) if path else nullcontext() as saved:
        outcome = restore_what_is_lost(settings, saved, campaign, f"nothing was restored from {path}")
    with open_database(database) as store:
        back = [each for each in outcome.campaigns if each.entries]
        went_back = any(each.lost != 0 for each in back)
        print(f"Restored {counted(back)}{', with new dice seeds' * went_back}.")
        for each in outcome.campaigns:
            print(f"  {_title(store, each)}: {_fate(settings, store, each)}")
        for aside in outcome.set_aside:
            print(f"What was damaged is set aside in {aside}.")
        _offer_links(settings, store, back, renew_links)
    if len(back) < len(outcome.campaigns):
        raise typer.Exit(1)


def _title(store: Database, restored: RestoredCampaign) -> str:
    campaign = restored.campaign
    return harmless(f"“{describe(Journal(store, campaign))['name']}” ({campaign})") if restored.entries else campaign


def _fate(settings: Settings, store: Database, restored: RestoredCampaign) -> str:
    kept, lost, again = restored.entries, restored.lost, "If words were masked or erased there, do that again."
    if not kept:
        is_left = restored.campaign in store.search_campaigns()
        return "nothing could be saved." + f" To remove it: {settings.command('delete', restored.campaign)}" * is_left
    if lost is None:
        return f"{kept} entries. Any that followed them are not restored. {again}"
    if not lost:
        return f"{kept} entries. Nothing was lost."
    which = f"Entry {kept + 1} is" if lost == 1 else f"Entries {kept + 1} to {kept + lost} are"
    return f"{kept} entries. {which} lost. {again}"


def _offer_links(settings: Settings, store: Database, back: list[RestoredCampaign], is_asked: bool) -> None:
    for restored in back:
        if restored.has_no_links:
            print(f"The keys of {_title(store, restored)} were lost. Give out these new links:")
            renew_every_link(settings, store, restored.campaign)
    if not (earlier := [restored for restored in back if restored.has_earlier_links and not restored.has_no_links]):
        return
    print("These links predate the backup. They work again even if they were revoked since, or their member removed:")
    for restored in earlier:
        names = "".join(f"{name}, " for name in member_names(Journal(store, restored.campaign)))
        print(harmless(f"  {_title(store, restored)}: {names}the invites."))
    if is_asked or (sys.stdin.isatty() and typer.confirm("Renew them all? Each member will then need their new link")):
        for restored in earlier:
            print(f"New links for {_title(store, restored)}:")
            renew_every_link(settings, store, restored.campaign)
    else:
        print(
            "To renew them:", *(f"  {settings.command('link', each.campaign, '--all')}" for each in earlier), sep="\n"
        )
