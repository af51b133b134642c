"""The stored cells of a read model, and their tracking row. Every call blocks.

Cells belong to a *build*. Its tracking row holds its position in the journal, and a `recipe` column with: the version
and digest of the code that made it, a random token, a checksum of the position, and the erasures that it has yet to
apply.

Every transaction on a build changes that column, and fails unless it still has the value that was read. So no lock is
needed, and data read before an erasure cannot bring the erased words back. The position has a checksum because a wrong
one would count entries twice, or never.
"""

import secrets
import sys
import time
import zlib
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self
from uuid import UUID

from greffier_domain.support.pacing import give_way, paced
from greffier_projections.read_models.model import Cell, Changes, ReadModel
from greffier_server.storage.engine.database import EVENTS, READ_MODELS, TRACKING, Database, Statements
from greffier_server.storage.engine.slices import batched, rest_after
from greffier_server.storage.queries.source_digest import source_digest

CELLS_PER_TRANSACTION = 1000
_CELLS_PER_STATEMENT = 500
_NEXT = " next"


class Overtaken(Exception):
    """A build was changed or dropped by someone else."""


def made_today(database: Database, model: ReadModel) -> str:
    return f"{model.version}.{source_digest(database.games)}"


class Selecting(ABC):
    """`Cells`, over one way to select them."""

    def named(self, part: int, names: Collection[str]) -> Mapping[str, bytes]:
        found: dict[str, bytes] = {}
        for some in batched(names, _CELLS_PER_STATEMENT):
            selected = self.select(f"part = ? AND name IN ({','.join('?' * len(some))})", part, *some)
            found.update((cell.name, value) for cell, value in selected.items())
        return found

    def containing(self, part: int, fragment: str) -> Sequence[bytes]:
        return list(self.select("part = ? AND name LIKE ?", part, f"%{fragment}%").values())

    def beginning(self, part: int, prefix: str) -> Mapping[str, bytes]:
        selected = self.select("part = ? AND name >= ? AND name < ?", part, prefix, prefix + chr(sys.maxunicode))
        return {cell.name: value for cell, value in selected.items()}

    def within(self, parts: range) -> Sequence[bytes]:
        return list(self.select("part >= ? AND part < ?", parts.start, parts.stop).values())

    @abstractmethod
    def select(self, condition: str, *parameters: Any) -> dict[Cell, bytes]: ...


@dataclass(frozen=True, slots=True)
class Build(Selecting):
    database: Database
    campaign: str
    slot: str
    """The name of its model. That of a build which is to replace another ends with " next"."""
    recipe: str = ""
    number: int = 0
    """0 if nothing is stored."""
    position: int = 0
    may_move: bool = False
    """Whether its reader can do with cells that have gone further since."""

    @classmethod
    def read(cls, database: Database, campaign: str, model: ReadModel) -> tuple[Self, Self]:
        """The build that answers queries, and the one that is being made to replace it."""
        slots = (model.name, model.name + _NEXT)
        statement = f"SELECT model, recipe, build, position FROM {TRACKING} WHERE campaign = ? AND model IN (?, ?)"
        found = {slot: rest for slot, *rest in database.query(statement, (campaign, *slots))}
        serving, coming = (cls(database, campaign, slot, *found.get(slot, ())) for slot in slots)
        return serving, coming

    @property
    def made_by(self) -> str:
        """Empty if its row fails its checksum, so that it is dropped. One that has never been written to has none."""
        made_by, is_written, token = self.recipe.partition(" ")[0].partition("@")
        return made_by if not is_written or token.endswith(self._checksum(self.position)) else ""

    @property
    def version(self) -> int:
        """Stores before format 4 state none. 0 if there is no recipe."""
        stated, dot, _ = self.made_by.partition(".")
        return int(stated) if dot and stated.isdecimal() else int(bool(stated))

    @property
    def erasures(self) -> list[int]:
        """The entries that erased words which it may still hold."""
        return [int(seq) for seq in self.recipe.split(" ")[1:] if seq.isdecimal()]

    def select(self, condition: str, *parameters: Any) -> dict[Cell, bytes]:
        """One statement, so it sees a whole build or none. zlib's checksum also tells a damaged cell."""
        if not self.number:
            return {}
        give_way()
        statement = (
            f"SELECT recipe, part, name, value FROM {TRACKING} t LEFT JOIN {READ_MODELS} m "
            f"ON m.build = t.build AND {condition} WHERE campaign = ? AND model = ? AND t.build = ?"
        )
        rows = self.database.query(statement, (*parameters, self.campaign, self.slot, self.number))
        if not rows or not (rows[0][0] == self.recipe or (self.may_move and rows[0][0])):
            raise Overtaken
        return {Cell(part, name): zlib.decompress(value) for _, part, name, value in rows if name is not None}

    def begin(self, made_by: str) -> None:
        """Create the tracking row, unless the campaign was deleted. Call it before reading any entry for the build."""
        statement = (
            f"INSERT INTO {TRACKING} SELECT ?, ?, ?, ?, 0 "
            f"WHERE EXISTS (SELECT 1 FROM {EVENTS} WHERE originator_id = ? AND originator_version = 1) "
            "ON CONFLICT DO NOTHING"
        )
        number = 1 + secrets.randbits(46)  # Six bytes in each row of SQLite.
        with self.database.projecting(self.campaign) as execute:
            execute(statement, (self.campaign, self.slot, made_by, number, UUID(self.campaign).hex))

    def store(self, changes: Changes, made_by: str, position: int, *, in_slices: bool) -> Self:
        """The last transaction moves it to `position`, with no erasure left to forget."""
        rows = [(cell, None if value is None else zlib.compress(value)) for cell, value in paced(changes)]
        build, (*earlier, last) = self, [*batched(rows, CELLS_PER_TRANSACTION)] if in_slices and rows else [rows]
        for some in earlier:
            start = time.monotonic()
            build = build._write(some, self.made_by, self.erasures, self.position)
            rest_after(start)
        return build._write(last, made_by, (), position)

    def take_place_of(self, outdated: "Build") -> None:
        with self.database.projecting(self.campaign) as execute:
            outdated._drop(execute)
            rename = f"UPDATE {TRACKING} SET model = ? WHERE campaign = ? AND model = ? AND build = ?"
            if not execute(rename, (outdated.slot, self.campaign, self.slot, self.number)):
                raise Overtaken
        self.database.sweep()

    def drop(self) -> None:
        with self.database.projecting(self.campaign) as execute:
            self._drop(execute)
        self.database.sweep()

    def _checksum(self, position: int) -> str:
        return f"{zlib.crc32(f'{self.number} {position}'.encode()):08x}"

    def _drop(self, execute: Statements) -> None:
        execute(
            f"UPDATE {TRACKING} SET campaign = '', model = ? WHERE campaign = ? AND model = ? AND build = ?",
            (str(self.number), self.campaign, self.slot, self.number),
        )

    def _write(
        self, rows: Sequence[tuple[Cell, bytes | None]], made_by: str, erasures: Iterable[int], position: int
    ) -> Self:
        recipe = " ".join([f"{made_by}@{secrets.token_hex(4)}{self._checksum(position)}", *map(str, erasures)])
        move = (
            f"UPDATE {TRACKING} SET recipe = ?, position = ? "
            "WHERE campaign = ? AND model = ? AND build = ? AND recipe = ?"
        )
        removed: dict[int, list[str]] = {}
        for (part, name), value in rows:
            if value is None:
                removed.setdefault(part, []).append(name)
        with self.database.projecting(self.campaign) as execute:
            if not execute(move, (recipe, position, self.campaign, self.slot, self.number, self.recipe)):
                raise Overtaken
            for part, names in removed.items():
                for some in batched(names, _CELLS_PER_STATEMENT):
                    execute(
                        f"DELETE FROM {READ_MODELS} WHERE build = ? AND part = ? "
                        f"AND name IN ({','.join('?' * len(some))})",
                        (self.number, part, *some),
                    )
            for written in batched((row for row in rows if row[1] is not None), _CELLS_PER_STATEMENT):
                execute(
                    f"INSERT INTO {READ_MODELS} VALUES {','.join(['(?,?,?,?)'] * len(written))} "
                    "ON CONFLICT (build, part, name) DO UPDATE SET value = excluded.value",
                    [each for cell, value in written for each in (self.number, *cell, value)],
                )
        return replace(self, recipe=recipe, position=position)
