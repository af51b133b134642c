"""Against a hidden character, players read all that comes from their own sheet, and nothing from the other."""

import pytest

from tests.games.aube.conftest import Arena
from tests.games.custom.skirmish import Skirmish

BY_HAND = " (dice entered by hand)"


@pytest.mark.parametrize(
    ("test", "dice", "total", "told"),
    [
        (
            "Strike",
            [15, 5],
            18,
            "Brienne — Strike, facing Ogre: 15 → total 18, Hit; Ogre — HP: 5 → -8; Ogre: HP -8",
        ),
        ("Strike", [4], 7, "Brienne — Strike, facing Ogre: 4 → total 7, Miss"),
        ("Shove", [15], 18, "Brienne — Shove, facing Ogre: 15 → total 18, Hit; Ogre: HP -3"),
        ("Feint", [15, 2], None, "Brienne — Feint, facing Ogre: 15 → Hit; Ogre — HP: 2; Ogre: HP, amount hidden"),
        (
            "Drain",
            [15, 2],
            18,
            "Brienne — Drain, facing Ogre: 15 → total 18, Hit; Ogre — HP: 2; Ogre: HP, amount hidden",
        ),
    ],
)
def test_a_custom_test_tells_each_number_that_the_monsters_sheet_has_no_part_in(test, dice, total, told):
    """The Ogre has 5 HP left, which a blow of 8 must not tell."""
    entry = Skirmish().attack(test, *dice)
    assert (entry["text"], entry["result"].get("total")) == (told + BY_HAND, total)
    assert [event for event in entry["events"] if "change" in event["data"] or "opponent.guard" in str(event)] == []


def test_the_gm_reads_what_the_monster_really_lost():
    table = Skirmish()
    assert table.entry(table.attack("Strike", 15, 5)["seq"])["effects"] == ["Ogre: HP -5"]


def test_a_correction_and_a_reroll_are_told_as_the_roll_was():
    table = Skirmish()
    corrected = table.amend("correct", table.attack("Strike", 4)["seq"], args={"test": "Shove"})["seq"]
    rerolled = table.amend("reroll", corrected, dice=[12])["seq"]
    told = table.entry(rerolled, "ana")
    assert (told["result"]["total"], told["effects"][1:]) == (15, ["Ogre: HP -3"])


def test_a_hidden_monster_tells_whom_it_attacks_and_none_of_its_numbers():
    table = Skirmish()
    args = {"character": table.ogre, "test": "Strike", "opponent": table.hero}
    told = table.entry(table.play("custom.test", args, dice=[15, 5])["seq"], "ana")
    assert (told["text"], told["result"]) == (
        f"Ogre — Strike, facing Brienne: 15 → Hit; Brienne — HP: 5; Brienne: HP -12{BY_HAND}",
        {"outcome": "Hit", "success": True},
    )


def test_between_two_hidden_characters_no_amount_is_told():
    table = Skirmish()
    table.play("character.update", {"character": table.hero, "hidden": True})
    assert (
        table.attack("Shove", 15)["text"] == f"Brienne — Shove, facing Ogre: 15 → Hit; Ogre: HP, amount hidden{BY_HAND}"
    )


def test_aventures_tells_the_weapon_the_threshold_and_the_damage(table, a, ogre):
    args = {"character": a, "opponent": ogre, "weapon": "Épée"}
    attack = table.entry(table.play("aventures.attack", args, dice=[30])["seq"], "ana")
    damage = table.entry(table.play("aventures.damage", {"character": a}, dice=[4])["seq"], "ana")
    assert (attack["command"]["args"], attack["text"], damage["text"]) == (
        args,
        f"Alix attacks Ogre; Alix — Attack (Épée), Physique: 30 against 60 → success{BY_HAND}",
        f"Alix — Damage (Épée): 4 → 4 damage; Ogre takes the hit{BY_HAND}",
    )


def test_ardri_tells_the_talent_and_not_the_threshold_which_holds_the_adversarys_nd(table):
    hero, foe = table.pregens("ardri", owner="ana")[:2]
    table.play("character.update", {"character": foe, "hidden": True, "owner": None})
    talent = table.sheet(hero)["talents"][0]
    args = {"character": hero, "domain": talent["domain"], "talent": talent["name"], "adversary": foe}
    told = table.play("ardri.act", args, by="ana")
    [roll] = told["rolls"]
    assert (told["command"]["args"], f"+ {talent['name']}, facing" in roll["test"], roll["threshold"]) == (
        args,
        True,
        "",
    )


def test_aube_tells_the_weapon_the_threshold_and_the_damage():
    arena = Arena()
    foe = arena.fighter("Ogre", hidden=True)
    arena.start(arena.a, foe)
    attack = arena.attack(arena.a, 30, by="ana")
    defence = arena.entry(arena.defend(foe, "encaisser", 80)["seq"], "ana")
    assert (attack["command"]["args"]["weapon"], attack["rolls"][0]["threshold"]) == ("Sabre", "60")
    assert (defence["rolls"][0]["threshold"], defence["effects"][0]) == ("", "10 damage to Ogre")


def test_an_extra_of_a_hidden_character_is_all_its_own(table, ogre):
    table.play("extra.set", {"character": ogre, "name": "Rage", "maximum": 9})
    seq = table.play("extra.change", {"character": ogre, "name": "Rage", "amount": "-1d4"}, dice=[3])["seq"]
    assert table.entry(seq, "ana")["text"] == f"Ogre — change: 3; Ogre — adjustment{BY_HAND}"


def test_players_cannot_tell_a_hidden_characters_new_extra_from_one_that_it_had(table, ogre):
    seqs = [table.play("extra.set", {"character": ogre, "name": "Rage", "value": value})["seq"] for value in (1, 2)]
    new, known = ({part: table.entry(seq, "ana")[part] for part in ("events", "text")} for seq in seqs)
    assert new == known


def test_a_test_shows_its_gauge_before_and_after_only_to_those_who_see_the_sheet():
    table = Skirmish()
    seq = table.attack("Shove", 15)["seq"]
    assert table.entry(seq, "gm")["parts"][-1]["rows"] == [{"subject": "Ogre", "label": "HP", "from": "5", "to": "2"}]
    told = table.entry(seq, "ana")
    assert told["parts"][-1]["rows"] == [{"subject": "Ogre", "label": "HP", "to": "−3"}]
    assert "values" not in told["result"]
