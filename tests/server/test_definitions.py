"""A game that its GM defines, through the routes: starters, files and rosters."""

import orjson
import pytest

from greffier_games.custom.ready.pregens import GAME


@pytest.fixture
def gm(sqlite_server):
    return sqlite_server.campaign("custom")


def load(member, content, **params):
    return member.request("POST", "systems/custom/definition", content=content, params=params)


def test_a_starter_is_saved_and_loaded_as_a_file_in_any_usual_encoding(gm):
    game = gm.server.http.get("/api/v1/systems/custom/starters?lang=fr").json()["starters"][1]["game"]
    gm.play("custom.define", {"game": game})
    in_force = gm.get("state")["state"]["systems"]["custom"]["game"]
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
        read = load(gm, orjson.dumps(game).decode().encode(encoding)).json()
        assert read == {"game": in_force, "source": "greffier", "warnings": []}
    assert load(gm, b'{"diceType": "1d20"}').json()["source"] == "dicelette"
    assert load(gm.invite("Ana"), orjson.dumps(game)).status_code == 403


def test_a_definition_from_a_mac_is_not_read_until_its_accents_have_been_seen(gm):
    content = orjson.dumps({"title": "Épopée", "stats": [{"name": "Volonté"}]}).decode().encode("mac-roman")
    refusal = load(gm, content).json()
    assert (refusal["code"], [each["label"] for each in refusal["questions"][0]["choices"]]) == (
        "choice_needed",
        ["ƒpopŽe, VolontŽ (Windows)", "Épopée, Volonté (Mac)", "âpopÄe, VolontÄ (DOS)"],
    )
    assert load(gm, content, encoding="mac-roman").json()["game"]["title"] == "Épopée"


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b'{"title": "A",}', "Row 1, column"), (b"[]", "a JSON object"), (b'{"titel": "A"}', "“title”"), (b"", "JSON")],
)
def test_a_bad_file_is_refused_with_its_cause(gm, content, cause):
    reply = load(gm, content)
    assert (reply.status_code in (400, 422), cause in reply.json()["detail"]) == (True, True)


def test_a_roster_has_a_column_for_each_stat_and_gauge_of_the_rules_in_force(gm):
    gm.play("custom.define", {"game": {**GAME, "stats": [*GAME["stats"], {"name": "Sang-froid", "default": 2}]}})
    template = gm.request("GET", "characters/template").text.splitlines()
    assert [line.replace('"', "").lstrip("\ufeff") for line in template] == [
        "Name,Force,Adresse,Volonté,Esquive,Sang-froid,PV,Raison,Notes",
        "Example,50,50,50,,2,,,",
    ]
    roster = "Nom;force;Sang froid;PV\nIrène;60;4;3\n"
    (hero,) = gm.request("POST", "characters/import", content=roster.encode()).json()["characters"]
    exported = gm.request("GET", "characters/export").content
    (twin,) = gm.request("POST", "characters/import", content=exported).json()["characters"]
    sheets = gm.get("state")["state"]["characters"]
    assert (sheets[hero]["sheet"]["stats"]["Sang-froid"], sheets[hero]["sheet"]["gauges"]["PV"]) == (4, 3)
    assert sheets[twin]["sheet"] == sheets[hero]["sheet"]
