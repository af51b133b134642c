"""A journal kept in a scratch file, so that a long campaign can be re-run without a database or much memory."""

import tempfile
from array import array
from collections.abc import Iterator, Sequence
from os import SEEK_END
from typing import Self

import orjson

from greffier_domain.games import Games
from greffier_domain.journal.amending import amendment_of
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import Earlier, History, Mark, marks_made_by
from greffier_domain.journal.world import World
from greffier_domain.support.merge import Json
from greffier_projections.views.sessions import bounds_a_session, session_spans

_CHECKPOINT_ENTRIES = 128
_IN_MEMORY_BYTES = 1 << 20


class ScratchJournal:
    """A `History` that grows by `append`."""

    def __init__(self, campaign: str, games: Games, *, past: History | None = None) -> None:
        """It starts empty, or where `past` ends."""
        self.games = games
        self.head = past.world(past.seq) if past and past.seq else World(campaign, games)
        self._past = past
        self._start = self.head.seq
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115
        self._entries = array("Q")
        self._checkpoints = array("Q", [self._write(orjson.dumps(self.head.dump()))])
        self._marks: dict[int, array[int]] = {}
        self._session_bounds: list[int] = []
        self._amendments: list[int] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    @property
    def seq(self) -> int:
        return self.head.seq

    def append(self, entry: Entry) -> None:
        self.head = self.head.after(entry)
        if bounds_a_session(entry):
            self._session_bounds.append(entry.seq)
        elif amendment_of(entry):
            self._amendments.append(entry.seq)
        self._entries.append(self._write(entry.line))
        for seq, mark in marks_made_by(entry).items():
            self._marks.setdefault(seq, array("Q")).append(self._write(orjson.dumps(mark.dump())))
        if len(self._entries) % _CHECKPOINT_ENTRIES == 0:
            self._checkpoints.append(self._write(orjson.dumps(self.head.dump())))

    def entries(self, first: int, last: int) -> Iterator[Entry]:
        if self._past and first <= self._start:
            yield from self._past.entries(first, min(last, self._start))
        for seq in range(max(first, self._start + 1), last + 1):
            yield Entry.from_line(self._read(self._entries[seq - self._start - 1]), self.games)

    def world(self, seq: int) -> World:
        if seq == self.seq:
            return self.head
        if self._past and 0 < seq < self._start:
            return self._past.world(seq)
        checkpoint = self._checkpoints[(seq - self._start) // _CHECKPOINT_ENTRIES]
        world = World.load(orjson.loads(self._read(checkpoint)), self.games)
        for entry in self.entries(world.seq + 1, seq):
            world = world.after(entry)
        return world

    def marks(self, seq: int) -> Sequence[Mark]:
        earlier = self._past.marks(seq) if self._past and seq < self._start else ()
        return [*earlier, *(Mark.load(orjson.loads(self._read(offset))) for offset in self._marks.get(seq, ()))]

    def sessions(self, until: int) -> list[Json]:
        return session_spans(Earlier(self, until), (seq for seq in self._session_bounds if seq <= until))

    def amendments(self, first: int, last: int) -> Iterator[Entry]:
        return (next(self.entries(seq, seq)) for seq in self._amendments if first <= seq <= last)

    def _write(self, line: bytes) -> int:
        offset = self._file.seek(0, SEEK_END)
        self._file.write(line + b"\n")
        return offset

    def _read(self, offset: int) -> bytes:
        self._file.seek(offset)
        return self._file.readline()[:-1]
