"""Backup, restore, rebuild and lost links, through the command line."""

import re
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest
from eventsourcing.persistence import OperationalError
from typer.main import get_command

from greffier_domain.aggregates.stream import SNAPSHOT_INTERVAL
from greffier_server.bootstrap import open_database
from greffier_server.cli import app
from greffier_server.cli.index import COMMANDS, load_command
from greffier_server.cli.shared import Failure
from greffier_server.settings import Settings
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.campaign.keyring import Keyring, digest
from greffier_server.storage.campaign.opening import renew_seeds
from greffier_server.storage.engine.database import EVENTS, META, SECRET_TOPIC, SNAPSHOTS, UnusableStore
from greffier_server.storage.engine.mapper import ENTRY_TOPIC
from greffier_server.storage.maintenance import backup
from tests.administering import admin, stage
from tests.conftest import STORES
from tests.playing import ROLL, Roller, running, stored_rolls
from tests.serving import Server, greffier
from tests.stores import all_rows, verified


def world_of(store, campaign):
    with open_database(store) as database:
        return Journal(database, campaign).aggregates().world


def assert_only_seeds_were_renewed(before, after):
    assert (after.seq, after.states) == (before.seq + 1, before.states)
    assert {member for member in before.seeds if after.seeds[member][0] != before.seeds[member][0]} == {*before.seeds}


@pytest.fixture
def saved(new_store, tmp_path):
    source = new_store("sqlite")
    stage(source), stage(source)
    admin(source, "backup", tmp_path / "saved")
    return tmp_path / "saved"


@pytest.mark.parametrize("kind", STORES)
def test_a_restore_brings_back_every_row_and_the_admin_key_with_new_seeds(store, kind, new_store, tmp_path):
    campaigns, target, file = [stage(store, 70).campaign, stage(store).campaign], new_store(kind), tmp_path / "saved"
    with open_database(store) as database:
        key = database.admin_key()
    admin(store, "backup", file)
    untouched = file.read_bytes()
    assert admin(target, "restore", file).startswith("Restored 2 campaigns, with new dice seeds.")

    assert all_rows(store) < all_rows(target)
    for campaign in campaigns:
        assert_only_seeds_were_renewed(world_of(store, campaign), world_of(target, campaign))
        assert verified(target, campaign)[-1].command.type == "seeds.renew"
    with open_database(target) as database:
        assert database.admin_key() == key
    assert (list(tmp_path.iterdir()), stat.S_IMODE(file.stat().st_mode), file.read_bytes()) == (
        [file],
        0o600,
        untouched,
    )


def test_a_backup_made_during_play_is_whole_and_no_seed_serves_twice_after_it(server, new_store, tmp_path):
    gm, target = server.campaign("ardri"), new_store("sqlite")
    with running(roller := Roller(gm)):
        roller.wait_for(3)
        before = dict(roller.acknowledged)
        admin(server.database, "backup", tmp_path / "saved")
        roller.wait_for(3)
    admin(target, "restore", tmp_path / "saved")

    restored = verified(target, gm.campaign)
    assert before.items() <= set(stored_rolls(restored)) < roller.acknowledged.items()
    revealed = {entry["proof"]["commitment"] for entry in gm.entries() if "proof" in entry}
    pending = [world_of(held, gm.campaign).seeds[gm.id][0] for held in (str(tmp_path / "saved"), target)]
    assert [commitment in revealed for commitment in pending] == [True, False]


def test_a_store_and_its_backup_may_be_named_from_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    campaign = stage("store").campaign
    admin("store", "backup", "saved")
    admin("other", "restore", "saved")
    assert verified("other", campaign)[:-1] == verified("store", campaign)


def test_a_failed_backup_leaves_the_last_one_as_it_was(saved, store, monkeypatch):
    def lost():
        raise OperationalError("away")
        yield

    last = saved.read_bytes()
    with open_database(store) as database:
        monkeypatch.setattr(database, "dump", lost)
        with pytest.raises(OperationalError):
            backup.back_up(database, saved)
    assert (list(saved.parent.iterdir()), saved.read_bytes()) == ([saved], last)


@pytest.mark.parametrize("rolls", range(4))
def test_a_store_that_lost_its_last_bytes_does_not_replace_a_good_backup(saved, new_store, rolls):
    source, last = Path(new_store("sqlite")), saved.read_bytes()
    stage(str(source), rolls)
    source.write_bytes(source.read_bytes()[:-100])
    with pytest.raises((UnusableStore, OperationalError), match=r"damaged|malformed"):
        admin(source, "backup", saved)
    assert (list(saved.parent.iterdir()), saved.read_bytes()) == ([saved], last)


@pytest.mark.parametrize(
    ("rows", "change", "cause"),
    [
        (f"topic = '{ENTRY_TOPIC}' AND originator_version = 3", "state", "damaged in entry 3 of the journal"),
        (f"topic = '{SECRET_TOPIC}'", "state", "damaged in the keyring"),
        (f"topic = '{SECRET_TOPIC}'", None, "damaged in the keyring"),
    ],
)
def test_a_store_with_a_damaged_row_does_not_replace_a_good_backup(saved, store, rows, change, cause):
    last = saved.read_bytes()
    stage(store)
    with open_database(store) as database:
        statement = f"UPDATE {EVENTS} SET state = substr(state, 1, 90)" if change else f"DELETE FROM {EVENTS}"
        database.query(f"{statement} WHERE {rows}", write=True)
    with pytest.raises(UnusableStore, match=cause):
        admin(store, "backup", saved)
    assert saved.read_bytes() == last


def test_a_backup_never_overwrites_a_store(saved, new_store):
    rows = all_rows(saved)
    with pytest.raises(Failure, match="is the store itself"):
        admin(saved, "backup", saved)
    stage(other := new_store("sqlite"))
    with open_database(str(saved)), pytest.raises(UnusableStore, match="is a database in use"):
        admin(other, "backup", saved)
    assert all_rows(saved) == rows


def test_a_restore_refuses_a_store_that_holds_campaigns(saved, store):
    stage(store)
    rows = all_rows(store)
    with pytest.raises(Failure, match="already holds campaigns"):
        admin(store, "restore", saved)
    assert all_rows(store) == rows


def test_a_backup_whose_last_campaign_is_damaged_restores_nothing(saved, store):
    with open_database(str(saved)) as database:
        last = database.campaigns()[-1]
        database.query(f"UPDATE {EVENTS} SET state = x'7b' WHERE originator_id = ?", (last,), write=True)
    with pytest.raises(UnusableStore, match=f"{last} is damaged in entry 1 "):
        admin(store, "restore", saved)
    assert all_rows(store) == set()


def make_newer(file):
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute(f"UPDATE {META} SET value = '999' WHERE name = 'store_version'")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (Path.unlink, "there is no backup at"),
        (lambda file: file.write_bytes(b""), "not a Greffier backup"),
        (lambda file: file.write_text('{"format": "greffier-campaign"}\n' * 9), "not a Greffier backup"),
        (lambda file: file.write_bytes(file.read_bytes()[:30_000]), "damaged"),
        (make_newer, "version 999, which is newer"),
    ],
)
def test_a_restore_names_what_is_wrong_with_a_file_and_creates_nothing(saved, spoil, cause):
    spoil(saved)
    with pytest.raises(UnusableStore, match=cause):
        admin(saved.with_name("target"), "restore", saved)
    assert not saved.with_name("target").exists()


def test_renewing_seeds_changes_every_commitment_and_nothing_else(store):
    before = {campaign: world_of(store, campaign) for campaign in (stage(store).campaign, stage(store).campaign)}
    assert admin(store, "renew-seeds") == "Renewed the dice seeds of 2 campaigns.\n"
    for campaign, world in before.items():
        assert_only_seeds_were_renewed(world, world_of(store, campaign))


def test_a_rebuild_mends_everything_that_follows_from_the_journal(store):
    stage(store, 70), stage(store)
    sound = all_rows(store)
    with open_database(store) as database:
        derived = f"topic NOT IN ('{ENTRY_TOPIC}', '{SECRET_TOPIC}', 'TokensGranted')"
        database.query(f"DELETE FROM {EVENTS} WHERE {derived} AND originator_version > 1", write=True)
        database.query(f"UPDATE {EVENTS} SET state = ? WHERE {derived}", (b"{}",), write=True)
        database.query(f"UPDATE {SNAPSHOTS} SET state = ?, originator_version = 3", (b"{}",), write=True)
    assert all_rows(store) != sound
    admin(store, "rebuild")
    assert all_rows(store) == sound


def test_play_goes_on_through_a_rebuild_and_a_renewal(server):
    gm, store = server.campaign("ardri"), server.database
    with running(roller := Roller(gm)), open_database(store) as database:
        roller.wait_for(SNAPSHOT_INTERVAL)
        assert admin(store, "rebuild", gm.campaign).startswith(f"Rebuilt the campaign {gm.campaign}")
        renew_seeds(database, gm.campaign)
        roller.wait_for(3)
    entries = verified(store, gm.campaign)
    assert stored_rolls(entries) == sorted(roller.acknowledged.items())
    assert [entry.rule for entry in entries if entry.rule != "roll"] == ["campaign.create", "seeds.renew"]
    assert world_of(store, gm.campaign).hash == gm.get("state")["hash"]


def test_campaigns_are_listed_with_the_latest_played_first(store):
    open_database(store).close()
    assert admin(store, "campaigns") == "This database holds no campaign yet.\n"
    expected = []
    for campaign in (stage(store).campaign, stage(store, 2).campaign):
        entries, name = verified(store, campaign), world_of(store, campaign).register.name
        expected.insert(0, [campaign, name, "ardri", str(len(entries)), entries[-1].at, "MJ"])
    assert [re.split(" {2,}", line.strip()) for line in admin(store, "campaigns").splitlines()[1:]] == expected


def test_a_gm_gets_a_new_link_with_no_server_running(store):
    demo = stage(store)
    printed = greffier("link", demo.campaign, database=store, public_url="https://table.example")
    token = re.fullmatch(f"MJ: https://table.example/c/{demo.campaign}#token=(.+)\n", printed.stdout)[1]
    with open_database(store) as database:
        assert set(Keyring.load(database, demo.campaign).holders) == {digest(token), digest(demo.player_token)}


def test_a_new_link_works_at_once_on_a_running_server_and_ends_the_old_one(server):
    player = server.campaign("ardri").invite("Élodie")
    with player.socket() as socket:
        socket.receive("state")
        printed = admin(server.database, "link", player.campaign, "--member", "elodie")
        assert socket.receive()["code"] == "bad_token"
    assert player.send("roll", ROLL).status_code == 401
    player.token = printed.strip().rpartition("#token=")[2]
    assert player.get("me")["id"] == player.id


def test_a_link_leads_to_where_the_store_was_last_served(new_store):
    with Server(new_store("sqlite")) as server:
        campaign = server.campaign("ardri").campaign
    assert admin(server.database, "link", campaign).startswith(f"MJ: {server.url}/c/")


def test_a_link_is_never_made_on_a_guess(sqlite_server):
    gm = sqlite_server.campaign("ardri")
    second, store = gm.invite("Second", "gm"), sqlite_server.database
    for flags, cause in (([], "several members fit"), (["--member", "Nobody"], "no member is called “Nobody”")):
        with pytest.raises(Failure, match=cause) as raised:
            admin(store, "link", gm.campaign, *flags)
        assert set(re.findall("[0-9a-f]{16}", str(raised.value))) == {gm.id, second.id}
    assert len(gm.entries()) == 2
    assert re.match(rf"Second: \S+/c/{gm.campaign}#", admin(store, "link", gm.campaign, "--member", second.id))


@pytest.mark.parametrize("command", ["link", "rebuild"])
def test_an_unknown_campaign_is_named(saved, command):
    with pytest.raises(Failure, match="there is no campaign “nope”"):
        admin(saved, command, "nope")


def test_the_manual_lists_every_variable():
    def variables(command):
        yield from filter(None, (parameter.envvar for parameter in command.params))
        for inner in getattr(command, "commands", {}).values():
            yield from variables(inner)

    manual = (Path(__file__).parents[2] / "docs/operations.md").read_text("utf-8")
    listed = re.findall(r"GREFFIER_\w+", manual.partition("## Settings")[2].partition("\n## ")[0])
    settings = {f"GREFFIER_{name.upper()}" for name in Settings.model_fields} | {"GREFFIER_DEVICES"}
    assert set(listed) == settings | set(variables(get_command(app))).union(
        *map(variables, map(load_command, COMMANDS))
    )
