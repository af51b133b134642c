"""Which kind of restore a store needs, for `greffier restore` and for the host's page."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import asdict
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from eventsourcing.persistence import PersistenceError

from greffier_domain.journal.world import CAMPAIGN_ID
from greffier_domain.support.merge import Json
from greffier_server.bootstrap import open_database
from greffier_server.cli.shared import Failure
from greffier_server.files import in_words
from greffier_server.hosting.backups import Restore
from greffier_server.installed import installed
from greffier_server.settings import FIXED_ADDRESS, Settings
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.engine.database import Database, UnreadableStore, UnusableStore
from greffier_server.storage.maintenance.advice import advise
from greffier_server.storage.maintenance.backup import opened_backup
from greffier_server.storage.maintenance.backup_folder import BackupFolder
from greffier_server.storage.maintenance.catalogue import describe
from greffier_server.storage.maintenance.restoring import Outcome, replace_file, restore_campaigns, restore_whole
from greffier_server.storage.maintenance.soundness import Report, check_journals, refuse_damage

logger = logging.getLogger(__name__)

_REFUSAL = "nothing was restored"


def restore_for_the_page(settings: Settings, asked: Restore) -> Json:
    """While the server is stopped. Whatever happens, it can then start again and tell of it."""
    told: Json = {"campaigns": [], "failure": None}
    try:
        path = asked.backup or _last_good_backup(settings)
        with opened_backup(path, installed().games) if path else nullcontext() as saved:
            if saved and asked.campaigns:
                with open_database(settings.database) as store:
                    for outcome in _put_back(settings, saved, store, asked.campaigns):
                        told["campaigns"] += _told(store, outcome)
            else:
                outcome = restore_what_is_lost(settings, saved, None, _REFUSAL)
                with open_database(settings.database) as store:
                    told["campaigns"] = _told(store, outcome)
    except (Failure, UnusableStore, PersistenceError, OSError) as error:
        logger.error("The restore failed: %s", error)
        told["failure"] = in_words(error)
    return told


def _told(store: Database, outcome: Outcome) -> list[Json]:
    return [{"name": describe(Journal(store, each.campaign))["name"], **asdict(each)} for each in outcome.campaigns]


def _last_good_backup(settings: Settings) -> Path | None:
    games = installed().games
    try:
        with open_database(settings.database, create=False) as store:
            advice = advise(settings, store, games, check_journals(store))
    except (UnusableStore, PersistenceError):
        advice = advise(settings, None, games, None)
    return advice.backup.path if advice.backup else None


def _put_back(settings: Settings, saved: Database, store: Database, campaigns: Sequence[str]) -> Iterator[Outcome]:
    """As the backup holds them, even if they are sound and have been played since. Each is told once it is done."""

    def aside(store: Database) -> Path:
        if not (folder := BackupFolder.of(settings)):
            raise Failure("going back sets later play aside, and GREFFIER_BACKUPS names no folder to keep it in")
        return folder.place_for_damaged(store)

    chosen, of_backup = sorted(set(campaigns)), check_journals(saved)
    if lacking := set(chosen).difference(saved.campaigns()):
        raise Failure(f"{_REFUSAL}, because that backup does not hold the campaign {min(lacking)}")
    refuse_damage(of_backup.about(chosen), _REFUSAL)
    if (report := check_journals(store)).structure:
        raise Failure(f"{_REFUSAL}, because the store's file is damaged: mend it first")
    if not report.verdicts and chosen == saved.campaigns():
        saved.forget(FIXED_ADDRESS)  # It may lead to another computer.
        yield restore_whole(saved, of_backup, store)
    else:
        yield from (restore_campaigns(saved, store, [each], report, aside, goes_back=True) for each in chosen)


def restore_what_is_lost(settings: Settings, saved: Database | None, campaign: str | None, refusal: str) -> Outcome:
    """It never replaces a sound campaign."""
    of_backup, aside = check_journals(saved) if saved else Report(None, []), partial(_aside, settings)
    if settings.path and not settings.path.exists():
        refuse_damage(of_backup, refusal)
    with suppress(UnreadableStore), open_database(settings.database, create=bool(saved)) as store:
        report = check_journals(store)
        if saved and not (report.structure or report.verdicts or campaign):
            refuse_damage(of_backup, refusal)
            return restore_whole(saved, of_backup, store)
        if not report.structure:
            chosen = _choose(campaign, report)
            if saved and not of_backup.about(chosen).verdicts:
                raise Failure(f"{refusal}, because it does not hold the campaign {' or '.join(chosen)}")
            refuse_damage(of_backup.about(chosen), refusal)
            return restore_campaigns(saved, store, chosen, report, aside)
    if not settings.path:
        raise Failure("the structure of this database is damaged; restore into a new one")
    refuse_damage(of_backup, refusal)
    return replace_file(saved, settings.path, installed().games, aside)


def _choose(campaign: str | None, report: Report) -> list[str]:
    if campaign is None and not report.damaged_campaigns:
        raise Failure(
            "this database already holds campaigns, and none is damaged; restore into an empty one, or add one that it "
            "lacks with --campaign"
            if report.verdicts
            else "name the backup to restore"
        )
    if campaign and not CAMPAIGN_ID.fullmatch(campaign):
        raise Failure(f"there is no campaign “{campaign}”; “greffier campaigns” gives their ids")
    if campaign and campaign not in report.damaged_campaigns and report.about([campaign]).verdicts:
        raise Failure(f"the campaign {campaign} is sound, so it was left as it is")
    return [campaign] if campaign else report.damaged_campaigns


def _aside(settings: Settings, store: Database) -> Path:
    if folder := BackupFolder.of(settings):
        return folder.place_for_damaged(store)
    return (settings.path or Path.cwd() / "greffier").with_suffix(f".{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.damaged")
