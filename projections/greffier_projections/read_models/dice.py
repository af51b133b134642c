"""How often each face fell, by member and by who may see it: for the whole campaign, and between session bounds.

An undone roll counts, since its dice did fall. A die that a correction kept counts where it first fell.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256

import orjson

from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import is_about_a_session, marks_made_by
from greffier_domain.state import PUBLIC, Sight
from greffier_domain.support.merge import Json
from greffier_projections.read_models.model import Cell, Cells, Changes, Past, ReadModel
from greffier_projections.visibility import Viewer

_WHOLE = 0
"""Every other part is the seq of the session bound that its entries follow."""


@dataclass(slots=True)
class Throws:
    member: str
    sight: Sight
    latest: tuple[int, str] = (0, "")
    """The seq of their last roll, and their name then."""
    faces: Counter[tuple[int, str, int]] = field(default_factory=Counter)
    """By sides, source and face."""
    rolls: Counter[str] = field(default_factory=Counter)
    """By assurance."""

    def add(self, other: "Throws") -> "Throws":
        self.latest = max(self.latest, other.latest)
        self.faces.update(other.faces)
        self.rolls.update(other.rolls)
        return self

    def dump(self) -> bytes:
        faces = sorted((*die, times) for die, times in self.faces.items() if times)
        rolls = sorted((assurance, times) for assurance, times in self.rolls.items() if times)
        return orjson.dumps([self.member, self.sight.dump(), self.latest, faces, rolls])

    @classmethod
    def load(cls, stored: bytes) -> "Throws":
        member, sight, latest, faces, rolls = orjson.loads(stored)
        counted = Counter({(sides, source, face): times for sides, source, face, times in faces})
        return cls(member, Sight.load(sight), tuple(latest), counted, Counter(dict(rolls)))


def throws_seen(cells: Cells, viewer: Viewer, session: Json | None = None) -> Iterable[Throws]:
    """One for each member. The entry that closes a session has no dice."""
    parts = range(session["first"], session["last"]) if session else range(_WHOLE, _WHOLE + 1)
    members: dict[str, Throws] = {}
    for throws in map(Throws.load, cells.within(parts)):
        if viewer.sees(throws.sight):
            members.setdefault(throws.member, Throws(throws.member, PUBLIC)).add(throws)
    return members.values()


def _fold(entries: Sequence[Entry], past: Past, _: Cells) -> Mapping[Cell, bytes]:
    added: dict[tuple[int, str, Sight], Throws] = {}

    def count(entry: Entry, bound: int, sight: Sight, times: int) -> None:
        new = [die for die in entry.dice if die.from_seq is None]
        for part in {_WHOLE, bound} if new else ():
            if (throws := added.get(key := (part, entry.member, sight))) is None:
                throws = added[key] = Throws(entry.member, sight)
            throws.latest = max(throws.latest, (entry.seq, entry.names[entry.member]))
            throws.rolls[entry.assurance or ""] += times
            for die in new:
                throws.faces[die.sides, die.source, die.face] += times

    bound = past.session_bound(at=entries[0].seq)
    for entry in entries:
        bound = entry.seq if is_about_a_session(entry) else bound
        count(entry, bound, _sight(entry), 1)
        for seq in _first_revealed_by(entry, past):
            secret, its_bound = past.entry(seq), past.session_bound(at=seq)
            count(secret, its_bound, _sight(secret), -1)
            count(secret, its_bound, PUBLIC, 1)
    return {Cell(part, _name(member, sight)): throws.dump() for (part, member, sight), throws in added.items()}


def _forget(erased: Collection[int], past: Past, cells: Cells, position: int) -> Changes:
    """A member's name is that of their last roll."""
    part = position + 1
    while part != _WHOLE:
        part = past.session_bound(at=part - 1)
        for name, stored in cells.beginning(part, "").items():
            if (seq := (throws := Throws.load(stored)).latest[0]) in erased:
                throws.latest = seq, past.entry(seq).names[throws.member]
                yield Cell(part, name), throws.dump()


def _sight(entry: Entry) -> Sight:
    return PUBLIC if entry.visibility == "public" else entry.sight


def _first_revealed_by(entry: Entry, past: Past) -> list[int]:
    revealed = [seq for seq, mark in marks_made_by(entry).items() if mark.kind == "reveal"]
    earlier = past.marks(revealed, at=entry.seq - 1) if revealed else {}
    return [seq for seq, marks in earlier.items() if all(mark.kind != "reveal" for mark in marks)]


def _name(member: str, sight: Sight) -> str:
    return sha256(orjson.dumps([member, sight.dump()])).hexdigest()[:24]


def _merge(stored: bytes, added: bytes) -> bytes:
    return Throws.load(stored).add(Throws.load(added)).dump()


DICE = ReadModel("dice", _fold, _merge, _forget, version=2)
