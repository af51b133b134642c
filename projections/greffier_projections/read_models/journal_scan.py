"""Searching the journal's raw lines, where an index is missing, behind or outdated.

Looking for a few bytes in a line costs a fraction of indexing it, and only the blocks that a reader reaches are read.
"""

import re
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import orjson

from greffier_domain.journal.entry import Entry
from greffier_domain.support.names import fold
from greffier_projections.read_models import subjects
from greffier_projections.read_models.model import Cells, Past
from greffier_projections.read_models.postings import DIRECTORY, Clause, bitmap_of, block_of, merge_postings, span_of

_LETTERS = re.compile(r"[^\W\d_]+")
_ENDING = re.compile(r"(es|[esx])$")
"""All that a game may add to a word, for a plural or a feminine."""
_NOT_ASCII = re.compile(r"[^\0-\x7f]+")


@dataclass(frozen=True, slots=True)
class Subjects:
    """The `subjects` index as far as `head`, from `stored` cells that reach `position`."""

    stored: Cells
    position: int
    lost: tuple[str, ...]
    """How the terms begin for which those cells cannot be trusted."""
    past: Past
    head: int

    def named(self, part: int, names: Collection[str]) -> Mapping[str, bytes]:
        asked = {name: subjects.widened(name) for name in names}
        in_store = {name: asked[name] if name.startswith(self.lost) else name for name in names}
        stored = self.stored.named(part, set(in_store.values()))
        unread = {term for term in asked.values() if term.startswith(self.lost)}
        scanned = {
            **self._scanned(part, set(asked.values()) - unread, range(self.position + 1, self.head + 1)),
            **self._scanned(part, unread, range(1, self.head + 1)),
        }
        found = {name: merge_postings(stored.get(in_store[name], b""), scanned.get(asked[name], b"")) for name in names}
        return {name: bitmap for name, bitmap in found.items() if bitmap}

    def beginning(self, part: int, prefix: str) -> Mapping[str, bytes]:
        assert part == DIRECTORY
        span, found = range(self.position + 1, self.head + 1), dict(self.stored.beginning(part, prefix))
        later = {term for _, terms in self._terms([prefix], span) for term in terms if term.startswith(prefix)}
        return found | dict(self.named(part, later))

    def containing(self, part: int, fragment: str) -> Sequence[bytes]:
        raise TypeError("a subject is looked up whole, or by its beginning")

    def within(self, parts: range) -> Sequence[bytes]:
        raise TypeError("a subject is looked up whole, or by its beginning")

    def _scanned(self, part: int, wanted: Collection[str], span: range) -> Mapping[str, bytes]:
        if not (wanted and span):
            return {}
        if part == DIRECTORY:
            return dict.fromkeys(wanted, bitmap_of(range(block_of(span[0]), block_of(span[-1]) + 1)))
        block, ranks = span_of(part), dict[str, list[int]]()
        for seq, terms in self._terms(wanted, range(max(span.start, block.start), min(span.stop, block.stop))):
            for term in terms.intersection(wanted):
                ranks.setdefault(term, []).append(seq - block.start)
        return {term: bitmap_of(found) for term, found in ranks.items()}

    def _terms(self, wanted: Collection[str], span: range) -> Iterator[tuple[int, set[str]]]:
        clues = {clue for term in wanted for clue in subjects.clues_to(term)}
        for line in self.past.lines(span.start, span.stop - 1):
            if any(clue in line for clue in clues):
                entry = Entry.from_line(line, self.past.games)
                yield entry.seq, subjects.possible_terms(entry, self.past)


def may_say(text: str, wording: str, unsure: Collection[int], past: Past) -> Clause:
    """Those of the `unsure` entries whose description may contain a text.

    A word that is not in the `wording` of the games and the core can only come from the entry itself, or from a mark on
    it.
    """
    stems = {_ENDING.sub("", word) for word in _LETTERS.findall(fold(text))}
    needed = [stem for stem in stems if stem not in wording]

    @cache
    def bitmaps(part: int) -> list[bytes]:
        if part == DIRECTORY:
            return [bitmap_of(set(map(block_of, unsure)))]
        block = span_of(part)
        seqs = [seq for seq in block if seq in unsure]
        if seqs and needed:
            marks, lines = past.marks(seqs, at=sys.maxsize), enumerate(past.lines(seqs[0], seqs[-1]), seqs[0])
            held = (
                (seq, line + orjson.dumps([mark.dump() for mark in marks[seq]])) for seq, line in lines if seq in marks
            )
            seqs = [seq for seq, stored in held if all(map(folded(stored).__contains__, needed))]
        return [bitmap_of(seq - block.start for seq in seqs)]

    return bitmaps


def folded(stored: bytes) -> str:
    """Any run of letters is as `fold` gives it, however long the whole is."""
    text = stored.lower().decode(errors="replace")
    return text if text.isascii() else _NOT_ASCII.sub(lambda run: fold(run[0]), text)
