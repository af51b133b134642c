"""A journal kept in a scratch file, so that a long campaign can be re-run without a database or much memory."""

import tempfile
from array import array
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Self

import orjson

from greffier_domain.journal.amending import amendment_of
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.games import Games
from greffier_domain.journal.history import Earlier, History, Mark, is_about_a_session, marks_made_by
from greffier_domain.journal.world import World
from greffier_domain.support.keys import Key

_CHECKPOINT_ENTRIES = 128
_RECENT_WORLDS = 32
_IN_MEMORY_BYTES = 1 << 20
_BUFFER_BYTES = 1 << 16
_LOADED_AMENDMENTS_BYTES = 4 << 20


class ScratchJournal:
    """A `History` that grows by `append`."""

    def __init__(self, campaign: str, games: Games, *, past: History | None = None) -> None:
        """It starts empty, or where `past` ends."""
        self.games = games
        self.head = past.world(past.seq) if past and past.seq else World(campaign, games)
        self._past = past
        self._start = self.head.seq
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES, buffering=_BUFFER_BYTES)  # noqa: SIM115
        self._size, self._is_at_end = 0, True
        self._recent: deque[World] = deque(maxlen=_RECENT_WORLDS)
        """Those just before the head, which is as far back as most amendments reach."""
        self._entries = array("Q")
        self._checkpoints = array("Q", [self._write(orjson.dumps(self.head.dump()))])
        self._marks: dict[int, array[int]] = {}
        self._session_bounds: list[int] = []
        self._amendments: list[int] = []
        self._changed_at: dict[Key, int] = {}
        """For the live states that have changed since the start."""
        self._loaded: dict[int, Entry] = {}
        """The latest undos of amendments: each one of a chain reads all those before it."""
        self._loaded_bytes = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    @property
    def seq(self) -> int:
        return self.head.seq

    def append(self, entry: Entry) -> None:
        self._recent.append(self.head)
        self.head = self.head.after(entry)
        for record in entry.events:
            self._changed_at[record.on] = entry.seq
            if record.on not in self.head.states:
                del self._changed_at[record.on]
        if is_about_a_session(entry):
            self._session_bounds.append(entry.seq)
        elif amendment := amendment_of(entry):
            if self._amendments[-1:] == [amendment.entry]:
                self._keep_loaded(entry)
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
            yield self._loaded.get(seq) or Entry.from_line(self._read(self._entries[seq - self._start - 1]), self.games)

    def world(self, seq: int) -> World:
        if seq == self.seq:
            return self.head
        if 0 < self.seq - seq <= len(self._recent):
            return self._recent[seq - self.seq]
        if self._past and 0 < seq < self._start:
            return self._past.world(seq)
        data = orjson.loads(self._read(self._checkpoints[(seq - self._start) // _CHECKPOINT_ENTRIES]))
        same = {key: state for key, state in self.head.states.items() if self._changed_at.get(key, 0) <= data["seq"]}
        world = World.load(data, self.games, same)
        for entry in self.entries(world.seq + 1, seq):
            world = world.after(entry)
        return world

    def marks(self, seq: int) -> Sequence[Mark]:
        earlier = self._past.marks(seq) if self._past and seq < self._start else ()
        return [*earlier, *(Mark.load(orjson.loads(self._read(offset))) for offset in self._marks.get(seq, ()))]

    def session_entries(self) -> list[int]:
        earlier = Earlier(self._past, self._start).session_entries() if self._past else ()
        return [*earlier, *self._session_bounds]

    def amendments(self, first: int, last: int) -> Iterator[Entry]:
        return (next(self.entries(seq, seq)) for seq in self._amendments if first <= seq <= last)

    def _keep_loaded(self, entry: Entry) -> None:
        self._loaded[entry.seq] = entry
        self._loaded_bytes += len(entry.line)
        while self._loaded_bytes > _LOADED_AMENDMENTS_BYTES:
            self._loaded_bytes -= len(self._loaded.pop(next(iter(self._loaded))).line)

    def _write(self, line: bytes) -> int:
        offset = self._size
        if not self._is_at_end:  # Seeking empties the buffer.
            self._file.seek(offset)
        self._size, self._is_at_end = offset + self._file.write(line + b"\n"), True
        return offset

    def _read(self, offset: int) -> bytes:
        self._is_at_end = False
        self._file.seek(offset)
        return self._file.readline()[:-1]
