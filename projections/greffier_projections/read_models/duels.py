"""Every duel as it stands, since when it has waited, and each fighter's results.

Unlike an index it holds answers, so it follows the `Restored` events of amendments. Only public duels are counted in
`SCORES`. The secret ones are listed apart, and are counted for each reader who may see them.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, Literal

import orjson

from greffier_domain.commands.approval import SheetApproved, SheetSentBack, SheetSubmitted
from greffier_domain.commands.disputes import EntryContested, EntryUpheld
from greffier_domain.commands.overdue import FighterReminded, TimeGranted
from greffier_domain.events import DuelOpening, Event
from greffier_domain.journal.amending import EntryRevealed, Restored, amendment_of
from greffier_domain.journal.entry import Entry
from greffier_domain.state import CharacterState, DuelState, Sight
from greffier_domain.support.keys import Key
from greffier_domain.values import Value
from greffier_projections.read_models.model import AMENDS, Cell, Cells, Changes, Past, ReadModel
from greffier_projections.read_models.postings import cell_name

ROWS, BLOCKS, FIGHTERS, RETIRED, REVIEWED, WHOLE = range(6)
"""By duel; duels by their `seq`; the same by character; who has left play; when sheets' approval last changed."""
UNEDITED, CONTESTED = range(6, 8)
"""Each sheet before the edits that were last submitted; the duels of each entry that has ever been contested."""
SCORES, SECRETS, DIRECTORY = (Cell(WHOLE, name) for name in ("scores", "secrets", "blocks"))
BLOCK_ENTRIES = 4096
_KEPT_OF_THE_RETIRED = {"name", "hidden", "offstage", "alias"}
_DUEL = re.compile(rb'"duel:([^"]+)"')
_WAITS_FOR_STAFF = [kind.__name__.encode() for kind in (EntryContested, EntryUpheld, SheetSubmitted)]

Outcome = Literal["wins", "losses", "draws"]


class Row(Value):
    id: str
    system: str
    characters: tuple[str, ...]
    status: Literal["challenged", "open", "ended", "undone"]
    turn: str | None = None
    expects: str | None = None
    winner: str | None = None
    fought: bool
    seq: int
    at: str
    """Of the entry at which it came to this status."""
    since: str
    """When it began to wait for what it does."""
    reminded: str | None = None
    sights: tuple[Sight, ...] | None = None
    """Of its entries. None once one of them is public."""

    def outcomes(self) -> dict[str, Outcome]:
        """By fighter. A challenge that came to nothing has none."""
        if self.status != "ended" or not (self.winner or self.fought):
            return {}
        if self.winner is None:
            return dict.fromkeys(self.characters, "draws")
        return {fighter: "wins" if fighter == self.winner else "losses" for fighter in self.characters}


def count(scores: dict[str, dict[str, int]], row: Row, times: int) -> None:
    for fighter, outcome in row.outcomes().items():
        score = scores.setdefault(fighter, {"wins": 0, "losses": 0, "draws": 0})
        score[outcome] += times
        if not any(score.values()):
            del scores[fighter]


def read(cells: Cells, part: int, names: Iterable[str]) -> dict[str, Any]:
    return {name: orjson.loads(value) for name, value in cells.named(part, list(map(cell_name, names))).items()}


def read_map(cells: Cells, cell: Cell) -> dict[str, Any]:
    found: dict[str, Any] = read(cells, cell.part, [cell.name]).get(cell.name, {})
    return found


class _Batch:
    def __init__(self, past: Past, cells: Cells | None) -> None:
        """Without `cells`, it starts from an empty model."""
        self._past, self._cells = past, cells
        self._states = past.states
        self._stored: dict[Cell, bytes] = {}
        self.written: dict[Cell, Any] = {}

    def read_ahead(self, entries: Sequence[Entry], cells: Cells) -> None:
        """Their duels and fighters in two queries, since a large forum has hundreds in each batch."""
        events = [event for entry in entries for event in entry.loaded_events if event.on.kind == "duel"]
        rows = self._read(cells, ROWS, {event.on.id for event in events})
        opened = (event.evolve(None).characters for event in events if isinstance(event, DuelOpening))
        casts = (*opened, *(orjson.loads(row)["characters"] for row in rows))
        self._read(cells, FIGHTERS, {fighter for cast in casts for fighter in cast})

    def _read(self, cells: Cells, part: int, names: Collection[str]) -> Iterable[bytes]:
        found = cells.named(part, names)
        self._stored.update((Cell(part, name), found.get(name, b"{}")) for name in names)
        return found.values()

    def follow(self, entry: Entry) -> None:
        by_duel: dict[Key, list[Event]] = {}
        for event in entry.loaded_events:
            if event.on.kind == "duel":
                by_duel.setdefault(event.on, []).append(event)
            elif event.on.kind == "character":
                self._character(entry, event)
            elif isinstance(event, EntryRevealed):
                self._reveal(self._past.entry(event.entry))
            elif isinstance(event, EntryContested):
                self._contest(self._past.entry(event.entry))
        for key, events in by_duel.items():
            self._duel(entry, key, events)
        if ruled := _ruled_on(entry):
            self._rule(entry, ruled)

    def _map(self, cell: Cell) -> dict[str, Any]:
        """To be changed in place."""
        if cell in self._stored and cell not in self.written:
            self.written[cell] = orjson.loads(self._stored[cell])
        elif cell not in self.written:
            self.written[cell] = read_map(self._cells, cell) if self._cells else {}
        found: dict[str, Any] = self.written[cell]
        return found

    def _row(self, key: Key) -> Row | None:
        return Row.load(stored) if (stored := self._map(Cell(ROWS, key.id))) else None

    def _character(self, entry: Entry, event: Event) -> None:
        key = event.on
        if isinstance(event, SheetSubmitted | SheetApproved | SheetSentBack) or _restores_an_approval(entry, event):
            self.written[Cell(REVIEWED, key.id)] = entry.at
        if isinstance(event, SheetSubmitted) and (before := self._past.character(key, at=entry.seq - 1)):
            is_first_edit = before.review is None or before.review.changed == ()
            if is_first_edit:
                self.written[Cell(UNEDITED, key.id)] = {"at": entry.seq - 1, "sheet": before.sheet.dump()}
        if event.lives is False and (left := self._past.character(key, at=entry.seq)):
            self.written[Cell(RETIRED, key.id)] = left.model_dump(include=_KEPT_OF_THE_RETIRED)

    def _reveal(self, secret: Entry) -> None:
        for key in {record.on for record in secret.records if record.on.kind == "duel"}:
            if row := self._row(key):
                self._replace(row, row.but(sights=None))

    def _contest(self, target: Entry) -> None:
        outcome = (amendment := amendment_of(target)) and amendment.outcome
        records = (*target.records, *(outcome.events if outcome else ()))
        concerned = {record.on.id for record in records if record.on.kind == "duel"}
        concerned.update(target.remarks.duels if target.remarks else ())
        if concerned:
            self.written[Cell(CONTESTED, str(target.seq))] = sorted(concerned)

    def _rule(self, ruling: Entry, seqs: Sequence[str]) -> None:
        """A ruling restarts the wait, so that nobody is late because of the time that staff took."""
        stored = read(self._cells, CONTESTED, seqs) if self._cells else {}
        for seq in seqs:
            for duel in self.written.get(Cell(CONTESTED, seq)) or stored.get(seq, ()):
                if row := self._row(Key.duel(duel)):
                    self._replace(row, row.but(since=ruling.at, reminded=None))

    def _duel(self, entry: Entry, key: Key, events: Sequence[Event]) -> None:
        old = self._row(key)
        if key not in self._states:
            self._states[key] = None if isinstance(events[0], DuelOpening) else self._past.duel(key, at=entry.seq - 1)
        before = self._states[key]
        for event in events:
            self._states[key] = event.evolve(self._states[key])
        if isinstance(after := self._states[key], DuelState):
            self._replace(old, _advanced(old, before, after, entry, events))
        elif old:
            self._replace(old, old.but(status="undone"))
        if not (after and after.live):
            del self._states[key]

    def _replace(self, old: Row | None, new: Row) -> None:
        self.written[Cell(ROWS, new.id)] = new.dump()
        if old and _filing(old) == _filing(new):
            return
        if old and old.status != "undone":
            self._count(old, -1)
            for cell in _lists_of(old):
                self._map(cell).pop(old.id, None)
        if new.status != "undone":
            self._count(new, 1)
            for cell in _lists_of(new):
                self._map(cell)[new.id] = new.seq
            self._map(DIRECTORY)[str(new.seq // BLOCK_ENTRIES)] = True

    def _count(self, row: Row, times: int) -> None:
        if row.sights is None and row.outcomes():
            count(self._map(SCORES), row, times)


def _ruled_on(entry: Entry) -> list[str]:
    """The entries whose contests it would settle."""
    if amendment := amendment_of(entry):
        return [str(revision.seq) for revision in amendment.revisions if revision.strikes_out]
    return [str(event.entry) for event in entry.loaded_events if isinstance(event, EntryUpheld)]


def _advanced(old: Row | None, before: Any, after: DuelState, entry: Entry, events: Sequence[Event]) -> Row:
    row = Row(
        id=events[0].on.id,
        **after.model_dump(include={"system", "characters", "status", "turn", "expects", "winner"}),
        fought=after.status == "open" or (after.status == "ended" and after.was_fought),
        seq=entry.seq,
        at=entry.at,
        since=entry.at,
        sights=_sights(old, entry, events),
    )
    if old is None or before is None or old.status != after.status:
        return row
    row = row.but(seq=old.seq, at=old.at)
    if before.awaited != after.awaited or any(isinstance(event, TimeGranted) for event in events):
        return row
    is_reminded = any(isinstance(event, FighterReminded) for event in events)
    return row.but(since=old.since, reminded=entry.at if is_reminded else old.reminded)


def _sights(old: Row | None, entry: Entry, events: Sequence[Event]) -> tuple[Sight, ...] | None:
    """An amendment of some other entry may move a secret duel, and tells nobody of it."""
    if old and (old.sights is None or all(isinstance(event, Restored) for event in events)):
        return old.sights
    earlier = old.sights or () if old else ()
    return None if entry.visibility == "public" else tuple(dict.fromkeys((*earlier, entry.sight)))


def _filing(row: Row) -> tuple[object, ...]:
    """The parts of a row that decide which lists it is in, and how it counts in the scores."""
    return row.status, row.seq, row.characters, row.outcomes(), row.sights


def _lists_of(row: Row) -> list[Cell]:
    secrets = [] if row.sights is None else [SECRETS]
    return [Cell(BLOCKS, str(row.seq // BLOCK_ENTRIES)), *(Cell(FIGHTERS, key) for key in row.characters), *secrets]


def _restores_an_approval(entry: Entry, event: Event) -> bool:
    if not (isinstance(event, Restored) and isinstance(event.state, CharacterState)):
        return False
    amendment = amendment_of(entry)
    replaced = amendment.account.before if amendment and amendment.account else ()
    before = next((each.state for each in replaced if each.key == event.key), None)
    return getattr(before, "review", None) != event.state.review


def _fold(entries: Sequence[Entry], past: Past, cells: Cells) -> Mapping[Cell, bytes]:
    batch = _Batch(past, cells)
    batch.read_ahead(entries, cells)
    for entry in entries:
        batch.follow(entry)
    return {cell: _encoded(value) for cell, value in batch.written.items()}


def _forget(_: Collection[int], past: Past, cells: Cells, position: int) -> Changes:
    for character in cells.beginning(RETIRED, ""):
        left = past.character(Key.character(character), at=position)
        yield Cell(RETIRED, character), _encoded(left.model_dump(include=_KEPT_OF_THE_RETIRED)) if left else None
    for character, stored in cells.beginning(UNEDITED, "").items():
        before = past.character(Key.character(character), at=(at := orjson.loads(stored)["at"]))
        yield Cell(UNEDITED, character), _encoded({"at": at, "sheet": before.sheet.dump()}) if before else None


def _upcast(past: Past, cells: Cells, position: int) -> Changes:
    """Version 1 knew nothing of contests or of submitted edits, and did not follow a correction of the fighters.

    All of that shows only in a duel that goes on, so only the entries that may bear on one are folded again.
    """
    rows = {name: orjson.loads(row) for name, row in cells.beginning(ROWS, "").items()}
    live = {name.encode() for name, row in rows.items() if row["status"] in ("challenged", "open")}
    batch, is_contested = _Batch(past, None), False
    for line in past.lines(1, position):
        is_for_staff = any(clue in line for clue in _WAITS_FOR_STAFF)
        if is_for_staff or not live.isdisjoint(_DUEL.findall(line)) or (is_contested and AMENDS in line):
            batch.follow(Entry.from_line(line, past.games))
            is_contested = is_contested or EntryContested.__name__.encode() in line
            for key in [key for key in past.states if key.id.encode() not in live]:
                del past.states[key]
    fighters: dict[str, dict[str, int]] = {name: {} for name in cells.beginning(FIGHTERS, "")}
    for name, row in rows.items():
        for fighter in row["characters"] if row["status"] != "undone" else ():
            fighters.setdefault(fighter, {})[name] = row["seq"]
    yield from ((Cell(FIGHTERS, fighter), _encoded(listed)) for fighter, listed in fighters.items())
    for cell, value in batch.written.items():
        if cell.part in (UNEDITED, CONTESTED):
            yield cell, _encoded(value)
        elif cell.part == ROWS and cell.name.encode() in live:
            row = Row.load(rows[cell.name]).but(since=value["since"], reminded=value.get("reminded"))
            yield cell, _encoded(row.dump())


def _encoded(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS)


DUELS = ReadModel("duels", _fold, lambda stored, written: written, _forget, version=2, upcast=_upcast)
