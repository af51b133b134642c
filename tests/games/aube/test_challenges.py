import pytest

from greffier_domain.table import Table
from greffier_games.aube import opening


def test_a_player_challenges_and_initiative_is_rolled_when_the_other_accepts(arena):
    challenge = arena.play("aube.start_duel", {"characters": [arena.b, arena.a]}, by="ana")
    arena.duel = challenge["result"]["duel"]
    assert (challenge["text"], challenge["dice"]) == ("A challenges B to a duel", [])
    assert arena.waiting() == ("challenged", arena.b, "acceptance")

    accepted = arena.play("aube.accept", arena.args(arena.b), by="bob", dice=[20, 80])
    assert accepted["result"] == {"duel": arena.duel, "first": arena.a}
    assert arena.waiting() == ("open", arena.a, "attack")


def test_only_the_challenged_player_can_let_the_duel_begin(arena):
    arena.start(by="ana")
    pair = {"characters": [arena.a, arena.b]}
    refusals = [
        arena.refused("aube.accept", arena.args(arena.a), by="ana"),
        arena.refused("aube.accept", arena.args(arena.b), by="ana"),
        arena.refused("aube.attack", arena.args(arena.a, weapon="Sabre"), by="ana"),
        arena.refused("aube.start_duel", pair, by="bob"),
        arena.refused("aube.start_duel", pair, by=arena.join("eve")),
    ]
    assert [refusal.code for refusal in refusals] == [
        "own_challenge",
        "not_your_character",
        "duel_not_accepted",
        "already_challenged",
        "not_your_character",
    ]


@pytest.mark.parametrize(
    ("by", "side", "text"), [("bob", "b", "B declines the challenge"), ("ana", "a", "A withdraws the challenge")]
)
def test_either_side_may_drop_a_challenge(arena, by, side, text):
    arena.start(by="ana")
    assert arena.play("aube.decline", arena.args(getattr(arena, side)), by=by)["text"] == text
    assert arena.state()["duels"] == {}


def test_a_challenge_ties_nobody_down_until_it_is_accepted(arena):
    arena.start(by="ana")
    accepting = arena.args(arena.b)
    arena.start(arena.a, arena.fighter("C"))
    assert arena.refused("aube.accept", accepting, by="bob").code == "already_in_a_duel"


def test_a_duel_that_the_gm_asks_a_player_to_start_is_a_challenge(arena):
    asked = {"type": "aube.start_duel", "args": {"characters": [arena.a, arena.b]}}
    request = arena.play("request", {"command": asked})["result"]
    arena.duel = arena.play("answer", request, by="ana")["result"]["duel"]
    assert arena.waiting() == ("challenged", arena.b, "acceptance")


def test_only_the_gm_sets_a_modifier_but_a_player_answers_with_it(arena):
    arena.start()
    args = arena.args(arena.a, weapon="Sabre", modifier=20)
    assert arena.refused("aube.attack", args, by="ana").code == "gm_only"
    request = arena.play("request", {"command": {"type": "aube.attack", "args": args}})["result"]
    assert arena.play("answer", request, by="ana", dice=[80])["result"] == {"outcome": "success"}


def test_open_duels_are_limited_and_an_ended_one_makes_room(arena, monkeypatch):
    monkeypatch.setattr(opening, "OPEN_DUELS", 1)
    others = {"characters": [arena.fighter("C"), arena.fighter("D")]}
    arena.start()
    assert arena.refused("aube.start_duel", others).code == "limit_reached"
    arena.play("aube.forfeit", arena.args(arena.a))
    second = arena.play("aube.start_duel", others)["result"]["duel"]
    assert list(arena.state()["duels"]) == [second]


def test_an_exchange_reads_only_its_duel_and_its_two_fighters(arena, monkeypatch):
    arena.start(arena.fighter("C"), arena.fighter("D"))
    arena.start()
    read, get = set(), Table.get
    monkeypatch.setattr(Table, "get", lambda table, key: read.add(key) or get(table, key))
    arena.attack(arena.a, 50)
    arena.defend(arena.b, "encaisser", 50)
    assert {key for key in read if ":" in key} == {f"duel:{arena.duel}", f"character:{arena.a}", f"character:{arena.b}"}
