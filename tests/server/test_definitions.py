"""A game that its GM defines, through the routes: starters, files and rosters."""

import orjson
import pytest

from greffier_games.custom.ready.pregens import GAME


@pytest.fixture
def gm(sqlite_server):
    return sqlite_server.campaign("custom")


@pytest.fixture(scope="module")
def reader(sqlite_server):
    """For the tests that store nothing."""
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


def test_rules_with_a_fault_are_read_only_as_a_draft(reader):
    content = orjson.dumps({"title": "Brume", "stats": [{"name": "Force", "formula": "@poids"}]})
    assert load(reader, content).json()["field"] == "stats.0.formula"
    assert load(reader, content, draft=True).json()["game"]["stats"][0]["formula"] == "@poids"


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
    [
        ('{\r\n"title": "A",\r\n}', "Row 2, column 13: the JSON is unreadable (remove the comma that follows"),
        ('{\r// Mine\r"title": "A"}', "Row 2, column 1: the JSON is unreadable (remove this comment"),
        ('{"title": "Été" /* Mine */}', "Row 1, column 17: the JSON is unreadable (remove this comment"),
        ('{\n"title": “A”}', "Row 2, column 10: the JSON is unreadable (replace these quotation marks"),
        ('{"title": "A”,\n"stats": []}', "Row 1, column 15: the JSON is unreadable (close this text"),
        ('{"title": "A"\n"stats": []}', "Row 2, column 1: the JSON is unreadable (a comma is missing"),
        ('{title: "A"}', "Row 1, column 2: the JSON is unreadable (a name or a text goes in straight double quotes"),
        (
            '{"title": "{",\n"stats": [{"title": 1}],\n"title": "B"}',
            "Row 3: “title” is already in the same object, at row 1",
        ),
        ("{\\rtf1\\ansi", "Save it as plain text"),
        ("[]", "a JSON object"),
        ('{"titel": "A"}', "“title”"),
        ("", "This file is empty"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(reader, content, cause):
    reply = load(reader, content.encode())
    assert reply.status_code == 422
    assert cause in reply.json()["detail"]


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
