"""Erasing and deleting beside other processes, through crashes, and from the command line."""

import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from eventsourcing.persistence import IntegrityError

from greffier_domain.commands.privacy import EraseMember
from greffier_server.bootstrap import open_database
from greffier_server.storage.campaign.draft import Draft, by_server
from greffier_server.storage.campaign.journal import LATEST, Journal
from greffier_server.storage.campaign.keyring import Keyring
from greffier_server.storage.campaign.mending import write_differences
from greffier_server.storage.maintenance.erasing import store_erasure
from tests.playing import ROLL, Roller, running, stored_rolls
from tests.serving import GREFFIER, Server, environment, eventually, greffier
from tests.stores import held_by, verified

WORDS = ["Annabelle", "Mordicus"]


def seat(server, rolls=1):
    gm = server.campaign("ardri", language="en")
    ana = gm.invite("Annabelle")
    hero = ana.create("ardri", "Mordicus")
    for _ in range(rolls):
        ana.play("roll", {**ROLL, "character": hero})
    return gm, ana


def erase_directly(database, gm, member):
    draft = Draft(database, Journal(database, gm.campaign).aggregates(), Keyring.load(database, gm.campaign))
    store_erasure(draft, gm.id, by_server(EraseMember.type, {"member": member.id}), EraseMember)


def test_another_process_drops_the_words_plays_on_and_never_writes_them_back(store):
    with Server(store) as near, Server(store) as far:
        gm, ana = seat(near, rolls=20)
        with running(roller := Roller(gm.on(far))):
            roller.wait_for(3)
            gm.play("member.erase", {"member": ana.id})
            roller.wait_for(70)  # Past the next snapshot.
        assert [word for word in WORDS if word in str(gm.on(far).state())] == []
        eventually(lambda: not held_by(store, *WORDS), 60)
        assert set(roller.acknowledged.items()) <= set(stored_rolls(verified(store, gm.campaign)))

        with gm.on(far).socket() as socket:
            socket.receive("state")
            assert greffier("delete", gm.campaign, "--yes", database=store).returncode == 0
            assert gm.send("roll", ROLL).status_code == 404
            assert socket.receive()["status"] == 404
        assert held_by(store, gm.campaign) == []
        assert "Traceback" not in near.output() + far.output()


def test_a_crash_during_an_erasure_leaves_it_done_or_not_done(store):
    with Server(store) as server, ThreadPoolExecutor(1) as thread:
        gm, ana = seat(server, rolls=150)
        for delay in (0.05, 0.4, 30):
            erasing = thread.submit(gm.send, "member.erase", {"member": ana.id}, id="erasure")
            deadline = time.monotonic() + delay
            eventually(lambda: erasing.done() or time.monotonic() > deadline, 60)  # noqa: B023
            server.kill()
            server.start()
            entries = verified(store, gm.campaign)
            named = sum(b"Annabelle" in entry.line for entry in entries)
            assert (named, bool(entries[-1].erases)) in ((152, False), (0, True))
        assert entries[-1].erases
        eventually(lambda: not held_by(store, *WORDS))


def test_a_crash_just_after_the_commit_only_delays_the_scrubbing_of_sqlite(new_store):
    store = new_store("sqlite")
    with Server(store) as server:
        gm, ana = seat(server)
        server.kill()
        with open_database(store) as database:
            erase_directly(database, gm, ana)
            assert held_by(store, *WORDS) == WORDS
            server.start()
            eventually(lambda: not held_by(store, *WORDS))


def test_a_rebuild_that_read_the_words_before_their_erasure_does_not_bring_them_back(store):
    with Server(store) as server:
        gm, ana = seat(server)
    with open_database(store) as database:
        read_earlier = list(Journal(database, gm.campaign).entries(1, LATEST))
        erase_directly(database, gm, ana)
        with pytest.raises(IntegrityError):
            write_differences(database, gm.campaign, read_earlier)
        database.scrub()
    assert held_by(store, *WORDS) == []


def answering(answer, *args, **settings):
    command = [*GREFFIER, *map(str, args)]
    return subprocess.run(command, input=answer, capture_output=True, encoding="utf-8", env=environment(**settings))


def test_the_command_line_says_what_goes_and_asks_first(new_store, tmp_path):
    with Server(store := new_store("sqlite")) as server:
        gm, ana = seat(server)
        bob, before = gm.invite("Bob"), gm.entries()
        asked = [
            answering("n\n", "erase", 3, "--reason", "A real name", link=gm.link),
            answering("", "member", "erase", "annabelle", link=gm.link),
            answering("n\n", "delete", gm.campaign, database=store),
        ]
        assert [(run.returncode, "for good" in run.stdout) for run in asked] == [(1, True)] * 3
        assert gm.entries() == before

        assert answering("y\n", "mask", 3, "--reason", "A real name", link=gm.link).returncode == 0
        assert "Mordicus" not in str(bob.state())
        assert greffier("reveal", 3, "--yes", link=gm.link).returncode == 0
        assert "Mordicus" in str(bob.state())
        assert greffier("erase", 3, "--reason", "A real name", "--yes", link=gm.link).returncode == 0
        left = greffier("member", "leave", "--yes", link=ana.link)
        assert (left.returncode, held_by(store, *WORDS)) == (0, ["Annabelle"]), left.stderr
        assert greffier("member", "erase", ana.id, "--yes", link=gm.link).returncode == 0
        assert greffier("member", "erase", "Bob", "--yes", link=bob.link).returncode == 0
        assert held_by(store, *WORDS) == []
        assert greffier("backup", tmp_path / "backup", database=store).returncode == 0
        assert greffier("restore", tmp_path / "backup", database=tmp_path / "other").returncode == 0
