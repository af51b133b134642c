"""A host who follows the printed messages gets back all that the store and its backup still hold."""

import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from greffier_server.bootstrap import open_database
from greffier_server.cli.shared import Failure
from greffier_server.settings import StoreSettings
from greffier_server.storage.backup_folder import BackupFolder
from greffier_server.storage.database import BACKED_UP_AT, EVENTS, META, UnusableStore
from greffier_server.storage.journal import LATEST, Journal
from tests.administering import admin, stage
from tests.playing import ROLL
from tests.serving import Member, Server, eventually, greffier
from tests.spoiling import check, entry, follow, other_secret, secret, spoil, zeroed
from tests.stores import all_rows, held_by, verified

SAVED, PLAYED = 8, 12


@pytest.fixture
def table(store, tmp_path):
    """A running server whose campaign has 12 entries, of which a backup holds 8. Another campaign came after it."""
    with Server(store, backups=tmp_path) as server:
        gm = server.campaign("ardri")
        gm.ana = gm.invite("Ana")
        gm.play("note", {"text": "Zigzaguons"})
        for _ in range(SAVED - 3):
            gm.play("roll", ROLL)
        eventually(lambda: list(tmp_path.glob("*.backup")))
        with open_database(store) as database:
            gm.backup = BackupFolder.of(StoreSettings(database=store, backups=str(tmp_path))).make(database)
        for _ in range(PLAYED - SAVED):
            gm.ana.play("roll", ROLL)
        gm.other = server.campaign("ardri")
        yield gm


def lines_of(store, campaign):
    with open_database(str(store), read_only=True) as database:
        return list(Journal(database, campaign).lines(1, LATEST))


def advice_of(server):
    eventually(lambda: "greffier restore" in server.output())
    return server.output()


def restore(table, tmp_path):
    store = table.server.database
    return greffier("restore", table.backup, "--campaign", table.campaign, database=store, backups=tmp_path).stdout


@pytest.mark.parametrize(
    ("damage", "kept", "told"),
    [
        ({5: zeroed}, PLAYED, "12 entries. Nothing was lost."),
        ({1: None, 2: bytes.swapcase, SAVED: None}, PLAYED, "12 entries. Nothing was lost."),
        ({5: None, 10: zeroed}, 9, "9 entries. Entries 10 to 12 are lost."),
        ({12: zeroed}, 11, "11 entries. Entry 12 is lost."),
        ({12: None, 11: None}, 10, "10 entries. Entries 11 to 12 are lost."),
    ],
)
def test_the_command_that_serve_prints_loses_only_what_neither_copy_holds(table, tmp_path, damage, kept, told):
    server, store = table.server, table.server.database
    lines, others = lines_of(store, table.campaign), lines_of(store, table.other.campaign)
    server.stop()
    for seq, change in damage.items():
        spoil(store, EVENTS, entry(table.campaign, seq), change)
    server.start()
    assert f"The last good backup is {table.backup}" in advice_of(server)
    assert f"({table.campaign}): {told}" in follow(server.output(), backups=tmp_path)

    eventually(lambda: table.ana.send("roll", ROLL).is_success)
    entries = verified(store, table.campaign)
    assert ([each.line for each in entries[:kept]], entries[kept].rule) == (lines[:kept], "seeds.renew")
    assert not any(entries[-1].proof.seed.encode() in line for line in lines)
    assert (lines_of(store, table.other.campaign), check(store)[0]) == (others, 0)
    assert (table.backup.exists(), len(list(tmp_path.glob("*.damaged")))) == (True, kept < PLAYED)


def test_a_server_that_has_the_campaign_open_never_writes_on_what_it_remembers(table, tmp_path):
    spoil(table.server.database, EVENTS, entry(table.campaign, PLAYED))
    assert "Entry 12 is lost" in restore(table, tmp_path)
    eventually(lambda: table.send("roll", ROLL).is_success)
    assert verified(table.server.database, table.campaign)[-1].rule == "roll"


def test_damage_that_a_player_meets_is_told_to_the_host_at_once(table):
    spoil(table.server.database, EVENTS, entry(table.campaign, 5))
    assert table.request("GET", "entries/5").status_code == 409
    assert f"--campaign {table.campaign}" in advice_of(table.server)


@pytest.mark.parametrize(
    ("damaged", "kept", "words"),
    [(5, PLAYED + 1, []), (3, PLAYED, ["Zigzaguons"]), (PLAYED + 1, PLAYED, ["Zigzaguons"])],
    ids=["another entry", "the erased entry", "the erasure"],
)
def test_an_erasure_since_the_backup_holds_or_is_said_to_be_lost(table, tmp_path, damaged, kept, words):
    store, table.backup = table.server.database, shutil.copy(table.backup, tmp_path / "mine")
    table.play("erase", {"entry": 3, "reason": "Revu"})
    table.server.stop()
    spoil(store, EVENTS, entry(table.campaign, damaged), lambda line: line.replace(b'"at":"2', b'"at":"1'))
    told = restore(table, tmp_path)
    entries = verified(store, table.campaign)
    assert (entries[kept].rule, re.findall("Zigzaguons", str(entries[2].command.args))) == ("seeds.renew", words)
    assert ("If words were masked or erased there, do that again" in told) == bool(words)


def test_what_was_set_aside_goes_with_the_next_erasure(table, tmp_path):
    spoil(table.server.database, EVENTS, entry(table.campaign, 10))
    restore(table, tmp_path)
    (aside,) = tmp_path.glob("*.damaged")
    assert held_by(aside, "Zigzaguons") == ["Zigzaguons"]
    eventually(lambda: table.send("erase", {"entry": 3, "reason": "Revu"}).is_success)
    eventually(lambda: not aside.exists())


def test_a_damaged_keyring_comes_from_the_backup_with_no_entry_lost(table, tmp_path):
    spoil(table.server.database, EVENTS, secret(table.campaign), other_secret)
    told = restore(table, tmp_path)
    assert ("12 entries. Nothing was lost." in told, "MJ, Ana, the invites." in told) == (True, True)
    eventually(lambda: table.ana.send("roll", ROLL).is_success)
    assert verified(table.server.database, table.campaign)


def test_with_no_backup_what_precedes_the_damage_is_saved_and_lost_keys_are_replaced(new_store):
    store = new_store("sqlite")
    cut, locked = stage(store).campaign, stage(store).campaign
    spoil(store, EVENTS, entry(cut, 9))
    spoil(store, EVENTS, secret(locked), None)
    report = check(store)[1]
    assert "There is no automatic backup." in report
    told = follow(report)
    assert (f"({cut}): 8 entries." in told, check(store)[0]) == (True, 0)
    with Server(store) as server:
        assert Member(server, locked, "", re.search(rf"MJ: \S+{locked}#token=(\S+)", told)[1], {}).play("roll", ROLL)


def test_a_campaign_of_which_nothing_can_be_saved_is_left_as_it_is(new_store):
    campaign = stage(store := new_store("sqlite")).campaign
    spoil(store, EVENTS, entry(campaign, 1), lambda line: line.replace(b'"at":"2', b'"at":"1'))
    rows = all_rows(store)
    with pytest.raises(UnusableStore, match="nothing of the campaign"):
        admin(store, "restore")
    assert all_rows(store) == rows


def without_its_header(content):
    return bytes(4096) + content[4096:]


def without_its_end(content):
    return content[:-100]


@pytest.mark.parametrize("damage", [without_its_header, without_its_end])
def test_a_file_whose_structure_is_damaged_is_replaced_in_its_place(new_store, damage):
    store = Path(new_store("sqlite"))
    demo = stage(str(store))
    with open_database(str(store)) as database:
        key = database.admin_key()
        BackupFolder.of(StoreSettings(database=str(store))).make(database)
    lines, later = lines_of(store, demo.campaign), stage(str(store), 40).campaign
    store.write_bytes(damaged := damage(store.read_bytes()))
    run = greffier("check", database=store)
    told = follow(run.stdout + run.stderr)

    (aside,) = store.parent.glob("backups/*.damaged")
    assert (aside.read_bytes(), f"set aside as {aside}" in told, check(store)[0]) == (damaged, True, 0)
    assert (lines_of(store, demo.campaign)[:-1], bool(lines_of(store, later))) == (lines, damage is without_its_end)
    with Server(store) as server, open_database(str(store)) as database:
        assert Member(server, demo.campaign, "", demo.gm_token, {}).play("roll", ROLL)
        assert database.admin_key() == key


def test_serve_names_the_backup_of_a_file_that_it_cannot_open(new_store):
    campaign = stage(store := new_store("sqlite")).campaign
    with Server(store) as server:
        (saved,) = eventually(lambda: list(Path(store).parent.glob("backups/*.backup")))
        server.stop()
        Path(store).write_bytes(without_its_header(Path(store).read_bytes()))
        run = greffier("serve", "--port", 0, database=store)
        assert (run.returncode, f"The last good backup is {saved}" in run.stderr) == (1, True)
        follow(run.stderr)
    assert verified(store, campaign)


def test_a_file_is_not_replaced_under_a_running_server(new_store, tmp_path):
    stage(store := new_store("sqlite"))
    admin(store, "backup", tmp_path / "saved")
    with closing(sqlite3.connect(store)) as connection:  # An index that no longer agrees with its table.
        connection.executescript(
            "PRAGMA writable_schema = ON; "
            "UPDATE sqlite_master SET sql = replace(sql, 'Secret', 'Marked') WHERE name = 'greffier_campaigns'"
        )
    with Server(store) as server:
        assert "Stop the server, then restore" in advice_of(server)
        with pytest.raises(UnusableStore, match="is in use: stop the server"):
            admin(store, "restore", tmp_path / "saved")
    assert "Nothing was lost" in admin(store, "restore", tmp_path / "saved")


def test_one_campaign_is_added_from_a_backup_but_a_sound_one_is_never_replaced(table, tmp_path):
    store, table.backup = table.server.database, shutil.copy(table.backup, tmp_path / "mine")
    for campaign, cause in ((table.campaign, "is sound, so it was left as it is"), ("nope", "no campaign “nope”")):
        with pytest.raises(Failure, match=cause):
            admin(store, "restore", table.backup, "--campaign", campaign)
    admin(store, "delete", table.campaign, "--yes")
    assert "8 entries, as in the backup." in restore(table, tmp_path)
    eventually(lambda: table.ana.send("roll", ROLL).is_success)


@pytest.mark.parametrize("at_once", [False, True])
def test_a_restore_names_the_links_that_predate_it_and_renews_them_on_request(table, new_store, at_once):
    told = admin(target := new_store("sqlite"), "restore", table.backup, *["--renew-links"] * at_once)
    assert f"“Test” ({table.campaign}): MJ, Ana, the invites." in told
    links = told if at_once else follow(told)
    with Server(target) as server:
        ana = table.ana.on(server)
        joining = server.http.post(f"{ana.path}/members", json={"invite": ana.invites["player"], "name": "Eve"})
        assert (ana.send("roll", ROLL).status_code, joining.json()["code"]) == (401, "bad_invite")
        ana.token = re.search(r"Ana: \S+#token=(\S+)", links)[1]
        assert ana.play("roll", ROLL)


@pytest.mark.parametrize("origin", ["today", "an earlier release", "a link was made in it"])
def test_a_backup_that_is_copied_into_a_store_s_place_rolls_no_seed_that_was_revealed(table, new_store, origin):
    revealed = {each["proof"]["seed"] for each in table.entries() if "proof" in each}
    shutil.copy(table.backup, copy := new_store("sqlite"))
    if origin == "an earlier release":
        with closing(sqlite3.connect(copy)) as connection, connection:
            connection.execute(f"DELETE FROM {META} WHERE name LIKE '{BACKED_UP_AT}%'")
    if origin == "a link was made in it":
        admin(copy, "link", table.campaign)
    with Server(copy) as server:
        assert table.ana.on(server).play("roll", ROLL)["proof"]["seed"] not in revealed
        server.stop()
        server.start()
        assert server.output().count("This store is a backup") == (origin != "a link was made in it")
    assert [each.rule for each in verified(copy, table.campaign)].count("seeds.renew") == 1


@pytest.mark.parametrize(("set_to", "used"), [("off", "on"), ("remote_apply", "remote_apply")])
def test_postgresql_syncs_each_commit_whatever_its_own_setting(new_store, set_to, used):
    with psycopg.connect(url := new_store("postgresql"), autocommit=True) as connection:
        connection.execute(f"ALTER DATABASE {connection.info.dbname} SET synchronous_commit = {set_to}")
    with open_database(url) as database, database.connect() as own:
        shown = [database.query("SHOW synchronous_commit"), own.execute("SHOW synchronous_commit").fetchall()]
    assert shown == [[(used,)]] * 2


@pytest.mark.parametrize("url", ["postgresql://me:hunter2@db/games", "postgresql://db/games?password=hunter2"])
def test_no_printed_command_holds_a_password(url):
    assert StoreSettings(database=url).command("check") == "greffier check --database YOUR_POSTGRESQL_URL"
