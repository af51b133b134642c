"""The interface of a read model. Its data is cells of bytes, which each batch of entries adds to."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from greffier_domain.journal.entry import Entry
from greffier_domain.journal.games import Games
from greffier_domain.journal.history import Mark
from greffier_domain.state import CharacterState, DuelState
from greffier_domain.support.keys import Key

AMENDS = b'"revisions":'
"""In the line of every amendment."""


class Cell(NamedTuple):
    part: int
    name: str


Changes = Iterable[tuple[Cell, bytes | None]]
"""New values, in the order in which they must be stored. None removes a cell."""


class Cells(Protocol):
    """The stored cells of one read model, for one campaign."""

    def named(self, part: int, names: Collection[str]) -> Mapping[str, bytes]: ...

    def containing(self, part: int, fragment: str) -> Sequence[bytes]:
        """Those whose name has these letters, digits and spaces in it."""

    def beginning(self, part: int, prefix: str) -> Mapping[str, bytes]: ...

    def within(self, parts: range) -> Sequence[bytes]: ...


class Past(Protocol):
    """What a fold may look up in the journal."""

    @property
    def games(self) -> Games: ...

    @property
    def states(self) -> dict[Key, Any]:
        """Where a fold leaves the states that it follows, so that its next batch need not load them."""

    def head(self) -> int: ...

    def lines(self, first: int, last: int) -> Iterator[bytes]: ...

    def entry(self, seq: int) -> Entry: ...

    def marks(self, seqs: Sequence[int], at: int) -> Mapping[int, Sequence[Mark]]: ...

    def character(self, key: Key, at: int) -> CharacterState | None: ...

    def duel(self, key: Key, at: int) -> DuelState | None: ...

    def session_bound(self, at: int) -> int:
        """The latest entry that began or ended a session, even if it was undone. 0 if there is none."""


@dataclass(frozen=True, slots=True)
class ReadModel:
    """However a journal is cut into batches, the cells come out the same."""

    name: str
    fold: Callable[[Sequence[Entry], Past, Cells], Mapping[Cell, bytes]]
    """What consecutive entries add to each cell."""
    merge: Callable[[bytes, bytes], bytes]
    """A stored cell with that addition."""
    forget: Callable[[Collection[int], Past, Cells, int], Changes]
    """What takes the erased words of those entries out of cells that have reached that position.

    If only the first changes get stored, it must find the rest again.
    """
    is_index: bool = False
    """An index gives candidates, so adding to it twice does no harm, and the journal can stand in for what it lacks."""
    forgets_too_much: bool = False
    """It is then outdated, and built again."""
    version: int = 1
    """Raise it if cells that were stored before would give a wrong answer. Until then they serve after an upgrade."""
    upcast: Callable[[Past, Cells, int], Changes] | None = None
    """What brings cells of the previous version, at that position, to this one."""
