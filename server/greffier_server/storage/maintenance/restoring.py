"""Restoring a backup into an empty store, or into a damaged one while keeping all that can still be read there."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from uuid import UUID

from eventsourcing.persistence import PersistenceError

from greffier_domain.journal.games import Games
from greffier_server.files import in_words, replace
from greffier_server.storage.campaign.lines import last_seq
from greffier_server.storage.campaign.mending import mend_all
from greffier_server.storage.campaign.opening import renew_seeds_of_a_backup
from greffier_server.storage.engine.database import (
    BACKED_UP_AT,
    ERASED,
    EVENTS,
    STORE_VERSION,
    Database,
    TableRow,
    UnusableStore,
    keyring_stream,
)
from greffier_server.storage.engine.sqlite import SQLite
from greffier_server.storage.engine.sqlite_file import is_in_use
from greffier_server.storage.engine.sqlite_rescue import rescue
from greffier_server.storage.maintenance.backup import sync_folder, write_copy
from greffier_server.storage.maintenance.backup_folder import STORE_ID
from greffier_server.storage.maintenance.organisers import give_back
from greffier_server.storage.maintenance.repairing import Repair, RestoredCampaign
from greffier_server.storage.maintenance.soundness import Report

Aside = Callable[[Database], Path]
"""Gives a new place for what a restore drops from that store."""


@dataclass(slots=True)
class Outcome:
    campaigns: list[RestoredCampaign] = field(default_factory=list)
    set_aside: list[Path] = field(default_factory=list)


def restore_whole(backup: Database, report: Report, database: Database) -> Outcome:
    """Into an empty store, all or nothing. `backup` is a scratch copy, which this changes, and `report` is on it."""
    outcome = Outcome([RestoredCampaign(campaign, last_seq(backup, campaign), None) for campaign in backup.campaigns()])
    backup.set_version(STORE_VERSION)
    if report.needs_mending:
        mend_all(backup, beside_play=False)
    renew_seeds_of_a_backup(backup)
    for name, value in backup.settings().items():
        # The store keeps its own, such as an admin key. It takes the id by which its backups are known.
        (database.remember if name == STORE_ID else database.setting)(name, value)
    database.load(backup.dump(), deciding=partial(give_back, database, backup, backup.campaigns()))
    return outcome


def restore_campaigns(
    backup: Database | None,
    database: Database,
    campaigns: Sequence[str],
    report: Report,
    aside: Aside,
    *,
    goes_back: bool = False,
) -> Outcome:
    """In a store whose other campaigns play on. `report` is on that store.

    With `goes_back`, what was played since the backup is set aside, even if it is sound.
    """
    outcome = Outcome()

    def set_aside(rows: Iterator[TableRow]) -> None:
        with _setting_aside(aside, database) as path:
            write_copy(database, rows, path, leaves_room=False)
        outcome.set_aside.append(path)

    database.scrub()  # It finishes any rewrite that a crash has left, which would otherwise come after this.
    for campaign in campaigns:
        repair = Repair(database, backup, campaign, beside_play=True, keeps_later=not goes_back)
        outcome.campaigns.append(repair.run(report.length_of(campaign), set_aside))
    return outcome


def replace_file(backup: Database | None, path: Path, games: Games, aside: Aside) -> Outcome:
    """For a SQLite file whose own structure is damaged. A new one is made ready beside it, and takes its place."""
    if is_in_use(path):
        raise UnusableStore(f"{path} is in use: stop the server, then run this again")
    with tempfile.TemporaryDirectory(prefix=".greffier-restore-", dir=path.parent) as scratch:
        SQLite(fresh := Path(scratch) / path.name, games).close()
        is_whole = rescue(path, fresh)
        with SQLite(fresh, games) as database:
            outcome = Outcome(_repair_all(database, backup, is_whole=is_whole))
            if not any(restored.entries for restored in outcome.campaigns):
                raise UnusableStore(f"no campaign can be read in {path}, so it was left as it is")
            with _setting_aside(aside, database) as kept:
                for log in ("", "-wal"):
                    with (
                        suppress(FileNotFoundError),
                        Path(shutil.copy(f"{path}{log}", f"{kept}{log}")).open("r+b") as copy,
                    ):
                        os.fsync(copy.fileno())
        outcome.set_aside.append(kept)
        for log in ("-wal", "-shm"):
            Path(f"{path}{log}").unlink(missing_ok=True)
        replace(fresh, path)
    sync_folder(path.parent)
    return outcome


def _repair_all(database: Database, backup: Database | None, *, is_whole: bool) -> list[RestoredCampaign]:
    """`is_whole` if it has every row that the damaged file had."""
    ours, saved, campaigns = database.settings(), backup.settings() if backup else {}, set(database.search_campaigns())
    if ours.get(STORE_ID, saved.get(STORE_ID)) != saved.get(STORE_ID, ours.get(STORE_ID)):
        raise UnusableStore("that is the backup of another store, so nothing was changed")
    if backup and not (is_whole and ours.get(ERASED, "") > saved.get(ERASED, "")):  # Or a deleted one would be back.
        campaigns.update(backup.campaigns())
    for name, value in saved.items():
        if not name.startswith(BACKED_UP_AT):
            database.setting(name, value)
    restored = []
    for campaign in sorted(campaigns):
        restored.append(Repair(database, backup, campaign, beside_play=False).run(None, lambda _: None))
        if not restored[-1].entries:
            streams = UUID(campaign).hex, keyring_stream(campaign).hex
            database.query(f"DELETE FROM {EVENTS} WHERE originator_id IN (?, ?)", streams, write=True)
    return restored


@contextmanager
def _setting_aside(aside: Aside, database: Database) -> Iterator[Path]:
    path = None
    try:
        yield (path := aside(database))
        sync_folder(path.parent)
    except (OSError, PersistenceError) as error:
        if path:
            with suppress(OSError):
                path.unlink()
        raise UnusableStore(
            f"what this restore drops could not be set aside, so it stopped before dropping it: {in_words(error)}. "
            "Make room, or set GREFFIER_BACKUPS to a folder that can be written"
        ) from error
