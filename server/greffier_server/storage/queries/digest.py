"""What concerns one member since an entry, found from the `subjects` index. Every call blocks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby, islice
from operator import itemgetter
from typing import TypeVar

from greffier_domain import limits
from greffier_domain.aggregates.duel import Duel
from greffier_domain.commands.disputes import ContestEntry
from greffier_domain.journal.amending import amendment_of
from greffier_domain.journal.entry import Entry
from greffier_domain.state import CharacterState, Register
from greffier_domain.support.keys import Key
from greffier_domain.support.merge import Json
from greffier_projections.read_models import concerns, subjects
from greffier_projections.read_models.postings import Clause, any_of, candidates, latest_first
from greffier_projections.views.digest import duel_news, is_amended_since, is_theirs, line_of, sheet_news
from greffier_projections.views.filters import Filters
from greffier_server.storage.queries.projecting import Projection
from greffier_server.storage.queries.reading import Reader

T = TypeVar("T")


class Digest:
    def __init__(self, reader: Reader, register: Register, after: int) -> None:
        self._reader, self._journal, self._viewer = reader, reader.journal, reader.viewer
        self._register, self._after = register, after
        self._then = Reader(reader.journal.until(after), reader.viewer, reader.language)
        self._span = range(after + 1, reader.journal.seq + 1)
        self._index = Projection(subjects.SUBJECTS, reader.journal)
        self._now, self._was = cache(reader.character), cache(self._then.character)
        member = reader.viewer.member
        self._seats = {member, *(key for key, each in register.members.items() if each.sponsor == member)}
        self._told: set[int] = set()
        self._more = False

    def read(self) -> Json:
        """Each list has the latest first."""
        owned = concerns.ever_owned(self._index, self._viewer.member)
        fought = {duel for character in owned for duel in concerns.ever_fought(self._index, character)}
        news = {
            "sheets": self._some(self._having("on", owned), self._sheet),
            "amendments": self._some(self._latest(concerns.amending(self._index, self._seats)), self._amendment),
            "rulings": self._some(self._rulings(), self._ruling),
            "duels": self._some(self._having("about", fought), self._duel),
        }
        return {"after": self._after, "seq": self._journal.seq, **news, "more": self._more}

    def _some(self, found: Iterable[T], tell: Callable[[T], Json | None]) -> list[Json]:
        """`more` counts only what the viewer would be told, or it would betray a secret."""
        told = filter(None, map(tell, islice(found, limits.DIGEST_CANDIDATES)))
        some = list(islice(told, limits.DIGEST_ITEMS + 1))
        self._more |= len(some) > limits.DIGEST_ITEMS
        return some[: limits.DIGEST_ITEMS]

    def _having(self, kind: str, ids: Iterable[str]) -> Iterator[str]:
        terms = latest_first(self._index, [f"{kind}:{each}" for each in ids], self._span)
        return (term.removeprefix(f"{kind}:") for term in terms)

    def _latest(self, *clauses: Clause) -> Iterator[Entry]:
        return map(self._entry, candidates(clauses, self._span, backwards=True))

    def _entry(self, seq: int) -> Entry:
        return next(self._journal.entries(seq, seq))

    def _is_theirs(self, character: str) -> bool:
        states: Iterable[CharacterState | None] = (find(character) for find in (self._now, self._was))
        return any(is_theirs(state, self._viewer) for state in states)

    def _sheet(self, character: str) -> Json | None:
        if not self._is_theirs(character):
            return None
        was, now, games = self._was(character), self._now(character), self._journal.games
        key, members = Key.character(character), self._register.members
        return sheet_news(key, was, now, members, games, self._viewer, self._reader.language)

    def _duel(self, duel: str) -> Json | None:
        was, now = (each.journal.part(Duel, Key.duel(duel)).current for each in (self._then, self._reader))
        fighters = {key: self._now(key) or self._was(key) for state in (was, now) if state for key in state.characters}
        if not any(map(self._is_theirs, fighters)):
            return None
        wanted = limits.DIGEST_LINES + 1
        views = self._reader.views(self._after, None, Filters(duel=duel), backwards=True, wanted=wanted)
        standing = (view for view in islice(views, limits.DIGEST_CANDIDATES) if view["status"] == "standing")
        found = list(islice(standing, wanted))
        latest = found[: limits.DIGEST_LINES][::-1]
        more = {"more": True} if len(found) > len(latest) else {}
        is_held = self._register.options.approved_sheets and any(each and each.review for each in fighters.values())
        news = duel_news(was, now, fighters, latest, self._viewer, self._reader.language, is_held=bool(is_held))
        return news and {"id": duel, **news, "entries": list(map(line_of, latest)), **more}

    def _amendment(self, entry: Entry) -> Json | None:
        """A roll that was amended several times is told once, under the latest."""
        amendment = amendment_of(entry)
        revisions = amendment.revisions if amendment else ()
        # The first roll of a place is revised again with each of its successors, long after it was struck out.
        revised = (each for each in revisions if each.seq in (each.before.shown, each.after.shown))
        seen = sorted({each.seq for each in revised if self._viewer.sees(each.sight)} - self._told)
        rolls = list(islice(self._own_and_amended(seen), limits.DIGEST_LINES + 1))
        self._told.update(seen)
        if not rolls or entry.member in self._seats:
            return None
        lines = [line_of(self._reader.view(roll)) for roll in rolls[: limits.DIGEST_LINES]]
        more = {"more": True} if len(rolls) > len(lines) else {}
        return line_of(self._reader.view(entry)) | {"entries": lines} | more

    def _own_and_amended(self, seqs: Sequence[int]) -> Iterator[Entry]:
        marks = self._journal.marks_to_read(seqs)
        amended = (self._entry(seq) for seq in seqs if is_amended_since(self._after, seq, marks[seq]))
        return (entry for entry in amended if self._seats & concerns.players_of(entry))

    def _rulings(self) -> list[tuple[int, list[int]]]:
        """Each entry that settled some of their contests, with those that were contested."""
        contests = self._then.journal.campaign_alone().own.register.contests.values() if self._after else ()
        opened = {(self._after, each.entry) for each in contests if each.member in self._seats}
        theirs = any_of(self._index, *(f"by:{seat}" for seat in self._seats))
        made = self._latest(theirs, *subjects.meeting(self._index, Filters(type=ContestEntry.type)))
        opened |= {(each.seq, each.command.args["entry"]) for each in islice(made, limits.DIGEST_CANDIDATES)}
        settled = {
            (ruling, contested)
            for since, contested in opened
            for ruling in islice(
                candidates([concerns.ruling_on(self._index, contested)], range(since + 1, self._span.stop)), 1
            )
        }
        by_ruling = groupby(sorted(settled), itemgetter(0))
        return [(ruling, [contested for _, contested in pairs]) for ruling, pairs in by_ruling][::-1]

    def _ruling(self, found: tuple[int, list[int]]) -> Json:
        ruling, *contested = (line_of(self._reader.entry(seq)) for seq in (found[0], *found[1]))
        return ruling | {"entries": contested}
