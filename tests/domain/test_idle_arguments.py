"""An argument that would change nothing is refused, with the cause."""

import pytest

from tests.games.aube.conftest import Arena
from tests.games.custom.skirmish import Skirmish
from tests.tabletop import Tabletop


def idle(refused):
    return refused.field if refused.code == "no_effect" else refused.code


def correction(entry, **args):
    return "correct", {"entry": entry["seq"], "reason": "Revu", "args": args}


@pytest.mark.parametrize(("name", "value"), [("modifier", 2), ("difficulty", 0), ("stat", "Guard")])
def test_a_custom_test_takes_only_what_its_formulas_name(name, value):
    table = Skirmish()
    args = {"character": table.hero, "test": "strike", "opponent": table.ogre}
    asked = {"command": {"type": "custom.test", "args": args}}
    rolled, request = table.attack("Strike", 4), table.play("request", asked)["result"]
    refusals = [
        table.refused("custom.test", args | {name: value}, by="ana"),
        table.refused(*correction(rolled, **{name: value})),
        table.refused("answer", request | {"args": {name: value}}),
        table.refused("request", {"command": {"type": "custom.test", "args": args | {name: value}}}),
    ]
    assert list(map(idle, refusals)) == [name, name, name, f"command.args.{name}"]
    assert [refusals[0].detail(language) for language in ("en", "fr")] == [
        f"{name}: this would change nothing, since no formula of “Strike” names @{name}.",
        f"{name} : cela ne changerait rien, car aucune formule de « Strike » ne contient @{name}.",
    ]


def test_a_modifier_that_is_named_counts_and_a_modifier_of_zero_asks_for_nothing():
    table = Skirmish()
    climb = table.play("custom.test", {"character": table.hero, "test": "Climb", "modifier": 2}, dice=[4])
    assert (climb["result"]["total"], table.attack("Strike", 4, modifier=0)["result"]["total"]) == (4 + 3 + 2, 4 + 3)


def test_a_correction_is_judged_by_the_rules_of_its_entrys_day():
    table = Skirmish()
    climb = table.play("custom.test", {"character": table.hero, "test": "Climb"}, dice=[4])
    game = table.state()["systems"]["custom"]["game"]
    game["tests"][-1]["roll"] = "1d20+@stat"
    table.play("custom.define", {"game": game})
    assert table.amend("correct", climb["seq"], args={"modifier": 5})["result"]["total"] == 4 + 3 + 5


@pytest.mark.parametrize(
    ("type", "args", "name", "value"),
    [
        ("aventures.test", {"stat": "social"}, "modifier", 10),
        ("ardri.act", {"domain": "nature"}, "advantages", 1),
        ("arthurian.act", {"gift": "combat"}, "bonus", 3),
        ("omnivers.act", {"substrate": "harmonie"}, "difficulty", 10),
    ],
)
def test_an_automatic_success_is_not_corrected_with_what_only_dice_would_meet(type, args, name, value):
    table = Tabletop(type.partition(".")[0])
    granted = table.play(type, {"character": table.pregens()[0], "automatic": True, **args})
    assert idle(table.refused(*correction(granted, **{name: value}))) == name
    assert table.amend("correct", granted["seq"], args={name: value, "automatic": False})["dice"] != []


def test_nor_is_one_in_a_duel():
    arena = Arena()
    arena.start()
    attack = arena.play("aube.attack", arena.args(arena.a, weapon="Sabre", automatic=True))
    defence = arena.play("aube.defend", arena.args(arena.b, defence="esquiver", automatic=True))
    assert [idle(arena.refused(*correction(each, modifier=10))) for each in (attack, defence)] == ["modifier"] * 2


@pytest.mark.parametrize("harm", [{"item": "Épée"}, {"item": "Cotte", "state": "broken"}])
def test_only_worn_armour_loses_points(table, sheet, harm):
    hero = table.create("A", {**sheet, "armour": [{"name": "Cotte", "points": 3}]})
    assert idle(table.refused("aventures.damage_gear", {"character": hero, "points": 2, **harm})) == "points"
    table.play("aventures.damage_gear", {"character": hero, "item": "Cotte", "points": 2})


def test_a_known_talent_is_not_raised_under_another_domain(table):
    hero = table.pregens("ardri")[0]
    talent = table.sheet(hero)["talents"][0]
    args = {"character": hero, "talent": talent["name"], "cost": 0}
    other = next(domain for domain in ("epee", "nature") if domain != talent["domain"])
    assert idle(table.refused("ardri.advance", args | {"domain": other})) == "domain"
    table.play("ardri.advance", args | {"domain": talent["domain"]})


def test_a_reaction_has_a_victim_only_with_a_consequence():
    table = Tabletop("omnivers")
    hero = table.pregens()[0]
    table.play("omnivers.set_track", {"track": 12})
    table.play("omnivers.provoke", {"character": hero, "substrate": "harmonie", "disposable": "style"})
    assert idle(table.refused("omnivers.narrate", {"character": hero})) == "character"


def test_a_request_for_one_character_is_not_for_whoever_answers_first_nor_answered_for_another(table, a, b):
    asked = {"command": {"type": "aventures.test", "args": {"character": a, "stat": "social"}}}
    assert idle(table.refused("request", asked | {"everyone": False})) == "everyone"
    assert idle(table.refused("answer", table.play("request", asked)["result"] | {"character": b})) == "character"
