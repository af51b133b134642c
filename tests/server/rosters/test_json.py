import json

import pytest

from greffier_domain import limits

SHEET = {"habilete": 1, "vigueur": 2, "intelligence": 3, "volonte": 4, "pv_max": 5}
WHOLE = {**SHEET, "pv": 5, "pf_max": 0, "pf": 0, "weapons": [], "powers": [], "notes": ""}
BOB = {"name": "Bob", "system": "aube", "sheet": SHEET}
ROLL20 = {
    "physique": "70",
    "social": 50,
    "mental": "50 %",
    "sante": ("7", "10"),
    "psy": "0",
    "psy_max": "5",
    "posture": "defensif",
    "repeating_competences_-Nb2_competence_3": "Forge",
    "competence_3": "Sprint",
    "competence_4": "+15",
    "dons_3": "Soin",
    "dons_4": "1",
    "repeating_dons_-Na1_dons_3": "Feu",
    "repeating_dons_-Na1_dons_4": "2",
    "repeating_dons_-Na1_don_dmgdice": "2",
    "repeating_dons_-Na1_don_dX": "d6",
    "repeating_dons_-Na1_don_mod": "-1",
    "arme": "Épée",
    "dmgdice": "1",
    "dX": "d8",
    "dmgmod": "0",
    "equipement_7": "Cuir",
    "equipement_8": "1",
    "repeating_equipements1_-Nc3_equipement_5": "Corde",
    "repeating_equipements1_-Nc3_equipement_6": "10 m",
    "race": "Nain",
    "classe": "",
}


def roll20(**changes):
    pairs = {name: value if isinstance(value, tuple) else (value, "") for name, value in (ROLL20 | changes).items()}
    attribs = [{"name": name, "current": now, "max": most, "id": name} for name, (now, most) in pairs.items()]
    return {"name": "Grom", "attribs": attribs, "gmnotes": "A traitor."}


@pytest.mark.parametrize(
    "document",
    [BOB, [BOB], {"characters": [BOB]}, {"name": "Bob", **SHEET}, {**BOB, "owner": "1", "sheet": {**SHEET, "pv": 5.0}}],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_our_own_sheet_is_read_alone_or_in_a_list(read, document, encoding):
    assert read(json.dumps(document).encode(encoding)) == ({"Bob": WHOLE}, [])


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (
            json.dumps([BOB, {**BOB, "sheet": {**SHEET, "pv": -1}}]),
            "Character 2 (Bob): pv: must be 0 to 1000000, not -1.",
        ),
        (json.dumps({**BOB, "system": "ardri"}), "Character 1 (Bob): this sheet is for the game “ardri”, not “aube”."),
        (
            json.dumps(BOB).replace('"vigueur"', '"habilete"'),
            "Row 1: “habilete” is already in the same object, at row 1. Keep only one.",
        ),
        (json.dumps({**BOB, "Vigueur": 9}), "Character 1 (Bob): “vigueur” is listed twice."),
        ('{\n"name": ', "Row 2, column 9: the JSON is unreadable (unexpected end of data)."),
        (
            json.dumps(roll20()),
            "Character 1 (Grom): this is not a sheet for this game: "
            "it takes at least name, habilete, vigueur, intelligence, volonte, pv_max.",
        ),
    ],
    ids=range(6),
)
def test_a_bad_document_is_refused_with_the_place_and_the_cause(read, text, fault):
    assert read(text) == fault


@pytest.mark.parametrize(
    "document", [{"schema_version": 2, **roll20()}, {"schema_version": 3, "character": roll20(posture=2)}]
)
def test_a_roll20_export_is_read_and_the_rest_kept_in_the_notes_except_the_gms(read, document):
    sheet = {
        "physique": 70,
        "social": 50,
        "mental": 50,
        "pv": 7,
        "pv_max": 10,
        "psy": 0,
        "psy_max": 5,
        "pv_withheld": 0,
        "posture": "defensive",
        "condition": "ok",
        "notes": "race: Nain",
        "skills": [{"name": "Sprint", "bonus": 15}, {"name": "Forge", "bonus": 10}],
        "gifts": [{"name": "Soin", "cost": 1}, {"name": "Feu", "cost": 2, "damage": "2d6-1"}],
        "weapons": [{"name": "Épée", "damage": "1d8"}],
        "armour": [{"name": "Cuir", "points": 1, "wear": 0}],
        "equipment": [{"name": "Corde", "detail": "10 m"}],
    }
    assert read(json.dumps(document), "aventures") == (
        {"Grom": sheet},
        [
            "Grom: importing from Roll20 is experimental, so check the sheet.",
            "Grom: what has no field here is kept in the notes (race).",
            "Grom: the GM’s notes are left out, since the players could read them.",
        ],
    )


@pytest.mark.parametrize(
    ("name", "value", "shown"), [("physique", "fort", "fort"), ("sante_max", "12", "10 / 12"), ("dX", "épée", "épée")]
)
def test_a_doubtful_roll20_attribute_is_refused_by_name(read, name, value, shown):
    cause = f"the Roll20 attribute “{name.lower()}” is missing, repeated or unreadable (“{shown}”)."
    assert read(json.dumps(roll20(**{name: value})), "aventures") == f"Character 1 (Grom): {cause}"


@pytest.mark.parametrize(
    ("changes", "fields", "warning"),
    [
        ({"dX": "x", "dmgdice": ""}, {"weapons": [{"name": "Épée", "damage": 0}]}, None),
        (
            {"arme": "Dague", "repeating_weapons_-N1_arme": "dague"},
            {"weapons": [{"name": "Dague", "damage": "1d8"}, {"name": "dague 2", "damage": 0}]},
            "two rows have the same name, and the second becomes “dague 2”.",
        ),
        ({"psy": "", "psy_max": ""}, {"psy": 0, "psy_max": 0}, "a maximum is blank, and is set to 0 PSY."),
        ({"psy": ""}, {"psy": 5, "psy_max": 5}, None),
        ({"sante": "7"}, {"pv": 7, "pv_max": 7}, "a maximum is blank, and is set to 7 PV."),
        ({"dons_4": "1 PSY"}, {"notes": "race: Nain"}, None),
        ({"dons_4": ""}, {"notes": "race: Nain"}, "the cost of “Soin” is not a number, and is 1 PSY by default."),
    ],
)
def test_what_a_roll20_sheet_leaves_blank_is_read_and_told(read, changes, fields, warning):
    sheets, warnings = read(json.dumps(roll20(**changes)), "aventures")
    assert {field: sheets["Grom"][field] for field in fields} == fields
    assert warnings[3:] == ([f"Grom: {warning}"] if warning else [])


@pytest.mark.parametrize(
    ("changes", "fields", "guess"),
    [
        (
            {"dX": "x", "dmgmod": "2"},
            {"weapons": [{"name": "Épée", "damage": 2}]},
            "the die of “Épée” was not chosen, so complete its damage.",
        ),
        (
            {"dons_4": "X"},
            {"notes": "dons_4: X\nrace: Nain"},
            "the cost of “Soin” is not a number, and is 1 PSY by default.",
        ),
        (
            {"race": "a" * limits.NOTE_CHARS},
            {"notes": "race: " + "a" * (limits.NOTE_CHARS - 6)},
            f"the notes are cut at {limits.NOTE_CHARS} characters.",
        ),
    ],
)
def test_a_roll20_value_that_would_be_cut_or_defaulted_waits_to_be_accepted(read, changes, fields, guess):
    content = json.dumps(roll20(**changes))
    assert read(content, "aventures") == {f"Grom: {guess}": {"guesses:accept": "Import it that way"}}
    sheets, _ = read(content, "aventures", choose=["guesses:accept"])
    assert {field: sheets["Grom"][field] for field in fields} == fields


@pytest.mark.parametrize(
    "bio",
    [
        "%3Cp%3EN%E9%20%E0%20l%u2019est%20%26amp%3B%20100%25ba%3C/p%3E%3Cp%3E%uD83C%uDFB2%3C/p%3E",
        "N%C3%A9%20%C3%A0%20l%E2%80%99est%20%26%20100%25ba%3Cbr%3E%F0%9F%8E%B2",
        "<p>N&eacute; à l’est &amp; 100%ba</p>🎲",
    ],
)
def test_a_roll20_biography_becomes_plain_text(read, bio):
    sheets, _ = read(json.dumps({**roll20(), "bio": bio}), "aventures")
    assert sheets["Grom"]["notes"] == "race: Nain\nbio: Né à l’est & 100%ba\n🎲"


@pytest.mark.parametrize("system", ["aventures", "custom"])
@pytest.mark.parametrize("parts", [{"system": {"hp": 3}, "prototypeToken": {}}, {"data": {"hp": 3}, "token": {}}])
def test_a_foundry_actor_is_called_by_its_name(read, parts, system):
    assert read(json.dumps({"name": "Grom", "type": "character", "items": [], **parts}), system) == (
        "Character 1 (Grom): this is an actor exported from Foundry VTT, which Greffier does not read. "
        "Copy its values into the xlsx or CSV template."
    )
