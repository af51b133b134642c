"""The scenes of the horror game. Odile has Noticing 60, Dexterity 70, Luck 50, Sanity 65 and (60+55)/10 = 11 HP."""

from fractions import Fraction

import icepool
import pytest

from tests.audits import audited
from tests.games.custom.ready import Ready, outcome
from tests.tabletop import GM


@pytest.fixture
def table():
    return Ready("horror")


@pytest.fixture
def odile(table):
    return table.heroes[0]


def skill(table, character, name):
    item = table.item(character, "Skills", name)
    return item["stats"]["Value"], item["flags"]["Ticked"]


def test_characteristics_are_rolled_at_creation_and_dodge_starts_at_half_of_dexterity(table):
    given = dict.fromkeys(
        ("Strength", "Constitution", "Willpower", "Appearance", "Intelligence", "Education", "Luck"), 50
    )
    args = {"name": "Léon", "system": "custom", "sheet": {"stats": given}}
    # Size is (4+5+6)×5 = 75, and Dexterity (6+4+3)×5 = 65.
    leon = table.play("character.create", args, by="ana", dice=[4, 5, 6, 4, 3])["result"]["character"]
    sheet = table.sheet(leon)
    assert (sheet["stats"]["Size"], sheet["stats"]["Dexterity"], sheet["gauges"]) == (75, 65, {"HP": 12, "Sanity": 50})
    assert (len(sheet["lists"]["Skills"]), skill(table, leon, "Dodge")) == (45, (32, False))
    table.play("character.edit", {"character": leon, "patch": {"stats": {"Dexterity": 90}}})
    assert skill(table, leon, "Dodge") == (32, False)


@pytest.mark.parametrize(
    ("face", "expected"),
    [(1, "Critical success"), (12, "Extreme success"), (13, "Hard success"), (30, "Hard success"), (31, "Success"),
     (60, "Success"), (61, "Failure"), (99, "Failure"), (100, "Fumble")],
)  # fmt: skip
def test_a_skill_of_60_has_its_levels_of_success(table, odile, face, expected):
    assert outcome(table.tap(odile, "Check", face, on="Noticing")) == expected


@pytest.mark.parametrize(
    ("bonus", "dice", "total"),
    [(1, [74, 2], 24), (1, [24, 7], 24), (-1, [24, 7], 74), (1, [74, 10], 4), (1, [70, 10], 70), (2, [74, 5, 3], 34)],
)
def test_a_bonus_die_adds_a_tens_die_and_keeps_the_better(table, odile, bonus, dice, total):
    assert table.tap(odile, "Check", *dice, on="Noticing", inputs={"Bonus dice": bonus})["result"]["total"] == total


@pytest.mark.parametrize("bonus", [0, 1, -2])
def test_the_odds_with_bonus_dice_are_those_of_the_real_dice(table, odile, bonus):
    def best(units, *tens):
        return (min if bonus > 0 else max)((10 * (each % 10) + units % 10) or 100 for each in tens)

    result = icepool.map(best, *[icepool.d10] * (2 + abs(bonus)))
    odds = table.odds("custom.test", table.order(odile, "Check", "Noticing", inputs={"Bonus dice": bonus})["args"])
    assert (odds.success, odds.is_an_estimate) == (result.probability("<=", 60), False)
    assert odds.outcomes["Hard success"] == result.probability("<=", 30) - result.probability("<=", 12)


def test_64_against_60_becomes_a_success_for_4_luck(table, odile):
    assert outcome(table.tap(odile, "Check", 64, on="Noticing")) == "Failure"
    assert table.choices("ana") == ["Spend luck (Luck −4)", "Push"]
    assert outcome(table.choose("ana", "Spend luck (Luck −4)")) == "Success"
    assert (table.sheet(odile)["stats"]["Luck"], skill(table, odile, "Noticing"), table.choices("ana")) == (
        46,
        (60, True),
        [],
    )


def test_luck_that_falls_short_is_not_offered(table, odile):
    table.play("character.edit", {"character": odile, "patch": {"stats": {"Luck": 3}}})
    table.tap(odile, "Check", 64, on="Noticing")
    assert table.choices("ana") == ["Push"]


def test_a_roll_is_pushed_once_and_a_second_failure_asks_the_gm(table, odile):
    table.tap(odile, "Check", 64, on="Noticing")
    assert outcome(table.choose("ana", "Push", 62)) == "Failure"
    assert (table.choices("ana"), table.choices(GM)) == ([], ["Consequence", "Waive it"])
    assert (
        table.refused("custom.follow", {"character": odile, "choice": "Consequence"}, by="ana").code == "no_follow_up"
    )
    told = table.choose(GM, "Consequence", note="The lamp goes out")["text"]
    assert told.startswith("For Odile Verne, the GM chooses: Consequence — The lamp goes out")


def test_an_offer_on_which_nothing_waits_goes_with_the_next_action(table, odile):
    table.tap(odile, "Check", 64, on="Noticing")
    table.tap(odile, "Check", 10, on="Strength")
    assert table.choices("ana") == []


@pytest.mark.parametrize(
    ("blow", "answer", "dice", "left"),
    [
        # The zealot has Brawl 45, a knife of 1d4+1 and 10 HP. Odile has Dodge 35 and Brawl 25.
        (40, "Dodge it", [35], (11, 10)),
        (20, "Dodge it", [35, 3], (7, 10)),
        (40, "Fight back", [25, 3], (7, 10)),
        (40, "Fight back", [12, 2], (11, 8)),
        (40, "Take the blow", [1], (9, 10)),
        (80, "Seize the opening", [25, 3], (11, 7)),
    ],
)
def test_a_blow_asks_its_target_and_the_better_level_of_success_wins(table, odile, blow, answer, dice, left):
    zealot = table.add("Hooded zealot", hidden=True)
    table.tap(zealot, "Strike", blow, on="Curved knife", opponent=odile)
    assert table.gauge(odile, "HP") == 11
    table.choose("ana", answer, *dice)
    assert (table.gauge(odile, "HP"), table.gauge(zealot, "HP")) == left


def test_a_revolver_uses_a_bullet_and_an_empty_one_refuses(table, odile):
    zealot = table.add("Hooded zealot")
    table.play(
        "character.edit",
        {"character": odile, "patch": {"lists": {"Firearms": {"Revolver": {"stats": {"Bullets": 1}}}}}},
    )
    table.tap(odile, "Shoot", 45, 4, on="Revolver", opponent=zealot)
    assert (table.item(odile, "Firearms", "Revolver")["stats"]["Bullets"], table.gauge(zealot, "HP")) == (0, 6)
    refused = table.refused("custom.test", table.order(odile, "Shoot", "Revolver", opponent=zealot)["args"], by="ana")
    assert str(refused) == "Revolver, Bullets: this takes 1, with 0 left."
    table.tap(odile, "Reload", on="Revolver")
    assert table.item(odile, "Firearms", "Revolver")["stats"]["Bullets"] == 6


def test_a_missed_shot_deals_its_damage_once_luck_is_spent(table, odile):
    zealot = table.add("Hooded zealot")
    table.tap(odile, "Shoot", 50, on="Revolver", opponent=zealot)
    table.choose("ana", "Spend luck (Luck −5)", 7)
    assert table.gauge(zealot, "HP") == 3


@pytest.mark.parametrize(("loss", "conditions"), [(5, {}), (6, {"Major wound": None})])
def test_losing_half_of_ones_hit_points_at_once_is_a_major_wound(table, odile, loss, conditions):
    table.move(odile, "HP", -loss)
    assert (table.conditions(odile), table.choices("ana")) == (conditions, ["Stay conscious"] * len(conditions))


def test_a_failed_roll_after_a_major_wound_knocks_out_and_an_undo_takes_it_all_back(table, odile):
    before, wound = table.state(), table.move(odile, "HP", -6)["seq"]
    table.choose("ana", "Stay conscious", 61)
    assert table.conditions(odile) == {"Major wound": None, "Unconscious": None}
    assert table.amend("undo", wound)["result"]["undone"] == [wound, wound + 1]
    assert (table.state(), table.moves("ana")) == (before, [])
    assert audited(table.export().read())


def test_everyone_is_asked_for_one_sanity_roll_and_a_loss_of_5_draws_a_bout(table):
    button = next(each for each in table.layout("table:custom")["parts"][0]["parts"] if each["label"] == "Sanity roll")
    table.play(
        "request", {"command": button["command"] | {"args": button["command"]["args"] | {"characters": table.heroes}}}
    )
    table.choose("ana", "Roll", 65)
    table.choose("bob", "Roll", 71, 4)
    bout = table.choose("cy", "Roll", 51, 5, 2, 7)
    assert "Runs, by the nearest way out" in bout["text"]
    assert [table.gauge(each, "Sanity") for each in table.heroes] == [65 - 1, 70 - 4, 50 - 5]
    assert [table.conditions(each) for each in table.heroes] == [{}, {}, {"Bout of terror": 7}]
    assert table.entry(table.world.seq)["text"] == "Sanity roll, as a group: 1 out of 3"


def test_between_sessions_each_ticked_skill_is_rolled_and_rises_on_a_failure(table, odile):
    for name in ("Noticing", "Research"):
        table.tap(odile, "Check", 20, on=name)
    table.tap(odile, "Check", 90, on="Stealth")
    table.tap(odile, "Between sessions", 61, 7, 65)
    assert [skill(table, odile, name) for name in ("Noticing", "Research", "Stealth")] == [
        (67, False),
        (65, False),
        (40, False),
    ]


def test_a_sanity_roll_has_the_odds_of_the_gauge(table, odile):
    assert table.odds("custom.test", {"character": odile, "test": "Sanity roll"}).success == Fraction(65, 100)
