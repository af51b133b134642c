"""A roster carries what players know of each character, and importing one never tells them more."""

from random import Random
from urllib.parse import quote

import orjson
import pytest

from tests.e2e.browser.seats import define_rules
from tests.installed import GAMES
from tests.server.exits import everything_read_by, showing
from tests.server.rosters.test_routes import download, upload
from tests.server.rosters.test_updates import send

HEADER, STATS = "Nom;Physique;Social;Mental;PV;PSY", "60;50;60;10;5"
AWKWARD = ["", " 2", " (vert)", "; ou pas", ", dit « l’aîné »", ': "x"', " = 1d6", " / 3", " - 10", " +1", " 龍", " %"]
ALIASES = ["Ombre", "???", "-", "Néant", "non", "=A1", "L’homme, « encapuchonné »", "12"]
NOTATIONS = ["2d6", "1d20+5>=15", "4d6kh3", "3#1d6!", "max(1,1d4-1)", "d100<=40"]
SECRECIES = [{}, {"offered": True}, {"hidden": True}, {"offstage": True}, {"hidden": True, "offstage": True}]


def secrecy(member):
    cast = member.state()["characters"].values()
    return {each["name"]: {key: each[key] for key in ("hidden", "offstage", "alias") if key in each} for each in cast}


def whole(member):
    """Each character as the member gets it, but for ids."""
    state = member.state()
    cast = state["characters"].values()
    for character in cast:
        character["owner"] = state["members"].get(character.get("owner"), {}).get("name")
        for roll in character.get("saved_rolls", ()):
            del roll["id"]
    return sorted(cast, key=lambda character: character["name"])


def people(gm, player, game, rng):
    """One of each kind, in any order. The words that players must not get begin with Secret."""
    aliased = [{"alias": alias} for alias in rng.sample(ALIASES, 3)]
    aliased[0]["offstage"] = True
    kinds = [*SECRECIES, *aliased, {"owner": player.id}, {"owner": player.id, "hidden": True}]
    for rank, kind in enumerate(rng.sample(kinds, len(kinds))):
        mark = "Secret" if kind.keys() & {"hidden", "offstage", "alias"} else "Connu"
        name = f"{'Secret' if kind.keys() & {'offstage', 'alias'} else 'Connu'}{rank}{rng.choice(AWKWARD)}"
        sheet = {**rng.choice(GAMES.system(game).pregens).sheet, "notes": f"{mark}{rng.choice(AWKWARD)}"}
        character = gm.create(game, name, sheet, **kind)
        for index in range(rng.choice([0, 1, 2, 5])):
            amounts = rng.choice([{"value": rng.randint(-9, 9)}, {"value": rng.randint(0, 6), "maximum": 6}])
            title = f"{mark}{'abcde'[index]}{rng.choice(AWKWARD)}"
            gm.play("extra.set", {"character": character, "name": title, **amounts})
        for _ in range(rng.choice([0, 1, 2, 5])):
            roll = {"name": f"{mark}{rng.choice(AWKWARD)}", "notation": rng.choice(NOTATIONS)}
            gm.play("roll.save", {"character": character, **roll})


def campaign(server, game):
    gm = server.campaign(game, permalinks=True)
    define_rules(gm, game)
    return gm, gm.invite("Ana")


@pytest.mark.parametrize("game", GAMES.systems)
@pytest.mark.parametrize("seed", range(2))
def test_a_gms_export_imports_as_the_same_characters_and_players_get_no_secret_one(sqlite_server, game, seed):
    rng, (gm, ana) = Random(f"{game} {seed}"), campaign(sqlite_server, game)
    people(gm, ana, game, rng)
    for format in ("csv", "xlsx", "json"):
        file = download(gm, format=format, lang=rng.choice(["fr", "en"])).content
        there, player = campaign(sqlite_server, game)
        reply = upload(there, file)
        assert reply.status_code == 200, reply.text
        assert (whole(there), whole(player)) == (whole(gm), whole(ana))
        assert upload(gm, file, update=True).json() == {"characters": [], "updated": [], "warnings": []}
        read = everything_read_by(player, characters=reply.json()["characters"], game=game)
        assert (showing(read, "Secret"), "state" in showing(read, "Connu")) == ([], True)


@pytest.fixture
def table(sqlite_server):
    gm = sqlite_server.campaign("aventures", permalinks=True)
    return gm, gm.invite("Ana")


def test_the_public_characters_of_a_mixed_file_reach_an_open_table(table):
    gm, ana = table
    with ana.socket() as socket:
        socket.receive()
        made = send(gm, f"{HEADER};En coulisses\nMordred;{STATS};oui\nZoé;{STATS};")["characters"]
        frame = socket.receive("entry")
    assert frame["entry"].keys() == {"seq", "hash", "hidden"}
    assert frame["patch"] == {"characters": {made[1]: gm.state()["characters"][made[1]]}}


def test_a_mixed_file_tells_players_neither_the_lists_the_warnings_nor_the_rank_of_an_alias(table):
    gm, ana = table
    rows = f"Arthur;{STATS};;\nSecret;90;90;90;12/10;5;Ombre;SecretA (1), SecretB (2)\nZoé;{STATS};;"
    reply = send(gm, f"{HEADER};Alias;Jauges et compteurs\n{rows}")
    assert [gm.state()["characters"][id]["name"] for id in reply["characters"]] == ["Arthur", "Secret", "Zoé"]
    assert any(warning.startswith("Secret: ") for warning in reply["warnings"])
    assert ana.entries()[-1]["effects"] == ["Arthur enters play", "Zoé enters play", "Ombre enters play"]
    assert showing(everything_read_by(ana, characters=reply["characters"], game="aventures"), "Secret") == []


def test_a_number_after_a_name_tells_nothing_of_a_secret_namesake_in_the_file(table):
    gm, ana = table
    rows = [("Mordred", "Ombre;x"), ("Kay", "Ombre;"), ("Lot", "Ombre;"), ("Mordred", ";"), ("Kay", ";")]
    send(gm, "\n".join([f"{HEADER};Alias;Offstage", *(f"{name};{STATS};{more}" for name, more in rows)]))
    assert secrecy(ana) == {"Ombre": {"hidden": True}, "Ombre (2)": {"hidden": True}, "Mordred": {}, "Kay": {}}


def test_an_update_adds_secrecy_and_never_takes_any_away(table):
    gm, ana = table
    header = "Nom;Caché;En coulisses;Alias"
    send(gm, f"{HEADER};Caché;En coulisses;Alias\nA;{STATS};x;;\nB;{STATS};;x;\nC;{STATS};;;Ombre\nD;{STATS};;;")
    before = secrecy(gm)
    stays = "stays secret: an import reveals nobody. To do that, open “Name, player and secrecy” on the sheet."
    assert send(gm, f"{header}\nA;non;non;-\nB;non;non;-\nC;oui;non;-\nD;non;non;-", update=True) == {
        "characters": [],
        "updated": [],
        "warnings": [f"{name} {stays}" for name in "ABC"],
    }
    assert secrecy(gm) == before
    send(gm, f"{header}\nA;;oui;\nC;;;Spectre\nD;;;Inconnu", update=True)
    assert secrecy(ana) == {"Spectre": {"hidden": True}, "Inconnu": {"hidden": True}}


def test_updating_an_offstage_character_leaves_a_new_one_on_stage(table):
    gm, ana = table
    send(gm, f"{HEADER}\nMordred;{STATS}", offstage=True)
    send(gm, f"{HEADER}\nMordred;61;50;60;10;5\nZoé;{STATS}", update=True)
    assert (secrecy(gm), secrecy(ana)) == ({"Mordred": {"offstage": True}, "Zoé": {}}, {"Zoé": {}})


def test_an_update_replaces_the_lists_of_a_hidden_sheet_without_showing_them(table):
    gm, ana = table
    [ogre] = send(gm, f"{HEADER};Hidden;Extras\nOgre;{STATS};yes;SecretA (1)")["characters"]
    file = 'Nom;Jauges et compteurs;Jets enregistrés\nOgre;"SecretB (2, max: 6); SecretC: -1";SecretD (2d6)'
    assert send(gm, file, update=True, preview=True)["changes"]
    send(gm, file, update=True)
    [found] = whole(gm)
    assert (found["extras"], found["saved_rolls"]) == (
        [{"name": "SecretB", "value": 2, "maximum": 6}, {"name": "SecretC", "value": -1}],
        [{"name": "SecretD", "notation": "2d6"}],
    )
    assert ana.entries()[-1]["effects"] == ["MJ updates Ogre’s gauges, counters or saved rolls"]
    assert showing(everything_read_by(ana, characters=[ogre], game="aventures"), "Secret") == []


def test_a_file_that_says_nothing_of_secrecy_makes_a_namesake_as_secret_as_the_first(table):
    gm, ana = table
    gm.create("aventures", "Mordred", alias="Ombre")
    assert send(gm, f"{HEADER}\nMordred;{STATS}")["warnings"] == [
        "Mordred will be as secret as its namesake in the campaign, since the file does not say."
    ]
    assert secrecy(ana) == {"Ombre": {"hidden": True}, "Ombre (2)": {"hidden": True}}
    assert send(ana, f"{HEADER}\nMordred;{STATS}")["warnings"] == []


@pytest.mark.parametrize(
    ("header", "cell", "copy"),
    [
        ("Hidden", "yes", {"hidden": True, "offstage": True, "alias": "Ombre"}),
        ("Offstage", "no", {"hidden": True, "alias": "Ombre"}),
        ("Alias", "Spectre", {"hidden": True, "offstage": True, "alias": "Spectre"}),
        ("Alias", "-", {"hidden": True, "offstage": True}),
        ("Hidden", "no", {"offstage": True}),
    ],
)
def test_a_row_takes_from_its_namesake_each_secret_of_which_it_says_nothing(table, header, cell, copy):
    gm, _ = table
    gm.create("aventures", "Mordred", alias="Ombre", offstage=True)
    send(gm, f"{HEADER};{header}\nMordred;{STATS};{cell}")
    assert secrecy(gm)["Mordred (2)"] == copy


@pytest.mark.parametrize("preview", [False, True])
@pytest.mark.parametrize(("header", "cell"), [("Hidden", "yes"), ("Offstage", "x"), ("Alias", "Ombre")])
def test_a_player_cannot_import_a_secret_character_as_a_public_one(table, header, cell, preview):
    gm, ana = table
    assert send(ana, f"{HEADER};{header}\nZoé;{STATS};\nMordred;{STATS};{cell}", preview=preview) == (
        f"Row 3, column G ({header}): this character is secret, and only a GM or a moderator may import it as such."
    )
    assert secrecy(gm) == {}


@pytest.mark.parametrize("header", ["Caché", "CACHEE", "Hidden?", "Fiche cachée aux joueurs"])
def test_a_secrecy_column_is_read_as_people_and_spreadsheets_spell_it(table, header):
    gm, _ = table
    cells = dict.fromkeys(["TRUE", "VRAI", "oui", "Yes", "O", "x", "X", "1", "1,0", "✓"], True)
    cells |= dict.fromkeys(["FALSE", "FAUX", "non", "No", "N", "0", "-", ""], False)
    rows = [f"P{rank};{STATS};{cell}" for rank, cell in enumerate(cells)]
    sheets = send(gm, "\n".join([f"{HEADER};{header}", *rows]), preview=True)["sheets"]
    assert dict(zip(cells, (each.get("hidden", False) for each in sheets), strict=True)) == cells


UNCLEAR = (
    "this header seems to say who is secret, but would not be read. "
    "Keep one “Hidden”, “Offstage” or “Alias”, and remove or rename this one."
)


@pytest.mark.parametrize(
    ("header", "cell", "cause"),
    [
        ("Hidden", "sometimes", "must be yes or no, not “sometimes”."),
        ("Offstage", "2", "must be yes or no, not “2”."),
        ("Alias", "Néant", "is “Néant” the alias? If so, put it in double quotes. If not, empty the cell."),
        ("Masqué", "1", UNCLEAR),
        ("Secret", "VRAI", UNCLEAR),
        ("Visible des joueurs", "non", UNCLEAR),
    ],
)
def test_secrecy_that_cannot_be_read_is_refused_by_name(table, header, cell, cause):
    assert send(table[0], f"{HEADER};{header}\nMordred;{STATS};{cell}") == f"Row 2, column G ({header}): {cause}"


@pytest.mark.parametrize(
    ("header", "cell", "kept"),
    [
        ("Hiden", "x", {"hidden": True}),
        ("Ofstage", "oui", {"offstage": True}),
        ("Alais", "Ombre", {"hidden": True, "alias": "Ombre"}),
        ("Alias du PNJ", "Ombre", {"hidden": True, "alias": "Ombre"}),
    ],
)
def test_a_misspelt_column_of_secrecy_can_be_read_but_never_ignored(table, header, cell, kept):
    gm, content = table[0], f"{HEADER};{header}\nMordred;{STATS};{cell}"
    assert send(gm, content, choose=f"{header}:ignore") == f"Row 2, column G ({header}): {UNCLEAR}"
    [question] = upload(gm, content.encode()).json()["questions"]
    [only] = question["choices"]
    send(gm, content, choose=only["value"])
    assert secrecy(gm)["Mordred"] == kept


@pytest.mark.parametrize("header", ["Secret", "Masque", "Hache", "Alliés"])
def test_a_column_of_prose_whose_header_only_looks_secret_can_be_ignored(table, header):
    gm, content = table[0], f"{HEADER};{header}\nZoé;{STATS};Celui de son père"
    assert f"- Ignore: add choose={quote(header)}:ignore" in send(gm, content).splitlines()
    assert (send(gm, content, choose=f"{header}:ignore")["warnings"], secrecy(gm)["Zoé"]) == ([], {})


def test_json_is_as_secret_as_the_state_or_the_list_that_it_came_from(sqlite_server, table):
    gm, _ = table
    character = gm.create("aventures", "Mordred", alias="Ombre", offstage=True)
    gm.play("roll.save", {"character": character, "name": "Morsure", "notation": "2d6"})
    viewed, there = gm.state()["characters"][character], sqlite_server.campaign("aventures")
    upload(there, orjson.dumps(viewed))
    assert whole(there) == whole(gm)
    upload(there, orjson.dumps({"hidden": True, "characters": [{"name": "Ogre", "sheet": viewed["sheet"]}]}))
    assert secrecy(there)["Ogre"] == {"hidden": True}


@pytest.mark.parametrize("format", ["csv", "xlsx", "json"])
def test_an_export_says_how_many_it_leaves_out_of_those_that_its_caller_knows(table, format):
    gm, ana = table
    gm.create("aventures", "Zoé")
    gm.create("aventures", "Ogre", hidden=True)
    before = download(ana, format=format).headers["Greffier-Left-Out"]
    for name in ("Mordred", "Morgane"):
        gm.create("aventures", name, offstage=True)
    replies = [download(member, format=format, view=view) for member in table for view in ("mine", "players")]
    assert [before, *(reply.headers["Greffier-Left-Out"] for reply in replies)] == ["1", "0", "3", "1", "1"]
