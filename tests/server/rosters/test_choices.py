"""A column or a cell that would be dropped or defaulted waits for its sender's choice."""

import pytest

from tests.installed import GAMES
from tests.server.rosters.test_csv import BOB, HEADER
from tests.server.rosters.test_routes import download, sheets, upload

ROW = "Bob,1,2,3,4,5"
SABRE = [{"name": "Sabre", "damage": 8}]


def with_columns(titles, *rows):
    return HEADER.replace("PV", f"PV,{titles}") + "\n".join(rows)


def test_a_misspelt_column_is_read_as_the_field_that_is_chosen_or_ignored(read):
    content = with_columns("Armmes", f"{ROW},Sabre (8)")
    assert read(content) == {
        "Column G (Armmes) is not a field of the sheet.": {
            "Armmes:weapons": "Read as “Weapons”",
            "Armmes:ignore": "Ignore",
        }
    }
    assert [
        read(content, choose=[each]) for each in ("Armmes:weapons", "armmes: Armes", "Armmes:Notes", "Armmes:ignore")
    ] == [
        ({"Bob": {**BOB, **fields}}, [])
        for fields in ({"weapons": SABRE}, {"weapons": SABRE}, {"notes": "Sabre (8)"}, {})
    ]


@pytest.mark.parametrize("answer", ["Armmes:wepons", "Armes:weapons", "Armmes", "Armmes:", "Armmes:blank", ":"])
def test_an_answer_that_settles_nothing_leaves_the_question_open(read, answer):
    content = with_columns("Armmes", f"{ROW},Sabre (8)")
    assert list(read(content, choose=[answer])) == ["Column G (Armmes) is not a field of the sheet."]


def test_a_misspelt_column_that_every_sheet_needs_is_offered_as_that_field(read):
    content = HEADER.replace("Vigueur", "Vigeur") + ROW
    assert read(content) == {"Column C (Vigeur) is not a field of the sheet.": {"Vigeur:vigueur": "Read as “Vigueur”"}}
    assert read(content, choose=["Vigeur:vigueur"]) == ({"Bob": BOB}, [])


def test_a_column_with_no_title_goes_by_its_letter_and_an_empty_one_raises_no_question(read):
    content = with_columns(",Race,Notes", f"{ROW},x,,")
    assert read(content) == {"Column G is not a field of the sheet.": {"G:ignore": "Ignore"}}
    assert read(content, choose=["G:ignore"]) == ({"Bob": BOB}, [])


def test_a_chosen_maximum_makes_the_bare_gauge_its_current_value(read):
    assert read(with_columns("Plafond", f"{ROW},9"), choose=["Plafond:pv_max"]) == ({"Bob": {**BOB, "pv_max": 9}}, [])


@pytest.mark.parametrize("word", ["n/a", "N/A", "aucun", "Néant", "none"])
def test_a_word_for_no_number_is_replaced_by_what_is_chosen(read, word):
    content = with_columns("PF", f"{ROW},{word}", f"Al,1,2,3,4,5,{word}", "Cy,1,2,3,4,5,7")
    assert read(content) == {
        f"Column G (PF) has “{word}” in place of a number, for 2 characters.": {
            "PF:blank": "Take the default value",
            "PF:0": "Use 0",
        }
    }
    for answer, expected in (("blank", [0, 0, 7]), ("3", [3, 3, 7])):
        found, _ = read(content, choose=[f"PF:{answer}"])
        assert [sheet["pf_max"] for sheet in found.values()] == expected


def test_a_number_that_has_no_default_is_not_offered_one(read):
    assert read(HEADER + "Bob,1,n/a,3,4,5") == {
        "Column C (Vigueur) has “n/a” in place of a number, for 1 character.": {"Vigueur:0": "Use 0"}
    }


def test_a_character_above_the_header_is_not_taken_for_a_title_because_of_such_a_word(read):
    content = "Al,1,2,3,4,5,n/a\n" + with_columns("PF", f"{ROW},1")
    assert read(content) == "Row 1: this character is above the header (row 2)."


def test_a_dash_is_an_empty_cell(read):
    assert read(with_columns("PF", f"{ROW},-")) == ({"Bob": BOB}, [])


def test_nothing_is_stored_until_every_question_is_answered_and_the_refusal_says_what_to_add(sqlite_server):
    gm, content = sqlite_server.campaign("aube"), with_columns("Armmes,PF max", f"{ROW},Sabre (8),n/a").encode()
    reply = upload(gm, content, lang="fr")
    assert (reply.status_code, reply.json()["code"]) == (422, "choice_needed")
    assert reply.json()["detail"].splitlines() == [
        "Il reste un choix à faire, et rien n’a été enregistré.",
        "La colonne G (Armmes) ne correspond à aucun champ de la fiche.",
        "- Lire comme « Armes » : ajoutez choose=Armmes:weapons",
        "- Ignorer : ajoutez choose=Armmes:ignore",
        "La colonne H (PF max) contient « n/a » au lieu d’un nombre, pour 1 personnage.",
        "- Prendre la valeur par défaut : ajoutez choose=PF%20max:blank",
        "- Mettre 0 : ajoutez choose=PF%20max:0",
    ]
    assert (upload(gm, content, choose="Armmes:weapons").json()["code"], sheets(gm)) == ("choice_needed", {})
    upload(gm, content, choose=["Armmes:weapons", "PF max:blank"])
    assert sheets(gm) == {"Bob": {**BOB, "weapons": SABRE}}


def test_in_an_update_a_blank_keeps_the_value_and_any_column_can_be_left_out(sqlite_server):
    gm, content = sqlite_server.campaign("aube"), b"Nom,Vigueur,Intelligence,PV\nBob,n/a,9,1"
    gm.create("aube", "Bob", BOB)
    [question] = upload(gm, content, update=True).json()["questions"]
    assert [each["label"] for each in question["choices"]] == ["Keep the current value", "Use 0"]
    upload(gm, content, update=True, choose=["Vigueur:blank", "PV:ignore"])
    assert sheets(gm) == {"Bob": {**BOB, "intelligence": 9}}


@pytest.mark.parametrize("system", sorted(GAMES.systems.keys() - {"custom"}))
def test_in_every_game_each_field_on_offer_settles_its_question(sqlite_server, system):
    gm = sqlite_server.campaign(system)
    gm.create(system, "Bob")
    content = b"Nom;Notes;Zzz\nBob;;1"
    [question] = upload(gm, content, update=True, preview=True).json()["questions"]
    for other in question["others"]:
        assert "questions" not in upload(gm, content, update=True, preview=True, choose=other["value"]).json(), other


@pytest.mark.parametrize("format", ["csv", "xlsx", "json"])
def test_an_export_imports_whole_and_in_one_step_whatever_its_characters_are_called(sqlite_server, format):
    here, there = sqlite_server.campaign("aube"), sqlite_server.campaign("aube")
    for name in ("Al", "Héros", "Moyenne", "n/a", "Nom", "Somme", "Total", '"Total"', "ZoŽ"):
        here.create("aube", name, BOB)
    assert upload(there, download(here, format=format).content).json()["warnings"] == []
    assert sheets(there) == sheets(here)
