"""An amendment is decided in its target's place, and changes as little as it can. Values are worked out on paper."""

import pytest

from greffier_domain import limits
from tests.audits import audited
from tests.tabletop import Tabletop


def play(table, type, character, *dice, **args):
    return table.play(type, {"character": character, **args}, dice=list(dice) or None)["seq"]


def attack(table, character, opponent, face):
    return play(table, "aventures.attack", character, face, opponent=opponent)


def preview(table, type, seq, **more):
    return table.preview(type, {"entry": seq, "reason": "x", **more})


def combat(table):
    return table.state()["scene"]["systems"]["aventures"]["combat"]


def test_a_reroll_reads_the_sheet_of_its_day(table, sheet):
    hero = table.create("Alix", {**sheet, "mental": 45})
    roll = play(table, "aventures.test", hero, 50, stat="mental")
    play(table, "character.edit", hero, patch={"mental": 20})
    result = table.amend("reroll", roll, dice=[40])["result"]
    assert result == {"target": 45, "success": True, "critical": False, "undone": [roll]}


def test_rerolling_a_miss_of_round_1_leaves_the_attack_of_round_2(table, a, b):
    table.play("aventures.start_combat")
    miss = attack(table, a, b, 90)
    table.play("aventures.next_round")
    table.amend("reroll", miss, dice=[80])
    assert (combat(table)["round"], combat(table)["attacked"]) == (2, [])


def test_a_hit_that_the_next_round_had_already_cut_short_is_announced_before_and_after(table, a, b):
    table.play("aventures.start_combat")
    miss = attack(table, a, b, 90)
    table.play("aventures.next_round")
    [notice] = preview(table, "reroll", miss)["notices"]
    loss = notice.removeprefix("Depending on the new dice: ").removesuffix(".")
    assert loss == "Alix’s attack on Basile comes to nothing"
    assert loss in table.entry(table.amend("reroll", miss, dice=[10])["seq"], "bob")["effects"]


def test_damage_is_rerolled_after_the_round_has_ended(table, a, b):
    table.play("aventures.start_combat")
    attack(table, a, b, 30)
    damage = play(table, "aventures.damage", a, 6)
    table.play("aventures.next_round")
    table.amend("reroll", damage, dice=[2])
    assert (table.sheet(b)["pv"], combat(table)["round"]) == (8, 2)


def test_a_rerolled_attack_that_still_hits_keeps_its_damage(table, a, b):
    hit = attack(table, a, b, 30)
    damage = play(table, "aventures.damage", a, 4)
    assert preview(table, "reroll", hit)["may_drop"] == [damage]
    assert (table.amend("reroll", hit, dice=[50])["result"]["undone"], table.sheet(b)["pv"]) == ([hit], 6)


@pytest.mark.parametrize("face", [1, 6])
def test_a_later_heal_is_worked_out_again_from_the_new_damage(table, a, sheet, face):
    hero = table.create("Basile", {**sheet, "pv_max": 12})
    attack(table, a, hero, 30)
    damage = play(table, "aventures.damage", a, 3)
    play(table, "aventures.heal", hero, pv=10)
    table.amend("reroll", damage, dice=[face])
    assert table.sheet(hero)["pv"] == 12


def test_undoing_the_hit_that_caused_a_coma_keeps_the_heal_and_the_next_hit(table, a, sheet):
    hero = table.create("Basile", {**sheet, "pv": 1})
    first = attack(table, a, hero, 30)
    play(table, "aventures.damage", a, 3)
    play(table, "aventures.heal", hero, pv=4)
    attack(table, a, hero, 30)
    play(table, "aventures.damage", a, 1)
    assert (table.amend("undo", first)["result"], table.sheet(hero)["pv"]) == ({"undone": [first, first + 1]}, 4)


def test_a_defence_is_never_carried_over_to_another_attack(table, a, b, sheet):
    play(table, "aventures.set_posture", b, posture="defensive")
    attack(table, table.create("Cyd", sheet), b, 30)
    second = attack(table, a, b, 30)
    parry = play(table, "aventures.defend", b, 10)
    assert table.amend("undo", second)["result"] == {"undone": [second, parry]}


@pytest.mark.parametrize("opening", ["scene.start", "aventures.start_combat", "aventures.next_round"])
def test_an_attack_outlives_the_scene_the_combat_or_the_round_that_it_was_made_in(table, a, b, opening):
    if opening == "aventures.next_round":
        table.play("aventures.start_combat")
    opened = table.play(opening, {"title": "Le pont"} if opening == "scene.start" else {})["seq"]
    attack(table, a, b, 30)
    play(table, "aventures.damage", a, 4)
    assert (table.amend("undo", opened)["result"], table.sheet(b)["pv"]) == ({"undone": [opened]}, 6)


def test_the_gm_strikes_out_by_choice_an_entry_that_would_stand(table, a, b):
    first, second, _ = (play(table, "aventures.wound", each, pv=2) for each in (a, b, b))
    entry = table.play("undo", {"entry": first, "reason": "x", "drop": [second]})
    assert (entry["result"], table.sheet(a)["pv"], table.sheet(b)["pv"]) == ({"undone": [first, second]}, 10, 8)


@pytest.mark.parametrize("face", [10, 90])
def test_an_entry_that_the_gm_lists_goes_whatever_the_new_dice(table, a, b, face):
    hit = attack(table, a, b, 30)
    damage = play(table, "aventures.damage", a, 4)
    entry = table.play("reroll", {"entry": hit, "reason": "x", "drop": [damage]}, dice=[face])
    assert (entry["result"]["undone"], table.sheet(b)["pv"]) == ([hit, damage], 10)


def test_an_entry_that_no_new_die_could_save_must_be_agreed_before_any_is_drawn(table, a, b):
    hit = play(table, "aventures.attack", a, opponent=b, automatic=True)
    damage = play(table, "aventures.damage", a, 4)
    args = {"entry": hit, "reason": "x", "args": {"automatic": False, "damage": "2d6"}}
    assert table.refused("correct", args).values == {"drop": [damage]}


def test_a_moderator_cannot_strike_out_the_games_definition_by_choice():
    table = Tabletop("custom")
    note = table.play("note", {"text": "Ce soir"})["seq"]
    define = table.journal.games.system("custom").demo[0]
    rules = table.play(define.type, define.args)["seq"]
    args = {"entry": note, "reason": "x", "drop": [rules]}
    assert table.refused("undo", args, by=table.join("mod", "moderator")).code == "gm_only"


def test_a_reroll_that_names_a_character_now_offstage_is_blind_and_its_preview_says_so(table, a, b):
    hit = attack(table, a, b, 30)
    play(table, "aventures.damage", a, 4)
    play(table, "character.update", b, offstage=True)
    assert preview(table, "reroll", hit)["seen_by"]["visibility"] == "blind"
    assert table.amend("reroll", hit, dice=[20])["visibility"] == "blind"


def test_a_roll_is_rerolled_however_many_entries_its_dice_bear_on(table, a, sheet, monkeypatch):
    giant = table.create("Géant", {**sheet, "pv_max": 100})
    attack(table, a, giant, 30)
    damage = play(table, "aventures.damage", a, 4)
    wounds = [play(table, "aventures.wound", giant, pv=1) for _ in range(10)]
    assert "may_drop" not in preview(table, "reroll", damage)
    monkeypatch.setattr(limits, "FORECAST_DECISIONS", 12)
    found = preview(table, "reroll", damage)
    assert (found["sampled"], found["drop"], found["may_drop"]) == (True, [], wounds[3:])
    table.amend("reroll", damage, dice=[1])
    assert table.sheet(giant)["pv"] == 89
    assert audited(table.export().read())[1].older == []


def test_rerolling_the_turn_order_keeps_the_round_whoever_ended_each_turn(table, a, b, ogre):
    rolled = table.play("turns.roll", {"characters": [a, b, ogre]}, dice=[15, 10, 5])["seq"]
    table.play("turns.next")
    for _ in range(2):
        table.play("turns.pass", {"character": a}, by="ana")
        table.play("turns.pass", {"character": b}, by="bob")
        table.play("turns.next")
    assert table.amend("reroll", rolled, dice=[10, 15, 5])["result"] == {"undone": [rolled]}
    assert (table.state()["turns"]["round"], table.state()["turns"]["turn"]) == (3, b)


def test_a_posture_and_its_damage_stand_when_an_earlier_miss_becomes_a_hit(table, a, b):
    table.play("aventures.start_combat")
    miss = attack(table, a, b, 90)
    play(table, "aventures.set_posture", b, posture="offensive")
    attack(table, b, a, 30)
    play(table, "aventures.damage", b)
    table.play("aventures.next_round")
    assert (table.amend("reroll", miss, dice=[20])["result"]["undone"], table.sheet(a)["pv"]) == ([miss], 10 - 6)


def test_correcting_a_roll_back_draws_no_die_that_it_once_had(table):
    seq = first = table.play("roll", {"notation": "3d20"}, dice=[1, 4, 4])["seq"]
    for notation in ("1d20", "2d20", "1d20", "3d20"):
        seq = (entry := table.amend("correct", seq, args={"notation": notation}))["seq"]
    assert [(die["face"], die["from_seq"]) for die in entry["dice"]] == [(1, first), (4, first), (4, first)]
    assert audited(table.export().read())[1].older == []


def test_a_correction_says_so_when_its_new_target_came_later(table, a, b, sheet):
    hit = attack(table, a, b, 30)
    args = {"entry": hit, "reason": "x", "args": {"opponent": table.create("Cyd", sheet)}}
    assert str(table.refused("correct", args)) == "Cyd was not in play at the time."


def test_a_roll_is_again_said_to_be_rerolled_when_the_undo_of_that_is_undone(table):
    roll = table.play("roll", {"notation": "d6"})["seq"]
    latest = table.amend("reroll", roll)["seq"]
    fate = table.entry(roll)["undone_by"]
    for _ in range(4):
        latest = table.amend("undo", latest)["seq"]
    assert table.entry(roll)["undone_by"] == fate
