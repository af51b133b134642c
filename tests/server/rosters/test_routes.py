import orjson
import pytest

from greffier_domain import limits
from tests.installed import GAMES

CSV = "Nom;Habileté;Vigueur;Intelligence;Volonté;PV\nZoé;60;50;40;30;20\nÉlodie;1;2;3;4;5\n".encode()
DEFAULTS = {"pf_max": 0, "pf": 0, "weapons": [], "powers": [], "notes": ""}
ZOE = {"habilete": 60, "vigueur": 50, "intelligence": 40, "volonte": 30, "pv_max": 20, "pv": 20, **DEFAULTS}
ELODIE = {"habilete": 1, "vigueur": 2, "intelligence": 3, "volonte": 4, "pv_max": 5, "pv": 5, **DEFAULTS}


def upload(member, content, headers=None, **params):
    return member.request("POST", "characters/import", headers, content=content, params=params)


def download(member, **params):
    return member.request("GET", "characters/export", params=params)


def sheets(member):
    return {character["name"]: character.get("sheet") for character in member.state()["characters"].values()}


def test_a_roster_is_one_entry_and_a_player_owns_what_they_import(server):
    player = server.campaign("aube").invite("Ana")
    before = len(player.entries())
    reply = upload(player, CSV, system="aube").json()
    assert reply["warnings"] == []
    assert [player.state()["characters"][id] for id in reply["characters"]] == [
        {"name": "Zoé", "system": "aube", "owner": player.id, "sheet": ZOE},
        {"name": "Élodie", "system": "aube", "owner": player.id, "sheet": ELODIE},
    ]
    assert [entry["command"]["type"] for entry in player.entries()[before:]] == ["character.import"]


def test_a_preview_stores_nothing_and_warns_of_namesakes(sqlite_server):
    gm = sqlite_server.campaign("aube")
    gm.create("aube", "zoe")
    before = gm.entries()
    assert upload(gm, CSV, preview=True).json() == {
        "characters": [],
        "sheets": [{"name": "Zoé", "sheet": ZOE}, {"name": "Élodie", "sheet": ELODIE}],
        "namesakes": ["Zoé"],
        "warnings": ["Zoé is already in the campaign: importing adds another."],
    }
    assert gm.entries() == before


def test_an_idempotency_key_imports_once(server):
    gm, key = server.campaign("aube"), {"Idempotency-Key": "une clé".encode()}
    first = upload(gm, CSV, key).json()
    assert upload(gm, CSV, key).json() == first
    assert upload(gm, CSV.replace(b"60", b"61"), key).json()["code"] == "id_reused"
    assert sorted(gm.state()["characters"]) == sorted(first["characters"])


def test_one_bad_row_imports_nothing_and_is_located_in_the_readers_language(sqlite_server):
    gm = sqlite_server.campaign("aube")
    replies = [upload(gm, CSV + b"Bob;1;2;300;4;5", lang=lang) for lang in ("fr", "en")]
    assert [(reply.status_code, reply.json()["detail"]) for reply in replies] == [
        (422, "Ligne 4, colonne D (Intelligence) : il faut un nombre de 0 à 100, pas 300."),
        (422, "Row 4, column D (Intelligence): must be 0 to 100, not 300."),
    ]
    assert sheets(gm) == {}


@pytest.mark.parametrize("preview", [False, True])
def test_importing_takes_the_right_to_create_characters(sqlite_server, preview):
    gm = sqlite_server.campaign("aube", "ardri", locked_sheets=True)
    refusals = [
        upload(gm.invite("Ana"), CSV, system="aube", preview=preview),
        upload(gm.invite("Bob", "spectator"), CSV, system="aube", preview=preview),
        upload(gm, CSV, preview=preview),
        upload(gm, b" " * (limits.ROSTER_BYTES + 1), system="aube", preview=preview),
    ]
    assert [reply.json()["code"] for reply in refusals] == ["locked_sheets", "spectator", "system_needed", "too_large"]


def test_an_export_leaves_out_hidden_and_retired_sheets(sqlite_server):
    gm = sqlite_server.campaign("aube")
    player = gm.invite("Ana")
    upload(gm, CSV)
    [secret] = upload(gm, orjson.dumps({"name": "Eudes", "sheet": ZOE}), hidden=True).json()["characters"]
    gm.play("character.retire", {"character": gm.create("aube", "Parti")})

    def names(member, **params):
        return [each["name"] for each in download(member, format="json", **params).json()["characters"]]

    assert names(gm) == ["Élodie", "Eudes", "Zoé"]
    assert names(gm, character=secret) == ["Eudes"]
    assert names(player) == ["Élodie", "Zoé"]
    assert download(player, character=secret).status_code == 404


@pytest.mark.parametrize("format", ["csv", "xlsx", "json"])
@pytest.mark.parametrize("system", GAMES.systems)
def test_an_export_imports_again_unchanged(sqlite_server, system, format):
    here, there = sqlite_server.campaign(system), sqlite_server.campaign(system)
    for pregen in GAMES.system(system).pregens:
        here.create(system, pregen.name, pregen.sheet)
    reply = upload(there, download(here, system=system, format=format, lang="fr").content)
    assert reply.status_code == 200, reply.text
    assert sheets(there) == sheets(here)


@pytest.mark.parametrize(("format", "lang"), [("csv", "en"), ("xlsx", "fr")])
@pytest.mark.parametrize("system", GAMES.systems)
def test_a_template_imports_as_its_example(sqlite_server, system, format, lang):
    here, there = sqlite_server.campaign(system), sqlite_server.campaign(system)
    here.create(system)
    template = sqlite_server.http.get(f"/api/v1/systems/{system}/template", params={"format": format, "lang": lang})
    assert upload(there, template.content).json()["warnings"] == []
    assert sheets(there) == sheets(here)
