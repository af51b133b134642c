"""The command line leaks and destroys nothing by default, nor because of a variable left in the environment."""

import stat
import subprocess

import pytest

from tests.serving import GREFFIER, environment, greffier


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture
def gm(sqlite_server):
    return sqlite_server.campaign("ardri")


def export(gm, path):
    return greffier("export", gm.campaign, "--output", path, database=gm.server.database)


def test_an_export_is_for_its_owner_alone_even_over_a_file_that_was_not(gm, tmp_path):
    new, earlier, redirected = (tmp_path / name for name in ("new", "earlier", "redirected"))
    for path in (earlier, redirected):
        path.touch()
        path.chmod(0o644)
    export(gm, new)
    export(gm, earlier)
    with redirected.open("wb") as output:
        command = [*GREFFIER, "export", gm.campaign]
        subprocess.run(command, stdout=output, env=environment(database=gm.server.database), check=True)
    found = {path: (mode(path), path.read_bytes()) for path in tmp_path.iterdir()}
    assert found == dict.fromkeys((new, earlier, redirected), (0o600, gm.request("GET", "export").content))


def test_an_export_never_overwrites_a_database(gm, tmp_path):
    backup = tmp_path / "backup"
    greffier("backup", backup, database=gm.server.database)
    saved, done = backup.read_bytes(), export(gm, backup)
    cause = f"greffier: {backup} is a database, which this file would overwrite\n"
    assert (done.returncode, done.stderr, backup.read_bytes()) == (1, cause, saved)


def test_no_variable_confirms_an_erasure_or_a_deletion(gm):
    note = gm.play("note", {"text": "Bonsoir."})["seq"]
    for command in (["delete", gm.campaign], ["erase", note, "--reason", "Hors sujet"]):
        done = greffier(*command, yes=1, link=gm.link, database=gm.server.database)
        assert (done.returncode, "Go on?" in done.stdout) == (1, True)
    assert gm.entries()[-1]["seq"] == note


def test_no_variable_adds_a_reader_to_a_private_roll(gm):
    player = gm.invite("Ana")
    assert greffier("roll", "d6", "--visibility", "private", to="Ana", link=gm.link).returncode == 0
    assert player.entries()[-1]["hidden"] is True


def test_a_roster_is_for_its_owner_alone(gm, tmp_path):
    gm.create("ardri", "Mordred", hidden=True)
    greffier("roster", "export", path := tmp_path / "roster.csv", link=gm.link)
    assert (mode(path), "Mordred" in path.read_text("utf-8")) == (0o600, True)


def test_a_variable_can_take_secrets_out_of_a_replay_but_not_put_them_in(gm, tmp_path):
    gm.play("note", {"text": "Le traître est Mordred."}, visibility="blind")
    export(gm, path := tmp_path / "campaign.jsonl")
    told = [
        greffier("replay", path, "--format", "bbcode", view="gm"),
        greffier("replay", path, "--format", "bbcode", "--view", "gm"),
        greffier("replay", path, view="players"),
    ]
    assert [(done.returncode, "Mordred" in done.stdout) for done in told] == [(0, False), (0, True), (0, False)]


def test_no_variable_makes_an_import_overwrite_what_was_played(gm, tmp_path):
    hero = gm.create("ardri", "Ysolde", {"force": 4, "esprit": 5, "intention": 6})
    greffier("roster", "export", path := tmp_path / "roster.csv", link=gm.link)
    gm.play("character.edit", {"character": hero, "patch": {"force": 6}})
    greffier("roster", "import", path, link=gm.link, update=1)
    assert gm.state()["characters"][hero]["sheet"]["force"] == 6


def test_erasing_a_member_says_first_that_the_invites_will_be_renewed(gm):
    gm.invite("Troll")
    asked, _, _ = greffier("member", "erase", "Troll", link=gm.link, lang="en").stdout.partition("Go on?")
    assert "The invites will be renewed" in asked
