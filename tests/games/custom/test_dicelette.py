import math

import pytest

from greffier_domain import notation
from greffier_games.custom.authoring.dicelette import read_template
from greffier_games.custom.authoring.dicelette_formulas import Translator
from tests.tabletop import Tabletop

STATS = {"Force": {"min": 1, "max": 20}, "Force mentale": {"min": "", "max": 0}, "Agilité": {"min": "3", "max": 18}}


@pytest.mark.parametrize(
    ("formula", "theirs"),
    [
        ("force + AGILITE*2", lambda f, m, a: f + a * 2),
        ("Force mentale-force", lambda f, m, a: m - f),
        ("ceil((force-10)/2)", lambda f, m, a: math.ceil((f - 10) / 2)),
        ("floor(force/2+agilité/3)", lambda f, m, a: (3 * f + 2 * a) // 6),
        ("round($force*1.5)", lambda f, m, a: math.floor(f * 1.5 + 0.5)),
        ("round(force/3)", lambda f, m, a: math.floor(f / 3 + 0.5)),
        ("10-abs(force-agilite)", lambda f, m, a: 10 - abs(f - a)),
        ("floor(max(force/2, -agilite+9))", lambda f, m, a: math.floor(max(f / 2, 9 - a))),
    ],
)
def test_a_formula_gives_the_number_that_it_gave_there(formula, theirs):
    translator = Translator(list(STATS))
    ours = notation.read(translator.arithmetic(formula))
    for force in range(1, 21):
        assert ours.value({"force": force, "forcementale": 7, "agilite": 5}) == theirs(force, 7, 5)
    assert not translator.has_rounded


@pytest.mark.parametrize(
    ("dice_type", "faces", "total", "outcome"),
    [
        ("1d20+$>=20", [7], 20, "Success"),
        ("1d100 <= $", [14], 14, "Failure"),
        ("1d20+{{ceil(($-10)/2)}}>20", [19], 21, "Success"),
        ("1d20+{exp||2}+agilité>=10 # test", [4], 9, "Failure"),
        ("1d$", [13], 13, "Result"),
        ("{$d6>=5}>=1", [5] + [1] * 12, 1, "Success"),
        ("3d6>=5", [1, 2, 2], 5, "Success"),
        ("4d6d1+Force [feu]", [1, 2, 3, 4], 22, "Result"),
        ("1dforce!>12", [13, 2], 15, "Result"),
        ("1d20+$>=40{cs:>=19}", [19], 32, "Critical success"),
    ],
)
def test_the_templates_dice_play_here(dice_type, faces, total, outcome):
    read, table = read_template({"statistics": STATS, "diceType": dice_type}, "en"), Tabletop("custom")
    assert read.warnings == []
    table.play("custom.define", {"game": read.game})
    hero = table.create("A", {"stats": {"Force": 13, "Agilité": 5}})
    stat = {"stat": "Force"} if "$" in dice_type else {}
    result = table.play("custom.test", {"character": hero, "test": "Test", **stat}, dice=faces)["result"]
    assert (result["total"], result["outcome"]) == (total, outcome)


def test_criticals_come_first_and_what_is_not_carried_over_is_named():
    template = {
        "$schema": "schema.json",
        "charName": True,
        "statistics": STATS | {"PV": {"combinaison": "force/2", "exclude": True}, "Chance": {"combinaison": "2d6"}},
        "total": 80,
        "diceType": "1d100<=$",
        "critical": {"success": "1", "failure": None},
        "customCritical": {"Majeure": {"sign": "<=", "value": "round($/2)", "onNaturalDice": True}},
        "damage": {"Épée": "1d8+force", "Rafale": "1d6;&+2"},
        "colour": "red",
    }
    read = read_template(template, "en")
    assert [[outcome["name"] for outcome in test["outcomes"]] for test in read.game["tests"]] == [
        ["Majeure", "Majeure", "Critical success", "Success", "Failure"],
        ["Result"],
    ]
    expected = ["“PV”, divisions", "formula of “Chance”", "“Rafale” was not", "80 points", "rolls: PV", "over: colour"]
    assert [part in warning for part, warning in zip(expected, read.warnings, strict=True)] == [True] * 6
