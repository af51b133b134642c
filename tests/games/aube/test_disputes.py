import pytest


def faces(entry):
    return [die["face"] for die in entry["dice"]]


def test_undoing_ten_damage_on_three_pv_gives_back_three_and_reopens_the_duel(arena):
    weak = arena.fighter("C", {"pv": 3})
    arena.start(arena.a, weak)
    arena.attack(arena.a, 50)
    before = arena.state()
    fatal = arena.defend(weak, "encaisser", 70)
    assert fatal["result"] == {"outcome": "failure", "damage": 10}
    assert [(event["type"], event["on"]) for event in fatal["events"]] == [
        ("DefenceRolled", f"character:{weak}"),
        ("DuelExchangeResolved", f"duel:{arena.duel}"),
        ("PvLost", f"character:{weak}"),
        ("DuelEnded", f"duel:{arena.duel}"),
    ]
    assert (arena.sheet(weak)["pv"], arena.state()["duels"]) == (0, {})

    arena.amend("undo", fatal["seq"])
    assert arena.state() == before
    assert (arena.sheet(weak)["pv"], arena.waiting()) == (3, ("open", weak, "defence"))


def test_undoing_an_attack_takes_the_later_turns_of_its_duel_and_no_other(arena):
    arena.start()
    own, seqs = arena.duel, [arena.attack(character, 70)["seq"] for character in (arena.a, arena.b, arena.a)]
    other = arena.fighter("C")
    arena.start(other, arena.fighter("D"))
    arena.attack(other, 5)
    assert arena.amend("undo", seqs[0])["result"] == {"undone": seqs}
    arena.duel = own
    assert arena.waiting() == ("open", arena.a, "attack")


def test_correcting_the_modifier_of_a_defended_attack_keeps_both_dice(arena):
    arena.start()
    attack, defence = arena.attack(arena.a, 45), arena.defend(arena.b, "encaisser", 30)
    before = arena.state()
    corrected = arena.amend("correct", attack["seq"], args={"modifier": -10})
    assert (faces(corrected), corrected["rolls"][0]["threshold"]) == ([45], "50")
    assert (faces(arena.entry(defence["seq"])), arena.entry(defence["seq"])["status"]) == ([30], "standing")
    assert arena.state() == before


def test_a_correction_that_makes_the_attack_miss_first_shows_that_the_defence_goes(arena):
    arena.start()
    attack, defence = arena.attack(arena.a, 45), arena.defend(arena.b, "encaisser", 30)
    args = {"entry": attack["seq"], "reason": "cover", "args": {"modifier": -20}}
    preview = arena.preview("correct", args)
    assert preview["drop"] == [defence["seq"]]
    assert preview["patch"]["characters"] == {arena.b: {"sheet": {"pv": 30}}}
    assert arena.refused("correct", args).code == "dependants"


def test_correcting_the_weapon_carries_the_defence_over_with_its_die(arena):
    armed = arena.fighter("C", {"weapons": [{"name": "Sabre", "damage": 10}, {"name": "Dague", "damage": 4}]})
    arena.start(armed, arena.b)
    attack = arena.attack(armed, 45)
    arena.defend(arena.b, "encaisser", 30)
    corrected = arena.amend("correct", attack["seq"], args={"weapon": "Dague"})
    assert [(faces(step), step["result"]["damage"]) for step in corrected["carried"]] == [([30], 2)]
    assert arena.sheet(arena.b)["pv"] == 28


def test_a_hit_that_is_rerolled_to_a_miss_loses_its_defence_and_keeps_the_later_turns(arena):
    arena.start()
    attack, defence = arena.attack(arena.a, 45)["seq"], arena.defend(arena.b, "encaisser", 70)["seq"]
    arena.attack(arena.b, 45)
    arena.defend(arena.a, "encaisser", 30)
    reroll = arena.amend("reroll", attack, dice=[70])
    assert reroll["result"]["undone"] == [attack, defence]
    assert (arena.sheet(arena.a)["pv"], arena.sheet(arena.b)["pv"]) == (25, 30)
    assert arena.waiting() == ("open", arena.a, "attack")

    later = arena.attack(arena.a, 70)["seq"]
    arena.amend("undo", reroll["seq"])
    assert (arena.entry(later)["status"], arena.sheet(arena.b)["pv"]) == ("standing", 20)


def test_a_miss_that_is_rerolled_to_a_hit_brings_the_duel_back_to_its_defence(arena):
    arena.start()
    miss, *later = (arena.attack(character, 70)["seq"] for character in (arena.a, arena.b, arena.a))
    assert arena.preview("reroll", {"entry": miss, "reason": "x"})["may_drop"] == later
    assert arena.amend("reroll", miss, dice=[45])["result"]["undone"] == [miss, *later]
    assert arena.waiting() == ("open", arena.b, "defence")


def test_a_die_that_a_correction_left_unused_serves_again_when_it_is_corrected_back(arena):
    sheet = {"weapons": [{"name": "Sabre", "damage": "1d6"}, {"name": "Dague", "damage": 2}]}
    arena.start(armed := arena.fighter("C", sheet), arena.b)
    attack = arena.attack(armed, 45)["seq"]
    arena.defend(arena.b, "encaisser", 70, 5)
    for weapon, pv in (("Dague", 28), ("Sabre", 25)):
        attack = arena.amend("correct", attack, args={"weapon": weapon})["seq"]
        assert arena.sheet(arena.b)["pv"] == pv


@pytest.mark.parametrize("penalty", ["lost_defence", "lost_duel"])
def test_a_penalty_for_a_late_defence_goes_when_the_attack_turns_out_to_miss(arena, penalty):
    arena.start()
    attack = arena.attack(arena.a, 45)["seq"]
    late = arena.play("aube.time_out", arena.args(arena.b, penalty=penalty))["seq"]
    assert arena.amend("correct", attack, args={"modifier": -30})["result"]["undone"] == [attack, late]
    assert arena.waiting() == ("open", arena.b, "attack")
