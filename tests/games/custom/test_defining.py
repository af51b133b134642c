from copy import deepcopy
from fractions import Fraction

import pytest
from icepool import d6, d10, d20

from greffier_games.custom.ready.pregens import GAME
from greffier_games.custom.ready.small import small_starters
from tests.audits import audited
from tests.tabletop import Tabletop


def edited(*path_and_value):
    *path, last, value = path_and_value
    game = place = deepcopy(GAME)
    for step in path:
        place = place[step]
    place[last] = value
    return game


@pytest.fixture
def table():
    table = Tabletop("custom")
    table.play("custom.define", {"game": GAME})
    return table


@pytest.fixture
def hero(table):
    return table.create("Irène", {"stats": {"force": 60, "ADRESSE": 45}})


@pytest.mark.parametrize(
    ("game", "code", "field"),
    [
        (edited("stats", 1, "formula", "@esquive*2"), "formula_cycle", "stats.1.formula"),
        (edited("stats", 3, "formula", "@adrese/2"), "unknown_number", "stats.3.formula"),
        (edited("stats", 3, "formula", "1d6"), "bad_notation", "stats.3.formula"),
        (edited("stats", 0, "name", "Total"), "unusable_name", "stats.0.name"),
        (edited("stats", 0, "min", 60), "out_of_range", "stats.0.min"),
        (edited("gauges", 0, "name", "volonte"), "duplicate_name", "gauges.0.name"),
        (edited("gauges", 0, "max", "@raison"), "unknown_number", "gauges.0.max"),
        (edited("tests", 0, "roll", "d100+@total"), "unknown_number", "tests.0.roll"),
        (edited("tests", 0, "roll", "d1!"), "unsafe_notation", "tests.0.roll"),
        (edited("tests", 0, "stat", "Chance"), "unknown_name", "tests.0.stat"),
        (edited("tests", 0, "outcomes", 2, "when", "@total > 50"), "no_default_outcome", "tests.0.outcomes.2.when"),
        (edited("tests", 0, "outcomes", 0, "when", None), "unreachable_outcome", "tests.0.outcomes.1"),
        (edited("tests", 0, "outcomes", 0, "when", "@total"), "bad_notation", "tests.0.outcomes.0.when"),
        (edited("gauges", 1, "name", "Moral"), "unknown_number", "tests.1.outcomes.0.when"),
        (edited("gauges", 0, "name", "Vie"), "unknown_name", "tests.2.outcomes.0.effects.0.gauge"),
    ],
)
def test_a_bad_definition_is_refused_with_its_place(table, game, code, field):
    refused = table.refused("custom.define", {"game": game})
    assert (refused.code, refused.field) == (code, f"game.{field}")


def test_the_rules_cannot_be_edited_behind_the_sheets_back(table):
    patch = {"system": "custom", "patch": {"game": {"stats": []}}}
    assert table.refused("shared.edit", patch).code == "only_by_defining"


def test_a_sheet_takes_its_defaults_and_follows_an_edit(table, hero):
    table.play("character.edit", {"character": hero, "patch": {"stats": {"Force": 40, "Adresse": 80}}})
    assert table.sheet(hero) == {
        "notes": "",
        "stats": {"Adresse": 80, "Esquive": 40, "Force": 40, "Volonté": 50},
        "gauges": {"PV": 8, "Raison": 50},
        "maxima": {"PV": 8, "Raison": 50},
    }


@pytest.mark.parametrize(
    ("patch", "code"),
    [
        ({"stats": {"Force": 101}}, "out_of_range"),
        ({"stats": {"Froce": 50}}, "unknown_name"),
        ({"stats": {"Esquive": 50}}, "derived_field"),
        ({"gauges": {"PV": 13}}, "out_of_range"),
    ],
)
def test_a_sheet_is_held_to_the_rules(table, hero, patch, code):
    assert table.refused("character.edit", {"character": hero, "patch": patch}).code == code


def test_a_roll_is_undone_and_corrected_under_the_rules_of_its_day(table, hero):
    fright = table.play("custom.test", {"character": hero, "test": "Effroi"}, dice=[90, 5])
    check = table.play("custom.test", {"character": hero, "test": "Épreuve", "stat": "Force"}, dice=[10])
    game = edited("tests", 0, "outcomes", 0, "when", "@total <= 20")
    game["stats"].append({"name": "Chance", "default": 3})
    change = table.play("custom.define", {"game": game})
    assert change["text"].endswith("added: Chance; changed: Épreuve")

    assert table.amend("undo", fright["seq"])["result"]["undone"] == [fright["seq"]]
    assert (table.sheet(hero)["gauges"]["Raison"], table.sheet(hero)["stats"]["Chance"]) == (50, 3)
    assert table.amend("correct", check["seq"], args={"modifier": 5})["result"]["outcome"] == "Réussite"
    assert table.play(check["command"]["type"], check["command"]["args"], dice=[10])["result"]["outcome"] == "Critique"
    assert audited(table.export().read())


def test_a_renamed_stat_keeps_its_values_and_a_removed_one_comes_back_with_an_undo(table, hero):
    table.play("custom.gauge", {"character": hero, "gauge": "PV", "change": -2})
    before = table.sheet(hero)
    game = {"title": "Brume", "stats": [{"name": "Vigueur", "was": "Force"}]}
    game["gauges"] = [{"name": "Vie", "was": "PV", "max": 11}]
    assert (
        "Irène will lose: Adresse 45, Volonté 50, Raison 50."
        in table.preview("custom.define", {"game": game})["notices"][0]
    )
    seq = table.play("custom.define", {"game": game})["seq"]
    assert table.sheet(hero) == {"notes": "", "stats": {"Vigueur": 60}, "gauges": {"Vie": 10}, "maxima": {"Vie": 11}}
    table.amend("undo", seq)
    assert table.sheet(hero) == before


def test_rules_that_a_sheet_cannot_follow_name_it(table, hero):
    refused = table.refused("custom.define", {"game": edited("stats", 3, "formula", "100/(@force-60)")})
    assert (refused.code, "Irène" in str(refused), "divide by zero" in str(refused)) == (
        "sheet_does_not_fit",
        True,
        True,
    )


@pytest.mark.parametrize(
    ("game", "args", "code"),
    [
        (GAME, {"test": "Épreuve"}, "missing_field"),
        (GAME, {"test": "Coup"}, "missing_field"),
        (edited("tests", 1, "outcomes", 1, "effects", 0, "change", "6/(@total-50)"), {}, "unsafe_notation"),
        (edited("tests", 1, "outcomes", 1, "effects", 0, "change", "(@total*2)d6"), {}, "notation_limit"),
    ],
)
def test_a_test_that_could_fail_is_refused_whatever_the_dice(table, hero, game, args, code):
    table.play("custom.define", {"game": game})
    assert table.refused("custom.test", {"character": hero, "test": "Effroi", **args}, dice=[1]).code == code


def chance(die):
    return Fraction(die.quantity(True), die.denominator())


@pytest.mark.parametrize(
    ("starter", "args", "success"),
    [
        ("2d6", {"stat": "Charm", "modifier": 1}, chance(2 @ d6 + 1 >= 7)),
        ("pool", {"stat": "Mind"}, chance(d10.highest(4) >= 8)),
        ("fate", {"stat": "Guile"}, chance(4 @ (d6 % 3 - 1) + 1 >= 2)),
    ],
)
def test_a_starters_odds_match_icepool(starter, args, success):
    table, game = Tabletop("custom"), next(each.game for each in small_starters("en") if each.key == starter)
    table.play("custom.define", {"game": game})
    odds = table.odds("custom.test", {"character": table.create("A", {}), "test": game["tests"][0]["name"], **args})
    assert (odds.success, sum(odds.outcomes.values())) == (success, 1)


def test_dice_in_a_condition_count_in_the_odds(table):
    outcomes = [{"name": "Gagné", "when": "@total > 1d20 ou @des = 20", "success": True}, {"name": "Perdu"}]
    game = {"title": "Duel", "tests": [{"name": "Bras de fer", "roll": "1d20-2", "outcomes": outcomes}]}
    odds = table.odds("custom.define", {"game": game, "trial": {"terms": {"test": "Bras de fer"}}})
    assert odds.success == chance(d20.map(lambda face: face == 20 or face - 2 > d20))


@pytest.mark.parametrize("starter", [*small_starters("fr"), *small_starters("en")], ids=lambda starter: starter.key)
def test_every_test_of_a_starter_can_be_rolled_by_a_blank_character(starter):
    table = Tabletop("custom")
    table.play("custom.define", {"game": starter.game})
    who = {"character": table.create("A", {}), "opponent": table.create("B", {})}
    for test in starter.game["tests"]:
        args = {**who, "test": test["name"], "stat": test.get("stat", starter.game["stats"][0]["name"])}
        assert 0 < table.odds("custom.test", args).success < 1
        assert table.play("custom.test", args)["result"]["outcome"] in [each["name"] for each in test["outcomes"]]
