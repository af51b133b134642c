"""What house rules do in any game: when they apply, how they are told, and what the creation form makes of them."""

import re
from pathlib import Path

import pytest

from greffier_domain.house_rules import book_values
from greffier_kit.pins import pins_of
from tests.games.house_rules import HOUSE_RULES
from tests.installed import GAMES
from tests.tabletop import Tabletop

DOCS = Path(__file__).parents[2] / "docs/games"
HERO = {"physique": 60, "social": 55, "mental": 55, "pv_max": 10, "psy_max": 5}


def change(table, **rules):
    return table.play("campaign.configure", {"options": {table.systems[0]: rules}})


def under_house_rules(game):
    return Tabletop(game, options={game: HOUSE_RULES[game]})


@pytest.mark.parametrize("game", HOUSE_RULES)
def test_the_laws_play_with_every_house_rule_changed(game):
    book = book_values(GAMES.system(game).options)
    assert [rule for rule in book if HOUSE_RULES[game].get(rule, book[rule]) == book[rule]] == []


@pytest.mark.parametrize("game", HOUSE_RULES)
def test_a_games_page_gives_each_house_rule_with_its_book_value_and_bounds(game):
    rows = re.findall(r"^\| `(\w+)` \| (-?\d+) \| (-?\d+) to (\d+) \|", (DOCS / f"{game}.md").read_text("utf-8"), re.M)
    options = GAMES.system(game).options.model_json_schema()["properties"]
    assert {rule: list(map(int, numbers)) for rule, *numbers in rows} == {
        rule: [each["default"], each["minimum"], each["maximum"]]
        for rule, each in options.items()
        if "x-house-rule" in each
    }


def test_the_log_tells_each_change_and_a_return_to_the_book():
    table = Tabletop("aube", options={"aube": {"fumble_from": 96}})
    assert table.entry(1)["text"].endswith("house rule: “Critical failure from” goes from 90 to 96")
    changed = change(table, critical_up_to=5, fumble_from=None, dice_per_turn=1)
    assert table.entry(changed["seq"], language="fr")["text"] == (
        "MJ règle la campagne « Test » ; règle maison : « Réussite critique jusqu’à » passe de 10 à 5 ; "
        "retour au livre : « Échec critique à partir de » passe de 96 à 90"
    )
    assert change(table, critical_up_to=5)["text"] == "MJ sets up the campaign “Test”"


def test_a_rule_applies_from_its_change_and_amendments_decide_each_roll_under_the_rule_of_its_day():
    table = Tabletop("aventures")
    test = {"character": table.create("A", HERO), "stat": "physique"}
    first, before = (table.play("aventures.test", test, dice=[face]) for face in (50, 8))
    change(table, critical_up_to=10)
    after = table.play("aventures.test", test, dice=[8])
    change(table, critical_up_to=0)
    assert [roll["result"]["critical"] for roll in (before, after)] == [False, True]

    assert table.amend("undo", first["seq"])["result"] == {"undone": [first["seq"]]}
    corrected = [table.amend("correct", roll["seq"], args={"modifier": -55})["result"] for roll in (before, after)]
    assert [(result["success"], result["critical"]) for result in corrected] == [(False, False), (True, True)]
    assert pins_of(table.export(), GAMES).count(b"\n") == table.world.seq


@pytest.mark.parametrize(
    ("game", "rules", "field"),
    [
        ("ardri", {"lowest_threshold": 12}, "lowest_threshold"),
        ("ardri", {"highest_characteristic": 3}, "highest_characteristic"),
        ("arthurian", {"starting_age": 51}, "starting_age"),
        ("arthurian", {"heroic_gifts": 5}, "remarkable_gifts"),
        ("arthurian", {"remarkable_vertus": 6}, "remarkable_vertus"),
        ("aube", {"fumble_from": 10}, "fumble_from"),
        ("aube", {"encaisser_success": 101}, "encaisser_success"),
        ("aube", {"resister_fumble": 99}, "resister_fumble"),
        ("aventures", {"critical_up_to": 96}, "critical_up_to"),
        ("aventures", {"offensive_fumble_from": 10}, "offensive_fumble_from"),
        ("aventures", {"shared_dice": 3}, "shared_dice"),
        ("aventures", {"most_gifts": 2}, "most_gifts"),
        ("aventures", {"lowest_cost": 4}, "lowest_cost"),
    ],
)
def test_rules_that_contradict_one_another_are_refused(game, rules, field):
    refused = Tabletop(game).refused("campaign.configure", {"options": {game: rules}})
    assert (refused.code, refused.field) == ("contradictory_options", f"options.{game}.{field}")


def test_a_contradiction_names_both_rules():
    refused = Tabletop("aube").refused("campaign.configure", {"options": {"aube": {"critical_up_to": 95}}})
    assert refused.detail("en") == "“Critical success up to” (95) must stay below “Critical failure from” (90)."


@pytest.mark.parametrize(
    ("game", "advice"),
    [
        ("ardri", "a characteristic is 5 to 8. By class, a domain is 0 to +3"),
        ("arthurian", "Raise 3 to Héroïque, and 4 to Remarquable"),
        ("aventures", "at least +15. A character has 1 to 2 gifts, which cost 2 to 4 PSY"),
    ],
)
def test_the_state_has_a_creation_form_only_while_house_rules_change_it(game, advice):
    table = under_house_rules(game)
    assert advice in " ".join(step["advice"]["en"] for step in table.state()["campaign"]["creation"][game]["steps"])
    change(table, **dict.fromkeys(HOUSE_RULES[game]))
    assert "creation" not in table.state()["campaign"]


def test_the_form_opens_within_the_house_budgets_and_counts_them_down():
    table = under_house_rules("aventures")
    start = table.state()["campaign"]["creation"]["aventures"]["start"]
    assert [len(start["skills"]), "name" in start["gifts"][0]] == [2, False]
    sent = {**start, "skills": [], "gifts": []}  # The form drops the rows that are left without a name.
    preview = table.preview("character.create", {"name": "A", "system": "aventures", "sheet": sent})
    assert preview["result"]["warnings"] == []
    assert [(each["left"], each["allowed"]) for each in preview["budgets"]] == [(0, 200), (0, 20), (2, 2), (2, 2)]


def test_two_hero_bonuses_may_go_to_the_gifts():
    table = under_house_rules("arthurian")
    levels = {"gifts": (5, 5, 4, 3, 3, 3, 3), "vertus": (4, 3, 3, 2, 2, 2, 2)}
    sheet = {field: dict(zip("abcdefg", each, strict=True)) for field, each in levels.items()}
    sheet |= {"role": "Fée", "age": 35, "past": [{"name": name, "level": 3} for name in "abcd"]}
    preview = table.preview("character.create", {"name": "A", "system": "arthurian", "sheet": sheet})
    assert preview["result"]["warnings"] == []
    assert [each["allowed"] for each in preview["budgets"]] == [1, 3, 3, 4, 2, 1, 2, 0, 0, 2]
    assert (preview["budgets"][-1]["label"], preview["budgets"][-1]["left"]) == ("Hero bonus", 0)


def test_a_new_number_of_shared_dice_gives_the_gm_a_move_that_sets_the_count_right():
    table = Tabletop("aventures", options={"aventures": {"adventure_dice": 1}})
    for dice, players, gms in ((6, 3, 3), (2, 0, 2)):
        change(table, shared_dice=dice)
        [move] = table.moves()
        table.play(**move["choices"][0]["command"])
        assert table.state()["systems"]["aventures"] == {"adventure_dice": players, "misadventure_dice": gms}
        assert table.moves() == []


def test_the_score_that_needs_no_grant_is_the_tables_usual_one():
    table = Tabletop("arthurian", options={"arthurian": {"gm_grants_scores": True, "usual_score": 4}})
    hero = table.create("A", {"gifts": {"combat": 3}, "vertus": {}}, by=table.join("ana"))
    action = {"character": hero, "gift": "combat"}
    table.play("arthurian.act", action | {"bonus": 4}, by="ana")
    assert table.refused("arthurian.act", action | {"bonus": 3}, by="ana").code == "gm_only"
