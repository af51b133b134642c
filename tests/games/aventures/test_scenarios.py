"""Disputes and secrets at an Aventures table."""

import pytest

from tests.games.aventures.fighter import SHEET
from tests.tabletop import Tabletop


@pytest.fixture
def table():
    table = Tabletop("aventures", options={"entered_dice": True})
    table.join("ana")
    table.join("bob")
    return table


@pytest.fixture
def a(table):
    return table.create("A", SHEET, by="ana")


@pytest.fixture
def b(table):
    return table.create("B", {**SHEET, "posture": "defensive"}, by="bob")


def attack(table, character, opponent, face, **envelope):
    return table.play("aventures.attack", {"character": character, "opponent": opponent}, dice=[face], **envelope)


def test_undoing_a_gift_that_spilled_into_pv_returns_psy_pv_and_consciousness_together(table):
    mage = table.create("Mage", {**SHEET, "psy": 1, "pv": 2})
    before = table.sheet(mage)
    gift = table.play("aventures.use_gift", {"character": mage, "gift": "Éclair"})
    assert table.sheet(mage) == {**before, "psy": 0, "pv": 0, "condition": "coma"}
    assert table.amend("undo", gift["seq"])["result"] == {"undone": [gift["seq"]]}
    assert table.sheet(mage) == before


def test_undoing_a_gift_pays_in_psy_for_the_later_gift_that_it_made_spill(table, a):
    gifts = [table.play("aventures.use_gift", {"character": a, "gift": "Éclair"})["seq"] for _ in range(2)]
    table.play("aventures.test", {"character": a, "stat": "mental"})
    table.play("aventures.wound", {"character": a, "pv": 2})
    assert table.amend("undo", gifts[0])["result"] == {"undone": gifts[:1]}
    assert (table.sheet(a)["psy"], table.sheet(a)["pv"]) == (2, 8)


def test_undoing_ten_damage_on_three_pv_gives_three_pv_and_the_hit_waits_again(table, a):
    victim = table.create("V", {**SHEET, "pv": 3})
    attack(table, a, victim, 30)
    before = table.state()
    damage = table.play("aventures.damage", {"character": a, "modifier": 4}, dice=[6])
    assert damage["result"] == {"damage": 10, "absorbed": 0, "pv_lost": 10, "pv": -7, "condition": "coma"}
    table.amend("undo", damage["seq"])
    assert table.state() == before


def test_correcting_a_defended_attack_keeps_the_dice_of_both(table, a, b):
    hit = attack(table, a, b, 30)
    defence = table.play("aventures.defend", {"character": b}, dice=[80])
    table.play("aventures.damage", {"character": a}, dice=[4])
    preview = table.preview("correct", {"entry": hit["seq"], "reason": "pluie", "args": {"modifier": -20}})
    result = {"target": 40, "success": True, "critical": False, "undone": [hit["seq"]]}
    assert (preview["drop"], preview["result"]) == ([], result)
    correction = table.amend("correct", hit["seq"], args={"modifier": -20})
    assert (correction["result"], correction["dice"]) == (result, [{**hit["dice"][0], "from_seq": hit["seq"]}])
    assert table.entry(defence["seq"]) == defence
    assert table.sheet(b)["pv"] == 6


def test_correcting_a_hit_into_a_miss_shows_the_gm_what_goes_with_it(table, a, b):
    hit = attack(table, a, b, 30)["seq"]
    table.play("aventures.defend", {"character": b}, dice=[80])
    table.play("aventures.damage", {"character": a}, dice=[4])
    preview = table.preview("correct", {"entry": hit, "reason": "nuit", "args": {"modifier": -40}})
    assert (preview["drop"], preview["patch"]["characters"]) == ([hit + 1, hit + 2], {b: {"sheet": {"pv": 10}}})


def test_undoing_one_attack_of_a_round_leaves_the_other(table, a, b):
    table.play("aventures.start_combat")
    first = attack(table, a, b, 30)["seq"]
    attack(table, b, a, 30)
    table.play("aventures.damage", {"character": b}, dice=[4])
    table.play("aventures.next_round")
    assert table.amend("undo", first)["result"] == {"undone": [first]}


def test_an_attack_on_a_hidden_character_shows_the_outcome_and_none_of_its_stats(table, a):
    ogre = table.create("Ogre", {**SHEET, "pv": 2, "armour": 3}, hidden=True)
    assert table.preview("aventures.attack", {"character": a, "opponent": ogre}, by="ana")["odds"]["threshold"] == 60
    assert attack(table, a, ogre, 30, by="ana")["result"] == {"success": True, "critical": False}
    damage = table.play("aventures.damage", {"character": a}, dice=[6], by="ana")
    assert damage["result"] == {"damage": 6}
    assert damage["text"] == (
        "A — Damage (Épée): 6 → 6 damage; Ogre takes the hit; Ogre falls into a coma (dice entered by hand)"
    )


def test_a_player_defends_against_a_hidden_attacker_and_gets_plain_refusals(table, a, b):
    ogre = table.create("Ogre", SHEET, hidden=True)
    hit = attack(table, ogre, b, 30)
    assert table.entry(hit["seq"], "bob")["text"] == (
        "Ogre attacks B; Ogre — Attack, Physique: 30 → success (dice entered by hand)"
    )
    table.play("aventures.defend", {"character": b}, dice=[10], by="bob")
    assert table.refused("aventures.defend", {"character": b}, by="bob").code == "nothing_to_defend"


@pytest.mark.parametrize("face", [30, 90])
def test_nothing_that_a_player_tries_tells_whether_a_blind_attack_hit(table, a, b, face):
    attack(table, a, b, face, visibility="blind")
    assert table.refused("aventures.damage", {"character": a}, by="ana").code == "secret_attack"
    assert table.refused("aventures.defend", {"character": b}, by="bob").code == "secret_attack"
    fate = table.play("aventures.adventure_die", {"character": a}, dice=[5], by="ana")["result"]
    assert fate == {"effect": "in_extremis", "adventure_dice": 3, "misadventure_dice": 1}


def test_what_follows_a_blind_attack_is_blind(table, a, b):
    attack(table, a, b, 30, visibility="blind")
    defence = table.play("aventures.defend", {"character": b}, dice=[90])
    damage = table.play("aventures.damage", {"character": a}, dice=[3])
    assert (defence["visibility"], damage["visibility"]) == ("blind", "blind")
    assert table.state("bob")["characters"][b]["sheet"]["pv"] == 7


@pytest.mark.parametrize("args", [{"automatic": True}, {"overrule": True}, {"damage": 9}])
def test_only_the_gm_grants_overrules_or_states_damage(table, a, b, args):
    assert table.refused("aventures.attack", {"character": a, "opponent": b, **args}, by="ana").code == "gm_only"


def test_a_retired_fighter_holds_nobody_up(table, a, b):
    gone = table.create("Parti", SHEET)
    table.play("aventures.start_combat", {"initiative": [gone]})
    attack(table, gone, b, 30)
    table.play("aventures.give_initiative", {"initiative": [gone]})
    table.play("character.retire", {"character": gone})
    assert table.refused("aventures.defend", {"character": b}).code == "nothing_to_defend"
    table.play("aventures.next_round")
    assert attack(table, a, b, 30)["result"] == {"target": 60, "success": True, "critical": False}
