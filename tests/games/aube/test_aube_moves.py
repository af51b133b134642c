import pytest

from tests.games.offers import offers, tap

ACTIONS = ["Sabre", "Éclair (1 PF)", "Item", "Pass"]


@pytest.mark.parametrize("challenger_rank", [0, 1])
def test_a_challenge_names_its_challenger_and_tells_both_who_would_start(arena, challenger_rank):
    pair = [arena.b, arena.a] if challenger_rank else [arena.a, arena.b]
    entry = arena.play("aube.start_duel", {"characters": pair, "first": arena.a}, by="ana")
    assert entry["text"] == "A challenges B to a duel, with A to start"
    assert offers(arena, "bob") == [("A challenges B to a duel; A would start", ["Accept the challenge", "Decline"])]
    tap(arena, "bob", "Accept the challenge")
    assert [offers(arena, by) for by in ("ana", "bob")] == [[("A to attack B", ACTIONS)], []]


def test_an_extra_die_brings_two_defences_in_one_turn(arena):
    arena.start()
    arena.play("aube.give_turn", arena.args(arena.a, action_dice=2))
    for label, defences in (("Sabre", ["Encaisser", "Esquiver"]), ("Éclair (1 PF)", ["Résister"])):
        tap(arena, "ana", label, 30)
        assert [offers(arena, by) for by in ("ana", "bob")] == [[], [("A hits B: which defence?", defences)]]
        tap(arena, "bob", defences[-1], 30)
    assert offers(arena, "bob") == [("B to attack A", ACTIONS)]


def test_using_an_object_takes_the_action_die_and_a_power_needs_its_pf(arena):
    arena.play("character.edit", {"character": arena.b, "patch": {"pf": 0}})
    arena.start()
    assert tap(arena, "ana", "Item", item="Grappin")["text"] == "A uses an item: Grappin; B’s turn (1 action die)"
    assert offers(arena, "bob") == [("B to attack A", ["Sabre", "Item", "Pass"])]


def test_ending_a_duel_over_a_pending_hit_is_told_first_and_logged(arena):
    arena.start()
    arena.attack(arena.a, 30)
    assert arena.preview("aube.forfeit", arena.args(arena.b), by="bob")["notices"] == [
        "Beware: A’s blow comes to nothing."
    ]
    entry = arena.play("aube.forfeit", arena.args(arena.b), by="bob")
    assert entry["result"] == {
        "cut_short": [{"code": "blow_undealt", "system": "aube", "values": {"attacker": arena.a}}]
    }
