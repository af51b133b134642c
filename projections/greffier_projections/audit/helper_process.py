"""A helper: a process that judges one stretch of a campaign file, and says how far it has found it sound.

It never reports a fault. It stops, as it does for any other cause, and leaves the rest to the process that started it.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from pathlib import Path

from greffier_domain.journal.games import Games
from greffier_projections.audit.campaign_file import CampaignFile, Header
from greffier_projections.audit.receipts import Receipts
from greffier_projections.audit.scratch_journal import ScratchJournal
from greffier_projections.audit.summary import Summary
from greffier_projections.audit.verification import Audit

_ENTRIES_PER_REPORT = 250


@dataclass(frozen=True)
class Task:
    path: Path
    header: Header
    receipts: Receipts
    load_games: Callable[[], Games]
    """A module's function, so that another process can import it."""
    after: int
    last: int


class Helper:
    """As the process that starts it sees it."""

    def __init__(self, task: Task) -> None:
        self.last = task.last
        self.vouched = task.after
        """The last entry that it has found sound, provided that all before its stretch are."""
        self.summary = Summary()
        """Of its stretch, up to that entry."""
        self.is_working = True
        # A fork would inherit the store's connections and threads, and Windows has none.
        context = multiprocessing.get_context("spawn")
        self.reports, theirs = context.Pipe(duplex=False)
        self._process = context.Process(target=_work, args=(task, theirs), daemon=True)
        # One that cannot start is one that stops at once.
        with theirs, suppress(OSError), _interrupts_held():
            self._process.start()

    def collect(self) -> int:
        """Read what it has reported, without waiting. Gives how many more entries it vouches for."""
        before = self.vouched
        try:
            while self.is_working and self.reports.poll():
                self.vouched, summary = self.reports.recv()
                self.summary.add(summary)
                self.is_working = self.vouched < self.last
        except (EOFError, OSError):
            self.is_working = False
        return self.vouched - before

    def stop(self) -> None:
        if self._process.is_alive():
            self._process.kill()
            self._process.join()
        self.reports.close()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Ctrl+C reaches every process of the terminal. One that is started meanwhile never gets it, even as it imports."""
    if sys.platform == "win32":
        yield
    else:
        resource_tracker.ensure_running()  # Starting it, as the first helper would, lets interrupts through again.
        earlier = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, earlier)


def _work(task: Task, reports: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # For Windows, which cannot hold it back.
    threading.Thread(target=_end_with_the_starter, daemon=True).start()
    with suppress(Exception), task.path.open("rb") as raw:
        file = CampaignFile(raw)
        if file.header != task.header:  # Another export has replaced the file that the starter reads.
            return
        with ScratchJournal(file.header.campaign, task.load_games()) as journal:
            audit = Audit(file, journal, task.receipts)
            deque(audit.trusted_entries(task.after), maxlen=0)
            while journal.seq < task.last:
                deque(audit.entries(min(journal.seq + _ENTRIES_PER_REPORT, task.last)), maxlen=0)
                reports.send((journal.seq, audit.summary))
                audit.summary = Summary()


def _end_with_the_starter() -> None:
    """A starter that is killed cannot stop its helpers."""
    if starter := multiprocessing.parent_process():
        starter.join()
        os._exit(1)
