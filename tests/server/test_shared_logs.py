"""What is made to be pasted or sent holds no secret unless asked, and says where an entry is hidden."""

import pytest

from greffier_server.client import Client
from tests.pastes import Page, from_csv
from tests.server.test_duels import fight, published, start
from tests.server.test_log import log
from tests.serving import greffier

SHARED = ["bbcode", "markdown", "html", "csv"]
SECRETS = ("Embuscade", "Confidence", "Mordred")


@pytest.fixture(scope="module")
def table(sqlite_server):
    gm = sqlite_server.campaign("aube")
    ana = gm.invite("Ana")
    gm.play("roll", {"notation": "d6", "label": "Embuscade"}, visibility="blind")
    ana.play("note", {"text": "Confidence"}, visibility="private")
    fight(gm, gm.create("aube", "Mordred", alias="Ombre"), ana.create("aube"))
    return gm, ana


def secrets_in(text):
    return [secret for secret in SECRETS if secret in text]


@pytest.mark.parametrize("asked", [*({"format": name} for name in SHARED), {"format": "text", "short": True}], ids=str)
def test_a_log_to_share_is_the_players_view_unless_ones_own_is_asked_for(table, asked):
    assert [secrets_in(log(member, **asked)) for member in table] == [[], []]
    assert [secrets_in(log(member, **asked, view="mine")) for member in table] == [list(SECRETS), ["Confidence"]]


def test_the_plain_log_is_ones_own(table):
    assert [secrets_in(log(table[0], "text", **view)) for view in ({}, {"view": "players"})] == [list(SECRETS), []]


@pytest.mark.parametrize("format", ["bbcode", "markdown", "text"])
def test_results_to_paste_are_the_players_view_unless_ones_own_is_asked_for(table, format):
    pastes = [table[0].request("GET", f"results?format={format}{view}").text for view in ("", "&view=mine")]
    assert [("Ombre" in text, "Mordred" in text) for text in pastes] == [(True, False), (False, True)]


def test_statistics_have_a_players_view_without_blind_dice(table):
    assert [len(table[0].get("statistics", **view)["members"]) for view in ({}, {"view": "players"})] == [1, 0]


def test_replay_prints_the_players_view_in_a_format_to_share(table, tmp_path):
    file = tmp_path / "campaign.jsonl"
    file.write_bytes(table[0].request("GET", "export").content)
    asked = [*(["--format", name] for name in SHARED), ["--format", "html", "--view", "gm"], []]
    printed = [greffier("replay", file, *options).stdout for options in asked]
    assert [("Ysane" in text, secrets_in(text)) for text in printed] == [(True, [])] * 4 + [(True, list(SECRETS))] * 2


def test_a_private_move_in_a_duel_has_a_line_that_tells_nothing_more(sqlite_server):
    gm = sqlite_server.campaign("aube", permalinks=True)
    ana, eye = gm.invite("Ana"), gm.invite("Eye", "spectator")
    first, other = ana.create("aube", "Ysane"), gm.create("aube", "Dhorr")
    duel = start(gm, first, other)
    opening = gm.entries()[-1]["seq"]
    gm.play("note", {"text": "Ailleurs"}, visibility="blind")
    move = ana.play("aube.pass", {"duel": duel, "character": first}, visibility="private")["seq"]

    page = Page(published(gm, f"d/{duel}").text)
    assert [" ".join(text.split()) for text in page.texts("article", "hidden")] == [f"#{move} A hidden entry"]
    assert f"/e/{move}" not in published(gm, f"d/{duel}").text
    rows = from_csv(log(gm, duel=duel))
    assert [(int(row["seq"]), row["kind"]) for row in rows] == [(opening, "event"), (move, "hidden")]
    assert f"#{move} · A hidden entry" in log(gm, "bbcode", duel=duel, after=move - 1)
    assert from_csv(log(gm, duel=duel, author=ana.id)) == []
    turns = [{"after": seq - 1, "before": seq + 1} for seq in (opening, move)]
    assert eye.get(f"duels/{duel}/turns") == {"turns": turns, "hidden": [move]}
    assert (
        published(gm, f"d/{start(gm, gm.create('aube', 'A'), gm.create('aube', 'B'), visibility='blind')}").status_code
        == 404
    )


async def test_a_client_in_the_players_view_takes_no_secret_away(table):
    async with Client(table[0].link, view="players", live=False) as client:
        roster = await client.export_roster("json")
        texts = [await client.get("log"), await client.get("results"), roster.decode()]
    assert ([("Ysane" in text, secrets_in(text)) for text in texts], roster.left_out) == ([(True, [])] * 3, 1)


def test_the_command_line_says_how_many_characters_an_export_leaves_out(table):
    runs = [greffier("roster", "export", "-", *view, link=table[0].link) for view in ([], ["--view", "players"])]
    told = [(secrets_in(run.stdout), run.stderr) for run in runs]
    assert told == [(["Mordred"], ""), ([], "1 secret character was left out.\n")]
