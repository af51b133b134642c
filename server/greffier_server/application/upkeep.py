"""What a server does for its store unasked: it checks it, mends derived rows, backs it up, and tells the host."""

import asyncio
import logging
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from eventsourcing.persistence import PersistenceError

from greffier_domain import limits
from greffier_domain.support.merge import Json
from greffier_server.application.workers import Workers
from greffier_server.files import in_words
from greffier_server.monitoring import metrics
from greffier_server.settings import StoreSettings
from greffier_server.storage.campaign.mending import mend_all, report_mending
from greffier_server.storage.engine.damage import WAS_MET, Damaged
from greffier_server.storage.engine.database import Database, UnusableStore
from greffier_server.storage.maintenance.advice import RestoreAdvice, advise
from greffier_server.storage.maintenance.backup_folder import BackupFolder, is_sound
from greffier_server.storage.maintenance.erasing import scrub
from greffier_server.storage.maintenance.soundness import DamageFound, Report, check_journals

logger = logging.getLogger(__name__)

_TICK_SECONDS = 1
_REST_FACTOR = 4
"""It rests this many times as long as it has worked, so that no run of erasures keeps it busy."""
_RETRY = timedelta(seconds=limits.BACKUP_RETRY_SECONDS)
_INTERVAL = timedelta(hours=limits.BACKUP_HOURS)
_AFTER_A_RESTART = timedelta(minutes=limits.BACKUP_AFTER_RESTORE_MINUTES)
_NEVER = datetime.min.replace(tzinfo=UTC)


class Upkeep:
    def __init__(self, settings: StoreSettings, database: Database, *, is_a_restart: bool = False) -> None:
        self._settings, self._database, self._folder = settings, database, BackupFolder.of(settings)
        # By the clock on the wall, which goes on while a laptop sleeps.
        self._checked_at = self._tried_at = _NEVER
        self._not_before = datetime.now(UTC) + _AFTER_A_RESTART if is_a_restart else _NEVER
        """The host may be trying backups in turn, and each new one would push out the oldest."""
        self._may_be_due = False
        """From each check until a backup is made, or is found to be needless."""
        self._failure: str | None = None
        self._damage: tuple[list[Damaged], RestoreAdvice] | None = None

    def begin(self) -> None:
        """A small store is checked before anyone plays, so that nothing is added to one that has lost its end."""
        with suppress(PersistenceError):
            if self._database.size() <= limits.CHECKED_BEFORE_SERVING_BYTES:
                self._check(datetime.now(UTC))

    async def run(self, workers: Workers) -> None:
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            start = time.monotonic()
            try:
                await workers.upkeep(self.step, datetime.now(UTC))
            except Exception:  # Whatever it was, tomorrow's backup must still be made.
                logger.exception("The store could not be checked or backed up")
                await asyncio.sleep(_RETRY.total_seconds())
            await asyncio.sleep(_REST_FACTOR * (time.monotonic() - start))

    def step(self, now: datetime) -> None:
        """Whatever is due. It blocks."""
        is_newly_damaged = WAS_MET.is_set() and not self._damage
        with suppress(PersistenceError):  # The store is away, which play reports.
            if is_newly_damaged or now >= self._checked_at + (_RETRY if self._damage else _INTERVAL):
                self._check(now)
            if self._folder and not self._damage and not (self._failure and now < self._tried_at + _RETRY):
                self._back_up(self._folder, now)

    def finish(self) -> None:
        """As the server stops, since it may not start again for weeks. It blocks."""
        with suppress(PersistenceError):
            if not self._database.is_scrubbed():
                logger.warning("Taking erased words out of the store's files before stopping.")
                scrub(self._database)
        with suppress(PersistenceError, OSError):
            if self._folder and self._folder.holds_erased_words(self._database):
                self._make(self._folder)

    def back_up_now(self) -> None:
        """At the host's request, unless the latest backup holds everything. It blocks."""
        if not self._folder:
            raise UnusableStore("this server makes no backups: GREFFIER_BACKUPS must name a folder")
        if self._folder.is_behind(self._database):
            self._folder.make(self._database)

    def status(self) -> Json:
        """For the host's page. It blocks."""
        found: Json = {"backups": []}
        if self._folder:
            found["folder"] = str(self._folder.path)
            with suppress(OSError):
                found["backups"] = [
                    {"file": str(saved.path), "at": saved.at} for saved in self._folder.backups(self._database)
                ]
        if self._failure:
            found["failure"] = self._failure
        if self._damage:
            damage, advice = self._damage
            found |= {"damage": [each.dump() for each in damage], "command": advice.command}
        return found

    def _check(self, now: datetime) -> None:
        WAS_MET.clear()
        try:
            report = check_journals(self._database)
        except Damaged as damage:
            report = Report(damage.cause, [])
        self._checked_at, self._may_be_due = now, True
        for verdict in report.verdicts:
            if broken := [damage.entry for damage in verdict.damage if damage.spot == "journal" and damage.entry]:
                self._database.broken_entries[verdict.campaign] = min(broken)
            elif self._database.broken_entries.get(verdict.campaign, 0) > verdict.entries:  # A restore has cut it.
                del self._database.broken_entries[verdict.campaign]
        if not (found := report.lasting_damage):
            self._damage = None
        elif not self._damage or list(map(str, found)) != list(map(str, self._damage[0])):
            self._damage = found, advise(self._settings, self._database, self._database.games, report)
            metrics.DAMAGE.inc()
            logger.error("No backup is made until this is mended: %s", "; ".join(map(str, found)))
            print(*(f"\nDAMAGE: {damage}." for damage in found), f"\n{self._damage[1]}", sep="")
        if report.needs_mending and not report.structure and (rows := mend_all(self._database)):
            report_mending(Damaged("derived", f"rows that were written again: {rows}"))

    def _back_up(self, folder: BackupFolder, now: datetime) -> None:
        self._tried_at = now
        try:
            if self._is_due(folder, now):
                self._make(folder)
            elif now >= self._not_before:
                self._may_be_due, self._failure = False, None
            if latest := folder.latest(self._database):
                metrics.BACKED_UP_AT.set(latest.at.timestamp())
        except OSError as error:
            self._fail(error)

    def _is_due(self, folder: BackupFolder, now: datetime) -> bool:
        database, latest = self._database, folder.latest(self._database)
        if folder.holds_erased_words(database):
            return True
        if latest and not (self._may_be_due and now >= self._not_before):
            return False
        return folder.is_behind(database) or bool(latest and not is_sound(latest, database.games))

    def _make(self, folder: BackupFolder) -> None:
        try:
            logger.info("The store was backed up to %s", folder.make(self._database))
            self._may_be_due, self._failure = False, None
        except (UnusableStore, PersistenceError) as error:
            if isinstance(error, DamageFound | Damaged):
                WAS_MET.set()
            self._fail(error)

    def _fail(self, error: Exception) -> None:
        metrics.BACKUP_FAILURES.inc()
        if self._failure is None:
            logger.error("The store could not be backed up, and that will be tried again: %s", in_words(error))
        self._failure = in_words(error)
