"""A host who follows the printed messages gets back all that the store and its backup still hold."""

import re
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from greffier_server.bootstrap import open_database
from greffier_server.cli.shared import Failure
from greffier_server.settings import StoreSettings
from greffier_server.storage.campaign.journal import LATEST, Journal
from greffier_server.storage.engine.database import BACKED_UP_AT, EVENTS, GRANT_TOPIC, META, UnusableStore
from greffier_server.storage.maintenance import repairing
from greffier_server.storage.maintenance.backup_folder import BackupFolder
from greffier_server.storage.maintenance.salvage import salvaged_lines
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
    assert table.ana.send("roll", ROLL).json()["code"] == "store_damaged"
    assert f"The last good backup is {table.backup}" in server.output()
    assert ("It loses nothing:" in server.output(), "It cannot save entr" in server.output()) == (
        kept == PLAYED,
        kept < PLAYED,
    )
    assert f"({table.campaign}): {told}" in follow(server.output(), backups=tmp_path)

    eventually(lambda: table.ana.send("roll", ROLL).is_success)
    entries = verified(store, table.campaign)
    assert ([each.line for each in entries[:kept]], entries[kept].rule) == (
        lines[:kept],
        "seeds.renew" if kept < PLAYED else "roll",
    )
    assert not any(entries[-1].proof.seed.encode() in line for line in lines)
    assert (lines_of(store, table.other.campaign), check(store)[0]) == (others, 0)
    assert (table.backup.exists(), len(list(tmp_path.glob("*.damaged")))) == (True, damage.get(kept + 1) is zeroed)


def test_a_server_that_has_the_campaign_open_never_writes_on_what_it_remembers(table, tmp_path):
    spoil(table.server.database, EVENTS, entry(table.campaign, PLAYED))
    assert "Entry 12 is lost" in restore(table, tmp_path)
    assert table.send("roll", ROLL).status_code in (200, 503)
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
    played = [each for each in entries if each.rule != "seeds.renew"]
    assert (len(played), re.findall("Zigzaguons", str(entries[2].command.args)), check(store)[0]) == (kept, words, 0)
    assert ("If words were masked or erased there, do that again" in told) == bool(words)


def test_what_was_set_aside_goes_with_the_next_erasure(table, tmp_path):
    spoil(table.server.database, EVENTS, entry(table.campaign, 10))
    restore(table, tmp_path)
    (aside,) = tmp_path.glob("*.damaged")
    assert held_by(aside, "Zigzaguons") == ["Zigzaguons"]
    eventually(lambda: table.send("erase", {"entry": 3, "reason": "Revu"}).is_success)
    eventually(lambda: not aside.exists())


@pytest.mark.parametrize("change", [other_secret, None])
def test_a_damaged_secret_comes_from_the_backup_with_no_entry_or_link_lost(table, tmp_path, change):
    later = table.invite("Bob")
    spoil(table.server.database, EVENTS, secret(table.campaign), change)
    told = restore(table, tmp_path)
    assert ("13 entries. Nothing was lost." in told, "MJ, Ana, Bob, the invites." in told) == (True, True)
    eventually(lambda: later.send("roll", ROLL).is_success)
    assert verified(table.server.database, table.campaign)


def test_with_no_backup_what_precedes_the_damage_is_saved_and_lost_keys_are_replaced(new_store):
    store = new_store("sqlite")
    cut, locked = stage(store).campaign, stage(store).campaign
    spoil(store, EVENTS, entry(cut, 9))
    spoil(store, EVENTS, secret(locked), None)
    report = check(store)[1]
    assert "No automatic backup is of use." in report
    told = follow(report)
    assert (f"({cut}): 8 entries." in told, check(store)[0]) == (True, 0)
    (aside,) = Path(store).parent.glob("backups/*.damaged")
    admin(store, "delete", cut, "--yes")
    assert not aside.exists()
    with Server(store) as server:
        assert Member(server, locked, "", re.search(rf"MJ: \S+{locked}#token=(\S+)", told)[1], {}).play("roll", ROLL)


def test_a_campaign_of_which_nothing_can_be_saved_is_left_as_it_is(new_store):
    campaign = stage(store := new_store("sqlite")).campaign
    spoil(store, EVENTS, entry(campaign, 1), lambda line: line.replace(b'"at":"2', b'"at":"1'))
    rows = all_rows(store)
    run = greffier("restore", database=store)
    assert (run.returncode, f"nothing could be saved. To remove it: greffier delete {campaign}" in run.stdout) == (
        1,
        True,
    )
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
    assert (aside.read_bytes(), f"set aside in {aside}" in told, check(store)[0]) == (damaged, True, 0)
    assert (lines_of(store, demo.campaign)[:-1], bool(lines_of(store, later))) == (lines, damage is without_its_end)
    with Server(store) as server, open_database(str(store)) as database:
        assert Member(server, demo.campaign, "", demo.gm_token, {}).play("roll", ROLL)
        assert database.admin_key() == key


@pytest.mark.parametrize("part", ["sqlite_autoindex_greffier_events_1", META, "greffier_rewrite"])
def test_entries_that_can_be_read_are_saved_whichever_other_pages_are_lost(new_store, part):
    store = Path(new_store("sqlite"))
    campaigns = [stage(str(store), 30).campaign for _ in range(2)]
    lines = [lines_of(store, campaign) for campaign in campaigns]
    zero_pages(store, f"name = '{part}'")
    assert greffier("restore", database=store).returncode == 0
    assert ([lines_of(store, campaign)[:-1] for campaign in campaigns], check(store)[0]) == (lines, 0)


def test_entries_past_a_lost_page_are_saved_and_those_on_it_come_from_the_backup(new_store, tmp_path):
    store = Path(new_store("sqlite"))
    early = stage(str(store), 30).campaign
    admin(store, "backup", tmp_path / "saved")
    campaigns = [early, stage(str(store), 30).campaign]
    lines = [lines_of(store, campaign) for campaign in campaigns]
    zero_pages(store, f"name = '{EVENTS}' AND pagetype = 'leaf' ORDER BY path LIMIT 5 OFFSET 3")
    admin(store, "restore", tmp_path / "saved")
    assert [lines_of(store, campaign)[:-1] for campaign in campaigns] == lines


def zero_pages(store, condition):
    with closing(sqlite3.connect(store)) as connection:
        pages = connection.execute(f"SELECT pgoffset, pgsize FROM dbstat WHERE {condition}").fetchall()
    assert pages
    with store.open("r+b") as file:
        for offset, size in pages:
            file.seek(offset)
            file.write(bytes(size))


def test_a_campaign_that_was_deleted_does_not_come_back_with_the_file(new_store, tmp_path):
    store = Path(new_store("sqlite"))
    deleted, kept = stage(str(store)).campaign, stage(str(store)).campaign
    admin(store, "backup", tmp_path / "saved")
    admin(store, "delete", deleted, "--yes")
    zero_pages(store, "name = 'sqlite_autoindex_greffier_events_1'")
    admin(store, "restore", tmp_path / "saved")
    assert re.findall(r"(\w+): sound", check(store)[1]) == [kept]


@pytest.mark.parametrize("step", ["mend", "open_for_play"])
@pytest.mark.parametrize(("damaged", "kept"), [(5, PLAYED), (10, 9)])
def test_a_restore_that_is_cut_short_loses_nothing_more(table, monkeypatch, step, damaged, kept):
    server, store = table.server, table.server.database
    lines = lines_of(store, table.campaign)
    server.stop()
    spoil(store, EVENTS, entry(table.campaign, damaged))
    monkeypatch.setattr(repairing, step, lambda *_, **__: sys.exit(9))
    admin(store, "restore", table.backup, "--campaign", table.campaign)
    server.start()
    seed = table.ana.play("roll", ROLL)["proof"]["seed"]
    assert [each.line for each in verified(store, table.campaign)[:kept]] == lines[:kept]
    assert not any(seed.encode() in line for line in lines)


def test_a_command_that_is_accepted_during_a_restore_stays(table, monkeypatch):
    def salvaged_then_played(*args):
        yield from salvaged_lines(*args)
        played.append(table.ana.play("roll", ROLL)["hash"])

    played = []
    spoil(store := table.server.database, EVENTS, entry(table.campaign, 5))
    monkeypatch.setattr(repairing, "salvaged_lines", salvaged_then_played)
    assert "Nothing was lost" in admin(store, "restore", table.backup, "--campaign", table.campaign)
    assert [each.hash for each in verified(store, table.campaign)[PLAYED:]] == played


def test_a_backup_of_an_abandoned_branch_never_replaces_what_was_played_instead(table, new_store, tmp_path):
    admin(table.server.database, "backup", abandoned := tmp_path / "abandoned")
    admin(store := new_store("sqlite"), "restore", table.backup)
    with Server(store, backups="off") as server:
        for _ in range(2):
            table.on(server).play("roll", ROLL)
    lines = lines_of(store, table.campaign)
    spoil(store, EVENTS, entry(table.campaign, 5))
    spoil(store, EVENTS, entry(table.campaign, 11))
    assert "10 entries. Entry 11 is lost." in admin(store, "restore", abandoned)
    assert lines_of(store, table.campaign)[:10] == lines[:10]


def test_a_backup_that_lacks_the_campaign_is_refused_and_one_damaged_elsewhere_is_used(new_store, tmp_path):
    store, other = new_store("sqlite"), new_store("sqlite")
    ours, neighbour, _ = stage(store).campaign, stage(store).campaign, stage(other)
    admin(other, "backup", tmp_path / "wrong")
    with open_database(store) as database:
        saved = BackupFolder.of(StoreSettings(database=store)).make(database)
    with closing(sqlite3.connect(saved)) as connection, connection:
        connection.execute(f"UPDATE {EVENTS} SET state = x'7b' WHERE {entry(neighbour, 3)}")
    spoil(store, EVENTS, entry(ours, 5))
    with pytest.raises(Failure, match=f"does not hold the campaign {ours}"):
        admin(store, "restore", tmp_path / "wrong")
    assert "Nothing was lost" in follow(check(store)[1])


def test_a_token_that_was_changed_is_found_and_comes_back_from_the_backup(table, tmp_path):
    def other_digit(state):
        return state[:-4] + (b"1" if state[-4:-3] == b"0" else b"0") + state[-3:]

    table.server.stop()
    spoil(store := table.server.database, EVENTS, f"topic = '{GRANT_TOPIC}' AND originator_version = 2", other_digit)
    assert f"{table.campaign}: DAMAGED in the keyring" in check(store)[1]
    restore(table, tmp_path)
    table.server.start()
    assert table.ana.play("roll", ROLL)


def test_an_earlier_copy_of_the_store_is_known_by_its_backup_and_rolls_no_seed_again(new_store, tmp_path):
    with Server(store := new_store("sqlite")) as server:
        gm = server.campaign("ardri")
        eventually(lambda: "was backed up" in server.output())
        server.stop()
        shutil.copy(store, tmp_path / "snapshot")
        server.start()
        revealed = gm.play("roll", ROLL)["proof"]["seed"]
        server.stop()
        with open_database(store) as database:
            BackupFolder.of(StoreSettings(database=store)).make(database)
        shutil.copy(tmp_path / "snapshot", store)
        server.start()
        assert gm.play("roll", ROLL)["proof"]["seed"] != revealed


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
    assert admin(store, "restore", tmp_path / "saved").startswith("Restored 1 campaign")


def test_one_campaign_is_added_from_a_backup_but_a_sound_one_is_never_replaced(table, tmp_path):
    store, table.backup = table.server.database, shutil.copy(table.backup, tmp_path / "mine")
    for campaign, cause in ((table.campaign, "is sound, so it was left as it is"), ("nope", "no campaign “nope”")):
        with pytest.raises(Failure, match=cause):
            admin(store, "restore", table.backup, "--campaign", campaign)
    admin(store, "delete", table.campaign, "--yes")
    assert "8 entries. Any that followed them are not restored." in restore(table, tmp_path)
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
