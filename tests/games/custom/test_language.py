"""The mechanisms that the ready games' scenes leave out, and the rules that are refused."""

from fractions import Fraction

import pytest
from icepool import d6

from tests.audits import audited
from tests.tabletop import GM, Tabletop

BASE = {"title": "Mist", "stats": [{"name": "Might", "default": -3}], "gauges": [{"name": "HP", "max": 20}]}
HURT = {"gauge": "HP", "lose": 1}


def game_with(*tests, **more):
    return BASE | {"tests": list(tests)} | more


def playing(*tests, **more):
    table = Tabletop("custom", options={"entered_dice": True})
    table.play("custom.define", {"game": game_with(*tests, **more)})
    table.ada = table.create("Ada", {"gauges": {"HP": 10}}, by=table.join("ana"))
    return table


def do(table, test, *dice, by="ana", args=None, **envelope):
    return table.play(
        "custom.test", {"character": table.ada, "test": test, **(args or {})}, by=by, dice=list(dice), **envelope
    )


def follow(table, choice, *dice, by="ana"):
    return table.play("custom.follow", {"character": table.ada, "choice": choice}, by=by, dice=list(dice))


def hp(table):
    return table.sheet(table.ada)["gauges"]["HP"]


def choices(table, by):
    return [choice["label"] for move in table.moves(by) for choice in move["choices"]]


@pytest.mark.parametrize(("way", "face", "left"), [("lose", 1, 10), ("lose", 8, 5), ("gain", 1, 10), ("gain", 8, 15)])
def test_a_loss_never_heals_and_a_gain_never_hurts(way, face, left):
    table = playing({"name": "Blow", "effects": [{"gauge": "HP", way: "1d8+@might"}]})
    do(table, "Blow", face)
    assert hp(table) == left


def test_named_dice_are_rolled_once_and_read_in_every_way():
    readings = {"Sum": "@pool", "Top": "@pool.highest", "Low": "@pool.lowest", "Sixes": "@pool.count.6"}
    readings["Second"] = "@pool.face.2"
    roll = {
        "name": "Pool",
        "dice": [{"name": "Pool", "roll": "4d6"}],
        "outcomes": [{"name": "Poor", "when": "@pool < 9"}, {"name": "Fair", "when": "@pool < 18"}, {"name": "Fine"}],
        "effects": [{"stat": name, "set": formula} for name, formula in readings.items()],
    }
    table = playing(roll, stats=[{"name": name} for name in readings])
    entry = do(table, "Pool", 6, 3, 2, 6)
    assert (entry["result"]["outcome"], len(entry["dice"])) == ("Fair", 4)
    assert table.sheet(table.ada)["stats"] == {"Sum": 17, "Top": 6, "Low": 2, "Sixes": 2, "Second": 3}


def test_the_dice_of_a_roll_are_its_first_handful():
    outcomes = [{"name": "Natural", "when": "@dice = 20"}, {"name": "Plain"}]
    table = playing({"name": "Blessed", "roll": "1d20+1d4", "outcomes": outcomes})
    assert [do(table, "Blessed", *dice)["result"]["outcome"] for dice in ((20, 1), (16, 4))] == ["Natural", "Plain"]


def pool(**offer):
    offers = [{"name": "Again", "reroll": ["total"], **offer}]
    outcomes = [{"name": "Won", "when": "@total >= 15", "success": True}, {"name": "Lost", "effects": [HURT]}]
    return {"name": "Pool", "roll": "4d6", "outcomes": outcomes, "offers": offers}


@pytest.mark.parametrize(
    ("offer", "again", "total"),
    [({}, [2, 2, 2, 2], 8), ({"keep": "@face >= 5"}, [4, 4, 4], 17), ({"most": 2}, [6, 6], 20)],
)
def test_a_reroll_takes_only_the_dice_that_it_says(offer, again, total):
    table = playing(pool(**offer))
    do(table, "Pool", 5, 1, 3, 2)
    assert hp(table) == 10
    assert follow(table, "Again", *again)["result"]["total"] == total
    assert (hp(table), choices(table, "ana")) == (10 - (total < 15), [])


STEPS = {
    "kinds": [{"name": "Hero"}, {"name": "Extra"}],
    "stats": [{"name": "Agility", "type": "dice", "default": "d4", "section": "Traits"}],
    "lists": [
        {"name": "Skills", "stats": [{"name": "Die", "type": "dice", "default": "d8"}], "items": [{"name": "Riding"}]}
    ],
    "gauges": [{"name": "Wounds", "max": 2, "rises": True, "vital": True}],
}
TRAIT = {
    "name": "Trait",
    "inputs": [{"name": "Trait", "type": "choice", "among": ["Traits", "Skills"]}],
    "dice": [{"name": "Own", "roll": "@trait.exploding"}, {"name": "Wild", "roll": "d6!", "when": "@hero = 1"}],
    "roll": "max(@own, @wild)-@wounds",
    "outcomes": [
        {"name": "Disaster", "when": "@own = 1 and @wild = 1"},
        {"name": "Success", "when": "@total >= 4", "success": True},
        {"name": "Failure"},
    ],
    "offers": [{"name": "Again", "reroll": ["total"]}],
}


@pytest.fixture
def stepped():
    table = Tabletop("custom", options={"entered_dice": True})
    table.play("custom.define", {"game": game_with(TRAIT, **STEPS)})
    table.ada = table.create("Ada", {}, by=table.join("ana"))
    return table


def test_a_chosen_trait_may_be_a_die_and_the_whole_roll_is_rerolled_with_it(stepped):
    first = do(stepped, "Trait", 4, 4, 1, 2, args={"inputs": {"Trait": "Agility"}})
    assert ([die["sides"] for die in first["dice"]], first["result"]["total"]) == ([4, 4, 4, 6], 9)
    assert follow(stepped, "Again", 1, 1)["result"]["outcome"] == "Disaster"


def test_a_formula_can_ask_for_the_kind_of_sheet_and_exploding_odds_are_counted(stepped):
    def odds(character):
        return stepped.odds("custom.test", {"character": character, "test": "Trait", "inputs": {"Trait": "Riding"}})

    hero, extra = odds(stepped.ada), odds(stepped.create("Guard", {"kind": "Extra"}))
    assert (hero.is_an_estimate, extra.is_an_estimate) == (False, False)
    found = [hero.success, hero.outcomes["Disaster"], extra.success]
    assert found == pytest.approx([1 - 3 / 8 * 3 / 6, 1 / 48, 5 / 8], abs=1e-6)


def test_a_gauge_that_rises_starts_empty_and_puts_down_when_full(stepped):
    def wounded():
        stepped.play("custom.gauge", {"character": stepped.ada, "gauge": "Wounds", "change": 1})
        return stepped.state()["characters"][stepped.ada].get("down", False)

    assert (stepped.sheet(stepped.ada)["gauges"], wounded(), wounded()) == ({"Wounds": 0}, False, True)


def test_an_offer_that_can_be_taken_again_goes_once_its_cost_cannot_be_paid():
    table = playing(
        pool(again=True, cost=[{"gauge": "Luck", "lose": 1}]), gauges=[*BASE["gauges"], {"name": "Luck", "max": 2}]
    )
    do(table, "Pool", 1, 1, 1, 1)
    follow(table, "Again", 1, 1, 1, 1)
    assert (choices(table, "ana"), hp(table)) == (["Again (Luck −1)", "Leave it there (HP −1)"], 10)
    follow(table, "Again", 1, 1, 1, 1)
    assert (choices(table, "ana"), hp(table)) == ([], 9)


@pytest.mark.parametrize(("hidden", "told"), [(False, "Take it (HP −7)"), (True, "Take it")])
def test_a_hidden_attacker_veils_only_what_comes_from_its_sheet(hidden, told):
    soak = {"name": "Soak", "inputs": [{"name": "Blow", "hidden": True}], "roll": "1d6+@might+@modifier"}
    soak["outcomes"] = [{"name": "Soaked", "when": "@total >= @blow", "success": True}, {"name": "Hurt"}]
    offers = [
        {"name": "Soak", "by": "opponent", "run": "Soak", "given": {"Blow": "@might"}},
        {"name": "Take it", "by": "opponent", "effects": [{"gauge": "HP", "lose": "@might", "on": "opponent"}]},
    ]
    table = playing(soak, {"name": "Blow", "offers": offers})
    ogre = table.create("Ogre", {"stats": {"Might": 7}}, hidden=hidden)
    table.play("custom.test", {"character": ogre, "test": "Blow", "opponent": table.ada})
    assert choices(table, "ana") == ["Soak", told]
    assert "total 2, Hurt" in follow(table, "Soak", 5)["text"]


@pytest.fixture
def lucky():
    """A blow that can be rerolled for Luck, and whose damage has dice of its own."""
    blow = {"name": "Blow", "roll": "1d6", "outcomes": [{"name": "Hit", "effects": [HURT | {"lose": "1d4"}]}]}
    blow["offers"] = [{"name": "Again", "reroll": ["total"], "cost": [{"gauge": "Luck", "lose": 1}]}]
    table = playing(blow, gauges=[*BASE["gauges"], {"name": "Luck", "max": 1}])
    table.luck = lambda change: table.play("custom.gauge", {"character": table.ada, "gauge": "Luck", "change": change})
    return table


def test_later_damage_stands_when_an_undo_gives_back_the_means_to_reroll(lucky):
    spent = lucky.luck(-1)["seq"]
    do(lucky, "Blow", 5, 3)
    assert lucky.amend("undo", spent)["result"]["undone"] == [spent]
    assert (hp(lucky), choices(lucky, "ana"), bool(audited(lucky.export().read()))) == (7, [], True)


def test_later_damage_stands_when_an_undo_takes_away_a_reroll_that_was_declined(lucky):
    lucky.luck(-1)
    regained = lucky.luck(1)["seq"]
    do(lucky, "Blow", 5)
    follow(lucky, None, 3)
    assert lucky.amend("undo", regained)["result"]["undone"] == [regained]
    assert (hp(lucky), choices(lucky, "ana"), bool(audited(lucky.export().read()))) == (7, [], True)


def test_dice_that_an_effect_gives_for_a_number_are_rolled_once():
    outcomes = [{"name": "Wounded", "when": "@blow >= 4", "effects": [HURT | {"lose": "@blow/4"}]}, {"name": "Unhurt"}]
    take = {"name": "Take it", "inputs": [{"name": "Blow", "hidden": True}], "outcomes": outcomes}
    table = playing(take, {"name": "Fall", "effects": [{"run": "Take it", "given": {"Blow": "2d6"}}]})
    assert (len(do(table, "Fall", 6, 3)["dice"]), hp(table)) == (2, 10 - 9 // 4)


@pytest.mark.parametrize(
    ("inputs", "code"),
    [({"Side wind": 0}, "gm_only"), ({"side_wind": 0}, "gm_only"), ({"difficulte": 1}, "unknown_name")],
)
def test_an_answer_cannot_change_what_the_gm_asked_for_under_another_spelling(inputs, code):
    outcomes = [{"name": "Hit", "when": "@total >= @difficulty"}, {"name": "Miss"}]
    table = playing({"name": "Shot", "inputs": [{"name": "Side wind"}], "roll": "1d6-@side_wind", "outcomes": outcomes})
    args = {"character": table.ada, "test": "Shot", "difficulty": 6, "inputs": {"Side wind": 3}}
    request = table.play("request", {"command": {"type": "custom.test", "args": args}})["result"]["request"]
    assert table.refused("answer", {"request": request, "args": {"inputs": inputs}}, by="ana").code == code


def test_a_held_roll_keeps_its_outcome_when_its_action_is_renamed_and_gains_another():
    table = playing(pool())
    do(table, "Pool", 1, 1, 1, 1)
    changed = pool() | {"name": "Handful", "was": "Pool"}
    changed["outcomes"].insert(0, {"name": "Triumph", "when": "@total = 24", "success": True})
    table.play("custom.define", {"game": game_with(changed)})
    assert (follow(table, None)["result"]["outcome"], hp(table)) == ("Lost", 9)


def test_a_groups_tally_says_that_rolls_may_still_be_revised():
    table = playing(pool())
    entry = table.play("custom.group", {"test": "Pool", "characters": [table.ada]}, dice=[1, 1, 1, 1])
    assert "0 out of 1, as first rolled" in entry["text"]


def test_a_player_learns_nothing_of_the_follow_up_to_a_blind_roll():
    table = playing(pool())
    do(table, "Pool", 1, 1, 1, 1, by=GM, visibility="blind")
    assert (choices(table, "ana"), "Again" in choices(table, GM)) == ([], True)
    assert table.refused("custom.follow", {"character": table.ada, "choice": "Again"}, by="ana").code == "no_follow_up"


def test_an_undo_takes_the_follow_up_and_all_that_came_of_it():
    table = playing(pool())
    first = do(table, "Pool", 1, 1, 1, 1)["seq"]
    second = follow(table, "Again", 1, 1, 1, 2)["seq"]
    assert (hp(table), sorted(table.amend("undo", first)["result"]["undone"]), hp(table)) == (9, [first, second], 10)


def test_only_staff_set_an_input_that_is_the_gms():
    table = playing(
        {"name": "Fall", "inputs": [{"name": "Height", "gm": True}], "effects": [HURT | {"lose": "@height"}]}
    )
    args = {"character": table.ada, "test": "Fall", "inputs": {"height": 3}}
    assert table.refused("custom.test", args, by="ana").field == "inputs.Height"
    table.play("custom.test", args)
    assert hp(table) == 7


def test_a_form_asks_for_each_input_with_its_bounds_and_options():
    stance = {"name": "Stance", "type": "choice", "options": [{"name": "High"}, {"name": "Low"}]}
    effects = [HURT | {"lose": "@stance+@effort"}]
    table = playing({"name": "Guard", "inputs": [stance, {"name": "Effort", "min": 1, "max": 3}], "effects": effects})
    args = {"character": table.ada, "test": "Guard"}
    for inputs, code in (
        ({"Effort": 4}, "out_of_range"),
        ({"Stance": "Mid"}, "unknown_name"),
        ({"X": 1}, "unknown_name"),
    ):
        assert table.refused("custom.test", args | {"inputs": inputs}).code == code
    do(table, "Guard", args={"inputs": {"stance": "low", "effort": 3}})
    assert hp(table) == 10 - 2 - 3


@pytest.mark.parametrize(("size", "is_an_estimate"), [(4, False), (40, True)])
def test_odds_are_exact_or_say_that_they_are_an_estimate(size, is_an_estimate):
    outcomes = [
        {"name": "Won", "when": "@p.count.6 > @p.count.1 and @p >= @p.face.1", "success": True},
        {"name": "Lost"},
    ]
    table = playing({"name": "Pool", "dice": [{"name": "P", "roll": f"{size}d6"}], "outcomes": outcomes})
    odds = table.odds("custom.test", {"character": table.ada, "test": "Pool"})
    lead = size @ d6.map(lambda face: (face == 6) - (face == 1))
    exact = Fraction(lead.quantity(">", 0), lead.denominator())
    assert odds.is_an_estimate == is_an_estimate
    assert abs(odds.success - exact) <= (0.05 if is_an_estimate else 0)
    assert (
        "estimate" in table.preview("custom.test", {"character": table.ada, "test": "Pool"})["odds"]
    ) == is_an_estimate


def chain(length):
    return [
        {"name": f"A{rank}", "effects": [{"run": f"A{rank + 1}"} if rank < length else HURT]}
        for rank in range(length + 1)
    ]


FAN = [{"name": f"F{rank}", "effects": [{"run": f"F{rank + 1}"} if rank < 4 else HURT] * 8} for rank in range(5)]
ECHO = {"name": "Echo", "on": "loss", "gauge": "HP", "effects": [HURT]}
SEESAW = [
    {"name": "Mend", "on": "loss", "gauge": "HP", "effects": [{"gauge": "HP", "gain": 1}]},
    {"name": "Rot", "on": "gain", "gauge": "HP", "effects": [HURT]},
]


@pytest.mark.parametrize(
    ("game", "code", "field", "told"),
    [
        (game_with(triggers=[ECHO]), "trigger_loop", "triggers.0", "Echo → Echo"),
        (game_with(triggers=SEESAW), "trigger_loop", "triggers.0", "Mend → Rot → Mend"),
        (game_with({"name": "A", "effects": [{"run": "A"}]}), "trigger_loop", "tests.0", "A → A"),
        (game_with(*chain(13)), "runaway_rules", "tests.0", "more than 12"),
        (game_with(*FAN), "runaway_rules", "tests.0", "The limit is"),
        (game_with({"name": "A", "like": "A"}), "formula_cycle", "tests.0.like", "A"),
        (game_with({"name": "A", "effects": [{"run": "B"}]}), "unknown_name", "tests.0.effects.0.run", "B"),
        (game_with({"name": "A", "effects": [{"table": "Loot"}]}), "unknown_name", "tests.0.effects.0.table", "Loot"),
        (
            game_with({"name": "A", "cost": [{"gauge": "Mana", "lose": 1}]}),
            "unknown_name",
            "tests.0.cost.0.gauge",
            "Mana",
        ),
    ],
)
def test_rules_that_cannot_be_played_are_refused_with_their_place(game, code, field, told):
    refused = Tabletop("custom").refused("custom.define", {"game": game})
    assert (refused.code, refused.field, told in str(refused)) == (code, f"game.{field}", True)


def test_a_trigger_that_sets_its_own_gauge_is_no_loop():
    table = playing(
        {"name": "Fall", "effects": [HURT | {"lose": 10}]},
        triggers=[{"name": "Rise", "on": "threshold", "when": "@hp <= 0", "effects": [{"gauge": "HP", "set": 1}]}],
    )
    do(table, "Fall")
    assert hp(table) == 1
