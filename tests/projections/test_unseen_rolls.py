"""A player can neither use nor find out a roll that they may not see."""

import pytest

PRIVATE, BLIND = {"visibility": "private"}, {"visibility": "blind"}
LEAVING_ANA_OUT = [BLIND, PRIVATE, {**PRIVATE, "to": ["bob"]}]


def three_hits(table, hero, **envelope):
    table.play("ardri.act", {"character": hero, "characteristic": "force", "advantages": 9}, dice=[1, 2, 4], **envelope)


def adventure_die(table, hero, face, **envelope):
    table.play("aventures.adventure_die", {"character": hero}, dice=[face], **envelope)


@pytest.mark.parametrize("envelope", LEAVING_ANA_OUT)
def test_no_hit_is_banked_from_a_roll_that_its_player_did_not_see(table, envelope):
    hero = table.pregens("ardri", owner="ana")[0]
    three_hits(table, hero, **envelope)
    bank = {"type": "ardri.bank", "args": {"character": hero}}
    refusals = [table.refused(**bank, by="ana"), table.refused(**bank), table.refused("request", {"command": bank})]
    assert [refused.code for refused in refusals] == ["nothing_to_bank"] * 3
    assert (table.moves("ana"), table.moves()) == ([], [])


def test_a_player_who_saw_a_private_roll_banks_from_it(table):
    hero = table.pregens("ardri", owner="ana")[0]
    three_hits(table, hero, **PRIVATE, to=["ana"])
    assert table.play("ardri.bank", {"character": hero}, by="ana")["result"] == {"value": 1}


def test_taking_a_character_over_gives_no_hold_on_its_secret_rolls(table, sheet, b):
    hero, fighter = table.pregens("ardri", offered=True)[0], table.create("Garde", sheet, offered=True)
    three_hits(table, hero, **PRIVATE)
    adventure_die(table, fighter, 3, **PRIVATE)
    for character in (hero, fighter):
        table.play("character.claim", {"character": character}, by="ana")
    posture = {"character": fighter, "opponent": b, "posture": "focus"}
    assert table.refused("ardri.bank", {"character": hero}, by="ana").code == "nothing_to_bank"
    assert table.refused("aventures.set_posture", posture, by="ana").code == "no_posture_die"


@pytest.mark.parametrize("face", [1, 3])
def test_a_public_posture_die_is_still_there_whatever_a_secret_one_showed(table, sheet, b, face):
    fighter = table.create("Garde", sheet, offered=True)
    adventure_die(table, fighter, 3)
    adventure_die(table, fighter, face, **PRIVATE)
    table.play("character.claim", {"character": fighter}, by="ana")
    table.play("aventures.set_posture", {"character": fighter, "opponent": b, "posture": "focus"}, by="ana")
    assert table.sheet(b)["posture"] == "focus"


def test_an_open_request_to_bank_does_not_reach_a_later_secret_roll(table):
    hero = table.pregens("ardri", owner="ana")[0]
    three_hits(table, hero)
    request = table.play("request", {"command": {"type": "ardri.bank", "args": {"character": hero}}})["result"]
    three_hits(table, hero, **PRIVATE)
    assert table.refused("answer", request, by="ana").code == "nothing_to_bank"


@pytest.mark.parametrize("envelope", LEAVING_ANA_OUT)
def test_an_unseen_adventure_die_gives_no_change_of_posture_and_takes_none_away(table, a, b, envelope):
    posture = {"character": a, "opponent": b, "posture": "focus"}
    adventure_die(table, a, 3, **envelope)
    assert table.refused("aventures.set_posture", posture, by="ana").code == "no_posture_die"
    table.play("aventures.misadventure_die", {"character": b}, dice=[1])
    adventure_die(table, a, 3)
    table.play("aventures.misadventure_die", {"character": b}, dice=[1])
    adventure_die(table, a, 4, **envelope)
    table.play("aventures.set_posture", posture, by="ana")
    assert table.sheet(b)["posture"] == "focus"


@pytest.mark.parametrize("face", [1, 3, 5])
@pytest.mark.parametrize("is_parried", [False, True])
def test_a_secret_die_makes_the_roll_in_its_reach_secret_whatever_it_shows(table, a, b, face, is_parried):
    table.play("aventures.attack", {"character": a, "opponent": b}, dice=[30])
    if is_parried:
        table.play("aventures.defend", {"character": b, "overrule": True}, dice=[90])
    adventure_die(table, b if is_parried else a, face, **BLIND)
    assert table.refused("aventures.damage", {"character": a}, by="ana").code == "secret_attack"


@pytest.mark.parametrize("face", [30, 90])
def test_which_attack_a_player_meets_does_not_hang_on_one_that_they_cannot_see(table, a, b, ogre, face):
    table.play("aventures.attack", {"character": b, "opponent": a}, dice=[30], **PRIVATE, to=["ana"])
    table.play("aventures.attack", {"character": ogre, "opponent": a}, dice=[face], **BLIND)
    assert table.play("aventures.take_hit", {"character": a}, by="ana")["text"] == "Alix does not defend"
    assert table.refused("aventures.take_hit", {"character": a}, by="ana").code == "secret_attack"
