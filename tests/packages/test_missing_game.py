"""A campaign whose game is not installed waits for it, and holds nothing else up."""

from types import SimpleNamespace

import pytest
from websockets.exceptions import ConnectionClosed

from tests.serving import Server, greffier
from tests.tightrope import source

NEEDS = "needs the game “tightrope”, which is not installed"


@pytest.fixture
def stranded(site, store):
    """A store with a campaign of Tightrope, which has since been uninstalled, and one of Ardri."""
    site.install("rope", source())
    with Server(store) as server:
        gm, other = server.campaign("tightrope"), server.campaign("ardri")
        walker = gm.play("character.create", {"name": "Zoé", "system": "tightrope", "sheet": {"poise": 5}})["result"][
            "character"
        ]
        slip = gm.play("tightrope.walk", {"character": walker}, dice=[6])
        gm.play("undo", {"entry": slip["seq"], "reason": "Le vent"})
        gm.play("tightrope.walk", {"character": walker})
        found = SimpleNamespace(gm=gm, other=other, walker=walker, state=gm.state(), entries=gm.entries())
        found.file = gm.request("GET", "export").text
    site.uninstall("rope")
    return found


def assert_whole(stranded, site, database):
    site.install("rope", source())
    with Server(database) as server:
        gm = stranded.gm.on(server)
        assert (gm.state(), gm.entries()[: len(stranded.entries)]) == (stranded.state, stranded.entries)
        assert gm.play("tightrope.walk", {"character": stranded.walker})["dice"]


def test_the_server_refuses_it_by_name_while_others_play_and_opens_it_once_the_game_is_back(stranded, site, store):
    with Server(store) as server:
        gm, other = stranded.gm.on(server), stranded.other.on(server)
        replies = [gm.request("GET", path) for path in ("state", "entries", "log")]
        replies += [gm.send("note", {"text": "Allô ?"}), gm.send("tightrope.walk", {"character": stranded.walker})]
        for reply in replies:
            assert (reply.status_code, reply.json()["code"]) == (409, "game_missing")
            assert NEEDS in reply.json()["detail"]
        with gm.socket() as socket:
            error = socket.receive()
            assert (error["type"], error["status"], error["code"]) == ("error", 409, "game_missing")
            assert NEEDS in error["detail"]
            with pytest.raises(ConnectionClosed, match="4409"):
                socket.receive()
        assert other.play("ardri.act", {"character": other.create("ardri"), "domain": "corps"})["dice"]
        assert "Traceback" not in server.output()
    assert_whole(stranded, site, store)


def test_it_is_still_listed_exported_backed_up_and_restored_but_not_verified_or_imported(
    stranded, site, store, tmp_path
):
    file, backup, empty = tmp_path / "campaign.jsonl", tmp_path / "backup.sqlite3", tmp_path / "empty.sqlite3"
    rows = {line.split()[0]: line for line in greffier("campaigns", database=store).stdout.splitlines()}
    assert "tightrope (missing)" in rows[stranded.gm.campaign]
    assert "missing" not in rows[stranded.other.campaign]
    assert greffier("export", stranded.gm.campaign, "-o", file, database=store).returncode == 0
    assert file.read_text(encoding="utf-8") == stranded.file
    assert greffier("backup", backup, database=store).stdout.startswith("Saved 2 campaigns")

    for command in (("verify", file), ("import", file)):
        run = greffier(*command, database=empty)
        assert (run.returncode, run.stdout, len(run.stderr.splitlines())) == (1, "", 1), run.stderr
        assert NEEDS in run.stderr

    assert greffier("restore", backup, database=empty).stdout.startswith("Restored 2 campaigns")
    assert_whole(stranded, site, empty)
    renewals = [
        b'"seeds.renew"' in line
        for line in greffier("export", stranded.gm.campaign, database=empty).stdout.encode().splitlines()[1:]
    ]
    assert renewals.index(True) == len(stranded.file.splitlines()) - 1


def test_rebuild_and_renew_seeds_do_the_other_campaigns_and_leave_it_whole(stranded, site, store):
    for command, done in (("rebuild", stranded.other.campaign), ("renew-seeds", "seeds of 1 campaign.")):
        run = greffier(command, database=store)
        assert (run.returncode, done in run.stdout) == (1, True), run.stderr
        assert f"{stranded.gm.campaign}: This campaign {NEEDS}" in run.stderr
    assert_whole(stranded, site, store)
