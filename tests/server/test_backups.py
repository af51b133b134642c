"""The backups that a server makes by itself."""

import os
import re
import shutil
import stat
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from greffier_domain import limits
from greffier_server.application.upkeep import Upkeep
from greffier_server.bootstrap import open_database
from greffier_server.settings import StoreSettings
from greffier_server.storage.campaign.opening import renew_seeds
from greffier_server.storage.engine.database import EVENTS, UnusableStore
from greffier_server.storage.maintenance.backup_folder import BackupFolder
from tests.administering import admin, stage
from tests.playing import ROLL
from tests.serving import ADMIN_KEY, Server, eventually, greffier
from tests.spoiling import check, entry, follow, spoil
from tests.stores import all_rows, held_by, verified

DAY = timedelta(days=1)


def saved_in(folder):
    return sorted(Path(folder).glob("*.backup"))


def beside(store):
    return Path(store).parent / "backups"


def status(server):
    return server.http.get("/api/v1/backups", headers={"Authorization": f"Bearer {ADMIN_KEY}"}).json()


@pytest.fixture
def kept(new_store):
    """A played store, and its upkeep driven by hand."""
    campaign = stage(store := new_store("sqlite")).campaign
    with open_database(store) as database:
        settings = StoreSettings(database=store)
        yield SimpleNamespace(
            store=store,
            campaign=campaign,
            database=database,
            upkeep=Upkeep(settings, database),
            folder=BackupFolder.of(settings),
            play=lambda: renew_seeds(database, campaign),
            files=lambda: saved_in(beside(store)),
        )


def test_a_server_with_no_option_backs_its_store_up_in_a_private_file_beside_it(new_store):
    stage(store := new_store("sqlite"))
    with Server(store) as server:
        (saved,) = eventually(lambda: saved_in(beside(store)))
        assert [backup["file"] for backup in status(server)["backups"]] == [str(saved)]
        assert server.http.get("/api/v1/backups").status_code == 401
    assert (all_rows(saved), check(saved)[0], list(beside(store).iterdir())) == (all_rows(store), 0, [saved])
    assert [stat.S_IMODE(path.stat().st_mode) for path in (saved.parent, saved)] == [0o700, 0o600]


def test_another_folder_can_be_named_for_either_store_and_a_first_campaign_is_soon_in_it(store, tmp_path):
    with Server(store, backups=tmp_path / "elsewhere") as server:
        gm = server.campaign("ardri")
        (saved,) = eventually(lambda: saved_in(tmp_path / "elsewhere"))
    assert len(verified_copy(saved, gm.campaign, tmp_path)) == 1


def verified_copy(saved, campaign, tmp_path):
    return verified(shutil.copy(saved, tmp_path / "copy"), campaign)


def test_none_is_made_when_they_are_off_and_postgresql_says_that_it_has_no_folder(new_store):
    stage(store := new_store("sqlite"))
    with open_database(store) as database:
        (upkeep := Upkeep(StoreSettings(database=store, backups="off"), database)).step(datetime.now(UTC))
    assert (upkeep.status(), beside(store).exists()) == ({"backups": []}, False)
    with Server(new_store("postgresql")) as server:
        assert "no automatic backup until GREFFIER_BACKUPS names a folder" in server.output()


def test_one_is_made_at_start_and_then_daily_only_if_the_store_has_changed(kept):
    def made_by(upkeep, at):
        before = kept.files()
        upkeep.step(at)
        return len(set(kept.files()) - set(before))

    def restarted():
        return Upkeep(StoreSettings(database=kept.store), kept.database)

    now = datetime.now(UTC)
    assert [made_by(kept.upkeep, now), made_by(restarted(), now), made_by(kept.upkeep, now + DAY)] == [1, 0, 0]
    kept.play()
    assert [made_by(kept.upkeep, now + days * DAY) for days in (1.9, 2)] == [0, 1]
    kept.play()
    assert made_by(restarted(), now) == 1


def test_a_latest_backup_that_has_rotted_is_made_again(kept):
    kept.upkeep.step(now := datetime.now(UTC))
    (first,) = kept.files()
    first.write_bytes(first.read_bytes().replace(b'"seq":3,', b'"seq":4,'))
    kept.upkeep.step(now + DAY)
    assert [check(saved)[0] for saved in kept.files()] == [1, 0]


def test_the_three_latest_are_kept_with_the_last_of_two_earlier_days(kept):
    made = kept.folder.make(kept.database)
    earlier = {}
    for moment in ("20200101-200000", "20200102-100000", "20200102-200000", "20200103-100000", "20200103-200000"):
        earlier[moment] = Path(
            shutil.copy(made, made.with_name(f"greffier-{moment}-000-{made.name.rpartition('-')[2]}"))
        )
    latest = [kept.folder.make(kept.database) for _ in range(4)][-3:]
    assert kept.files() == [earlier["20200102-200000"], earlier["20200103-200000"], *latest]


def test_no_other_file_in_the_folder_is_ever_removed(kept, new_store):
    ours = kept.folder.make(kept.database)
    stage(other := new_store("sqlite"))
    with open_database(other) as database:
        others = [kept.folder.make(database), Path(shutil.copy(ours, ours.with_name("mine.backup")))]
    admin(kept.store, "delete", kept.campaign, "--yes")
    assert ([path.exists() for path in (ours, *others)], len(kept.files())) == ([False, True, True], 3)


def test_what_a_crash_left_of_a_backup_goes_but_not_what_another_process_is_writing(kept):
    first = kept.folder.make(kept.database)
    old, recent = (
        first.with_name(f".{name}.partial-abc") for name in (re.sub(r"-\d{8}-", "-20200101-", first.name), first.name)
    )
    old.mkdir(), recent.mkdir()
    kept.folder.make(kept.database)
    assert [old.exists(), recent.exists()] == [False, True]
    admin(kept.store, "delete", kept.campaign, "--yes")
    assert not recent.exists()


def test_a_trial_restore_elsewhere_leaves_the_store_s_own_backups_alone(kept, new_store):
    saved, trial, shared = kept.folder.make(kept.database), new_store("sqlite"), {"backups": kept.folder.path}
    greffier("restore", saved, database=trial, **shared).check_returncode()
    with open_database(trial) as database:
        BackupFolder.of(StoreSettings(database=trial, backups=str(kept.folder.path))).make(database)
    assert "were replaced" in greffier("delete", kept.campaign, "--yes", database=trial, **shared).stdout
    assert saved.exists()


def test_a_store_that_was_renamed_is_still_told_of_its_earlier_backup(new_store):
    campaign = stage(store := new_store("sqlite")).campaign
    with open_database(store) as database:
        BackupFolder.of(StoreSettings(database=store)).make(database)
    spoil(renamed := Path(store).rename(Path(store).with_name("club.sqlite3")), EVENTS, entry(campaign, 5))
    assert "Nothing was lost" in follow(check(renamed)[1])


def test_a_server_that_stops_right_after_an_erasure_replaces_them_first(new_store):
    with Server(store := new_store("sqlite")) as server:
        gm = server.campaign("ardri")
        note = gm.play("note", {"text": "Zigzaguons"})["seq"]
        with open_database(store) as database:
            BackupFolder.of(StoreSettings(database=store)).make(database)
        gm.play("erase", {"entry": note, "reason": "Revu"})
    assert [held_by(saved, "Zigzaguons") for saved in saved_in(beside(store))] == [[]]


def test_after_an_erasure_and_after_a_deletion_a_new_backup_replaces_them_all(store, tmp_path):
    def holding(word):
        try:
            return [word.encode() in saved.read_bytes() for saved in saved_in(tmp_path)]
        except FileNotFoundError:
            return None

    with Server(store, backups=tmp_path) as server:
        gm, other = server.campaign("ardri"), server.campaign("ardri")
        note = gm.play("note", {"text": "Zigzaguons"})["seq"]
        other.play("note", {"text": "Wagonnets"})
        server.stop()
        with open_database(store) as database:
            for _ in range(2):
                BackupFolder.of(StoreSettings(database=store, backups=str(tmp_path))).make(database)
        server.start()
        assert holding("Zigzaguons")[-2:] == [True, True]
        gm.play("erase", {"entry": note, "reason": "Revu"})
        eventually(lambda: holding("Zigzaguons") == [False])
        assert holding("Wagonnets") == [True]
        server.http.delete(other.path, headers={"Authorization": f"Bearer {ADMIN_KEY}"}).raise_for_status()
        eventually(lambda: holding("Wagonnets") == [False])


def test_deleting_with_no_server_running_replaces_them_too(kept):
    stage(kept.store)
    kept.folder.make(kept.database)
    assert "The automatic backups were replaced" in admin(kept.store, "delete", kept.campaign, "--yes")
    (saved,) = kept.files()
    assert held_by(saved, kept.campaign) == []


def test_a_store_that_went_back_to_before_an_erasure_keeps_its_later_backups(kept, tmp_path):
    gone = stage(kept.store).campaign
    shutil.copy(kept.folder.make(kept.database), tmp_path / "greffier.sqlite3")
    admin(kept.store, "delete", gone, "--yes")
    (later,) = kept.files()
    with open_database(str(tmp_path / "greffier.sqlite3")) as earlier:
        kept.folder.make(earlier)
    assert later.exists()


def test_a_backup_leaves_room_for_play_and_older_ones_go_only_if_that_is_enough(kept, monkeypatch):
    def with_room_for(backups):
        """A disk that holds so many, beside the reserve."""

        def usage(_):
            used = sum(path.stat().st_size for path in beside(kept.store).rglob("*") if path.is_file())
            return SimpleNamespace(free=limits.BACKUP_RESERVE_BYTES + int(backups * size) - used)

        monkeypatch.setattr(shutil, "disk_usage", usage)

    made = [kept.folder.make(kept.database) for _ in range(3)]
    size = made[0].stat().st_size
    monkeypatch.setattr(kept.database, "size", lambda: size)
    with_room_for(1.5)
    with pytest.raises(UnusableStore, match="lacks 1 MB for a backup that leaves room for play"):
        kept.folder.make(kept.database)
    assert sorted(beside(kept.store).iterdir()) == made
    monkeypatch.setattr(kept.database, "size", lambda: 0)  # It is larger than it seemed.
    with_room_for(3.5)
    with pytest.raises(UnusableStore, match="leaves room for play"):
        kept.folder.make(kept.database)
    assert sorted(beside(kept.store).iterdir()) == made
    monkeypatch.setattr(kept.database, "size", lambda: size)
    newest = kept.folder.make(kept.database)
    assert kept.files() == [*made[1:], newest]


def test_a_failure_is_shown_to_the_host_and_play_goes_on(new_store):
    stage(store := new_store("sqlite"))
    beside(store).write_text("A file is in the way.")
    with Server(store) as server:
        assert "File exists" in eventually(lambda: status(server).get("failure"))
        assert server.output().count("The store could not be backed up") == 1
        metrics = server.http.get("/metrics", headers={"Authorization": f"Bearer {ADMIN_KEY}"}).text
        assert "\ngreffier_backup_failures_total 1.0" in metrics
        assert server.campaign("ardri").play("roll", ROLL)


def test_a_backup_that_failed_is_tried_again_soon(kept):
    beside(kept.store).write_text("A file is in the way.")
    kept.upkeep.step(now := datetime.now(UTC))
    beside(kept.store).unlink()
    kept.upkeep.step(now + timedelta(seconds=limits.BACKUP_RETRY_SECONDS))
    assert (len(kept.files()), "failure" in kept.upkeep.status()) == (1, False)


def test_a_damaged_store_replaces_no_backup_and_the_last_good_one_is_named(kept, capsys):
    good, rotten = (kept.folder.make(kept.database) for _ in range(2))
    os.truncate(rotten, 20_000)
    kept.play()
    spoil(kept.store, EVENTS, entry(kept.campaign, 5))
    for days in range(3):
        kept.upkeep.step(datetime.now(UTC) + days * DAY)
    command = f"greffier restore {good} --campaign {kept.campaign} --database {kept.store}"
    assert (kept.files(), capsys.readouterr().out.count(command)) == ([good, rotten], 1)
    assert kept.upkeep.status()["command"] == command

    follow(f"  {command}")
    kept.upkeep.step(datetime.now(UTC) + 3 * DAY)
    assert (len(kept.files()), "command" in kept.upkeep.status()) == (3, False)


def test_a_store_whose_file_is_gone_is_told_of_its_backups_which_stay(new_store):
    campaign = stage(store := new_store("sqlite")).campaign
    with Server(store) as server:
        eventually(lambda: saved_in(beside(store)))
        server.stop()
        Path(store).unlink()
        assert "The last good backup is" in greffier("check", database=store).stderr
        server.start()
        follow(server.output())
        assert server.http.get("/api/v1/campaigns", headers={"Authorization": f"Bearer {ADMIN_KEY}"}).text.count(
            campaign
        )


def test_an_automatic_backup_is_never_played_in_place(kept):
    run = greffier("serve", "--port", 0, database=kept.folder.make(kept.database))
    assert (run.returncode, "which a later one will replace" in run.stderr) == (1, True)
