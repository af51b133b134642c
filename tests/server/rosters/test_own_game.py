"""Rosters of a game that its GM defines."""

import pytest

from tests.installed import GAMES
from tests.server.rosters.test_routes import upload


def table_of(server, key, language="en"):
    """Its GM, and its ready characters."""
    [starter] = [each for each in GAMES.system("custom").library.starters(language) if each.key == key]
    gm = server.campaign("custom", language=language)
    gm.play("custom.define", {"game": starter.game})
    return gm, starter.pregens


@pytest.fixture(scope="module")
def fantasy(sqlite_server):
    return table_of(sqlite_server, "fantasy")[0]


@pytest.fixture(scope="module")
def horror(sqlite_server):
    return table_of(sqlite_server, "horror")[0]


def preview(gm, content, **params):
    reply = upload(gm, content.encode() if isinstance(content, str) else content, preview=True, **params).json()
    return reply.get("detail") or reply


@pytest.mark.parametrize("language", ["fr", "en"])
@pytest.mark.parametrize("key", ["fantasy", "horror", "heist"])
def test_the_ready_characters_come_back_unchanged_in_every_format(sqlite_server, key, language):
    gm, pregens = table_of(sqlite_server, key, language)
    gm.play("character.import", {"system": "custom", "characters": [vars(each) for each in pregens]})
    stored = {each["name"]: each["sheet"] for each in gm.get("state")["state"]["characters"].values()}
    for format in ("csv", "xlsx", "json"):
        file = gm.request("GET", "characters/export", params={"format": format, "lang": language}).content
        as_new, as_updates = preview(gm, file), preview(gm, file, update=True)
        assert {each["name"]: each["sheet"] for each in as_new["sheets"]} == stored
        assert (as_updates["sheets"], as_updates["changes"], as_updates["warnings"]) == ([], [], [])


def test_a_roster_is_written_from_scratch_and_its_preview_is_what_gets_stored(fantasy):
    roster = (
        "Our party\n\nName;Type;Agility;Defence;Spellcaster;Hit points;Resists;Weapons;Inventory\n"
        "Wren;hero;2;99;x;5/8;fire;Bow 1d8, Dart (1d4, Ability: Agility, venomous, x3);Rope, Torch x5\n"
        "Rat;Monster;1;11;no;;-;Bite (1);\n"
    )
    shown = preview(fantasy, roster)
    assert shown["warnings"] == [
        "Wren: “Defence” is worked out. The sheet will have 12, not 99.",
        "Wren: “HP max” is worked out. The sheet will have 10, not 8.",
    ]
    wren, rat = (each["sheet"] for each in shown["sheets"])
    assert (wren["kind"], wren["stats"]["Defence"], rat["stats"]["Defence"]) == ("Hero", 12, 11)
    assert (wren["gauges"]["HP"], wren["choices"], wren["flags"]) == (5, {"Resists": "Fire"}, {"Spellcaster": True})
    assert wren["lists"]["Gear"] == {"Rope": {"stats": {}, "quantity": 1}, "Torch": {"stats": {}, "quantity": 5}}
    assert wren["lists"]["Weapons"]["Dart"] == {
        "stats": {},
        "dice": {"Damage": "1d4"},
        "choices": {"Ability": "Agility"},
        "flags": {"Venomous": True},
        "quantity": 3,
    }
    made = upload(fantasy, roster.encode()).json()["characters"]
    assert [fantasy.get("state")["state"]["characters"][id]["sheet"] for id in made] == [wren, rat]


def test_a_blank_that_is_rolled_at_creation_takes_its_average_and_skills_keep_their_start(horror):
    roster = "Name,Kind,Strength,Constitution,Dexterity,Brawl,Skills\nThing,Creature,80,60,70,55,Dodge (Ticked)\n"
    shown = preview(horror, roster)
    assert shown["warnings"] == [
        "Thing: an import rolls no dice. What is rolled at creation takes its average (Size 65, Willpower 52)."
    ]
    assert shown["sheets"][0]["sheet"]["lists"]["Skills"] == {
        "Brawl": {"stats": {"Value": 55}, "flags": {"Ticked": False}},
        "Dodge": {"stats": {"Value": 35}, "flags": {"Ticked": True}},
    }


def test_a_cell_replaces_its_list_but_for_the_skills_that_have_a_column(horror):
    first = "Name;Dexterity;Skills;Firearms\nIda;60;Dodge (Ticked), Chess 40;Colt (1d10, Bullets: 2), Luger\n"
    (ida,) = upload(horror, first.encode()).json()["characters"]
    upload(horror, b"Name;Stealth;Skills;Firearms\nIda;45;-;colt (1d8)\n", update=True).raise_for_status()
    lists = horror.get("state")["state"]["characters"][ida]["sheet"]["lists"]
    assert [lists["Skills"].get(name) for name in ("Dodge", "Stealth", "Chess")] == [
        {"stats": {"Value": 30}, "flags": {"Ticked": False}},
        {"stats": {"Value": 45}, "flags": {"Ticked": False}},
        None,
    ]
    assert {name: (each["dice"], each["stats"]) for name, each in lists["Firearms"].items()} == {
        "Colt": ({"Damage": "1d8"}, {"Bullets": 6, "Capacity": 6})
    }


@pytest.mark.parametrize(
    ("roster", "cause"),
    [
        ("Name;Kind;Luck\nA;Creature;50", "column C (Luck): a sheet of the kind “Creature” does not have this field."),
        ("Name;Kind;Luck\nA;Ghost;50", "column B (Kind): this game does not define “Ghost” among its kinds of sheet."),
        ("Name;Dodge\nA;500", "column B (Dodge): must be at least 0 and at most 120, not 500."),
        ("Name;Dodge;Skills\nA;50;Dodge 40", "column B (Dodge): “50” contradicts what the cell of its list says."),
        ("Name;Firearms\nA;Colt (1d6, Bullets: 500)", "column B (Firearms): Colt: must be at least 0 and at most 100"),
        ("Name;Firearms\nA;2", "column B (Firearms): must be names with a semicolon between them"),
        ("Name;Size;Constitution;HP\nA;50;50;12/12", "column D (HP): must be at least 0 and at most 10, not 12."),
        ("Who;Brawn\nA;50", "It takes the column “Name” and at least one other, such as Kind of sheet, Strength"),
    ],
)
def test_a_fault_is_told_with_its_cell(horror, roster, cause):
    assert cause in preview(horror, roster)


def test_a_header_with_only_its_name_right_asks_about_the_other_columns(horror):
    [question] = preview(horror, "Name;Strenght\nA;50")["questions"]
    assert (question["text"], question["choices"][0]["label"]) == (
        "Column B (Strenght) is not a field of the sheet.",
        "Read as “Strength”",
    )
    [listed] = preview(horror, "Name;Strenght\nA;50", choose=question["choices"][0]["value"])["sheets"]
    assert listed["sheet"]["stats"]["Strength"] == 50


def test_a_name_that_two_fields_share_is_told_apart(sqlite_server):
    gm = sqlite_server.campaign("custom")
    skills = {"name": "Skills", "stats": [{"name": "Rank"}], "items": [{"name": "Player"}, {"name": "Luck"}]}
    texts = [{"name": name, "type": "text"} for name in ("Alias", "Name", "Notes")]
    gm.play("custom.define", {"game": {"title": "Twins", "stats": texts, "lists": [skills]}})
    items = {"Player": {"stats": {"Rank": 3}}, "Odd; one (2)": {"stats": {"Rank": -1}}}
    sheet = {"texts": {"Alias": "=A", "Name": "B", "Notes": "C"}, "notes": "D", "lists": {"Skills": items}}
    id = gm.create("custom", "E", sheet)
    [listed] = preview(gm, gm.request("GET", "characters/export").content)["sheets"]
    assert listed == {"name": "E", "sheet": gm.get("state")["state"]["characters"][id]["sheet"]}


def test_a_note_under_the_table_is_pointed_out(fantasy):
    assert preview(fantasy, "Name;Might\nA;1\nAsk Sam first;")["warnings"] == [
        "Row 3 (Ask Sam first) gives only a name. If it is a heading or a note, and not a character, remove it."
    ]
