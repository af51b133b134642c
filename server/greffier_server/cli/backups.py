"""`backup` and `restore`."""

import sys
from contextlib import nullcontext
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from greffier_server.bootstrap import installed, open_database
from greffier_server.cli.links import renew_every_link
from greffier_server.cli.remote import harmless
from greffier_server.cli.shared import DatabaseOption, Failure, counted, read_settings
from greffier_server.settings import Settings, StoreSettings
from greffier_server.storage.backup import back_up, opened_backup
from greffier_server.storage.backup_folder import BackupFolder
from greffier_server.storage.catalogue import describe, member_names
from greffier_server.storage.database import Database, UnreadableStore
from greffier_server.storage.journal import Journal
from greffier_server.storage.restoring import Outcome, Restored, replace_file, restore_campaigns, restore_whole
from greffier_server.storage.soundness import check_journals

commands = typer.Typer()

_HELP = "A backup, which is a SQLite file."


@commands.command()
def backup(path: Annotated[Path, typer.Argument(metavar="FILE", help=_HELP)], database: DatabaseOption = None) -> None:
    """Copy the whole store, as of one moment, into one private file. Play goes on meanwhile."""
    if path.resolve() == StoreSettings(database=database).path:
        raise Failure(f"{path} is the store itself, which a backup would overwrite")
    with open_database(database, read_only=True) as store:
        saved = back_up(store, path)
    print(f"Saved {counted(saved)} to {path}. It holds the dice seeds and every secret of play: keep it private.")


@commands.command()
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
    """Load a backup into an empty store, or mend a damaged store with it. No sound campaign is ever replaced."""
    settings = read_settings(database=database)
    with opened_backup(path, installed().games) if path else nullcontext() as saved:
        outcome = _restore(settings, saved, campaign)
    with open_database(database) as store:
        back = [each for each in outcome.campaigns if each.entries]
        print(f"Restored {counted(back)}, with new dice seeds.")
        for each in outcome.campaigns:
            print(f"  {_title(store, each.campaign)}: {_fate(each)}")
        if outcome.set_aside:
            print(f"The damaged store was set aside as {outcome.set_aside}.")
        _offer_links(settings, store, back, renew_links)


def _restore(settings: Settings, saved: Database | None, campaign: str | None) -> Outcome:
    try:
        with open_database(settings.database, create=bool(saved)) as store:
            report = check_journals(store)
            if not report.structure:
                damaged = sorted({damage.campaign for damage in report.lasting_damage if damage.campaign})
                held = [verdict.campaign for verdict in report.verdicts]
                if saved and not held and not campaign:
                    return restore_whole(saved, store)
                chosen = _choose(campaign, held, damaged, saved.campaigns() if saved else [])
                return restore_campaigns(saved, store, chosen, report, _aside(settings, store))
    except UnreadableStore:
        pass
    if not settings.path:
        raise Failure("the structure of this database is damaged; restore into a new one")
    return replace_file(saved, settings.path, installed().games, _aside(settings, None))


def _choose(campaign: str | None, held: list[str], damaged: list[str], saved: list[str]) -> list[str]:
    if campaign is None and not damaged:
        raise Failure(
            "this database already holds campaigns, and none is damaged; restore into an empty one, or add one that it "
            "lacks with --campaign"
            if held
            else "name the backup to restore"
        )
    if campaign and campaign not in damaged:
        if campaign in held:
            raise Failure(f"the campaign {campaign} is sound, so it was left as it is")
        if campaign not in saved:
            raise Failure(f"there is no campaign “{campaign}” in this database, nor in the backup")
    return [campaign] if campaign else damaged


def _aside(settings: Settings, store: Database | None) -> Path:
    folder = BackupFolder.of(settings)
    if folder:
        return folder.place_for_damaged(store)
    return (settings.path or Path.cwd() / "greffier").with_suffix(f".{datetime.now(UTC):%Y%m%d-%H%M%S}.damaged")


def _title(store: Database, campaign: str) -> str:
    journal = Journal(store, campaign)
    return harmless(f"“{describe(journal)['name']}” ({campaign})") if journal.head() else campaign


def _fate(restored: Restored) -> str:
    kept, lost = restored.entries, restored.lost
    if not kept:
        return "nothing could be saved."
    if lost is None:
        return f"{kept} entries, as in the backup."
    if not lost:
        return f"{kept} entries. Nothing was lost."
    which = f"Entry {kept + 1} is" if lost == 1 else f"Entries {kept + 1} to {kept + lost} are"
    return f"{kept} entries. {which} lost. If words were masked or erased there, do that again."


def _offer_links(settings: Settings, store: Database, back: list[Restored], is_asked: bool) -> None:
    for restored in back:
        if restored.has_no_links:
            print(f"The keys of {_title(store, restored.campaign)} were lost. Give out these new links:")
            renew_every_link(settings, store, restored.campaign)
    if not (earlier := [restored.campaign for restored in back if restored.has_earlier_links]):
        return
    print("These links predate the backup. They work again even if they were revoked since, or their member removed:")
    for campaign in earlier:
        names = "".join(f"{name}, " for name in member_names(Journal(store, campaign)))
        print(harmless(f"  {_title(store, campaign)}: {names}the invites."))
    if is_asked or (sys.stdin.isatty() and typer.confirm("Renew them all? Each member will then need their new link")):
        for campaign in earlier:
            print(f"New links for {_title(store, campaign)}:")
            renew_every_link(settings, store, campaign)
    else:
        print("To renew them:", *(f"  {settings.command('link', each, '--all')}" for each in earlier), sep="\n")
