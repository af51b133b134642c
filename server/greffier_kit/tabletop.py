"""A campaign played in memory, through the domain and the projections, with seeded dice."""

import hashlib
import io
from collections.abc import Sequence
from copy import copy
from typing import Any, Self

from greffier_domain.commands.core import with_core
from greffier_domain.commands.follow_ups import follow_ups
from greffier_domain.commands.privacy import Erasing
from greffier_domain.journal import recording
from greffier_domain.journal.entry import Entry, SentCommand
from greffier_domain.journal.games import Games
from greffier_domain.journal.previewing import Preview, look_ahead
from greffier_domain.journal.world import World
from greffier_domain.refusals import Refused
from greffier_domain.rules import Odds
from greffier_domain.state import Role
from greffier_domain.support import proof
from greffier_domain.system import System
from greffier_domain.text import Language
from greffier_domain.values import Json
from greffier_projections.audit.campaign_file import Header
from greffier_projections.audit.erasure import Erasure
from greffier_projections.audit.scratch_journal import ScratchJournal
from greffier_projections.views.entries import entry_view
from greffier_projections.views.move_tracker import MoveTracker, Opening
from greffier_projections.views.moves import moves_view
from greffier_projections.views.previews import preview_view
from greffier_projections.views.state import state_view
from greffier_projections.visibility import Viewer, disclose_refusal

GM = "gm"


class Tabletop:
    """Members go by their ids: "gm", and whatever name `join` was given."""

    def __init__(self, *systems: System, options: Json | None = None, seed: int = 0) -> None:
        self.id = hashlib.md5(str(seed).encode()).hexdigest()
        self._tracker: MoveTracker | None = None
        self.systems = [system.key for system in systems]
        self.journal = self._new_journal(self._games(systems))
        args = {"campaign": self.id, "name": "Test", "systems": self.systems, "options": options or {}}
        self.play("campaign.create", {**args, "gm_name": "MJ"})

    def join(self, name: str, role: Role = "player", **more: Any) -> str:
        self.play("member.join", {"name": name, "seat": role, **more}, by=name)
        return name

    def create(self, name: str, sheet: Json, *, system: str | None = None, by: str = GM, **more: Any) -> str:
        """A new character's id."""
        args = {"name": name, "system": system or self.systems[0], "sheet": sheet, **more}
        character: str = self.play("character.create", args, by=by)["result"]["character"]
        return character

    def pregens(self, system: str | None = None, **more: Any) -> list[str]:
        """Create the game's ready characters."""
        game = self.journal.games.system(system or self.systems[0])
        return [self.create(pregen.name, pregen.sheet, system=game.key, **more) for pregen in game.pregens]

    def play(
        self, type: str, args: Json | None = None, *, by: str = GM, language: Language = "en", **envelope: Any
    ) -> Json:
        """Record a command, and return its entry as its author reads it."""
        before, entry = self.world, self.record(by, self.command(type, args, **envelope))
        for following in follow_ups(before, entry, self.world, self.journal):
            self.record(*following)
        return self.entry(entry.seq, by, language)

    def refused(self, type: str, args: Json | None = None, *, by: str = GM, **envelope: Any) -> Refused:
        """The refusal that a command meets, as its sender gets it."""
        try:
            entry = self.play(type, args, by=by, **envelope)
        except Refused as refused:
            return disclose_refusal(refused, self.viewer(by))
        raise AssertionError(f"{type} should have been refused, but gave: {entry.get('text', 'a hidden entry')}")

    def odds(self, type: str, args: Json) -> Odds | None:
        """The exact chances, in fractions."""
        return self.forecast(type, args).odds

    def preview(self, type: str, args: Json | None = None, *, by: str = GM, **envelope: Any) -> Json:
        return self.tell_preview(self.forecast(type, args, by=by, **envelope), by, "en")

    def amend(self, type: str, entry: int, *, dice: Sequence[int] | None = None, **more: Any) -> Json:
        """Undo, correct or reroll, agreeing to whatever dependants the preview names."""
        args = {"entry": entry, "reason": "disputed", **more}
        return self.play(type, {**args, "drop": self.preview(type, args)["drop"]}, dice=dice)

    def state(self, by: str = GM) -> Json:
        return state_view(self.world, self.viewer(by))

    def moves(self, by: str = GM, language: Language = "en") -> list[Json]:
        """What a member can do now."""
        moves: list[Json] = moves_view(self.tracker(), self.viewer(by), language)["moves"]
        return moves

    def sheet(self, character: str) -> Json:
        sheet: Json = self.state()["characters"][character]["sheet"]
        return sheet

    def entry(self, seq: int, by: str = GM, language: Language = "en") -> Json:
        return entry_view(self.stored(seq), self.viewer(by), language, self.journal.marks(seq))

    def export(self) -> io.BytesIO:
        """The campaign file."""
        header = Header(campaign=self.id, entries=self.world.seq, head=self.world.hash)
        lines = [header.line, *(entry.line for entry in self.journal.entries(1, self.world.seq))]
        return io.BytesIO(b"\n".join(lines) + b"\n")

    def upgrade(self, *systems: System) -> None:
        """Go on under other versions of the games, as a server does once they are installed."""
        self.journal = self._copy(self.world.seq, self._games(systems))

    # What follows, and `journal`, hand out Greffier's own types. They serve its laws and tests, and are not public.

    @property
    def world(self) -> World:
        return self.journal.head

    def viewer(self, member: str) -> Viewer:
        return Viewer.of(self.world.register, member)

    def tracker(self) -> MoveTracker:
        if self._tracker is None or self._tracker.history is not self.journal:
            self._tracker = MoveTracker(self.journal.world(1), self.journal, lambda _: Opening.of(self.stored(1)))
        tracker = self._tracker
        for entry in self.journal.entries(tracker.world.seq + 1, self.world.seq):
            tracker.follow(entry, self.world if entry.seq == self.world.seq else tracker.world.after(entry))
        return tracker

    def stored(self, seq: int) -> Entry:
        return next(self.journal.entries(seq, seq))

    def command(self, type: str, args: Json | None, **envelope: Any) -> SentCommand:
        return SentCommand.parse({"id": f"c{self.world.seq}", "type": type, "args": args or {}, **envelope})

    def forecast(self, type: str, args: Json | None = None, *, by: str = GM, **envelope: Any) -> Preview:
        return look_ahead(self.world, self.journal, by, self.command(type, args, **envelope))

    def tell_preview(self, preview: Preview, by: str, language: Language) -> Json:
        return preview_view(
            preview, self.world, self.journal, lambda seq: self.entry(seq, by, language), self.viewer(by), language
        )

    def record(self, author: str, sent: SentCommand) -> Entry:
        journal, inputs = self.journal, self.inputs(author)
        if issubclass(kind := journal.games.command(sent.type), Erasing):
            erasure = Erasure(self.world, journal, author, sent, kind)
            journal = self._copy(erasure.first - 1, journal.games)
            inputs = inputs._replace(erases=erasure.write_remains(journal))
        entry = recording.record(journal.head, journal, author, sent, inputs)
        journal.append(entry)
        self.journal = journal
        return entry

    def fork(self) -> Self:
        fork = copy(self)
        fork.journal = self._copy(self.world.seq, self.journal.games)
        return fork

    def inputs(self, author: str) -> recording.EntryInputs:
        salt = hashlib.md5(f"{self.id}{self.world.seq}".encode()).hexdigest()
        _, seed_salt = self.world.seeds.get(author, ("", ""))
        next_commitment = proof.commitment(self.seed(author, salt))
        return recording.EntryInputs("2026-01-01T20:00:00.000Z", salt, self.seed(author, seed_salt), next_commitment)

    def seed(self, member: str, salt: str) -> bytes:
        return hashlib.sha256(f"{member}{salt}".encode()).digest()

    def _games(self, systems: Sequence[System]) -> Games:
        return with_core(*systems)

    def _new_journal(self, games: Games) -> ScratchJournal:
        return ScratchJournal(self.id, games)

    def _copy(self, last: int, games: Games) -> ScratchJournal:
        journal = self._new_journal(games)
        for entry in self.journal.entries(1, last):
            journal.append(Entry.from_line(entry.line, games))
        return journal
