"""Stores with a played campaign, and the commands that look after them."""

from typer.testing import CliRunner

from greffier_server.application.demo import demos_of, stage_demo
from greffier_server.bootstrap import open_database
from greffier_server.cli import app
from greffier_server.storage.campaign.draft import Draft, by_server
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.campaign.keyring import Keyring
from tests.installed import GAMES
from tests.playing import ROLL


def admin(store, *args):
    """In this process, which saves starting Python. A failure is raised."""
    return CliRunner().invoke(app, [*map(str, args), "--database", str(store)], catch_exceptions=False).output


def stage(store, rolls=0):
    with open_database(store) as database:
        demo = stage_demo(database, *demos_of(GAMES)["ardri"])
        draft = Draft(database, Journal(database, demo.campaign).aggregates(), Keyring.load(database, demo.campaign))
        gm = draft.aggregates.world.register.gms[0]
        disputed = draft.aggregates.world.seq - 1
        draft.record(gm, by_server("undo", {"entry": disputed, "reason": "an index of marks"}))
        for _ in range(rolls):
            draft.record(gm, by_server("roll", ROLL))
        database.append(draft.rows.events, draft.rows.snapshots)
    return demo
