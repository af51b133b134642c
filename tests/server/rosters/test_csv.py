import unicodedata

import pytest

from greffier_domain import limits

HEADER = "Nom,Habileté,Vigueur,Intelligence,Volonté,PV\n"
ROWS = "Zoé l’Œil,60,50,40,30,1200\nBob,1,2,3,4,5\n"
CLEAN = HEADER + ROWS
DEFAULTS = {"pf_max": 0, "pf": 0, "weapons": [], "powers": [], "notes": ""}
BOB = {"habilete": 1, "vigueur": 2, "intelligence": 3, "volonte": 4, "pv_max": 5, "pv": 5, **DEFAULTS}
SHEETS = {
    "Zoé l’Œil": {**BOB, "habilete": 60, "vigueur": 50, "intelligence": 40, "volonte": 30, "pv_max": 1200, "pv": 1200},
    "Bob": BOB,
}
AS_SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "a sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    **{name: CLEAN.encode(name) for name in ("cp1252", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")},
    "big-endian UTF-16": f"\ufeff{CLEAN}".encode("utf-16-be"),
    "big-endian UTF-32": f"\ufeff{CLEAN}".encode("utf-32-be"),
    "a DOS end of file": f"{CLEAN}\x1a".encode("cp1252"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "Windows lines": CLEAN.replace("\n", "\r\n"),
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "capitals": HEADER.upper() + ROWS,
    "field names": "name,habilete,vigueur,intelligence,volonte,pv_max\n" + ROWS,
    "decorated headers": "Personnage,Habileté (%),Vigueur %,Intelligence*,Volonte :,PV (maximum)\n" + ROWS,
    "spaces": CLEAN.replace(",", " ,\u00a0"),
    "percentages": CLEAN.replace("60", "60 %").replace("50", "50\u202f%").replace("40", "40%"),
    "decimals and thousands": CLEAN.replace(",", ";").replace("60", "60,0").replace("1200", "1\u00a0200"),
    "titles": '"Les héros" de la table; saison 2\nNom,Saison 2\n\n' + CLEAN,
    "empty rows and columns": "\n,,,\n," + CLEAN.replace("\n", ",,\n\n,,,\n,"),
    "a repeated header": CLEAN.replace("Bob", HEADER + "Bob"),
}
DAMAGED = "This file is damaged, protected by a password or in another format. Save it as xlsx or CSV."
REFUSED = {
    CLEAN.replace("1200", "1.200"): "Row 2, column F (PV): must be a whole number, with no separator, not “1.200”.",
    CLEAN.replace("60", "0.6"): "Row 2, column B (Habileté): must be a whole number, with no separator, not “0.6”.",
    CLEAN.replace("1200", "1,200"): (
        "Row 2, column G: “200” is under no header. A text that holds the separator goes in double quotes."
    ),
    CLEAN.replace("Bob", "").replace("60", ""): (
        "Row 2, column B (Habileté): this field is required.\nRow 3, column A (Nom): this field is required."
    ),
    CLEAN.replace("Bob", '"Bob'): "Row 3: a double quote is misplaced or never closed, or a cell is far too long.",
    CLEAN.replace("Vigueur", "Force"): "Row 1: the column “Vigueur” is missing.",
    CLEAN.replace("PV", "PV,habilete"): "Row 1, column G (habilete): this column repeats column B.",
    "Al,1,2,3,4,5\n" + CLEAN: "Row 1: this character is above the header (row 2).",
    ROWS: (
        "None of the first 50 rows is a header for L’Aube des Ténèbres. "
        "It takes at least these columns: Name, Habileté, Vigueur, Intelligence, Volonté, Max PV."
    ),
    CLEAN.replace("PV", "PV" + ",x" * 195): "The file is over the limit of 200 columns.",
    HEADER: "The file holds no character.",
    "": "The file holds no character.",
    b"\xd0\xcf\x11\xe0": DAMAGED,
    CLEAN.encode("utf-16")[:-1]: DAMAGED,
    HEADER.encode("utf-8-sig") + ROWS.encode("cp1252"): DAMAGED,
    CLEAN.replace("Bob", "B\0b"): DAMAGED,
}


@pytest.mark.parametrize("variant", AS_SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, variant):
    assert read(AS_SAVED[variant]) == (SHEETS, [])


@pytest.mark.parametrize("content", REFUSED, ids=range(len(REFUSED)))
def test_an_ambiguous_or_invalid_file_is_refused_with_the_place_and_the_cause(read, content):
    assert read(content) == REFUSED[content]


def test_a_gauge_is_its_maximum_unless_that_has_a_column(read):
    sheets, _ = read(HEADER.replace("PV", "PV,PV max,PF") + "Bob,1,2,3,4,2,5,7")
    assert sheets == {"Bob": {**BOB, "pv": 2, "pf": 7, "pf_max": 7}}


def test_whatever_is_left_out_or_doubled_is_told(read):
    content = HEADER + "Bob,1,2,3,4,5\nBob,1,2,3,4,5\nTotal,2,4,6,8,10"
    assert read(content) == (
        {"Bob": BOB},
        [
            "Several characters are named Bob.",
            "Row 4 (Total) is ignored: it sums up the others.",
        ],
    )


def test_a_text_full_of_another_separator_stays_one_cell(read):
    notes = "a," * 300
    assert read(HEADER.replace(",", ";").replace("PV", "PV;Notes") + f"Bob;1;2;3;4;5;{notes}") == (
        {"Bob": {**BOB, "notes": notes}},
        [],
    )


def test_the_row_limit_is_exact(read):
    rows = [f"Garde {number},1,2,3,4,5\n" for number in range(limits.ROSTER_ROWS + 1)]
    assert len(read(HEADER + "".join(rows[1:]))[0]) == limits.ROSTER_ROWS
    assert read(HEADER + "".join(rows)) == "The file is over the limit of 500 characters."
