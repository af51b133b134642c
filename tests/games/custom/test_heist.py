"""The scenes of the heist game. Mirette has Tinker 2 and Wreck 0, and resists with Body 2."""

from fractions import Fraction

import pytest

from tests.games.custom.ready import Ready, outcome
from tests.tabletop import GM


@pytest.fixture
def table():
    return Ready("heist")


@pytest.fixture
def mirette(table):
    return table.heroes[0]


def test_the_gm_sets_position_and_effect_and_the_log_shows_them(table, mirette):
    asked = table.order(mirette, "Act", "Tinker", inputs={"Position": "Dire", "Effect": "Strong"})
    assert table.refused(asked["type"], asked["args"], by="ana").code == "gm_only"
    request = table.play("request", {"command": asked})["result"]["request"]
    assert (
        table.refused("answer", {"request": request, "args": {"inputs": {"effect": "Fair"}}}, by="ana").code
        == "gm_only"
    )
    answer = table.choose("ana", "Roll", 2, 6, 3, args={"inputs": {"Push": True}})
    assert answer["text"].startswith(
        "Mirette — Act, Tinker 2, Position Dire, Effect Strong, Push: 2 (dropped), 6, 3 (dropped) → total 6"
    )


@pytest.mark.parametrize(
    ("approach", "dice", "expected"),
    [
        ("Tinker", [6, 6], "Critical"),
        ("Tinker", [1, 6], "Clean success"),
        ("Tinker", [4, 2], "Success, at a cost"),
        ("Tinker", [3, 3], "Setback"),
        ("Wreck", [6, 3], "Setback"),
        ("Wreck", [6, 6], "Clean success"),
    ],
)
def test_the_highest_die_decides_and_a_pool_of_zero_takes_the_lower_of_two(table, mirette, approach, dice, expected):
    assert outcome(table.tap(mirette, "Act", *dice, on=approach)) == expected


@pytest.mark.parametrize(
    ("approach", "extra", "in_so_many", "ways"),
    [("Wreck", 0, 36, [0, 1, 8, 27]), ("Tinker", 0, 36, [1, 10, 16, 9]), ("Tinker", 1, 216, [16, 75, 98, 27])],
)
def test_the_odds_of_a_pool_are_exact(table, mirette, approach, extra, in_so_many, ways):
    odds = table.odds("custom.test", table.order(mirette, "Act", approach, inputs={"Extra dice": extra})["args"])
    assert (list(odds.outcomes.values()), odds.is_an_estimate) == ([Fraction(each, in_so_many) for each in ways], False)


def test_a_push_costs_2_stress_and_a_helper_pays_1_of_their_own(table, mirette):
    table.tap(corbeau := table.heroes[1], "Help", opponent=mirette)
    table.tap(mirette, "Act", 1, 1, 1, 6, on="Tinker", inputs={"Push": True})
    assert (table.gauge(mirette, "Stress"), table.gauge(corbeau, "Stress"), table.conditions(mirette)) == (2, 1, {})


def test_a_consequence_is_held_until_its_resistance_roll_which_costs_6_less_the_highest_die(table, mirette):
    table.tap(mirette, "Act", 2, 3, on="Tinker")
    table.choose(GM, "Harm them")
    assert (table.gauge(mirette, "Health"), table.choices("ana")) == (6, ["Resist", "Leave it there (Health −2)"])
    table.choose("ana", "Resist", 2, 4, inputs={"With": "Body"})
    assert (table.gauge(mirette, "Stress"), table.gauge(mirette, "Health")) == (6 - 4, 6 - (2 - 1))


def test_a_consequence_that_is_not_resisted_is_suffered_in_full(table, mirette):
    assert table.refused("custom.test", {"character": mirette, "test": "Consequence"}, by="ana").code == "gm_only"
    table.tap(mirette, "Consequence", by=GM, inputs={"Severity": 3})
    table.choose("ana", "Leave it there (Health −3)")
    assert table.gauge(mirette, "Health") == 3


def test_stress_past_its_maximum_gives_a_trauma_and_empties(table, mirette):
    table.move(mirette, "Stress", 7)
    table.tap(mirette, "Act", 6, 1, 1, on="Tinker", inputs={"Push": True})
    assert (table.gauge(mirette, "Stress"), table.gauge(mirette, "Traumas")) == (9, 0)
    assert "Trusts nobody" in table.tap(mirette, "Help", 1, opponent=table.heroes[1])["text"]
    assert (table.gauge(mirette, "Stress"), table.gauge(mirette, "Traumas")) == (0, 1)


@pytest.mark.parametrize(("dice", "filled"), [([3, 1], 0), ([4, 1], 2), ([6, 6], 3)])
def test_a_success_fills_a_clock_by_its_effect(table, mirette, dice, filled):
    table.play("extra.set", {"name": "The vault", "maximum": 6, "value": 0})
    table.tap(mirette, "Act", *dice, on="Tinker", inputs={"Clock": "the vault"})
    assert table.state()["extras"] == [{"name": "The vault", "value": filled, "maximum": 6}]


def test_a_secret_clock_cannot_be_chosen(table, mirette):
    table.play("extra.set", {"name": "The traitor", "maximum": 6, "value": 0}, visibility="blind")
    refused = table.refused(
        "custom.test", table.order(mirette, "Act", "Tinker", inputs={"Clock": "The traitor"})["args"], by="ana"
    )
    assert str(refused) == "inputs.Clock: “The traitor” is not among the options."


def test_any_player_changes_the_crews_sheet(table, mirette):
    assert (
        table.refused("custom.test", table.order(mirette, "See a healer")["args"], by="ana").code == "no_shared_sheet"
    )
    crew, threat = table.add("The Chimney Sweeps"), table.add("The night watch")
    table.tap(crew, "Change a gauge", on="Heat", by="bob", change=3)
    table.play("character.edit", {"character": crew, "patch": {"stats": {"Rank": 2}}}, by="cy")
    table.tap(crew, "Lie low", by="cy")
    table.tap(mirette, "See a healer")
    assert (table.gauge(crew, "Heat"), table.gauge(crew, "Coin"), table.sheet(crew)["stats"]["Rank"]) == (1, 0, 2)
    assert table.refused("custom.test", table.order(mirette, "See a healer")["args"], by="ana").code == "cannot_pay"
    assert table.refused("custom.test", {"character": threat, "test": "Fortune"}, by="ana").code == "not_your_character"
    assert (
        table.refused(
            "custom.test", {"character": crew, "test": "Fortune"}, by=table.join("eye", "spectator")
        ).refusal.kind
        == "forbidden"
    )


def test_the_crew_is_the_only_one_in_sight_and_no_player_changes_its_kind(table, mirette):
    crew, rivals = (table.create(name, {"kind": "Crew"}) for name in ("Sweeps", "Rivals"))
    assert table.refused("character.edit", {"character": crew, "patch": {"kind": "Rogue"}}, by="ana").code == "gm_only"
    healer = {"character": mirette, "test": "See a healer"}
    assert table.refused("custom.test", healer, by="ana").code == "no_shared_sheet"
    table.play("character.update", {"character": rivals, "hidden": True})
    table.play("custom.test", healer, by="ana")
    assert (table.gauge(crew, "Coin"), table.gauge(rivals, "Coin")) == (1, 2)
