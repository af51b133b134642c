"""The questions that the `duels` model answers, for one viewer: lists of duels, their waits, and the standings."""

from bisect import insort
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import groupby
from operator import attrgetter

from greffier_domain import limits
from greffier_domain.journal.world import World
from greffier_domain.state import CharacterState, Sheet
from greffier_domain.support.merge import Json
from greffier_domain.support.names import fold
from greffier_domain.support.pacing import give_way
from greffier_domain.text import Language
from greffier_projections.read_models import duels
from greffier_projections.read_models.duels import Row, read, read_map
from greffier_projections.read_models.model import Cell, Cells
from greffier_projections.views.erased import character_name
from greffier_projections.visibility import Viewer

LIVE = ("challenged", "open")
_SHOWN = {"id", "system", "characters", "status", "turn", "expects", "winner", "fought", "seq", "at"}


@dataclass(frozen=True, slots=True)
class DuelQueries:
    """The cells may be a little ahead of `world`. A duel whose fighters it does not know yet is left out."""

    cells: Cells
    world: World
    viewer: Viewer
    language: Language
    _retired: dict[str, CharacterState | None] = field(default_factory=dict)
    _approval_times: dict[str, str] = field(default_factory=dict)

    def name(self, character: str) -> str | None:
        """None if the viewer knows nothing of it."""
        self._look_up([character])
        found = self._character(character)
        return character_name(self.viewer.name_of(found), self.language) if found and self.viewer.knows(found) else None

    def duels(
        self, statuses: Collection[str], *, character: str | None, duel: str | None, before: int | None, limit: int
    ) -> Json:
        """The latest first. Duels of one `seq` stay on one page, so that `before` leaves none out."""
        ids: Iterable[str]
        if duel or set(statuses) <= set(LIVE):
            rows: Iterable[Row] = sorted(self._seen([duel] if duel else self._live()), key=lambda row: -row.seq)
        else:
            lists = [Cell(duels.FIGHTERS, character)] if character else self._blocks(before)
            ids = (key for cell in lists for key in _latest_first(read_map(self.cells, cell), before))
            rows = self._seen(ids, limit + 1)
        wanted = (
            row
            for row in rows
            if row.status in statuses and character in (None, *row.characters) and (before is None or row.seq < before)
        )
        page: list[Row] = []
        for _, tied in groupby(wanted, attrgetter("seq")):
            if len(page) >= limit:
                return {"duels": self._views(page), "more": True}
            page += tied
        return {"duels": self._views(page), "more": False}

    def by_wait(self) -> list[Json]:
        """The challenges and open duels, from the one that has waited longest."""
        waiting = self._views([row for row in self._seen(self._live()) if row.status in LIVE])
        return sorted(waiting, key=lambda view: (view["since"], view["id"]))

    def approval_times(self, characters: Iterable[str]) -> dict[str, str]:
        """When each sheet was last submitted, approved or sent back."""
        return read(self.cells, duels.REVIEWED, characters)

    def unedited(self, character: str) -> Json | None:
        """A sheet that awaits approval, as it was before its player's edits."""
        sheet: Json | None = read_map(self.cells, Cell(duels.UNEDITED, character)).get("sheet")
        return sheet

    def standings(self) -> list[Json]:
        """By wins, then by the fewest losses. Equal records share a rank."""
        scores = read_map(self.cells, duels.SCORES)
        self._look_up(scores)
        unknown = [key for key in scores if self.name(key) is None]
        theirs = {duel for listed in read(self.cells, duels.FIGHTERS, unknown).values() for duel in listed}
        for row in self._rows(theirs):
            duels.count(scores, row, -1 if row.sights is None else 0)
        for row in self._seen(read_map(self.cells, duels.SECRETS)):
            duels.count(scores, row, 0 if row.sights is None else 1)
        named = [{"character": key, "name": name, **score} for key, score in scores.items() if (name := self.name(key))]
        named.sort(key=lambda each: (-each["wins"], each["losses"], fold(each["name"]), each["character"]))
        ranks: dict[tuple[int, int], int] = {}
        for place, each in enumerate(named, 1):
            each["rank"] = ranks.setdefault((each["wins"], each["losses"]), place)
            if self.world.character(each["character"]) is None:
                each["retired"] = True
        return named

    def _live(self) -> list[str]:
        return sorted(key.id for key in self.world.states if key.startswith("duel:"))

    def _blocks(self, before: int | None) -> list[Cell]:
        blocks = sorted(map(int, read_map(self.cells, duels.DIRECTORY)), reverse=True)
        return [
            Cell(duels.BLOCKS, str(each)) for each in blocks if before is None or each * duels.BLOCK_ENTRIES < before
        ]

    def _rows(self, ids: Iterable[str], chunk: int = limits.OPEN_DUELS) -> Iterator[Row]:
        remaining = iter(ids)
        while some := [key for _, key in zip(range(chunk), remaining, strict=False)]:
            give_way()
            stored = read(self.cells, duels.ROWS, some)
            rows = [Row.load(stored[key]) for key in some if stored.get(key)]
            self._look_up(fighter for row in rows for fighter in row.characters)
            yield from rows

    def _seen(self, ids: Iterable[str], chunk: int = limits.OPEN_DUELS) -> Iterator[Row]:
        for row in self._rows(ids, chunk):
            if self.viewer.sees_duel([self._character(key) for key in row.characters], row.sights):
                yield row

    def _look_up(self, characters: Iterable[str]) -> None:
        if gone := {key for key in characters if key not in self._retired and not self.world.character(key)}:
            stored = read(self.cells, duels.RETIRED, gone)
            self._retired.update(dict.fromkeys(gone))
            self._retired.update(
                {key: CharacterState(**each, system="", sheet=Sheet()) for key, each in stored.items()}
            )

    def _character(self, character: str) -> CharacterState | None:
        return self.world.character(character) or self._retired[character]

    def _views(self, rows: Collection[Row]) -> list[Json]:
        if self.world.register.options.approved_sheets:
            self._approval_times.update(
                self.approval_times(key for row in rows if row.status in LIVE for key in row.characters)
            )
        contested = self._contested() if any(row.status in LIVE for row in rows) else {}
        return [self._view(row, contested.get(row.id, [])) for row in rows]

    def _contested(self) -> dict[str, list[int]]:
        """By duel, its entries that await a ruling."""
        contests = filter(self.viewer.sees_contest, self.world.register.contests.values())
        by_duel: dict[str, list[int]] = {}
        for seq, concerned in read(self.cells, duels.CONTESTED, {str(each.entry) for each in contests}).items():
            for duel in concerned:
                insort(by_duel.setdefault(duel, []), int(seq))
        return by_duel

    def _view(self, row: Row, contested: list[int]) -> Json:
        view = {name: value for name, value in row.dump().items() if name in _SHOWN}
        view["names"] = {key: self.name(key) for key in row.characters}
        return view | self._wait(row, contested) if row.status in LIVE else view

    def _wait(self, row: Row, contested: list[int]) -> Json:
        """No deadline runs while the duel waits for staff, over a sheet or a contest. Their answer starts it again."""
        options = self.world.register.options
        since = max(row.since, *(self._approval_times.get(key, "") for key in row.characters))
        wait: Json = {"since": since, **({"reminded": row.reminded} if row.reminded else {})}
        held_by = [key for key in row.characters if (found := self.world.character(key)) and found.review]
        if held_by and options.approved_sheets:
            wait["held_by"] = held_by
        if contested:
            wait["contested"] = contested
        if options.turn_hours and not contested and "held_by" not in wait:
            deadline = datetime.fromisoformat(since) + timedelta(hours=options.turn_hours)
            wait["deadline"] = deadline.isoformat(timespec="milliseconds").replace("+00:00", "Z")
        return wait


def _latest_first(seqs: dict[str, int], before: int | None) -> list[str]:
    return sorted((key for key, seq in seqs.items() if before is None or seq < before), key=lambda key: -seqs[key])
