from types import SimpleNamespace

import orjson
import pytest

from greffier_projections.reports import FORMATS
from tests.serving import greffier


@pytest.fixture(scope="module")
def played(sqlite_server, tmp_path_factory):
    gm = sqlite_server.campaign("aube")
    ana = gm.invite("Ana")
    hero = ana.create("aube")
    session = gm.play("session.start", {"title": "Veillée"})["result"]["session"]
    gm.play("character.edit", {"character": hero, "patch": {"pv": 3}})
    roll = ana.play("roll", {"notation": "d20", "character": hero}, visibility="blind")["seq"]
    log_then = gm.request("GET", "log", params={"lang": "fr"}).text
    gm.play("reroll", {"entry": roll, "reason": "dé cassé"})
    for _ in range(2):
        gm.play("session.start", {"title": "Suite"})
    path = tmp_path_factory.mktemp("replay") / "campaign.jsonl"
    path.write_bytes(gm.request("GET", "export").content)
    return SimpleNamespace(gm=gm, path=path, session=session, roll=roll, log_then=log_then)


def replay(played, *args, **settings):
    done = greffier("replay", played.path, *args, **settings)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_json_is_the_state_that_the_server_gives_the_gm(played):
    assert orjson.loads(replay(played, "--format", "json")) == played.gm.get("state")
    assert orjson.loads(replay(played, format="json", until=4)) == played.gm.get("state", at=4)


def test_until_gives_the_log_as_it_read_then_in_the_campaigns_language(played):
    assert replay(played, "--until", played.roll, "--tz", "UTC") == played.log_then


@pytest.mark.parametrize("format", FORMATS)
def test_a_sessions_report_is_the_servers(played, format):
    params = {"format": format, "session": played.session, "tz": "Europe/Paris"}
    served = played.gm.request("GET", "log", params=params).text.replace("\r\n", "\n")
    assert replay(played, "--format", format, "--session", "VEILLEE", "--lang", "en", "--tz", "Europe/Paris") == served


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--until", 10], "there is no entry 10: the file ends at entry 9"),
        (["--session", "Aube"], "there is no session “Aube”; the file has:"),
        (["--session", "suite"], "several sessions are called “suite”; give the id of one:"),
        (["--tz", "Paris"], "“Paris” is not a time zone; write Europe/Paris, for example"),
    ],
)
def test_a_bad_option_names_its_cause(played, args, cause):
    done = greffier("replay", played.path, *args)
    assert (done.returncode, done.stdout, done.stderr.splitlines()[0]) == (1, "", f"greffier: {cause}")


def test_an_edited_file_prints_nothing_even_before_the_edit(played, tmp_path):
    edited = tmp_path / "edited.jsonl"
    edited.write_text(played.path.read_text("utf-8").replace("dé cassé", "dé perdu"), "utf-8")
    done = greffier("replay", edited, "--until", 2)
    cause = "entry 7, line 8: its hash does not match its content, so it was edited"
    assert (done.returncode, done.stdout, done.stderr) == (1, "", f"greffier: {cause}\n")
