"""Rosters as people type them, who have never seen the template."""

import pytest

ROSTERS = {
    "aventures": ("Nom;Physique;Social;Mental;PV;PSY", "Ysane;60;50;60;10;5"),
    "aube": ("Nom;Habileté;Vigueur;Intelligence;Volonté;PV", "Ysane;60;50;60;40;10"),
    "ardri": ("Nom;Force;Esprit;Intention", "Ysane;5;4;3"),
    "arthurian": ("Nom;Savoir;Bravoure", "Ysane;3;2"),
    "omnivers": ("Nom;Substrat dominant;Notes", "Ysane;Harmonie;Calme"),
}
HEADER, YSANE = ROSTERS["aventures"]
BOB = "Bob;40;70;50;8;7"
SWORD, BOW = {"name": "Épée", "damage": "1d8"}, {"name": "Arc", "damage": "1d6"}
SKILLS = [{"name": "Pistage", "bonus": 10}, {"name": "Cuisine", "bonus": 15}]


def things(*names):
    return [{"name": name, "detail": ""} for name in names]


def with_cell(system, header, cell):
    head, row = ROSTERS[system]
    return f'{head};{header}\n{row};"{cell.replace(chr(34), chr(34) * 2)}"'


READ = {
    ("aventures", "Armes", "weapons"): [
        (["Épée 1d8 + 1d4", "Épée - 1d8\xa0+\xa01d4"], [{"name": "Épée", "damage": "1d8+1d4"}]),
        (["Épée 1d8 / 2"], [{"name": "Épée", "damage": "1d8 / 2"}]),
        (["- Épée: 1d8", "Épée - 1d8", "Épée – 1d8", "• Épée (1d8)", "1. Épée 1d8", "Épée (1d8 dégâts)"], [SWORD]),
        ([f"Épée 1d8{sign}Arc 1d6" for sign in (" / ", "/", " | ", " et ", " + ", " & ", ",")], [SWORD, BOW]),
        (["Épée (1d8) / Arc (1d6)", "- Épée 1d8\n- Arc 1d6", "• Épée 1d8 • Arc 1d6"], [SWORD, BOW]),
        (["Colt 45 2d6", "Colt 45 (2d6)"], [{"name": "Colt 45", "damage": "2d6"}]),
        (["-", "—", "Aucune", "néant", "N/A", "None"], []),
    ],
    ("aventures", "Compétence", "skills"): [
        (["Pistage +10 / Cuisine +15", "Pistage / Cuisine 15", "Pistage - +10 et Cuisine (15)"], SKILLS),
        (["Lire / écrire +10", "Lire / écrire"], [{"name": "Lire / écrire", "bonus": 10}]),
        (["Tir à 2 mains"], [{"name": "Tir à 2 mains", "bonus": 10}]),
        (["Nage -10"], [{"name": "Nage", "bonus": -10}]),
    ],
    ("aventures", "Équipement", "equipment"): [
        (["Corde 1,5 m"], things("Corde 1,5 m")),
        (["Corde 1,5 m, Torche", "Corde 1,5 m / Torche"], things("Corde 1,5 m", "Torche")),
        (["Corde (1,5 m)"], [{"name": "Corde", "detail": "1,5 m"}]),
        (["- 3 torches\n- Sac 1/2 plein"], things("3 torches", "Sac 1/2 plein")),
        (['"Rien"'], things("Rien")),
    ],
    ("aventures", "Dons", "gifts"): [
        (["Soin (2 PSY)", "Soin 2 PSY", "Soin : 2 psy", "Soin - 2PSY", "Soin (PSY 2)"], [{"name": "Soin", "cost": 2}]),
        (["Feu (2 PSY, 1d6 dégâts)"], [{"name": "Feu", "cost": 2, "damage": "1d6"}]),
    ],
    ("aventures", "Posture", "posture"): [(["Défensif", "DEFENSIVE"], "defensive"), (["-", "Aucun"], "none")],
    ("aube", "Armes", "weapons"): [
        (["Sabre 8 / Blaster - 10"], [{"name": "Sabre", "damage": 8}, {"name": "Blaster", "damage": 10}])
    ],
    ("aube", "Pouvoirs", "powers"): [
        (["Poussée (1d6, 3 PF)", "Poussée 1d6 3 PF"], [{"name": "Poussée", "damage": "1d6", "cost": 3}])
    ],
    ("aube", "Points de Force", "pf_max"): [(["7", "3/7"], 7), (["-"], 0)],
    ("ardri", "Capacités", "abilities"): [(["Vol / Nage", "- Vol\n- Nage"], ["Vol", "Nage"]), (["aucune"], [])],
    ("ardri", "Réussites de Murphy", "murphy"): [(["1,2"], [1, 2])],
    ("ardri", "Points d’âme", "ame"): [(["2/3"], 2)],
    ("ardri", "Talents", "talents"): [
        (["Duel (Épée, niveau 2)"], [{"name": "Duel", "domain": "epee", "level": 2}]),
    ],
    ("arthurian", "Dons", "gifts"): [
        (["Chasse: Héroïque", "Chasse héroïque", "Chasse (4)", "Chasse - Héroïque"], {"savoir": 3, "Chasse": 4}),
        (["Chasse 4 / Guerre 1"], {"savoir": 3, "Chasse": 4, "Guerre": 1}),
    ],
    ("arthurian", "Prouesse", "gifts"): [(["Légendaire", "legendaire"], {"savoir": 3, "prouesse": 5})],
    ("arthurian", "Avoirs", "assets"): [(["Épée (Commune)", "Épée Commune"], [{"name": "Épée", "level": 2}])],
    ("omnivers", "Modules", "modules"): [
        (["Feu 2 / Air (rang 1)"], [{"name": "Feu", "rank": 2}, {"name": "Air", "rank": 1}])
    ],
}


@pytest.mark.parametrize(("system", "header", "field"), READ)
def test_a_cell_means_what_its_writer_meant(read, system, header, field):
    def value(cell):
        found = read(with_cell(system, header, cell), system)
        return found if isinstance(found, str) else found[0]["Ysane"][field]

    expected = {cell: meant for cells, meant in READ[system, header, field] for cell in cells}
    assert {cell: value(cell) for cell in expected} == expected


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        *(("Armes", cell) for cell in ("Épée 1d8 Arc 1d6", "Épée 1d8 - Arc 1d6", "Épée 8 Arc 6", "Épée 1d8 + Force")),
        *(("Armes", cell) for cell in ("Épée 1d8 ou 1d10", "Épée 1d8 (2)")),
        *(("Compétences", cell) for cell in ("Pistage - 10", "Pistage +10 Cuisine +15", "+15 Nage", "Nage +15.")),
        *(("Dons", cell) for cell in ("Feu 2d6 (2)", "Soin (2 PV)", "Soin 1,5")),
        ("Posture", "Prudent"),
        ("PV actuels", "7/12"),
    ],
)
def test_a_cell_in_doubt_is_refused_by_its_place(read, header, cell):
    assert str(read(with_cell("aventures", header, cell), "aventures")).startswith(f"Row 2, column G ({header}): ")


@pytest.mark.parametrize(
    ("header", "pv", "gauge"),
    [
        *((name, "10", (10, 10)) for name in ("Points de Vie", "Santé", "HP", "Max HP", "Points de vie (maximum)")),
        *((name, cell, (7, 10)) for name in ("PV", "PV max", "HP") for cell in ("7/10", "7 sur 10")),
        *((name, "7;10", (7, 10)) for name in ("PV actuels;PV", "HP;HP max", "Current HP;Santé")),
    ],
)
def test_a_gauge_is_read_under_its_usual_names(read, header, pv, gauge):
    sheets, warnings = read(
        f"Nom du personnage;Physique;Social;Mental;{header};PSY\nYsane;60;50;60;{pv};5", "aventures"
    )
    assert ((sheets["Ysane"]["pv"], sheets["Ysane"]["pv_max"]), warnings) == (gauge, [])


def test_a_fields_own_name_wins_over_a_word_that_may_stand_for_it(read):
    sheets, _ = read(f"{HEADER}\n{YSANE}", "aventures")
    content = f"{HEADER};Santé\n{YSANE};bonne"
    assert read(content, "aventures") == {
        "Column G (Santé) would give “PV”, which another already gives.": {
            "Santé:condition": "Read as “Condition”",
            "Santé:ignore": "Ignore",
        }
    }
    assert read(content, "aventures", choose=["Santé:ignore"]) == (sheets, [])


@pytest.mark.parametrize(
    "row", ["Moyenne;50;60;55;9;6", "Moyenne du groupe :;50,5;60;55;9;6", "TOTAL;1;1;1;1;1", "Max;60;70;60;10;7"]
)
def test_a_row_that_sums_up_the_others_is_skipped_with_a_warning(read, row):
    sheets, warnings = read(f"{HEADER}\n{YSANE}\n{BOB}\n{row}", "aventures")
    assert (list(sheets), warnings) == (
        ["Ysane", "Bob"],
        [f"Row 4 ({row.split(';')[0]}) is ignored: it sums up the others."],
    )


def test_someone_may_be_called_max(read):
    assert list(read(f"{HEADER}\n{YSANE}\n{BOB}\nMax;60;60;50;10;5", "aventures")[0]) == ["Ysane", "Bob", "Max"]


@pytest.mark.parametrize("second", ["PNJ;;;;;", "— Les PNJ —", "Personnages non joueurs", HEADER.replace("Nom", "PNJ")])
def test_the_titles_of_sections_are_skipped_with_a_warning(read, second):
    sheets, warnings = read(f"{HEADER}\nPJ\n{YSANE}\n{second}\n{BOB}", "aventures")
    assert sheets == read(f"{HEADER}\n{YSANE}\n{BOB}", "aventures")[0]
    assert warnings == [
        "Row 2 (PJ) is ignored: it is a heading.",
        f"Row 4 ({second.split(';')[0]}) is ignored: it is a heading.",
    ]


def turned(*rows):
    return "\n".join(map(";".join, zip(*(row.split(";") for row in rows), strict=True)))


@pytest.mark.parametrize("system", ROSTERS)
@pytest.mark.parametrize("corner", ["Nom", "", "Nos héros\n\nNom"])
def test_one_character_per_column_reads_like_one_per_row(read, system, corner):
    header, row = ROSTERS[system]
    rows = [header, row, row.replace("Ysane", "Bob")]
    sheets, warnings = read(turned(*rows).replace("Nom", corner), system)
    assert (sheets, warnings) == read("\n".join(rows), system)
    assert list(sheets) == ["Ysane", "Bob"]


def test_one_character_per_column_has_its_faults_told_at_their_own_cell(read):
    assert read(turned(HEADER, YSANE, BOB.replace("70", "x")), "aventures") == (
        "Row 3, column C (Social): must be a whole number, with no separator, not “x”."
    )
    assert read(turned(HEADER[:-4], YSANE[:-2]), "aventures") == "Column A: the row “PSY max” is missing."
    content = turned(f"{HEADER};Peuple", f"{YSANE};Elfe", "Moyenne;60;50;60;10;5;")
    assert read(content, "aventures") == {"Row 7 (Peuple) is not a field of the sheet.": {"Peuple:ignore": "Ignore"}}
    assert read(content, "aventures", choose=["Peuple:ignore"])[1] == [
        "Column C (Moyenne) is ignored: it sums up the others."
    ]
