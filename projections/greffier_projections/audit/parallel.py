"""An audit on several cores.

This process judges the first stretch of the file, and a helper each of the others. It then takes the stretches in
order, and judges whatever their helpers have not vouched for. So it finds the first fault itself, exactly as it would
alone, and a helper that dies costs only time.
"""

import shutil
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Self

from greffier_domain.journal.entry import Entry
from greffier_domain.journal.games import Games
from greffier_projections.audit.campaign_file import CampaignFile
from greffier_projections.audit.receipts import Receipts
from greffier_projections.audit.scratch_journal import ScratchJournal
from greffier_projections.audit.summary import Summary
from greffier_projections.audit.verification import Audit, require_whole

if TYPE_CHECKING:
    from greffier_projections.audit.helper_process import Helper

_ENTRIES_PER_LOOK = 100


class ParallelAudit:
    def __init__(
        self,
        file: CampaignFile,
        path: Path | None,
        load_games: Callable[[], Games],
        ends: Sequence[int],
        receipts: Receipts | None = None,
    ) -> None:
        """`file` has read its header from `path`, or from standard input. `ends` has each stretch's last entry."""
        require_whole(file)
        self._first_end = ends[0]
        self._helpers: list[Helper] = []
        self._advance: Callable[[int], None] = lambda count: None
        with ExitStack() as stack:
            if len(ends) > 1:
                from greffier_projections.audit import helper_process  # A short file needs no multiprocessing.

                file, path = _for_several_readers(file, path, stack)
                for after, last in pairwise(ends):
                    task = helper_process.Task(path, file.header, receipts or {}, load_games, after, last)
                    self._helpers.append(helper_process.Helper(task))
                    stack.callback(self._helpers[-1].stop)
            journal = stack.enter_context(ScratchJournal(file.header.campaign, load_games()))
            self._audit = Audit(file, journal, receipts)
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def verify(self, advance: Callable[[int], None]) -> Summary:
        """Raises `Unsound` for the first entry that is not sound. `advance` is told how many more are judged."""
        self._advance = advance
        deque(self._run(wants_entries=False), maxlen=0)
        return self._audit.summary

    def entries(self) -> Iterator[Entry]:
        """Each entry, once it and all those before it have been found sound."""
        return self._run(wants_entries=True)

    def _run(self, *, wants_entries: bool) -> Iterator[Entry]:
        audit = self._audit
        yield from self._attending(audit.entries(self._first_end), are_judged=True)
        for helper in self._helpers:
            while helper.is_working:
                if wants_entries and audit.seq < helper.vouched:
                    yield from self._attending(audit.trusted_entries(helper.vouched))
                else:
                    self._wait()
            audit.summary.add(helper.summary)
            if wants_entries or helper.vouched < helper.last:
                yield from self._attending(audit.trusted_entries(helper.vouched))
                yield from self._attending(audit.entries(helper.last), are_judged=True)

    def _attending(self, entries: Iterable[Entry], *, are_judged: bool = False) -> Iterator[Entry]:
        """Reports are read on the way, since a helper stands still while its pipe is full."""
        for entry in entries:
            yield entry
            if entry.seq % _ENTRIES_PER_LOOK == 0:
                self._advance(self._collect() + _ENTRIES_PER_LOOK * are_judged)

    def _wait(self) -> None:
        from multiprocessing.connection import wait

        wait([helper.reports for helper in self._helpers if helper.is_working])
        self._advance(self._collect())

    def _collect(self) -> int:
        return sum(helper.collect() for helper in self._helpers)


def _for_several_readers(file: CampaignFile, path: Path | None, stack: ExitStack) -> tuple[CampaignFile, Path]:
    """A pipe can be read only once, so it is copied to a private folder."""
    # On macOS, /dev/stdin leads to a descriptor whose position all its readers would share.
    if path and path.is_file() and (real := path.resolve()).is_file() and real.parent != Path("/dev/fd"):
        return file, real
    copy = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="greffier-audit-"))) / "campaign.jsonl"
    with copy.open("wb") as written:
        written.write(b"\n" * (file.line_number - 1) + file.header.line + b"\n")  # Each line keeps its number.
        shutil.copyfileobj(file.source, written)
    return CampaignFile(stack.enter_context(copy.open("rb"))), copy
