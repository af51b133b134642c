"""`export`, `import` and `verify`, through the real command line."""

import re
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import pytest

from greffier_domain import limits
from tests.administering import admin
from tests.serving import ADMIN_KEY, Member, Server, greffier

ADMIN = {"Authorization": f"Bearer {ADMIN_KEY}"}


@pytest.fixture(scope="module")
def played(sqlite_server, tmp_path_factory):
    gm = sqlite_server.campaign("ardri")
    player = gm.invite("Ana")
    hero = player.create("ardri")
    roll = player.play("ardri.act", {"character": hero, "domain": "foi"})
    gm.play("reroll", {"entry": roll["seq"], "reason": "cocked die"}, dice=[1, 2, 4])
    gm.play("character.edit", {"character": hero, "patch": {"xp": 2}})
    file = tmp_path_factory.mktemp("files") / "campaign.jsonl"
    assert greffier("export", gm.campaign, "--output", file, database=sqlite_server.database).returncode == 0
    return gm, file


def test_the_command_line_and_the_route_export_the_same_file(played):
    gm, file = played
    printed = greffier("export", gm.campaign, "--database", gm.server.database).stdout
    assert printed == gm.request("GET", "export").text == file.read_text(encoding="utf-8")


def test_verify_ends_with_what_each_member_did_by_hand(played):
    gm, file = played
    run = greffier("verify", file, "--receipt", f"4:{gm.entries()[3]['hash']}")
    assert run.returncode == 0
    assert [re.split(r"\s{2,}", line.strip()) for line in run.stdout.splitlines()[-3:]] == [
        ["member", "rolls", "entered dice", "GM edits", "own edits", "undos", "corrections", "rerolls"],
        ["MJ", "0", "3", "1", "0", "0", "0", "1"],
        ["Ana", "1", "0", "0", "0", "0", "0", "0"],
    ]


def test_verify_names_the_entry_that_contradicts_a_receipt(played):
    run = greffier("verify", played[1], "--receipt", f"4:{'0' * 64}")
    assert (run.returncode, run.stdout.startswith("Not sound: entry 4, line 5: its hash is not the one")) == (1, True)


def test_an_import_is_whole_or_nothing_and_play_goes_on_with_new_seeds(played, store, tmp_path):
    gm, file = played
    cut = tmp_path / "cut.jsonl"
    cut.write_bytes(b"".join(file.read_bytes().splitlines(keepends=True)[:-1]))
    refused = greffier("import", cut, "--database", store)
    assert (refused.returncode, "entry 6, line 6: the file is truncated" in refused.stderr) == (1, True)

    token = re.search(r"#token=(\S+)", greffier("import", file, "--database", store).stdout)[1]
    again = greffier("import", file, "--database", store)
    assert (again.returncode, "already exists" in again.stderr) == (1, True)
    with Server(store) as server:
        moved = Member(server, gm.campaign, gm.id, token, {})
        assert (moved.entries()[:-1], moved.state()) == (gm.entries(), gm.state())
        assert moved.request("GET", "export").text.splitlines()[1:-1] == file.read_text("utf-8").splitlines()[1:]
        assert moved.play("roll", {"notation": "d6"})["proof"]["commitment"] != gm.get("me")["commitment"]
        assert gm.on(server).request("GET", "me").status_code == 401
        assert greffier("link", gm.campaign, "--database", store).stdout.startswith(f"MJ: {server.url}/c/")


def test_the_link_of_an_import_has_the_port_at_which_its_store_is_served(sqlite_server, tmp_path):
    gm, file, store = sqlite_server.campaign("ardri"), tmp_path / "campaign.jsonl", sqlite_server.database
    file.write_bytes(gm.request("GET", "export").content)
    for flags, base in (((), sqlite_server.url), (("--port", 9), "http://127.0.0.1:9")):
        sqlite_server.http.delete(f"/api/v1/campaigns/{gm.campaign}", headers=ADMIN)
        assert f"\nMJ: {base}/c/{gm.campaign}#token=" in admin(store, "import", file, *flags)


def test_the_site_imports_a_sound_file_once_and_nothing_of_any_other(server):
    gm = server.campaign("ardri")
    ana = gm.invite("Ana")
    ana.play("note", {"text": "Bonjour"})
    file, own, state = gm.request("GET", "export").content, ana.request("GET", "export?view=mine").content, gm.state()

    def sent(content, **headers):
        return server.http.post("/api/v1/campaigns/import", content=content, headers=ADMIN | headers).json()

    assert sent(file)["code"] == "campaign_exists"
    server.http.delete(f"/api/v1/campaigns/{gm.campaign}", headers=ADMIN)
    bad = [file.replace(b"Bonjour", b"Bonsoir"), file[:-40], own, b"Nom;PV\n", b""]
    assert [re.split("[.,]", sent(content)["detail"])[0] for content in bad] == [
        *["Nothing was imported: this file fails verification at entry 3"] * 2,
        "This is one member’s own file",
        *["This is not a campaign file that this server can read"] * 2,
    ]
    assert gm.request("GET", "me").status_code == 404
    [seat] = sent(iter(file.splitlines(keepends=True)))["gms"]
    moved = Member(server, gm.campaign, gm.id, seat["token"], {})
    assert (seat["link"], moved.state()) == (moved.link, state)


def test_a_file_over_the_limit_is_refused_before_it_is_sent(sqlite_server):
    with closing(HTTPConnection("127.0.0.1", sqlite_server.port)) as connection:
        headers = ADMIN | {"Content-Length": str(limits.CAMPAIGN_UPLOAD_BYTES + 1)}
        connection.request("POST", "/api/v1/campaigns/import", headers=headers)
        reply = connection.getresponse()
        assert (reply.status, b"over 256 MiB" in reply.read()) == (413, True)


@pytest.mark.parametrize(
    ("args", "named"),
    [
        (("verify", "absent.jsonl"), "absent.jsonl"),
        (("verify", "absent.jsonl", "--receipt", "12"), "SEQ:HASH"),
        (("export", "0" * 32, "--database", "absent.sqlite3"), f"no database at {Path('absent.sqlite3').resolve()}"),
        (("serve", "--port", "0", "--database", "mysql://db"), "postgresql://"),
        (("demo", "--system", "dnd"), "ardri"),
    ],
)
def test_a_mistake_on_the_command_line_gets_one_line_that_names_it(args, named):
    run = greffier(*args)
    assert (run.returncode, len(run.stderr.splitlines()), named in run.stderr) == (1, 1, True), run.stderr
