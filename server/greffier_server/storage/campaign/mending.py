"""Rebuilding derived rows from the journal, in transactions so short that play does not notice."""

import logging
import pickle
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import Context
from tempfile import TemporaryFile
from threading import Lock
from typing import TypeVar

from eventsourcing.persistence import IntegrityError

from greffier_domain.journal.entry import Entry
from greffier_domain.refusals import Refused
from greffier_domain.support.pacing import before_waiting
from greffier_server.monitoring import metrics
from greffier_server.storage.campaign.comparison import Comparison, Difference, Progress
from greffier_server.storage.campaign.lines import LATEST, last_seq, read_lines
from greffier_server.storage.engine.damage import Damaged
from greffier_server.storage.engine.database import Database, Statements, delete_row, write_row
from greffier_server.storage.engine.slices import batched, rest_after

logger = logging.getLogger(__name__)

T = TypeVar("T")

_ROWS_PER_TRANSACTION = 200
_ROWS_WHEN_ALONE = 20_000


def read_mending(database: Database, campaign: str, read: Callable[[], T]) -> T:
    """If a derived row fails, the campaign's are rebuilt and it is read again. The reader only waits."""
    try:
        return read()
    except Damaged as damage:
        if damage.spot != "derived" or database.is_read_only:
            raise
    before_waiting()
    # In a context with no pace, since a chore would stand still for the readers who wait for its lock.
    Context().run(_mend_once, database, campaign, read)
    return read()


def _mend_once(database: Database, campaign: str, read: Callable[[], object]) -> None:
    with database.mending.setdefault(campaign, Lock()):
        try:
            read()  # Another thread may have mended it meanwhile.
        except Damaged as damage:
            if damage.spot != "derived":
                raise
            report_mending(damage)
            mend(database, campaign)


def report_mending(damage: Damaged) -> None:
    logger.warning("Rebuilding from the journal, with nothing lost: %s", damage)
    metrics.MENDED.inc()


def mend_all(database: Database, *, beside_play: bool = True) -> int:
    """A campaign whose journal is damaged, or whose game is missing, is left for when it can be read."""
    written = 0
    for campaign in database.campaigns():
        with suppress(Damaged, Refused):
            written += mend(database, campaign, beside_play=beside_play)
    return written


def mend(
    database: Database, campaign: str, progress: Progress = lambda entries, _: entries, *, beside_play: bool = True
) -> int:
    """Gives the number of rows that it wrote."""
    while True:
        head = last_seq(database, campaign)
        with suppress(IntegrityError):
            entries = progress(_entries(database, campaign, 1, head), head)
            return write_differences(database, campaign, entries, beside_play=beside_play)


def write_differences(database: Database, campaign: str, entries: Iterable[Entry], *, beside_play: bool = True) -> int:
    """Write the rows that differ from what `entries` give, once all of those are read. Gives their number.

    `IntegrityError` if words were erased meanwhile, which this would otherwise bring back.
    """
    comparison, sizes = Comparison(database, campaign), []
    differences = comparison.differences(entries)
    with TemporaryFile() as spool:
        for some in batched(differences, _ROWS_PER_TRANSACTION if beside_play else _ROWS_WHEN_ALONE):
            pickle.dump(some, spool)
            sizes.append(len(some))
        spool.seek(0)
        mending = Mending(database, campaign, comparison.aggregates.world.seq, beside_play=beside_play)
        for _ in sizes:
            mending.write(pickle.load(spool))
    return sum(sizes)


def _entries(database: Database, campaign: str, first: int, last: int) -> Iterator[Entry]:
    lines = read_lines(database, campaign, first, last, backwards=False)
    return (Entry.from_line(line, database.games) for line in lines)


class Mending:
    """Writes corrected rows. Each is independent of the others, so it is safe to stop at any point."""

    def __init__(self, database: Database, campaign: str, head: int, *, beside_play: bool = True) -> None:
        self._database, self._campaign, self._head, self._beside_play = database, campaign, head, beside_play

    def write(self, differences: Sequence[Difference]) -> None:
        """`IntegrityError` if words were erased since `head`, which this would otherwise bring back."""
        self._require_no_erasure()  # Most of what is new is read before others have to wait.
        with self._short_transaction() as execute:
            self._require_no_erasure()
            for table, stream, version, _, right, _ in differences:
                if right is None:
                    delete_row(execute, table, stream, version)
                else:
                    write_row(execute, table, right)

    def _require_no_erasure(self) -> None:
        entries = list(_entries(self._database, self._campaign, self._head, LATEST))
        if not entries or any(entry.erases for entry in entries[1:]):
            raise IntegrityError("the journal has changed meanwhile")
        self._head = entries[-1].seq

    @contextmanager
    def _short_transaction(self) -> Iterator[Statements]:
        with self._database.projecting(self._campaign) as execute:
            start = time.monotonic()
            yield execute
        if self._beside_play:
            rest_after(start)
