"""Amendments of format 1 recorded no diff. It is worked out when one of the entries that they reach is read."""

from bisect import bisect_left
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from greffier_domain import limits
from greffier_domain.amendments.rewrite import Rewrite
from greffier_domain.journal.amending import amendment_of
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import Earlier, History, Mark, marks_made_by
from greffier_domain.refusals import Refused
from greffier_domain.support.caching import cached_property
from greffier_domain.table import Act

_DIFFS_KEPT = 256


class MissingDiffs:
    """For one campaign. It holds words, so it is dropped at an erasure."""

    def __init__(self, campaign: str, history: History, amendments: Callable[[], Iterable[Entry]]) -> None:
        """`amendments` gives at least those of format 1, and is called once."""
        self._campaign = campaign
        self._history = history
        self._amendments = amendments
        self._marks: OrderedDict[int, dict[int, Mark]] = OrderedDict()

    def completed(self, seq: int, marks: Sequence[Mark], until: int) -> Sequence[Mark]:
        """An entry's marks, with what those amendments would have recorded."""
        reaches, last = self._reaches, min(until, seq + limits.UNDO_WINDOW_ENTRIES)
        later = reaches[bisect_left(reaches, (seq,)) : bisect_left(reaches, (last + 1,))]
        found = (self._marks_made_by(by).get(seq) for by, reach in later if reach <= seq)
        if worked_out := {mark.by: mark for mark in found if mark}:
            return sorted(({mark.by: mark for mark in marks} | worked_out).values(), key=lambda mark: mark.by)
        return marks

    @cached_property
    def _reaches(self) -> list[tuple[int, int]]:
        """Each amendment's seq, and the earliest that it changes."""
        amendments = ((entry.seq, amendment_of(entry)) for entry in self._amendments())
        return [(seq, found.reach) for seq, found in amendments if found and not found.account]

    def _marks_made_by(self, seq: int) -> dict[int, Mark]:
        if (marks := self._marks.get(seq)) is None:
            marks = self._marks[seq] = self._work_out(next(self._history.entries(seq, seq)))
            if len(self._marks) > _DIFFS_KEPT:
                self._marks.popitem(last=False)
        return marks

    def _work_out(self, entry: Entry) -> dict[int, Mark]:
        amendment, marks = amendment_of(entry), {}
        assert amendment
        with suppress(Refused):  # It may reach further back than an undo is now allowed to.
            act = Act(self._campaign, entry.member, "", "public", core_version=1)
            rewrite = Rewrite(act, Earlier(self._history, entry.seq - 1), amendment.entry)
            rewrite.follow(amendment)
            reroll = amendment.outcome if amendment.kind == "reroll" else None
            diff = rewrite.diff(reroll.loaded_events(entry.games) if reroll else ())
            marks = marks_made_by(entry, diff)
            marks[entry.seq] = Mark(by=entry.seq, kind=amendment.kind, author="", sight=entry.sight, account=diff)
        return marks
