"""Large stores, written through the real write path but without a server, and in large transactions."""

import random
import secrets
from dataclasses import dataclass

from greffier_domain.journal.previewing import look_ahead
from greffier_server.storage.draft import Draft, by_server
from greffier_server.storage.journal import Journal
from greffier_server.storage.keyring import new_token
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


def store_campaign(database, entries=0, characters=5):
    """A campaign of Ardri rolls, with an undo every `UNDO_EVERY` entries."""
    campaign, gm, token, rng = secrets.token_hex(16), secrets.token_hex(8), new_token(), random.Random(entries)
    draft, sheet = Draft.founding(database, campaign), database.games.system("ardri").pregens[0].sheet
    founding = {"campaign": campaign, "name": "Benchmark", "systems": ["ardri"], "gm_name": "MJ"}
    draft.record(gm, by_server("campaign.create", founding))
    draft.grant({gm: token})
    listed = [{"name": f"Hero {number}", "sheet": sheet} for number in range(characters)]
    cast = draft.record(gm, by_server("character.import", {"system": "ardri", "characters": listed})).result[
        "characters"
    ]
    while (seq := draft.aggregates.world.seq) < entries:
        if seq % UNDO_EVERY:
            draft.record(gm, by_server("ardri.act", {"character": rng.choice(cast), "domain": "corps"}))
            continue
        database.append(draft.rows.events, draft.rows.snapshots)
        draft = Draft(database, draft.aggregates, draft.keyring)
        undo = by_server("undo", {"entry": seq - 5, "reason": "Wrong modifier"})
        drop = look_ahead(draft.aggregates.world, Journal(database, campaign, seq), gm, undo).outlook.drop
        draft.record(gm, undo.but(args={**undo.args, "drop": drop}))
    database.append(draft.rows.events, draft.rows.snapshots)
    return Stored(campaign, gm, token, cast[0])
