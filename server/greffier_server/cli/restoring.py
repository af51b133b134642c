"""Which kind of restore a store needs, for `greffier restore` and for the host's page."""

import logging
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from eventsourcing.persistence import PersistenceError

from greffier_domain.journal.world import CAMPAIGN_ID
from greffier_domain.support.merge import Json
from greffier_server.bootstrap import open_database
from greffier_server.cli.shared import Failure
from greffier_server.hosting.backups import Restore
from greffier_server.installed import installed
from greffier_server.settings import Settings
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
    try:
        path = asked.backup or _last_good_backup(settings)
        with opened_backup(path, installed().games) if path else nullcontext() as saved:
            if saved and asked.campaigns:
                outcome = _put_back(settings, saved, asked.campaigns)
            else:
                outcome = restore_what_is_lost(settings, saved, None, _REFUSAL)
        with open_database(settings.database) as store:
            names = [describe(Journal(store, each.campaign))["name"] for each in outcome.campaigns]
    except (Failure, UnusableStore, PersistenceError, OSError) as error:
        logger.error("The restore failed: %s", error)
        return {"failure": str(error)}
    return {
        "campaigns": [
            {"name": name, "entries": each.entries, "lost": each.lost, "has_no_links": each.has_no_links}
            for name, each in zip(names, outcome.campaigns, strict=True)
        ]
    }


def _last_good_backup(settings: Settings) -> Path | None:
    games = installed().games
    try:
        with open_database(settings.database, create=False) as store:
            advice = advise(settings, store, games, check_journals(store))
    except (UnusableStore, PersistenceError):
        advice = advise(settings, None, games, None)
    return advice.backup.path if advice.backup else None


def _put_back(settings: Settings, saved: Database, campaigns: Sequence[str]) -> Outcome:
    """As the backup holds them, even if they are sound and have been played since."""
    chosen, of_backup = sorted(set(campaigns)), check_journals(saved)
    if lacking := set(chosen).difference(saved.campaigns()):
        raise Failure(f"{_REFUSAL}, because that backup does not hold the campaign {min(lacking)}")
    refuse_damage(of_backup.about(chosen), _REFUSAL)
    with open_database(settings.database) as store:
        report = check_journals(store)
        if report.structure:
            raise Failure(f"{_REFUSAL}, because the store's file is damaged: mend it first")
        if not report.verdicts and chosen == saved.campaigns():
            return restore_whole(saved, of_backup, store)
        return restore_campaigns(saved, store, chosen, report, partial(_aside, settings), goes_back=True)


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
