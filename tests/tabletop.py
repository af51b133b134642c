"""A campaign played in memory, through the domain and the projections, with seeded dice."""

import hashlib
import io

import pytest

from greffier_domain.commands.requests import follow_up
from greffier_domain.journal import clerk
from greffier_domain.journal.entry import SentCommand
from greffier_domain.refusals import Refused
from greffier_domain.support import proof
from greffier_projections.audit.campaign_file import Header
from greffier_projections.audit.scratch_journal import ScratchJournal
from greffier_projections.views.entries import entry_view, preview_view
from greffier_projections.views.state import state_view
from greffier_projections.visibility import Viewer, disclose_refusal
from tests.installed import GAMES

GM = "gm"


class Tabletop:
    """Members go by their ids: "gm", and whatever name `join` was given."""

    def __init__(self, *systems, options=None, seed=0):
        self.id = hashlib.md5(str(seed).encode()).hexdigest()
        self.journal = ScratchJournal(self.id, GAMES)
        self.systems = systems
        args = {"campaign": self.id, "name": "Test", "systems": list(systems), "options": options or {}}
        self.play("campaign.create", {**args, "gm_name": "MJ"})

    @property
    def world(self):
        return self.journal.head

    def join(self, name, role="player", **more):
        self.play("member.join", {"name": name, "seat": role, **more}, by=name)
        return name

    def create(self, name, sheet, *, system=None, by=GM, **more):
        args = {"name": name, "system": system or self.systems[0], "sheet": sheet, **more}
        return self.play("character.create", args, by=by)["result"]["character"]

    def pregens(self, system=None, **more):
        system = system or self.systems[0]
        return [self.create(p.name, p.sheet, system=system, **more) for p in GAMES.system(system).pregens]

    def play(self, type, args=None, *, by=GM, language="en", **envelope):
        """Record a command, and return its entry as its author reads it."""
        entry = self.record(by, self._sent(type, args, envelope))
        if concluding := follow_up(self.world, entry):
            self.record(*concluding)
        return self.entry(entry.seq, by, language)

    def record(self, author, sent):
        salt = hashlib.md5(f"{self.id}{self.world.seq}".encode()).hexdigest()
        _, seed_salt = self.world.seeds.get(author, ("", ""))
        next_commitment = proof.commitment(self.seed(author, salt))
        stamp = clerk.Stamp("2026-01-01T20:00:00.000Z", salt, self.seed(author, seed_salt), next_commitment)
        entry = clerk.record(self.world, self.journal, author, sent, stamp)
        self.journal.append(entry)
        return entry

    def seed(self, member, salt):
        return hashlib.sha256(f"{member}{salt}".encode()).digest()

    def refused(self, type, args=None, *, by=GM, **envelope):
        """The refusal that a command meets, as its sender gets it."""
        with pytest.raises(Refused) as raised:
            self.play(type, args, by=by, **envelope)
        return disclose_refusal(raised.value, self.viewer(by))

    def forecast(self, type, args=None, *, by=GM, **envelope):
        return clerk.preview(self.world, self.journal, by, self._sent(type, args, envelope))

    def odds(self, type, args):
        """The exact `Odds`, in fractions."""
        return self.forecast(type, args).odds

    def preview(self, type, args=None, *, by=GM, **envelope):
        return preview_view(self.forecast(type, args, by=by, **envelope), self.world, self.viewer(by), "en")

    def amend(self, type, entry, *, dice=None, **more):
        """Undo, correct or reroll, agreeing to whatever dependants the preview names."""
        args = {"entry": entry, "reason": "disputed", **more}
        return self.play(type, {**args, "drop": self.preview(type, args)["drop"]}, dice=dice)

    def viewer(self, member):
        return Viewer.of(self.world.register, member)

    def state(self, by=GM):
        return state_view(self.world, self.viewer(by))

    def sheet(self, character):
        return self.state()["characters"][character]["sheet"]

    def stored(self, seq):
        return next(self.journal.entries(seq, seq))

    def entry(self, seq, by=GM, language="en"):
        return entry_view(self.stored(seq), self.viewer(by), language, self.journal.marks(seq))

    def export(self):
        header = Header(campaign=self.id, entries=self.world.seq, head=self.world.hash)
        lines = [header.line, *(entry.line for entry in self.journal.entries(1, self.world.seq))]
        return io.BytesIO(b"\n".join(lines) + b"\n")

    def _sent(self, type, args, envelope):
        return SentCommand.parse({"id": f"c{self.world.seq}", "type": type, "args": args or {}, **envelope})
