"""Questions that the read models answer, so that nothing scans a journal. Every call blocks."""

import heapq
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import groupby

from greffier_domain.journal.entry import Entry
from greffier_domain.journal.world import World
from greffier_domain.support.merge import Json
from greffier_domain.text import Language
from greffier_projections.read_models import dice, duels, subjects, words
from greffier_projections.read_models.duel_queries import DuelQueries
from greffier_projections.read_models.journal_scan import may_say
from greffier_projections.read_models.postings import Clause, any_of, candidates
from greffier_projections.views.filters import Filters
from greffier_projections.views.sessions import session_spans
from greffier_projections.views.sheet_history import Field
from greffier_projections.visibility import Viewer
from greffier_server.storage.campaign.journal import LATEST, Journal
from greffier_server.storage.queries.folding import StoredPast
from greffier_server.storage.queries.projecting import Projection, Serving
from greffier_server.storage.queries.source_digest import wording_of

_RUN_ENTRIES = 200
_RUN_GAP = 8
"""Reading this many lines for nothing costs about as much as one more query."""


class Finder:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._subjects, self._words = Projection(subjects.SUBJECTS, journal), Projection(words.WORDS, journal)

    def lines(
        self, filters: Filters, span: range, *, backwards: bool = False, with_roles: bool = False
    ) -> Iterator[bytes]:
        """Those of a span that may pass the filters. `Filters.matches` decides, after redaction."""
        clauses = subjects.meeting(self._subjects, filters)
        clauses += self.saying(filters.text or "")
        if not clauses:
            return self._journal.lines(span.start, span.stop - 1, backwards=backwards)
        seqs = candidates(clauses, self._within(span), backwards=backwards)
        if with_roles:
            roles = self._having(subjects.ROLES, span, backwards=backwards)
            seqs = (seq for seq, _ in groupby(heapq.merge(seqs, roles, reverse=backwards)))
        return self._lines_at(seqs)

    def saying(self, text: str) -> list[Clause]:
        """No clause if the text has no letter or digit."""

        @lru_cache(maxsize=1)
        def clauses(serving: Serving) -> tuple[list[Clause], Clause]:
            build, past = serving.build, StoredPast(self._journal)
            unsure: Collection[int] = range(1 if serving.is_outdated else build.position + 1, self._words.head + 1)
            # An erasure also adds words, such as "a former member".
            if build.erasures and not serving.is_outdated:
                whole = StoredPast(replace(self._journal, seq=LATEST))
                reworded = words.reworded(whole.erased_by(build.erasures), whole)
                unsure = {*unsure, *(seq for seq in reworded if seq <= self._words.head)}
            wording = wording_of(past.games) if unsure else ""
            return words.saying(serving.cells, text), may_say(text, wording, unsure, past)

        def bitmaps(rank: int, part: int) -> list[bytes]:
            def ask(serving: Serving) -> list[bytes]:
                indexed, unindexed = clauses(serving)
                return [*indexed[rank](part), *unindexed(part)]

            return self._words.read(ask)

        return [partial(bitmaps, rank) for rank in range(len(words.saying(self._words, text)))]

    def amendments(self, first: int, last: int) -> Iterator[Entry]:
        lines = self._lines_at(self._having(subjects.AMENDMENT, range(first, last + 1)))
        return (Entry.from_line(line, self._journal.games) for line in lines)

    def touching(self, character: str, field: Field | None, span: range) -> Iterator[int]:
        """Newest first: the entries with an event on a character, or those that may have changed one of its values."""
        return candidates([subjects.touching(self._subjects, character, field)], self._within(span), backwards=True)

    def session(self, session: str) -> Json | None:
        whole = self._within(range(1, self._journal.seq + 1))
        for first in candidates([subjects.starting(self._subjects, session)], whole):
            found = next(session_spans(self._journal, self._having(subjects.SESSION_BOUND, whole[first - 1 :])), None)
            if found and found["id"] == session:
                return found
        return None

    def throws(self, viewer: Viewer, session: Json | None = None) -> Iterable[dice.Throws]:
        return dice.throws_seen(Projection(dice.DICE, self._journal), viewer, session)

    def duel_queries(self, world: World, viewer: Viewer, language: Language = "en") -> DuelQueries:
        return DuelQueries(Projection(duels.DUELS, self._journal), world, viewer, language)

    def _having(self, term: str, span: range, *, backwards: bool = False) -> Iterator[int]:
        return candidates([any_of(self._subjects, term)], self._within(span), backwards=backwards)

    def _within(self, span: range) -> range:
        """A read model may be ahead of the journal that is being read."""
        return range(span.start, min(span.stop, self._journal.seq + 1))

    def _lines_at(self, seqs: Iterable[int]) -> Iterator[bytes]:
        for run in _runs(seqs):
            first, last = sorted((run[0], run[-1]))
            lines = list(self._journal.lines(first, last))
            yield from (lines[seq - first] for seq in run)


def _runs(seqs: Iterable[int]) -> Iterator[list[int]]:
    run: list[int] = []
    for seq in seqs:
        if run and (abs(seq - run[-1]) > _RUN_GAP or abs(seq - run[0]) >= _RUN_ENTRIES):
            yield run
            run = []
        run.append(seq)
    if run:
        yield run
