"""Backups, as the host's page makes, downloads and restores them."""

from pathlib import Path

from greffier_server.storage.engine.database import EVENTS
from tests.administering import stage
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
        assert told == {"campaigns": [{"name": "Test", "entries": len(early), "lost": 3, "has_no_links": False}]}
        assert (hashes(gm)[:-1], gm.entries()[-1]["command"]["type"], hashes(other)) == (early, "seeds.renew", others)
        assert late.request("GET", "me").status_code == 401
        assert ana.play("roll", ROLL, id="meanwhile")["seq"] == len(early) + 2

        aside = next(each["name"] for each in controls.backups() if each["set_aside"])
        assert compared(controls, aside, gm.campaign) == (True, 2, 3)
        restore(controls, aside, gm.campaign)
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
        assert here.send("GET", "backups/uploaded").status_code == 404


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
