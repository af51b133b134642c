"""An inverted index: for each term, the entries that have it.

A cell holds one term's bitmap for one block of entries, and the directory holds its bitmap of blocks. A search then
reads only the blocks that have all its terms.

An index only ever gains terms, so it also serves a reader of the past. What it gives are *candidates*: the caller reads
each through the visibility gate, and checks it.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from operator import or_

from greffier_domain.support.pacing import paced
from greffier_projections.read_models.model import Cell, Cells

BLOCK_ENTRIES = 4096
DIRECTORY = -1
_TERM_CHARS = 200

Clause = Callable[[int], Iterable[bytes]]
"""The bitmaps, in one part of an index, of the terms of which an entry must have one."""


def cell_name(term: str) -> str:
    """Any database can store it."""
    return term[:_TERM_CHARS].encode(errors="replace").decode().replace("\0", "?")


def _itself(term: str) -> Iterable[str]:
    return (term,)


def postings(
    pieces_by_seq: Iterable[tuple[int, Iterable[str]]],
    terms_in: Callable[[str], Iterable[str]] = _itself,
    listed_as: Callable[[str], Iterable[str]] = _itself,
) -> Mapping[Cell, bytes]:
    """Entries share most of their pieces, so each is cut into terms once. `listed_as` names a term in the directory."""
    blocks: defaultdict[int, defaultdict[str, int]] = defaultdict(lambda: defaultdict(int))
    for seq, pieces in pieces_by_seq:
        block, bit = blocks[seq // BLOCK_ENTRIES], 1 << seq % BLOCK_ENTRIES
        for piece in pieces:
            block[piece] |= bit
    cells: defaultdict[Cell, int] = defaultdict(int)
    for number, block in blocks.items():
        for piece, bits in paced(block.items()):
            for term in terms_in(piece):
                if (cell := Cell(number, cell_name(term))) not in cells:
                    for listed in listed_as(cell.name):
                        cells[Cell(DIRECTORY, listed)] |= 1 << number
                cells[cell] |= bits
    return {cell: _bitmap(bits) for cell, bits in cells.items()}


def merge_postings(stored: bytes, added: bytes) -> bytes:
    return _bitmap(int.from_bytes(stored, "little") | int.from_bytes(added, "little"))


def without(stored: bytes, removed: bytes) -> bytes:
    return _bitmap(_union([stored]) & ~_union([removed]))


def bitmap_of(ranks: Iterable[int]) -> bytes:
    return _bitmap(reduce(or_, (1 << rank for rank in ranks), 0))


def block_of(seq: int) -> int:
    return seq // BLOCK_ENTRIES


def span_of(block: int) -> range:
    return range(block * BLOCK_ENTRIES, (block + 1) * BLOCK_ENTRIES)


def any_of(cells: Cells, *terms: str) -> Clause:
    return lambda part: cells.named(part, [cell_name(term) for term in terms]).values()


def candidates(clauses: Sequence[Clause], span: range, *, backwards: bool = False) -> Iterator[int]:
    """The entries of a span that meet every clause. There must be at least one clause."""
    blocks = range(span.start // BLOCK_ENTRIES, (span.stop - 1) // BLOCK_ENTRIES + 1)
    for block in _meeting(clauses, DIRECTORY, backwards) if span else ():
        if block in blocks:
            seqs = (block * BLOCK_ENTRIES + rank for rank in _meeting(clauses, block, backwards))
            yield from (seq for seq in seqs if seq in span)


def latest_first(cells: Cells, terms: Collection[str], span: range) -> Iterator[str]:
    """Those of the terms that some entry of a span has, by the last such entry."""
    left = {term: _union([blocks]) for term, blocks in cells.named(DIRECTORY, terms).items()} if span else {}
    for block in range((span.stop - 1) // BLOCK_ENTRIES, span.start // BLOCK_ENTRIES - 1, -1):
        first = block * BLOCK_ENTRIES
        within = (1 << min(span.stop - first, BLOCK_ENTRIES)) - (1 << max(span.start - first, 0))
        found = cells.named(block, [term for term, blocks in left.items() if blocks >> block & 1])
        lasts = [((_union([bitmap]) & within).bit_length(), term) for term, bitmap in found.items()]
        for term in (term for last, term in sorted(lasts, reverse=True) if last):
            del left[term]
            yield term


def _meeting(clauses: Sequence[Clause], part: int, backwards: bool) -> Iterator[int]:
    bits = -1
    for clause in clauses:
        bits = bits and bits & _union(clause(part))
    while bits:
        rank = (bits if backwards else bits & -bits).bit_length() - 1
        bits ^= 1 << rank
        yield rank


def _union(bitmaps: Iterable[bytes]) -> int:
    return reduce(or_, (int.from_bytes(bitmap, "little") for bitmap in bitmaps), 0)


def _bitmap(bits: int) -> bytes:
    return bits.to_bytes((bits.bit_length() + 7) // 8, "little")
