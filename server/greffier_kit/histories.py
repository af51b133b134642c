"""Generated histories, which the laws are checked on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from random import Random

from greffier_domain.journal.entry import Entry
from greffier_domain.journal.games import Games
from greffier_domain.journal.world import World
from greffier_domain.moves import Choice
from greffier_domain.refusals import Refused
from greffier_domain.system import System
from greffier_domain.table import Act, Table
from greffier_domain.values import Json
from greffier_kit.failures import failing_at
from greffier_kit.moves import Attempt, Moves, RandomPlay
from greffier_kit.tabletop import GM, Tabletop
from greffier_projections.audit.scratch_journal import ScratchJournal

PLAYER, OTHER_PLAYER, SPECTATOR = "ana", "bob", "eye"
MEMBERS = (GM, PLAYER, OTHER_PLAYER, SPECTATOR)
HIDDEN_NOTES = "secret-notes-of-the-hidden-character"


class RememberingJournal(ScratchJournal):
    """It keeps each world as it was live, which the laws compare with, and which spares an undo its rebuilding."""

    def __init__(self, campaign: str, games: Games) -> None:
        super().__init__(campaign, games)
        self._worlds = [self.head]
        self._read_back: dict[int, Entry] = {}

    def append(self, entry: Entry) -> None:
        super().append(entry)
        self._worlds.append(self.head)

    def entries(self, first: int, last: int) -> Iterator[Entry]:
        """Each is loaded from its stored line, but only once."""
        for seq in range(max(first, 1), last + 1):
            if seq not in self._read_back:
                self._read_back[seq] = next(super().entries(seq, seq))
            yield self._read_back[seq]

    def world(self, seq: int) -> World:
        return self._worlds[seq]


class SeatedTable(Tabletop):
    """Two players with a ready character each, and a spectator."""

    def __init__(self, system: System, seed: int) -> None:
        if not system.pregens:
            raise AssertionError("the laws play with the game's ready characters: give the System some pregens")
        super().__init__(system, seed=seed)
        self.join(PLAYER)
        self.join(OTHER_PLAYER)
        self.join(SPECTATOR, "spectator")
        for pregen, owner in zip(system.pregens, (PLAYER, OTHER_PLAYER), strict=False):
            with failing_at(f"creating {pregen.name}"):
                self.create(pregen.name, pregen.sheet, by=owner)

    def _new_journal(self, games: Games) -> ScratchJournal:
        return RememberingJournal(self.id, games)


@dataclass(frozen=True)
class RefusedAttempt:
    where: str
    refused: Refused
    foreseen: bool
    """Whether a preview, which draws no die, met a refusal too."""


@dataclass
class History:
    seed: int
    table: Tabletop
    refusals: list[RefusedAttempt] = field(default_factory=list)
    previews: dict[int, Json] = field(default_factory=dict)
    """By seq, what its author was shown just before each entry."""
    chosen: dict[int, list[int]] = field(default_factory=dict)
    """By seq, the entries that an amendment struck out because the GM asked."""
    moments: list[tuple[World, dict[str, list[Json]]]] = field(default_factory=list)
    """Kept by the laws of moves."""
    undos: dict[tuple[int, int], Entry] = field(default_factory=dict)
    """Kept by the laws of amendments: by the entry undone, and the entry that the undo would follow."""

    @cached_property
    def entries(self) -> list[Entry]:
        """As read back from their stored lines."""
        return list(self.table.journal.entries(1, self.table.world.seq))

    def world(self, seq: int) -> World:
        """As it was during play."""
        return self.table.journal.world(seq)

    def where(self, seq: int) -> str:
        command = self.entries[seq - 1].command
        return f"seed {self.seed}, entry {seq} ({command.type} {command.args})"


class Playtest:
    """A game with its `moves`, which the laws play at random: one history of `tries` commands for each seed.

    `outcomes` names what players are meant to learn of a hidden character besides dice and verdicts: an event, as
    "Fainted", or one of its fields, as "Struck.damage"; or a field of the sheet that moves may show, as
    "Sheet.condition". `stored` is the folder in which a history of each of the
    game's versions is kept. The last history takes up the options in `house_rules` a third of the way through.
    `seeds` is how many there are, from 0, or their range. With `plays_open_moves`, the characters' own moves are
    played too, for a game whose state does not tell what waits.
    """

    def __init__(
        self,
        system: System,
        moves: Moves,
        *,
        stored: str | PathLike[str],
        outcomes: Iterable[str] = (),
        seeds: int | range = 4,
        tries: int = 220,
        house_rules: Json | None = None,
        plays_open_moves: bool = False,
    ) -> None:
        self.seeds = range(seeds) if isinstance(seeds, int) else seeds
        if not self.seeds or tries < 1:
            raise ValueError("a playtest needs at least one seed and one try")
        self.system, self.moves, self.tries = system, moves, tries
        self.stored, self.outcomes = Path(stored), frozenset(outcomes)
        self.house_rules, self.plays_open_moves = house_rules, plays_open_moves
        known = {*system.events, *(f"{name}.{f}" for name, kind in system.events.items() for f in kind.model_fields)}
        known |= {f"Sheet.{field}" for field in system.sheet.model_fields}
        if unknown := sorted(self.outcomes - known):
            raise ValueError(f"the outcome “{unknown[0]}” is neither an event of the game nor a field of one")
        self._played: dict[int, History] = {}

    def random_play(self, table: Tabletop, rng: Random, *, changes_secrecy: bool = True) -> RandomPlay:
        def open_choices() -> list[Choice]:
            world = table.world
            seen = Table(world.states, Act(world.campaign, GM, "", "public"), table.journal)
            characters = sorted(dict(world.characters())) if self.plays_open_moves else ()
            moves = (move for character in characters for move in self.system.moves.of_character(seen, character))
            return [choice for move in moves for choice in move.choices]

        return RandomPlay(rng, table.journal.games, self.system.key, self.moves, changes_secrecy, open_choices)


def histories(playtest: Playtest) -> Iterator[History]:
    """Each is played once, for whichever law asks first."""
    for seed in playtest.seeds:
        if seed not in playtest._played:
            playtest._played[seed] = _play(playtest, seed)
        yield playtest._played[seed]


def _play(playtest: Playtest, seed: int) -> History:
    system, table = playtest.system, SeatedTable(playtest.system, seed)
    table.create("Ombre", {**system.pregens[-1].sheet, "notes": HIDDEN_NOTES}, hidden=True)
    history, play = History(seed, table), playtest.random_play(table, Random(seed))
    for number in range(playtest.tries):
        if playtest.house_rules and (seed, number) == (playtest.seeds[-1], playtest.tries // 3):
            with failing_at(f"seed {seed}, taking up the house rules"):
                table.play("campaign.configure", {"options": {system.key: playtest.house_rules}})
        attempt = play.next_move(table.state(), table.world.seq, table.entry)
        where = f"seed {seed}, after entry {table.world.seq}, {attempt}"
        with failing_at(where):
            _try(history, attempt, where)
    return history


def _try(history: History, attempt: Attempt, where: str) -> None:
    table, (by, type, args, *_), preview = history.table, attempt, None
    try:
        preview = table.preview(type, args, by=by, **attempt.envelope)
        if "later" in preview and table.world.seq % 3 == 0:
            args, preview = {**args, "drop": [preview["later"][-1]["seq"]]}, None
            preview = table.preview(type, args, by=by, **attempt.envelope)
        agreed = {**args, "drop": preview["drop"]} if "drop" in preview else args
        seq = table.play(type, agreed, by=by, **attempt.envelope)["seq"]
        history.previews[seq], history.chosen[seq] = preview, args.get("drop", [])
    except Refused as refused:
        history.refusals.append(RefusedAttempt(where, refused, foreseen=preview is None))
