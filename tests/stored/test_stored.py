"""What an earlier release stored opens whole. Each `v*` folder is frozen: add one, never regenerate one.

`v1-twin-keys` has edits that name a Vertu under two spellings, in either order. Format 1's own `verify` refused it.
`v1-amended.jsonl` has three wounds, of which the first is undone and the second corrected.
`v1-d66.jsonl` has dice of 66 and 666 sides, in free rolls, in damage and in amendments.
`v2-core-3.jsonl` has what version 4 of the core refuses or tells otherwise: see `test_core_3.py`.
`v3-core-6.jsonl.gz` has conditions, the fallen, private notes, summaries and loans, with amendments and an erasure.
`v3-core-7.jsonl.gz` has devices, a new link, signed and witnessed rolls, kept dice, a revealed roll and erasures.
`v3-core-8-*` are random play in two ready games and under generated rules, with follow-ups, clocks, tables and gifts.
`v2-amended` has rerolls that were played at the head, a `keep`, and entries struck out that would now be carried over.
Its `expected.json` also holds what each entry read, and what undoing the rerolls and the `keep` gave.
"""

import gzip
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import orjson
import pytest

from greffier_kit.pins import check_pins
from greffier_projections.audit.campaign_file import FORMAT_VERSION
from greffier_server.bootstrap import open_database
from greffier_server.storage.engine.database import EVENTS, SNAPSHOTS, STORE_VERSION
from greffier_server.storage.maintenance.soundness import check_store
from tests.installed import GAMES
from tests.serving import Member, Server, greffier
from tests.stores import all_rows, held_by, verified

HERE = Path(__file__).parent
FOLDERS = sorted(path for path in HERE.glob("v*") if path.is_dir())
FORMATS = [f"v{version}" for version in range(1, max(FORMAT_VERSION, STORE_VERSION) + 1)]
every_version = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


def expected_in(folder):
    return orjson.loads((folder / "expected.json").read_bytes())


def lines_in(folder):
    return (folder / "campaign.jsonl").read_bytes().splitlines()[1:]


def cut_to(actual, expected):
    """`actual` without the fields that a later release has added."""
    if isinstance(actual, dict) and isinstance(expected, dict):
        return {name: cut_to(actual.get(name), value) for name, value in expected.items()}
    return actual


def assert_whole(gm, folder):
    expected, lines = expected_in(folder), lines_in(folder)
    assert gm.request("GET", "export").content.splitlines()[1 : len(lines) + 1] == lines
    assert cut_to(gm.state(), expected["state"]) == expected["state"]
    assert [entry["seq"] for entry in gm.entries() if entry["status"] == "undone"] == expected["undone"]
    commitment = gm.get("me")["commitment"]
    assert gm.play("roll", {"notation": "d6"})["proof"]["commitment"] == commitment


def unpacked(folder, tmp_path):
    path = tmp_path / "greffier.sqlite3"
    path.write_bytes(gzip.decompress((folder / "greffier.sqlite3.gz").read_bytes()))
    return path


def stored_gm(folder, server):
    expected = expected_in(folder)
    return Member(server, expected["campaign"], "gm", expected["tokens"]["gm"], expected["invites"])


def imported_gm(folder, server):
    run = greffier("import", folder / "campaign.jsonl", "--database", server.database)
    assert run.returncode == 0, run.stderr
    return Member(server, expected_in(folder)["campaign"], "gm", re.search(r"#token=(\S+)", run.stdout)[1], {})


@pytest.mark.parametrize("name", FORMATS)
def test_every_entry_of_every_format_leads_to_the_states_that_it_did(name):
    with (HERE / name / "campaign.jsonl").open("rb") as file:
        check_pins(file, gzip.decompress((HERE / f"{name}.states.gz").read_bytes()).splitlines(), GAMES)


@every_version
def test_a_stored_database_opens_with_its_tokens_invites_and_seeds(folder, tmp_path):
    with Server(unpacked(folder, tmp_path)) as server:
        gm = stored_gm(folder, server)
        assert_whole(gm, folder)
        assert gm.invite("Zoé").get("me")["role"] == "player"


@every_version
def test_a_stored_file_verifies_and_imports_into_either_store_with_the_same_state_and_hashes(folder, server):
    assert_whole(imported_gm(folder, server), folder)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_an_earlier_store_is_backed_up_as_it_was_then_upgraded_with_its_journal_untouched(tmp_path, version):
    folder = HERE / f"v{version}"
    path = unpacked(folder, tmp_path)
    before, rows = path.read_bytes(), all_rows(path)
    for command in (["campaigns"], ["check"], ["export", expected_in(folder)["campaign"]]):
        assert greffier(*command, database=path).returncode == 0
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])

    with Server(path) as server, open_database(str(path)) as database:
        header, *lines = stored_gm(folder, server).request("GET", "export").content.splitlines()
        assert (orjson.loads(header)["version"], lines) == (FORMAT_VERSION, lines_in(folder))
        report = check_store(database)
        assert (database.version, report.damage, report.needs_mending) == (STORE_VERSION, [], False)
        (saved,) = (tmp_path / "backups").iterdir()
        assert f"It was backed up first, to {saved}" in server.output()
    with open_database(str(saved), read_only=True) as backup:
        assert (backup.version, all_rows(saved)) == (version, rows)


@every_version
def test_a_stored_database_is_restored_into_either_store(folder, tmp_path, store):
    assert greffier("restore", unpacked(folder, tmp_path), database=store).returncode == 0
    assert greffier("check", database=store).returncode == 0
    with Server(store) as server:
        assert_whole(stored_gm(folder, server), folder)


def test_a_number_that_was_changed_in_an_earlier_store_is_not_carried_into_its_upgrade(tmp_path):
    path = unpacked(HERE / "v2", tmp_path)
    with closing(sqlite3.connect(path)) as connection, connection:
        change = """state = CAST(replace(CAST(state AS TEXT), '"pv":', '"pv":1') AS BLOB)"""
        connection.execute(f"UPDATE {SNAPSHOTS} SET {change}")
        assert connection.execute(f"UPDATE {EVENTS} SET {change} WHERE topic = 'CharacterCreated'").rowcount
    with Server(path) as server:
        assert_whole(stored_gm(HERE / "v2", server), HERE / "v2")


def test_a_store_that_cannot_be_backed_up_is_not_upgraded(tmp_path):
    path = unpacked(HERE / "v2", tmp_path)
    (tmp_path / "backups").write_text("A file is in the way.")
    run = greffier("serve", "--port", 0, database=path)
    assert (run.returncode, "was not upgraded, because it could not be backed up first" in run.stderr) == (1, True)
    with open_database(str(path), read_only=True) as database:
        assert database.version == 2


def test_amendments_of_format_1_retell_later_entries_and_say_what_they_moved(server):
    file, wound, undo, correction = HERE / "v1-amended.jsonl", 5, 6, 7
    link = greffier("import", file, "--database", server.database).stdout
    gm = Member(server, *re.search(r"/c/(\w+)#token=(\S+)", link).expand(r"\1 gm \2").split(), {})
    views = dict(enumerate(gm.entries(), 1))
    assert (views[wound]["result_then"]["pv"], views[wound]["result"]["pv"], views[wound]["retold_by"]) == (
        4,
        5,
        correction,
    )
    assert [views[seq]["moved"][0]["text"] for seq in (undo, correction)] == ["Alix — PV: 4 → 7", "Alix — PV: 7 → 5"]
    assert views[undo]["changed"] == [3, 4, wound]
    assert gm.get("entries", at=undo, after=wound - 1)["entries"][0]["result"]["pv"] == 7
    assert "loses 1 PV; PV left: 5" in greffier("replay", file, "--lang", "en").stdout

    assert wound in gm.play("undo", {"entry": correction, "reason": "Revu"})["changed"]
    assert gm.get(f"entries/{wound}")["entry"]["result"]["pv"] == 7


def test_a_member_is_erased_from_a_store_of_format_1(tmp_path):
    with Server(path := unpacked(HERE / "v1", tmp_path)) as server:
        gm = stored_gm(HERE / "v1", server)
        gm.play("member.erase", {"member": "guest"})
        assert held_by(path, "Guest", "Player") == ["Player"]
    assert verified(path, gm.campaign)[-1].erases


@pytest.mark.parametrize("rebuilt", [False, True])
def test_an_undo_past_twin_keys_of_format_1_leaves_each_vertu_as_its_table_saw_it(tmp_path, rebuilt):
    folder, note = HERE / "v1-twin-keys", 9
    path = unpacked(folder, tmp_path)
    assert not rebuilt or greffier("rebuild", database=path).returncode == 0
    with Server(path) as server:
        gm = stored_gm(folder, server)
        assert gm.play("undo", {"entry": note, "reason": "Hors sujet"})["result"] == {"undone": [note]}
        assert gm.state()["characters"] == expected_in(folder)["state"]["characters"]
    assert len(verified(path, gm.campaign)) == len(lines_in(folder)) + 1


def test_a_d66_of_format_1_is_still_one_die_in_an_audit_and_an_undo(store):
    file, first_character, attack = HERE / "v1-d66.jsonl", 2, 9
    assert greffier("verify", "--strict", file).returncode == 0
    link = greffier("import", file, "--database", store).stdout
    with Server(store) as server:
        gm = Member(server, *re.search(r"/c/(\w+)#token=(\S+)", link).expand(r"\1 gm \2").split(), {})
        dependants = gm.send("undo", {"entry": first_character, "reason": "Revu"}).json()["drop"]
        assert dependants == [attack, attack + 1]
        assert [die["sides"] for die in gm.play("roll", {"notation": "d66"})["dice"]] == [6, 6]


def test_amendments_of_format_2_verify_and_read_as_they_did(tmp_path):
    folder, attack, damage = HERE / "v2-amended", 13, 14
    assert greffier("verify", "--strict", folder / "campaign.jsonl").returncode == 0
    path = unpacked(folder, tmp_path)
    assert greffier("check", database=path).returncode == 0
    with Server(path) as server:
        views = stored_gm(folder, server).entries()
    # Changed values are put in words on reading. The list of pending attacks is internal, and has no row.
    told = [re.sub(r"; Pending attacks › \w+: — → Opponent \w+", "", text) for text in expected_in(folder)["texts"]]
    assert [view["text"] for view in views] == [
        text.replace("Combat › Have acted", "Have acted this round") for text in told
    ]
    fates = [views[seq - 1]["undone_by"] for seq in (attack, damage)]
    assert [(fate["kind"], fate.get("along_with")) for fate in fates] == [("reroll", None), ("undo", attack)]


@pytest.mark.parametrize("seq", expected_in(HERE / "v2-amended")["undoing"])
def test_a_reroll_or_a_keep_of_format_2_is_undone_as_it_was(tmp_path, seq):
    folder = HERE / "v2-amended"
    expected = expected_in(folder)["undoing"][seq]
    with Server(path := unpacked(folder, tmp_path)) as server:
        gm = stored_gm(folder, server)
        assert gm.play("undo", {"entry": int(seq), "reason": "Revu"})["result"] == expected["result"]
        assert cut_to(gm.state(), expected["state"]) == expected["state"]
    assert len(verified(path, gm.campaign)) == len(lines_in(folder)) + 1


def test_a_reroll_that_was_played_at_the_head_is_rerolled_where_it_was_played(tmp_path):
    folder, reroll = HERE / "v2-amended", 29
    with Server(path := unpacked(folder, tmp_path)) as server:
        gm = stored_gm(folder, server)
        result = gm.play("reroll", {"entry": reroll, "reason": "Revu"}, dice=[15])["result"]
    assert result == {"target": 20, "success": True, "critical": False, "undone": [reroll]}
    assert len(verified(path, gm.campaign)) == len(lines_in(folder)) + 1


@pytest.mark.parametrize(
    "name", ["v3-core-6", "v3-core-7", "v3-core-8-fantasy", "v3-core-8-horror", "v3-core-8-generated"]
)
def test_a_later_version_of_the_core_leads_to_the_states_that_it_did(name):
    with gzip.open(HERE / f"{name}.jsonl.gz") as file:
        check_pins(file, gzip.decompress((HERE / f"{name}.states.gz").read_bytes()).splitlines(), GAMES)
