"""Writes the fixture of a NEW format version, and its pins: `python -m tests.stored.make tests/stored/v5`.

It plays all the games at random, and keeps mostly the moves that bring an event type not yet seen.
"""

import gzip
import random
import secrets
import sys
import tempfile
from pathlib import Path

import orjson

from greffier_domain.commands.privacy import Erase, EraseMember
from greffier_domain.journal.entry import SentCommand
from greffier_domain.journal.previewing import look_ahead
from greffier_domain.refusals import Refused
from greffier_kit.pins import pins_of
from greffier_projections.views.state import state_view
from greffier_projections.visibility import GM
from greffier_server.bootstrap import open_database
from greffier_server.storage.campaign.draft import Draft, by_server
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.maintenance.erasing import store_erasure
from greffier_server.storage.maintenance.transfer import export_lines
from greffier_server.storage.queries.reading import Reader
from tests.histories import next_move
from tests.installed import GAMES

CAMPAIGN = secrets.token_hex(16)
TOKENS = {member: f"token-of-the-{member}" for member in ("gm", "player")}
SHARE_OF_OTHER_MOVES_KEPT = 0.05
MOST_ATTEMPTS = 6000
TAKING_DOWN = {(None, name) for name in ("EntryMasked", "EntryUnmasked", "EntryErased", "MemberErased")}


def event_types():
    kinds = {
        (game.key or None, name): kind
        for game in (GAMES.core, *GAMES.systems.values())
        for name, kind in game.events.items()
    }
    return {name for name, kind in kinds.items() if not kind.__subclasses__()}


class Evening:
    def __init__(self, database):
        self.database, self.draft, self.unseen = database, Draft.founding(database, CAMPAIGN), event_types()

    @property
    def world(self):
        return self.draft.aggregates.world

    @property
    def journal(self):
        return Journal(self.database, CAMPAIGN, self.world.seq)

    def keep(self, draft):
        self.database.append(draft.rows.events, draft.rows.snapshots)
        self.unseen -= types_in(draft)
        self.draft = Draft(self.database, draft.aggregates, draft.keyring)

    def play(self, by, type, dice=None, **args):
        entry = self.draft.record(by, by_server(type, args).but(dice=dice))
        self.keep(self.draft)
        return entry.result

    def gather(self):
        self.play("gm", "campaign.create", campaign=CAMPAIGN, name="Été", systems=list(GAMES.systems), gm_name="MJ")
        for member in ("player", "guest"):
            self.play(member, "member.join", name=member.title(), seat="player")
        self.play("bot", "member.join", name="Bot", seat="gm", sponsor="gm")
        self.draft.record("gm", by_server("member.relink", {"member": "player"}))
        self.draft.grant(TOKENS)
        self.draft.renew_seeds()
        self.play("bot", "invites.renew")
        for game in GAMES.systems.values():
            for pregen, seat in zip(
                game.pregens, [{"owner": "player"}, {"owner": "guest"}, {"hidden": True}], strict=False
            ):
                self.play("gm", "character.create", name=pregen.name, system=game.key, sheet=pregen.sheet, **seat)
            extra = self.play("gm", "character.create", name="Extra", system=game.key, sheet=game.pregens[0].sheet)
            self.play("gm", "character.retire", character=extra["character"])
            if game.shared:
                self.play("gm", "shared.edit", system=game.key, patch={})
        self.play("gm", "member.remove", member="bot")

    def play_what_chance_rarely_brings(self):
        def two(system):
            return sorted(key for key, character in self.world.characters() if character.system == system)[:2]

        rolls = [{"character": character, "domain": "foi"} for character in two("ardri")]
        asked = self.play("gm", "request", command={"type": "ardri.coordinate", "args": {"rolls": rolls}})
        self.play("gm", "answer", **asked, dice=(3, 3, 3))
        self.play("gm", "answer", **asked)
        asked = self.play("gm", "request", command={"type": "roll", "args": {"notation": "1d6"}})
        self.play("player", "answer", **asked)
        hero, foe = two("aventures")
        self.play("gm", "aventures.adventure_die", character=hero, dice=(3,))
        self.play("gm", "aventures.set_posture", character=hero, opponent=foe, posture="focus")
        update = {"character": hero, "extras": [{"name": "Or", "value": 3}]}
        self.play("gm", "character.import", system="aventures", characters=[], updates=[update])
        self.play("player", "member.rename", name="Joueuse")

        self.play("gm", "aventures.attack", character=hero, opponent=foe, automatic=True, damage="1d4+2")
        self.play("gm", "aventures.damage", character=hero, overrule=True, dice=(1,))
        damage = self.world.seq
        self.play("gm", "aventures.heal", character=foe, pv=9)
        self.play("player", "contest", entry=damage, reason="Dé cassé")
        self.play("gm", "reroll", entry=damage, reason="Dé cassé", dice=(4,))
        self.play("gm", "undo", entry=self.world.seq, reason="Il était bon")

    def take_words_down(self):
        """Last, so that the erasures reach through everything else."""
        notes = [self.world.seq + 1, self.world.seq + 2, self.world.seq + 3]
        for seq in notes:
            self.play("player", "note", text=f"Des mots de trop ({seq}).")
            self.play("gm", "mask", entry=seq, reason="Hors sujet")
        self.play("gm", "reveal", entry=notes[0])
        self.play("guest", "note", text="Un dernier mot.")
        for kind, args in ((Erase, {"entry": notes[1], "reason": "À oublier"}), (EraseMember, {"member": "guest"})):
            store_erasure(self.draft, "gm", by_server(kind.type, args), kind)
            self.draft = Draft(self.database, self.draft.aggregates, self.draft.keyring)
        self.database.scrub()

    def try_a_move(self, rng):
        read = Reader(self.journal, GM, "en")
        game = rng.choice([key or rng.choice(list(GAMES.systems)) for key, _ in sorted(self.unseen, key=str)])
        attempt = next_move(
            rng,
            state_view(self.world, GM),
            self.world.seq,
            lambda seq: read.view(self.journal.entry(seq)),
            game,
            changes_secrecy=True,
        )
        by, type, args, *_ = attempt
        sent = SentCommand(id=secrets.token_hex(8), type=type, args=args, **attempt.envelope)
        draft = Draft(self.database, self.draft.aggregates, self.draft.keyring)
        try:
            if (
                GAMES.command(type).slow
                and (preview := look_ahead(self.world, self.journal, by, sent).amendment)
                and (drop := preview.drop)
            ):
                sent = sent.but(args={**args, "drop": drop})
            draft.record(by, sent)
        except Refused:
            return
        if types_in(draft) & self.unseen or rng.random() < SHARE_OF_OTHER_MOVES_KEPT:
            self.keep(draft)


def types_in(draft):
    return {(record.system, record.type) for _, entry, _ in draft.recorded for record in entry.events}


def main(folder):
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        path, rng = Path(scratch) / "greffier.sqlite3", random.Random(0)
        with open_database(str(path)) as database:
            evening = Evening(database)
            evening.gather()
            evening.play_what_chance_rarely_brings()
            evening.unseen -= TAKING_DOWN
            for _ in range(MOST_ATTEMPTS):
                if evening.unseen:
                    evening.try_a_move(rng)
            print("Event types that it does not hold:", *sorted(name for _, name in evening.unseen))
            evening.take_words_down()
            (folder / "campaign.jsonl").write_bytes(b"".join(export_lines(evening.journal)))
            statuses = [view["status"] for view in Reader(evening.journal, GM, "en").views()]
            expected = {
                "campaign": CAMPAIGN,
                "tokens": TOKENS,
                "invites": evening.draft.keyring.invites(evening.world.register.invites),
                "undone": [seq for seq, status in enumerate(statuses, 1) if status == "undone"],
                "state": state_view(evening.world, GM),
            }
        with (folder / "campaign.jsonl").open("rb") as file:
            folder.with_suffix(".states.gz").write_bytes(gzip.compress(pins_of(file, GAMES)))
        (folder / "expected.json").write_bytes(orjson.dumps(expected))
        (folder / "greffier.sqlite3.gz").write_bytes(gzip.compress(path.read_bytes()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
