"""Large stores, written through the real write path but without a server, and in large transactions."""

import random
import secrets
from dataclasses import dataclass

from greffier_domain.journal.previewing import look_ahead
from greffier_server.storage.campaign.draft import Draft, by_server
from greffier_server.storage.campaign.keyring import new_token
from tests.serving import Member

UNDO_EVERY = 200


@dataclass
class Stored:
    campaign: str
    gm: str
    token: str
    character: str

    def on(self, server):
        return Member(server, self.campaign, self.gm, self.token, {})

    @property
    def roll(self):
        return {"character": self.character, "domain": "corps"}


class Writing:
    """A new campaign, in which the GM does everything."""

    def __init__(self, database, *systems):
        self._campaign, self._gm, self._token = secrets.token_hex(16), secrets.token_hex(8), new_token()
        self._database, self._draft = database, Draft.founding(database, self._campaign)
        founding = {"campaign": self._campaign, "name": "Benchmark", "systems": list(systems), "gm_name": "MJ"}
        self.play("campaign.create", founding)
        self._draft.grant({self._gm: self._token})

    @property
    def world(self):
        return self._draft.aggregates.world

    @property
    def seq(self):
        return self.world.seq

    def play(self, type, args):
        return self._draft.record(self._gm, by_server(type, args)).result

    def cast(self, system, count):
        sheet = self._database.games.system(system).pregens[0].sheet
        listed = [{"name": f"Hero {number}", "sheet": sheet} for number in range(count)]
        return self.play("character.import", {"system": system, "characters": listed})["characters"]

    def roll_until(self, last, cast, rng):
        """Ardri rolls, with an undo every `UNDO_EVERY` entries."""
        first = self.seq + 1
        while self.seq < last:
            self.play("ardri.act", {"character": rng.choice(cast), "domain": "corps"})
            if self.seq % UNDO_EVERY == 0 and self.seq < last:
                self._store()
                undo = {"entry": max(first, self.seq - 5), "reason": "Wrong modifier"}
                preview = look_ahead(self.world, self._draft.journal, self._gm, by_server("undo", undo))
                self.play("undo", {**undo, "drop": preview.amendment.drop})

    def stored(self, character):
        self._store()
        return Stored(self._campaign, self._gm, self._token, character)

    def _store(self):
        draft = self._draft
        self._database.append(draft.rows.events, draft.rows.snapshots)
        self._draft = Draft(self._database, draft.aggregates, draft.keyring)


def store_campaign(database, entries=0, characters=5):
    writing = Writing(database, "ardri")
    writing.roll_until(entries, cast := writing.cast("ardri", characters), random.Random(entries))
    return writing.stored(cast[0])
