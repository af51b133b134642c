"""Bringing a backup into an empty store, or into a damaged one with all that can still be read there.

Campaigns are made ready in a scratch store, so that a failure leaves the target as it was.
"""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from uuid import UUID

from eventsourcing.persistence import PersistenceError, StoredEvent

from greffier_domain.games import Games
from greffier_domain.refusals import Refused
from greffier_server.storage.backup import sync_folder, write_copy
from greffier_server.storage.backup_folder import STORE_ID
from greffier_server.storage.damage import Damaged
from greffier_server.storage.database import (
    BACKED_UP_AT,
    ENTRY_TOPIC,
    EVENTS,
    STORE_VERSION,
    Database,
    UnusableStore,
)
from greffier_server.storage.draft import Draft
from greffier_server.storage.erasing import delete_campaign
from greffier_server.storage.journal import Journal
from greffier_server.storage.keyring import Keyring
from greffier_server.storage.lines import last_seq
from greffier_server.storage.mending import mend_all
from greffier_server.storage.opening import renew_seeds, renew_seeds_of_a_backup
from greffier_server.storage.salvage import salvaged_lines
from greffier_server.storage.soundness import Report, check_journals
from greffier_server.storage.sqlite import SQLite
from greffier_server.storage.sqlite_file import is_in_use


@dataclass(slots=True)
class Restored:
    campaign: str
    entries: int
    """0 if none could be saved."""
    lost: int | None
    """The later entries that the store had. None if that is not known."""
    has_earlier_links: bool = True
    """Whether a link or an invite that was revoked since may work again."""
    has_no_links: bool = False


@dataclass(slots=True)
class Outcome:
    campaigns: list[Restored] = field(default_factory=list)
    set_aside: Path | None = None


def restore_whole(backup: Database, database: Database) -> Outcome:
    """Into an empty store, all or nothing. `backup` is a scratch copy, which this changes."""
    outcome = Outcome([Restored(campaign, last_seq(backup, campaign), None) for campaign in backup.campaigns()])
    is_older = backup.version < STORE_VERSION
    backup.set_version(STORE_VERSION)
    if is_older or check_journals(backup).needs_mending:
        mend_all(backup, beside_play=False)
    renew_seeds_of_a_backup(backup)
    _copy_settings(backup, database)
    database.load(backup.dump())
    return outcome


def restore_campaigns(
    backup: Database | None, database: Database, campaigns: Sequence[str], report: Report, aside: Path
) -> Outcome:
    """In a store whose other campaigns play on. If entries are lost, the store is first copied to `aside`."""
    outcome = Outcome()
    for campaign in campaigns:
        with _scratch_store(None, database.games) as (scratch, _):
            restored = _gather(scratch, campaign, database, backup, report)
            if not restored.entries:
                raise UnusableStore(
                    f"nothing of the campaign {campaign} can be saved: its first entry is damaged, and no backup that "
                    f"was given holds it. “greffier delete {campaign}” removes it"
                )
            _make_ready(scratch)
            if last_seq(scratch, campaign) == last_seq(database, campaign):
                renew_seeds(scratch, campaign)  # Or a running server, seeing the same length, would write on.
            if restored.lost and not outcome.set_aside:
                write_copy(database, database.dump(), aside)
                outcome.set_aside = aside
            if campaign in database.search_campaigns():
                delete_campaign(database, campaign, for_good=False, had=_length(report, campaign))
            if mark := scratch.find_setting(BACKED_UP_AT + campaign):
                database.remember(BACKED_UP_AT + campaign, mark)
            database.load(scratch.dump())
            outcome.campaigns.append(restored)
    return outcome


def replace_file(backup: Database | None, path: Path, games: Games, aside: Path) -> Outcome:
    """For a SQLite file whose own structure is damaged. It is moved to `aside`."""
    if is_in_use(path):
        raise UnusableStore(f"{path} is in use: stop the server, then run this again")
    with _scratch_store(path.parent, games) as (scratch, fresh):
        with _what_remains(path, games) as (damaged, report):
            sources = [source for source in (damaged, backup) if source]
            campaigns = sorted({campaign for source in sources for campaign in source.search_campaigns()})
            outcome = Outcome([_gather(scratch, campaign, damaged, backup, report) for campaign in campaigns], aside)
            for source in sources:
                with suppress(PersistenceError):
                    _copy_settings(source, scratch, with_marks=False)
        if not any(restored.entries for restored in outcome.campaigns):
            raise UnusableStore(f"no campaign can be read in {path}, so it was left as it is")
        _make_ready(scratch)
        scratch.close()
        shutil.copy(path, aside)
        for log in ("-wal", "-shm"):
            with suppress(FileNotFoundError):
                shutil.move(f"{path}{log}", f"{aside}{log}")
        fresh.replace(path)
    sync_folder(path.parent)
    return outcome


def _gather(
    scratch: Database, campaign: str, store: Database | None, backup: Database | None, report: Report | None
) -> Restored:
    """Its journal and its keyring, marked as a backup's are."""
    lines = enumerate(salvaged_lines(campaign, store, backup), 1)
    scratch.load((EVENTS, StoredEvent(UUID(campaign), seq, ENTRY_TOPIC, line)) for seq, line in lines)
    kept, had = last_seq(scratch, campaign), _length(report, campaign)
    restored = Restored(campaign, kept, max(had - kept, 0) if had else None)
    if not kept:
        return restored
    ours = _keyring(store, scratch, campaign)
    restored.has_earlier_links = not ours or restored.lost != 0
    if keyring := ours or _keyring(backup, scratch, campaign):
        scratch.append(keyring.rows())
        scratch.remember(BACKED_UP_AT + campaign, str(kept))
    else:  # With a new secret, as after an import.
        draft = Draft.founding(scratch, campaign)
        draft.aggregates = Journal(scratch, campaign).aggregates()
        draft.renew_seeds()
        scratch.append(draft.rows.events, draft.rows.snapshots)
        restored.has_earlier_links, restored.has_no_links = False, True
    return restored


def _length(report: Report | None, campaign: str) -> int:
    for verdict in report.verdicts if report else ():
        if verdict.campaign == campaign:
            return max([verdict.entries, *(damage.entry or 0 for damage in verdict.damage)])
    return 0


def _keyring(source: Database | None, scratch: Database, campaign: str) -> Keyring | None:
    with suppress(Damaged):
        if keyring := source and Keyring.load(source, campaign):
            with suppress(Refused):  # Without its game, that cannot be told.
                keyring.require_fits(Journal(scratch, campaign).campaign_alone().own)
            return keyring
    return None


def _make_ready(scratch: Database) -> None:
    mend_all(scratch, beside_play=False)
    renew_seeds_of_a_backup(scratch)


def _copy_settings(source: Database, target: Database, *, with_marks: bool = True) -> None:
    """The target keeps its own, such as an admin key. It takes the id by which the source's backups are known."""
    for name, value in source.settings().items():
        if name == STORE_ID:
            target.remember(name, value)
        elif with_marks or not name.startswith(BACKED_UP_AT):
            target.setting(name, value)


@contextmanager
def _scratch_store(folder: Path | None, games: Games) -> Iterator[tuple[Database, Path]]:
    with tempfile.TemporaryDirectory(prefix=".greffier-restore-", dir=folder) as scratch:
        path = Path(scratch) / "greffier.sqlite3"
        with SQLite(path, games) as database:
            yield database, path


@contextmanager
def _what_remains(path: Path, games: Games) -> Iterator[tuple[Database | None, Report | None]]:
    try:
        damaged = SQLite(path, games, read_only=True)
    except UnusableStore:
        yield None, None
    else:
        with damaged:
            yield damaged, check_journals(damaged)
