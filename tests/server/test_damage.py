"""Damage is found, named and contained, and what `check` advises mends it."""

import gzip
import re
import sqlite3
from contextlib import closing
from pathlib import Path, PureWindowsPath

import httpx
import pytest
from websockets.exceptions import ConnectionClosed

from greffier_server.bootstrap import open_database
from greffier_server.cli.shared import Failure
from greffier_server.storage.campaign.journal import LATEST, Journal
from greffier_server.storage.engine.damage import Damaged
from greffier_server.storage.engine.database import EVENTS, UnusableStore
from greffier_server.storage.engine.sqlite_file import file_uri
from tests.administering import admin, stage
from tests.playing import ROLL, Roller, running
from tests.serving import ADMIN_KEY, Member, Server, greffier
from tests.spoiling import check, entry, other_secret, secret, spoil, zeroed

STORED = sorted((Path(__file__).parents[1] / "stored").glob("v*/greffier.sqlite3.gz"))


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize(
    "change", [zeroed, None, lambda line: line.replace(b'"at":"2', b'"at":"1'), lambda line: b"[" + line[1:]]
)
def test_no_line_is_read_that_is_not_what_was_written(new_store, change, backwards):
    campaign = stage(store := new_store("sqlite")).campaign
    spoil(store, EVENTS, entry(campaign, 5), change)
    with open_database(store) as database:
        journal = Journal(database, campaign)
        for first, last in ((1, LATEST), (5, 5), (3, 5), (5, 8)):
            with pytest.raises(Damaged) as raised:
                list(journal.lines(first, last, backwards=backwards))
            assert raised.value.dump() == {"campaign": campaign, "in": "journal", "entry": 5}
        assert len([*journal.lines(1, 4, backwards=backwards), *journal.lines(7, 8, backwards=backwards)]) == 6


def test_a_server_names_each_kind_of_damage_stores_nothing_on_it_and_serves_the_others(store):
    in_entry, in_secret, in_seeds, sound = (stage(store) for _ in range(4))
    spoil(store, EVENTS, entry(in_entry.campaign, 5))
    spoil(store, EVENTS, secret(in_secret.campaign))
    spoil(store, EVENTS, secret(in_seeds.campaign), other_secret)
    expected = [
        (in_entry, {"in": "journal", "entry": 5}, "entry 5 of the journal"),
        (in_secret, {"in": "keyring"}, "the keyring"),
        (in_seeds, {"in": "keyring"}, "the keyring"),
    ]
    with Server(store) as server, open_database(store) as database:
        rows = set(database.dump())
        listed = server.http.get("/api/v1/campaigns", headers={"Authorization": f"Bearer {ADMIN_KEY}"}).json()
        listed, (status, report) = {found["id"]: found.get("damage") for found in listed["campaigns"]}, check(store)
        for demo, damage, words in expected:
            gm, damage = Member(server, demo.campaign, "", demo.gm_token, {}), {"campaign": demo.campaign, **damage}
            with gm.socket() as socket:
                problems = [socket.receive(), gm.send("roll", ROLL).json(), gm.request("GET", "export").json()]
                with pytest.raises(ConnectionClosed, match="4409"):
                    socket.receive()
            for problem in problems:
                assert (problem["status"], problem["code"], problem["damage"]) == (409, "store_damaged", damage)
                assert f"of the campaign {demo.campaign} is damaged: {words}." in problem["detail"]
            assert "sont endommagées : " in gm.request("GET", "state", params={"lang": "fr"}).json()["detail"]
            assert (listed[demo.campaign], f"{demo.campaign}: DAMAGED in {words}: " in report) == (damage, True)
        assert set(database.dump()) == rows
        assert (listed[sound.campaign], status, f"{sound.campaign}: sound" in report) == (None, 1, True)
        assert Member(server, sound.campaign, "", sound.gm_token, {}).play("roll", ROLL)
        assert "Traceback" not in server.output()


def test_an_old_entry_that_is_found_damaged_stops_its_table_until_it_is_whole_again(new_store):
    demo = stage(store := new_store("sqlite"), 450)
    with Server(store) as server:
        gm = Member(server, demo.campaign, "", demo.gm_token, {})
        gm.get("entries", type="roll")
        spoil(store, EVENTS, entry(demo.campaign, 440), bytes.swapcase)
        replies = [gm.request("GET", path) for path in ("log", "export", "entries/440")]
        replies += [gm.send("undo", {"entry": 439, "reason": "Too far"}), gm.send("roll", ROLL)]
        assert [reply.json()["damage"]["entry"] for reply in replies] == [440] * 5
        with pytest.raises(httpx.RemoteProtocolError, match="incomplete"):
            gm.request("GET", "log", params={"type": "roll"})
        spoil(store, EVENTS, entry(demo.campaign, 440), bytes.swapcase)
        assert gm.play("roll", ROLL)
        assert "Traceback" not in server.output()


def test_every_command_names_a_damaged_entry_and_an_earlier_export_can_take_its_place(store, tmp_path):
    campaign, sound, file = stage(store).campaign, stage(store).campaign, tmp_path / "campaign.jsonl"
    admin(store, "backup", tmp_path / "saved")
    admin(tmp_path / "saved", "export", campaign, "-o", file)
    for seq in (3, 4, 5):
        spoil(store, EVENTS, entry(campaign, seq), zeroed if seq < 5 else None)
    for command in (["campaigns"], ["export", campaign, "-o", file], ["rebuild"], ["renew-seeds"], ["link", campaign]):
        with pytest.raises((Damaged, Failure), match=f"{campaign} is damaged in entry [35] of the journal"):
            admin(store, *command)
    run = greffier("export", campaign, database=store)
    assert (run.returncode, run.stdout, run.stderr.count("\n"), campaign in run.stderr) == (1, "", 1, True)
    assert f"greffier restore --campaign {campaign} --database" in check(store)[1]

    admin(store, "delete", campaign, "--yes")
    assert check(store)[0] == 0
    admin(store, "import", file)
    assert re.findall(r"(\w+): sound", check(store)[1]) == sorted([campaign, sound])


def test_an_erased_entry_is_checked_against_its_erasure_whenever_it_is_read(new_store):
    with Server(store := new_store("sqlite"), backups="off") as server:
        gm = server.campaign("ardri")
        seq = gm.play("roll", {"notation": "1d6+40", "label": "Trop"})["seq"]
        gm.play("erase", {"entry": seq, "reason": "Revu"})
        assert gm.get(f"entries/{seq}")
        spoil(store, EVENTS, entry(gm.campaign, seq), lambda line: line.replace(b'"total":4', b'"total":9'))
        assert gm.request("GET", f"entries/{seq}").json()["damage"]["entry"] == seq


@pytest.mark.parametrize("rolls", [0, 1])
def test_the_loss_of_a_last_entry_is_found(new_store, rolls):
    campaign = stage(store := new_store("sqlite"), rolls + 1).campaign
    as_long = stage(store, rolls).campaign
    seq = spoil(store, EVENTS, f"originator_id = '{campaign}'", None)
    status, report = check(store)
    assert (status, f"{campaign}: DAMAGED in entry {seq} of the" in report, f"{as_long}: sound" in report) == (
        1,
        True,
        True,
    )


@pytest.mark.parametrize("cut", [100, 4096, 30_000])
def test_a_truncated_file_is_checked_without_a_byte_changing_and_nothing_is_built_on_it(new_store, tmp_path, cut):
    store = Path(new_store("sqlite"))
    campaigns = [stage(str(store)).campaign, stage(str(store), 30).campaign]
    store.write_bytes(damaged := store.read_bytes()[:-cut])
    status, report = check(store)
    assert (status, "the file has lost its end" in report) == (1, True)
    assert [campaign in report for campaign in campaigns] == [True, True]
    for command in (["campaigns"], ["rebuild"], ["backup", tmp_path / "saved"]):
        with pytest.raises(UnusableStore, match=r"greffier (check|restore)"):
            admin(store, *command)
    for campaign in re.findall(r"(\w+): sound", report):
        assert greffier("export", campaign, database=store).stdout.startswith('{"format":"greffier-campaign"')
    assert (store.read_bytes(), list(store.parent.iterdir())) == (damaged, [store])


def test_a_store_in_play_with_amendments_and_an_erasure_is_sound(store):
    with Server(store) as server:
        gm = server.campaign("ardri")
        ana = gm.invite("Annabelle")
        ana.create("ardri", "Mordicus")
        gm.play("undo", {"entry": gm.play("undo", {"entry": 3, "reason": "No"})["seq"], "reason": "Yes"})
        gm.play("member.erase", {"member": ana.id})
        with running(roller := Roller(gm)):
            for _ in range(3):
                roller.wait_for(2)
                assert check(store)[0] == 0


@pytest.mark.parametrize("packed", STORED, ids=lambda packed: packed.parent.name)
def test_the_store_of_an_earlier_release_is_sound(packed, tmp_path):
    (store := tmp_path / "store").write_bytes(before := gzip.decompress(packed.read_bytes()))
    assert (check(store)[0], store.read_bytes()) == (0, before)


@pytest.mark.parametrize("mode", ["DELETE", "WAL"])
def test_another_application_s_file_is_refused_and_left_as_it_was(new_store, tmp_path, mode):
    stage(ours := new_store("sqlite"))
    with closing(sqlite3.connect(theirs := tmp_path / "recipes #1.db")) as connection:
        connection.executescript(f"PRAGMA journal_mode = {mode}; CREATE TABLE recipes (name)")
    before = theirs.read_bytes()
    for store, *command in ((theirs, "serve", "--port", 0), (theirs, "check"), (ours, "backup", theirs)):
        with pytest.raises(UnusableStore, match="another application's database"):
            admin(store, *command)
    assert (theirs.read_bytes(), list(tmp_path.iterdir())) == (before, [theirs])


def test_sqlite_opens_the_uri_of_a_windows_share(tmp_path):
    """Here the share's server is the first folder of a local path."""
    share = PureWindowsPath(f"/{tmp_path}/été 100%?.db")
    assert share.drive.startswith("\\\\")
    with closing(sqlite3.connect(file_uri(share), uri=True)) as connection:
        connection.execute("CREATE TABLE written (name)")
    assert [file.name for file in tmp_path.iterdir()] == [share.name]
    assert file_uri(PureWindowsPath(r"C:\Mes jeux\a.db")) == "file:///C:/Mes%20jeux/a.db"
