import csv
import io

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from greffier_projections.rosters.roster import checked
from greffier_projections.rosters.writing import write_roster
from tests.installed import GAMES

AVENTURES = "Nom\tPhysique\tSocial\tMental\tPV\tPSY\t{}\nBob\t60\t60\t50\t10\t5\t{}"
SKILLS = [{"name": "Escrime", "bonus": 15}, {"name": "Forge", "bonus": 10}]
FIRE = [{"name": "Feu", "cost": 2, "damage": "1d6+1"}]
BASE = {"physique": 60, "social": 60, "mental": 50, "pv_max": 10, "psy_max": 5}


@pytest.mark.parametrize(
    ("header", "cell", "field", "value"),
    [
        ("Compétences", "Escrime (15); Forge", "skills", SKILLS),
        ("Skills", "Escrime: +15 %, Forge", "skills", SKILLS),
        ("skills", '"Escrime +15\nForge 10"', "skills", SKILLS),
        ("Dons", "Feu (2, Dégâts: 1d6+1)", "gifts", FIRE),
        ("Gifts", "Feu (damage=1d6+1; COUT : 2)", "gifts", FIRE),
        ("Armes", "Épée +1 (1d8, État: usé)", "weapons", [{"name": "Épée +1", "damage": "1d8", "state": "worn"}]),
        ("Équipement", "Corde, chanvre (10 m);", "equipment", [{"name": "Corde, chanvre", "detail": "10 m"}]),
        *(
            ("Armes", cell.format(damage), "weapons", [{"name": "Hache +1", "damage": damage}])
            for damage in ("2d6!+1", "(1d6+2)*3", "4d10cs>=8", "1d6+@physique/20", "max(1d4, 1d6)")
            for cell in ("Hache +1 {}", "Hache +1 ({})", "Hache +1 : {}")
        ),
        ("Armure", "2", "armour", [{"name": "Armure", "points": 2, "wear": 0}]),
        ("Posture", "Défensive", "posture", "defensive"),
    ],
)
def test_a_cell_is_read_as_people_write_it(read, header, cell, field, value):
    assert read(AVENTURES.format(header, cell), "aventures")[0]["Bob"][field] == value


@pytest.mark.parametrize(
    ("header", "cell", "cause"),
    [
        ("Dons", "Feu (2, 8)", "“Feu (2, 8)” cannot be read. The form is “Name (Cost: …, Damage: …, Healing: …)”"),
        ("Dons", "Feu: 2, 8", "“8” cannot be read. The form is “Name (Cost: …, Damage: …, Healing: …)”"),
        ("Dons", "A (1) B (2)", "“A (1) B (2)” cannot be read. The form is “Name (Cost: …, Damage: …, Healing: …)”"),
        ("Dons", "Feu (2", "“Feu (2” cannot be read. The form is “Name (Cost: …, Damage: …, Healing: …)”"),
        ("Armes", "Épée +1", "“Épée +1” cannot be read. The form is “Name (State: …, Damage: …)”"),
    ],
)
def test_an_item_that_could_be_misread_is_refused(read, header, cell, cause):
    expected = f"Row 2, column G ({header}): {cause}, with a semicolon between items."
    assert read(AVENTURES.format(header, cell), "aventures") == expected


def test_a_bad_value_in_a_list_names_its_item(read):
    expected = "Row 2, column G (Dons): Gel: must be 0 to 1000000, not -1."
    assert read(AVENTURES.format("Dons", "Feu; Gel (-1)"), "aventures") == expected


def test_a_maps_keys_may_be_columns_or_share_a_cell(read):
    sheets, _ = read("Nom;SAVOIR;Dons;Bravoure;Vertus : Honneur\nBob;3;Chasse: 2, Guerre 1;4;5", "arthurian")
    assert sheets["Bob"]["gifts"] == {"savoir": 3, "Chasse": 2, "Guerre": 1}
    assert sheets["Bob"]["vertus"] == {"bravoure": 4, "Honneur": 5}


@pytest.mark.parametrize(
    ("cells", "fault"),
    [
        ("1,13,", "column F (Corps): must be -12 to 12, not 13."),
        ("1,1,corps: 2", "column G (Domaines): “corps” is listed twice."),
        ("1,1,Foi: 13", "column G (Domaines): foi: must be -12 to 12, not 13."),
    ],
)
def test_a_fault_in_a_map_is_blamed_on_its_own_column(read, cells, fault):
    assert read(f"Nom,Force,Esprit,Intention,Épée,Corps,Domaines\nBob,5,5,5,{cells}", "ardri") == f"Row 2, {fault}"


_texts = st.text("ad1 ;,:=()\"'+-@%é<&", min_size=1, max_size=8).filter(str.strip)


@settings(max_examples=40)
@pytest.mark.parametrize("format", ["csv", "xlsx"])
@example(name="1", item="d", detail="1", damage=8)
@given(name=_texts, item=_texts, detail=_texts, damage=st.sampled_from([0, 8, "8", "2d6 + 1", "d%", "1D6"]))
def test_any_text_comes_back_from_an_export_unchanged(read, format, name, item, detail, damage):
    lists = {
        "equipment": [{"name": item, "detail": detail, "state": "lost"}, {"name": f"{detail}z"}],
        "gifts": [{"name": detail, "damage": damage}],
        "weapons": [{"name": item, "damage": damage}],
    }
    game = GAMES.system("aventures")
    character = checked(game, {**BASE, "name": name, "pv": -3, "notes": f"{item}\n{detail}", **lists})
    assert read(write_roster([character], game, format, "fr"), game.key)[0] == {character.name: character.sheet}


@pytest.mark.parametrize("text", ["=1+1", "+1+1", "-1+1", "@SUM(1)"])
def test_an_export_holds_no_formula(text):
    game = GAMES.system("aventures")
    characters = [checked(game, {**BASE, "name": text, "notes": text})]
    _, row = csv.reader(io.StringIO(write_roster(characters, game, "csv", "en").decode()))
    assert (row[0], row[-1]) == (f"'{text}", f"'{text}")
    _, cells = load_workbook(io.BytesIO(write_roster(characters, game, "xlsx", "en"))).active.rows
    assert [(cell.value, cell.data_type) for cell in (cells[0], cells[-1])] == [(text, "s")] * 2


def test_an_english_export_holds_no_formula_for_a_french_spreadsheet(read):
    game = GAMES.system("aventures")
    character = checked(game, {**BASE, "name": "Bob", "notes": "a;=1+1;'=2"})
    exported = write_roster([character], game, "csv", "en")
    _, row = csv.reader(io.StringIO(exported.decode("utf-8-sig")), delimiter=";")
    assert (row[-2:], read(exported, game.key)[0]) == (["'=1+1", "''=2\""], {"Bob": character.sheet})
