"""Random tables are read as people paste them, or refused with the line and the cause."""

import pytest

from greffier_domain import limits
from greffier_domain.pasted_tables import read_table, reworded
from greffier_domain.refusals import Refused


def reading(text, name="Rencontres"):
    table = read_table(name, text)
    return table.die.label, [(row.low, row.high, row.words) for row in table.rows]


def refusal(text):
    with pytest.raises(Refused) as refused:
        read_table("Rencontres", text)
    return refused.value.detail("en")


@pytest.mark.parametrize(
    "text",
    [
        "1-3 Wolves\n4-5 A bear\n6 Rain",
        "\ufeffForest encounters\r\n\r\n1–3\xa0Wolves\r\n\r\n4\u202f–\u202f5 A bear\r\n6+ Rain\r\n",
        "1 à 3 : Wolves\n4 ou 5 : A bear\n6 et plus : Rain",
        "d6\n3 or less Wolves\n4, 5 A bear\n6 or more Rain",
        "d6\tResult\n1-3\tWolves\t\n4-5\tA bear\t\n6\tRain\t\n\t\t",
        'sep=;\n"d6";"Résultat"\n"1-3";"Wolves"\n"4-5";"A\nbear"\n"6";"Rain"\n;',
        "Roll,Result\n1-3,Wolves\n4-5,A bear\n6,Rain",
        "Result;d6\nWolves;1-3\nA bear;4-5\nRain;6",
        "Wolves\t1-3\nA bear\t4-5\nRain\t6.0",
        "Min\tMax\tResult\n1\t3\tWolves\n4\t5\tA bear\n6\t6\tRain",
        "## Forest\n\n| d6 | Result |\n|:--|---|\n| 1-3 | **Wolves** |\n| 4-5 | A bear |\n| 6 | *Rain* |",
        "- **1-3**: Wolves\n- **4-5**: A bear\n- **6**: Rain",
        "[b]Forest[/b]\n[list][*]1-3 Wolves[*]4-5 A bear[*]6 Rain[/list]",
        "[table][tr][th]d6[/th][/tr]\n[tr]\n[td]1-3[/td]\n[td]Wolves[/td]\n[/tr]\n"
        "[tr][td]4-5[/td][td]A bear[/td][/tr][tr][td]6[/td][td]Rain[/td][/tr][/table]",
        "d6\nResult\n1-3\nWolves\n4-5\nA bear\n6\nRain",
        "d6 Result\n1-3 Wol\xad\nves\n4-5 A\nbear\nd6 Result\n6 Rain",
        "6. Rain\n4-5. A bear\n1-3. Wolves",
        "100 things in the woods\n1-3 Wolves\n4-5 A bear\n6 Rain",
    ],
)
def test_ranges_read_alike_however_they_were_pasted(text):
    assert reading(text) == ("d6", [(1, 3, "Wolves"), (4, 5, "A bear"), (6, 6, "Rain")])


@pytest.mark.parametrize(
    "text",
    [
        "Wolves\n2 bears\nRain",
        "Wolves\n\n2 bears\n\nRain\n",
        "RENCONTRES\nWolves\n2 bears\nRain",
        "In the woods\n\nWolves\n2 bears\nRain",
        "In the woods:\nWolves\n2 bears\nRain",
        "In the woods\n===\nWolves\n2 bears\nRain",
        "d3 Woods\nWolves\n2 bears\nRain",
        'Result\n"Wolves"\n"2 bears"\n"Rain"',
        "In the woods\n• Wolves\n•\t2\n  bears\n• Rain",
        "[list=1]\n[*]Wolves\n[*][i]2 bears[/i]\n[*]Rain\n[/list]",
        "1. Wolves\n1. 2 bears\n1. Rain",
        "1) Wolves\n2) 2 bears\n3) Rain",
        "1 - Wolves\n2 - 2 bears\n3 - Rain",
        "1- Wolves\n2- 2 bears\n3- Rain",
        "1 Wolves\n2 2 bears\n3 Rain",
    ],
)
def test_a_list_reads_alike_however_it_was_pasted(text):
    assert reading(text) == ("d3", [(1, 1, "Wolves"), (2, 2, "2 bears"), (3, 3, "Rain")])


@pytest.mark.parametrize(
    ("text", "die", "ranges"),
    [
        ("01-05 A\n06-95 B\n96-00 C", "d100", [(1, 5), (6, 95), (96, 100)]),
        ("01-99 A\n00 B", "d100", [(1, 99), (100, 100)]),
        ("00-49 A\n50-99 B", "d100-1", [(0, 49), (50, 99)]),
        ("1-9 A\n0 B", "d10", [(1, 9), (10, 10)]),
        ("1-15 A\n16+ B", "d20", [(1, 15), (16, 20)]),
        ("2 A\n3-11 B\n12 C", "2d6", [(2, 2), (3, 11), (12, 12)]),
        ("2d6\n6- A\n7-9 B\n10+ C", "2d6", [(2, 6), (7, 9), (10, 12)]),
        ("Roll d8+d12\n2-10 A\n11-20 B", "d8+d12", [(2, 10), (11, 20)]),
        ("11-26 A\n31-66 B", "d66", [(11, 26), (31, 66)]),
        ("1-26 A\n27-66 B", "1d66", [(1, 26), (27, 66)]),
        ("2d2\nA\nB\nC", "2d2", [(2, 2), (3, 3), (4, 4)]),
        ("[[2d4]] wolves", "d1", [(1, 1)]),
    ],
)
def test_the_die_comes_from_the_heading_or_from_the_numbers(text, die, ranges):
    for each in (text, reworded("Rencontres", text, lambda words: "[…9]")):
        found, rows = reading(each)
        assert (found, [row[:2] for row in rows]) == (die, ranges)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1. A chest that holds no less than\n2 rubies\n2. Rain", ["A chest that holds no less than 2 rubies", "Rain"]),
        ("1 A chest that holds no less than\n90 coins\n2 Rain", ["A chest that holds no less than 90 coins", "Rain"]),
        ("1 Rain\n2 A messenger on his way to\nCamelot", ["Rain", "A messenger on his way to Camelot"]),
        ("A pedlar who has lost his way and\nhis mule\nRain", ["A pedlar who has lost his way and his mule", "Rain"]),
        ('1\t"Help!" he cries\n2\t"A ""ghost"""', ['"Help!" he cries', 'A "ghost"']),
        ("1;Wolves; hungry\n2;Rain;Cold", ["Wolves; hungry", "Rain — Cold"]),
        ("A 10-foot pole\n20-foot rope", ["A 10-foot pole", "20-foot rope"]),
        ("Sword\t15\nRope\t1", ["Sword — 15", "Rope — 1"]),
        ("1 - Rain\n2 - 4 wolves", ["Rain", "4 wolves"]),
        ("1d6 wolves\n2d4 bats", ["1d6 wolves", "2d4 bats"]),
        ("- 2 wolves\n- 3 bears", ["2 wolves", "3 bears"]),
        ("1\tA\t3\tC\n2\tB\t4\tD", ["A", "B", "C", "D"]),
        ("d4\n1 A 3 C\n2 B 4 D", ["A", "B", "C", "D"]),
        ("1 <b>{author}</b>\n2 [[d6]] [b", ["<b>{author}</b>", "[[d6]] [b"]),
    ],
)
def test_a_row_keeps_its_words(text, rows):
    assert [row[2] for row in reading(text)[1]] == rows


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n\n1-2 A\n\n5-6 B", "line 5: there is no row for 3–4."),
        ("1-3 A\n3-6 B", "line 2: 3 is already on line 1."),
        ("1-3 wolves\n3 bears\n4-6 rats", "line 2: 3 is already on line 1."),
        ("d20\n1-10 A\n11-19 B", "line 3: there is no row for 20, on d20."),
        ("01-50 A\n51-95 B", "line 2: there is no row for 96–100."),
        ("d6\n1-3 A\n4-7 B", "line 3: d6 cannot give 7."),
        ("11-18 A\n21-66 B", "line 1: d66 cannot give 18."),
        ("1-3 A\n6-4 B", "line 2: the range 6–4 runs backwards."),
        ("1 A\n2\n3 C", "line 2: the number has no result after it."),
        ("2 wolves\n3 bears\n5 rats", "line 1: there is no row for 1. If these numbers are quantities"),
        ("d6\nA\nB", "line 1: d6 takes 6 rows, and there are 2."),
        ("1. Wolves\n2. Bears\nRats", "line 3: is “Rats” a row, or the rest of the one above?"),
        ("6- A\n7-9 B\n10+ C", "line 1: this open range does not say which die to roll."),
        ("1 A 3 C\n2 B 4 D", "line 1: this line seems to hold row 3 too."),
        ("1. A 2. B 3. C", "line 1: this line seems to hold row 2 too."),
        ("A\n[[2d4 wolves", "line 2: double brackets are empty, or not closed."),
        ("A\n[[d6!]] wolves", "line 2: “d6!”: plain dice are needed here"),
        ("1-1001 A", "line 1: a die has at most 1000 sides."),
        ("A\n" * (limits.TABLE_ROWS + 1), "line 1001: a table has at most 1000 rows."),
        ("A" * (limits.TABLE_ROW_CHARS + 1), "line 1: a row has at most 1000 characters."),
        ("d6\tResult", "this table has no rows."),
        (" \n---\n", "this table has no rows."),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_ambiguous_or_incomplete_is_refused_with_its_line(text, cause):
    assert refusal(text)[: len(cause)] == cause
