"""Backups, as the host's page makes, downloads and restores them."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from greffier_domain import limits
from greffier_domain.refusals import Refused
from greffier_server.application.upkeep import Upkeep
from greffier_server.bootstrap import open_database
from greffier_server.hosting.backups import Restore
from greffier_server.hosting.host import Host
from greffier_server.settings import Settings
from greffier_server.storage.engine.database import EVENTS
from tests.administering import admin, stage
from tests.hosting import Controls
from tests.playing import ROLL
from tests.serving import Server, eventually, greffier
from tests.spoiling import check, entry, spoil


def compared(controls, backup, campaign):
    found = next(
        each for each in controls.send("GET", f"backups/{backup}").json()["campaigns"] if each["id"] == campaign
    )
    return found["is_here"], found["drops"], found["brings"]


def restore(controls, backup, *campaigns):
    return controls.do_and_wait("restore", backup=backup, campaigns=campaigns)["restored"]


def bring(source, target, *campaigns):
    file = source.send("GET", f"backups/{source.do('backups')['backups'][0]['name']}/file").content
    target.send("POST", "upload", content=file)
    assert restore(target, "uploaded", *campaigns)["failure"] is None


def hashes(member):
    return [each["hash"] for each in member.entries()]


def test_a_campaign_goes_back_alone_and_what_was_set_aside_comes_back(store, tmp_path):
    with Server(store, backups=tmp_path / "backups") as server:
        server.http.headers["Connection"] = "close"
        gm, other, controls = server.campaign("ardri"), server.campaign("ardri"), Controls(server.url)
        ana, hero = gm.invite("Ana"), gm.create("ardri")
        saved, early = controls.do("backups")["backups"][0]["name"], hashes(gm)
        assert compared(controls, saved, gm.campaign) == (True, 0, 0)
        late = gm.invite("Late")
        gm.play("character.retire", {"character": hero})
        ana.play("roll", ROLL, id="once")
        other.play("roll", ROLL)
        played, others, state = hashes(gm), hashes(other), gm.state()["characters"]
        assert compared(controls, saved, gm.campaign) == (True, 3, 0)

        told = restore(controls, saved, gm.campaign)
        assert [(each["name"], each["entries"], each["lost"]) for each in told["campaigns"]] == [
            ("Test", len(early), 3)
        ]
        assert (hashes(gm)[:-1], gm.entries()[-1]["command"]["type"], hashes(other)) == (early, "seeds.renew", others)
        assert late.request("GET", "me").status_code == 401
        assert ana.play("roll", ROLL, id="meanwhile")["seq"] == len(early) + 2

        aside = next(each["name"] for each in controls.backups() if each["set_aside"])
        assert compared(controls, aside, gm.campaign) == (True, 2, 3)
        assert restore(controls, aside, gm.campaign)["campaigns"][0]["lost"] == 2
        assert (hashes(gm)[:-1], gm.state()["characters"]) == (played, state)
        assert ana.play("roll", ROLL, id="once")["hash"] == played[-1]
        assert ana.play("roll", ROLL, id="meanwhile")["seq"] == len(played) + 2
        assert late.get("me")["name"] == "Late"

        (file := tmp_path / "campaign.jsonl").write_bytes(gm.request("GET", "export").content)
        assert (greffier("verify", file).returncode, check(store)[0]) == (0, 0)
        assert "Traceback" not in server.output()


def test_a_downloaded_backup_moves_the_campaigns_to_another_computer(new_store):
    with Server(new_store("sqlite")) as old, Server(new_store("sqlite")) as new:
        gm, there, here = old.campaign("ardri"), Controls(old.url), Controls(new.url)
        there.do("address", address="old.example.org")
        file = there.send("GET", f"backups/{there.do('backups')['backups'][0]['name']}/file").content
        for wrong in ("backups/..%2Fgreffier.sqlite3/file", "backups/greffier.sqlite3/file", "backups/uploaded"):
            assert there.send("GET", wrong).status_code == 404
        for wrong in (b"", b"Bonsoir", file[:5000], gm.request("GET", "export").content):
            assert here.send("POST", "upload", content=wrong).json()["code"] == "bad_backup"

        [found] = here.send("POST", "upload", content=file).json()["campaigns"]
        assert (found["name"], found["is_here"]) == ("Test", False)
        assert "does not hold" in restore(here, "uploaded", "0" * 32)["failure"]
        here.send("POST", "upload", content=file)
        assert restore(here, "uploaded", gm.campaign)["campaigns"][0]["entries"] == 1
        new.http.headers["Connection"] = "close"
        assert gm.on(new).play("roll", ROLL)["seq"] == 3
        assert (here.send("GET", "backups/uploaded").status_code, here.status()["public_url"]) == (404, None)

        # And back, with what happened meanwhile: a newcomer, a new link, an erasure, and an organiser's campaign.
        moved = gm.on(new)
        ana = moved.invite("Ana")
        note = ana.play("note", {"text": "Zanzibar"})["seq"]
        bring(here, there, gm.campaign)
        old.http.headers["Connection"] = "close"
        assert ("Zanzibar" in str(ana.on(old).entries()), there.do("backups")["backups"] != []) == (True, True)
        lost_phone, ana.token = ana.on(old), moved.request("POST", f"members/{ana.id}/token").json()["token"]
        moved.play("erase", {"entry": note, "reason": "Asked"})
        key = here.http.post("/api/v1/organisers", json={"name": "Odile"}).json()["key"]
        as_odile = {"headers": {"Authorization": f"Bearer {key}"}}
        hers = new.http.post("/api/v1/campaigns", json={"name": "Hers", "systems": ["ardri"]}, **as_odile).json()["id"]
        bring(here, there, gm.campaign, hers)
        assert [member.request("GET", "me").status_code for member in (ana.on(old), lost_phone)] == [200, 401]
        assert [each["id"] for each in old.http.get("/api/v1/campaigns", **as_odile).json()["campaigns"]] == [hers]
        old.stop()
        files = [path for path in Path(old.database).parent.rglob("*") if path.is_file()]
        assert [path.name for path in files if b"Zanzibar" in path.read_bytes()] == []


def test_a_restore_pushes_out_no_backup_and_nothing_that_it_sets_aside_is_pruned(new_store):
    with Server(new_store("sqlite")) as server:
        gms, controls = [server.campaign("ardri") for _ in range(limits.BACKUPS + 1)], Controls(server.url)
        saved = controls.do("backups")["backups"][0]["name"]
        for gm in gms:
            gm.play("roll", ROLL)
            if gm in gms[: limits.LATEST_BACKUPS - 1]:
                controls.do("backups")
        restore(controls, saved, *(gm.campaign for gm in gms))
        assert sum(each["set_aside"] for each in controls.do("backups")["backups"]) == len(gms)
        gms[0].request("POST", "commands", {"Connection": "close"}, json={"id": "later", "type": "roll", "args": ROLL})
    with open_database(server.database) as store:
        upkeep = Upkeep(Settings(database=server.database), store, is_a_restart=True)
        before, now = upkeep.status()["backups"], datetime.now(UTC)
        upkeep.step(now)
        assert upkeep.status()["backups"] == before
        upkeep.step(now + timedelta(minutes=limits.BACKUP_AFTER_RESTORE_MINUTES))
        assert upkeep.status()["backups"] != before


def test_with_no_folder_to_set_play_aside_in_it_stops_and_says_what_it_did(new_store, tmp_path):
    with Server(store := new_store("sqlite"), backups="off") as server:
        server.http.headers["Connection"] = "close"
        first, second = sorted((server.campaign("ardri") for _ in range(2)), key=lambda gm: gm.campaign)
        admin(store, "backup", file := tmp_path / "saved")
        second.play("roll", ROLL)
        (controls := Controls(server.url)).http.delete(first.path)
        controls.send("POST", "upload", content=file.read_bytes())
        told = restore(controls, "uploaded", first.campaign, second.campaign)
        assert ([each["campaign"] for each in told["campaigns"]], len(second.entries())) == ([first.campaign], 2)
        assert ("GREFFIER_BACKUPS" in told["failure"], list(Path(store).parent.glob("*.damaged"))) == (True, [])


def test_an_order_is_refused_while_another_is_stopping_the_server(new_store):
    host = Host(Settings(database=new_store("sqlite")))
    host.quit()
    with pytest.raises(Refused, match="stopping"):
        host.start_again(Restore())
    assert (host.starts_again, host.restore) == (False, None)


def test_damage_is_mended_from_the_page_and_loses_nothing(new_store):
    campaign = stage(store := new_store("sqlite")).campaign
    with Server(store) as server:
        controls = Controls(server.url)
        controls.do("backups")
        server.stop()
        spoil(store, EVENTS, entry(campaign, 5))
        server.start()
        eventually(lambda: "greffier restore" in server.output())
        assert [each["lost"] for each in controls.do_and_wait("mend")["restored"]["campaigns"]] == [0]
        assert ("damage" in controls.http.get("/api/v1/backups").json(), check(store)[0]) == (False, 0)
        assert "none is damaged" in controls.do_and_wait("mend")["restored"]["failure"]


def test_a_backup_that_cannot_be_made_says_why(new_store):
    (Path(store := new_store("sqlite")).parent / "backups").write_text("A file is in the way.")
    with Server(store) as server:
        server.campaign("ardri")
        assert Controls(server.url).send("POST", "backups").json()["code"] == "backup_failed"
