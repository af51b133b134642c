"""The index behind text search: each word that an entry has ever shown, to any viewer and in either language."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import get_args

from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import Mark
from greffier_domain.support.names import fold
from greffier_domain.support.pacing import give_way
from greffier_domain.text import Language
from greffier_projections.read_models.model import AMENDS, Cell, Cells, Changes, Past, ReadModel
from greffier_projections.read_models.postings import (
    DIRECTORY,
    Clause,
    bitmap_of,
    block_of,
    merge_postings,
    postings,
    span_of,
    without,
)
from greffier_projections.views.entries import entry_text
from greffier_projections.visibility import GM, changed_by, may_change_others, readers_of

_WORD = re.compile(r"[^\W_]+")
_LANGUAGES = get_args(Language)
_FRAGMENT_CHARS = 60
"""A long word is stored in pieces that overlap by this much, and no more than this of one is looked for."""
_SHORTEST_SUFFIX, _SUFFIX_CHARS = 3, 10
"""The directory lists a word under the start of each of its suffixes, so that a prefix finds any part of it."""


def saying(cells: Cells, text: str) -> list[Clause]:
    """The index clauses for a search text, which may begin or end inside a word. Empty with no letter or digit."""

    def having(fragment: str) -> Clause:
        def bitmaps(part: int) -> Iterable[bytes]:
            if part != DIRECTORY:
                return cells.containing(part, fragment)
            if len(fragment) < _SHORTEST_SUFFIX:
                return cells.named(part, [""]).values()
            return cells.beginning(part, fragment[:_SUFFIX_CHARS]).values()

        return bitmaps

    text = fold(text)
    words = (f"{' ' * (word.start() > 0)}{word[0]}{' ' * (word.end() < len(text))}" for word in _WORD.finditer(text))
    return [having(word[:_FRAGMENT_CHARS]) for word in sorted(set(words), key=len, reverse=True)]


def reworded(erased: Collection[int], past: Past) -> set[int]:
    """The entries that lost words, and those that an amendment among them had told again."""
    found = set(erased)
    for block in set(map(block_of, erased)):
        seqs = [seq for seq in span_of(block) if seq in erased]
        for seq, line in enumerate(past.lines(seqs[0], seqs[-1]), seqs[0]):
            if seq in erased and AMENDS in line:
                found.update(changed_by(past.entry(seq), GM, past.marks([seq], at=seq)[seq]))
    return found


def _fold(entries: Sequence[Entry], past: Past, _: Cells) -> Mapping[Cell, bytes]:
    return _postings(_readings(entries, past))


def _postings(readings: Iterable[tuple[Entry, Sequence[Mark]]]) -> Mapping[Cell, bytes]:
    def pieces(entry: Entry, marks: Sequence[Mark]) -> list[str]:
        give_way()
        texts = [text for reader in readers_of(entry, marks) for text in entry_text(entry, reader, _LANGUAGES, marks)]
        return " ".join(texts).split()

    return postings(((entry.seq, pieces(entry, marks)) for entry, marks in readings), _terms, _suffixes)


def _forget(erased: Collection[int], past: Past, cells: Cells, position: int) -> Changes:
    """Only those entries are told again. The directory comes first, since a block's cells say what it must lose."""
    seqs, directory, blocks = reworded(erased, past), dict[str, bytes](), dict[Cell, bytes]()
    for block in sorted(set(map(block_of, seqs))):
        span, before = span_of(block), cells.beginning(block, "")
        retold = _postings(_every_reading([seq for seq in span if seq in seqs and seq <= position], past, position))
        cleared = bitmap_of(seq - span.start for seq in span if seq in seqs)
        after = {term: without(bitmap, cleared) for term, bitmap in before.items()}
        for (part, term), bitmap in retold.items():
            if part == block:
                after[term] = merge_postings(after.get(term, b""), bitmap)
        changed = {term: bitmap for term, bitmap in after.items() if bitmap != before.get(term)}
        blocks.update((Cell(block, term), bitmap) for term, bitmap in changed.items())
        names = {name for term in changed for name in _suffixes(term)}
        listed = {name for term, bitmap in after.items() if bitmap for name in _suffixes(term)} if names else set()
        directory.update(cells.named(DIRECTORY, names.difference(directory)))
        for name in names:
            change = merge_postings if name in listed else without
            directory[name] = change(directory.get(name, b""), bitmap_of([block]))
    yield from ((Cell(DIRECTORY, name), directory[name] or None) for name in sorted(directory))
    yield from ((cell, blocks[cell] or None) for cell in sorted(blocks))


def _every_reading(seqs: Sequence[int], past: Past, position: int) -> Iterator[tuple[Entry, Sequence[Mark]]]:
    marks = past.marks(seqs, at=position)
    for seq, line in enumerate(past.lines(seqs[0], seqs[-1]), seqs[0]) if seqs else ():
        if seq in marks:
            entry = Entry.from_line(line, past.games)
            for moment in {seq, *(mark.by for mark in marks[seq])}:
                yield entry, [mark for mark in marks[seq] if mark.by <= moment]


def _readings(entries: Sequence[Entry], past: Past) -> Iterator[tuple[Entry, Sequence[Mark]]]:
    """Each entry as it was first shown, then the earlier entries that it changes, as they are shown after it."""
    for entry in entries:
        if not may_change_others(entry):
            yield entry, ()
            continue
        yield entry, (marks := past.marks([entry.seq], at=entry.seq)[entry.seq])
        # What an erasure changes is read when its words are forgotten.
        changed = past.marks([] if entry.erases else changed_by(entry, GM, marks), at=entry.seq)
        yield from ((past.entry(seq), its_marks) for seq, its_marks in changed.items())


def _terms(piece: str) -> Iterator[str]:
    for word in _WORD.findall(fold(piece)):
        spaced = f" {word} "
        starts = range(0, max(1, len(spaced) - _FRAGMENT_CHARS), _FRAGMENT_CHARS)
        yield from (spaced[start : start + 2 * _FRAGMENT_CHARS] for start in starts)


def _suffixes(term: str) -> list[str]:
    return ["", *(term[start : start + _SUFFIX_CHARS] for start in range(len(term) - _SHORTEST_SUFFIX + 1))]


WORDS = ReadModel("words", _fold, merge_postings, _forget, is_index=True)
