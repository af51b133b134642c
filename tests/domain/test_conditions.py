"""Conditions, and how their rounds count down in the turn order and in each game's own combat."""

import pytest

from greffier_domain import limits
from tests.audits import audited
from tests.games.aube.conftest import Arena

REASON = {"reason": "Hors charte"}


def put(table, character, name="Sonné", by="gm", **more):
    return table.play("condition.set", {"character": character, "name": name, **more}, by=by)


def held(table, character, by="gm"):
    conditions = table.state(by)["characters"][character].get("conditions", ())
    return {each["name"]: each.get("rounds") for each in conditions}


def verifies(table):
    return audited(table.export().read())[1].older == []


@pytest.fixture
def order(table, a, b, ogre):
    """Alix has the turn, then come Basile and the ogre."""
    table.play("turns.roll", {"characters": [a, b, ogre]}, dice=[3, 2, 1])
    table.play("turns.next")


def test_a_condition_is_set_renewed_and_cleared_whatever_its_spelling(table, a):
    before = table.world.character(a)
    assert put(table, a, by="ana", rounds=2)["text"] == "Alix gets the condition “Sonné” for 2 rounds"
    put(table, a, "À terre")
    assert table.state("eye")["characters"][a]["conditions"] == [{"name": "Sonné", "rounds": 2}, {"name": "À terre"}]
    assert put(table, a, "SONNE")["text"] == "Alix keeps the condition “Sonné” until it is cleared"
    assert held(table, a) == {"Sonné": None, "À terre": None}
    for name in ("sonne", "a terre"):
        table.play("condition.clear", {"character": a, "name": name}, by="ana")
    assert table.world.character(a) == before


@pytest.mark.parametrize(
    ("type", "args", "by", "code"),
    [
        ("condition.set", {"name": "Sonné", "rounds": 0}, "ana", "out_of_range"),
        ("condition.set", {"name": "Sonné"}, "bob", "not_your_character"),
        ("condition.clear", {"name": "Sonné"}, "ana", "unknown_name"),
    ],
)
def test_bad_input_is_refused(table, a, type, args, by, code):
    assert table.refused(type, {"character": a, **args}, by=by).code == code


def test_it_is_not_asked_of_a_player(table, a):
    asked = {"type": "condition.set", "args": {"character": a, "name": "Sonné"}}
    assert table.refused("request", {"command": asked}).code == "not_requestable"


def test_an_erased_name_goes_from_a_correction_that_renewed_it(table, a):
    first = put(table, a, "Navet")["seq"]
    table.amend("correct", put(table, a, "Béni", rounds=2)["seq"], args={"name": "navet"})
    table.play("erase", {"entry": first, **REASON})
    assert (b"navet" in table.export().read().lower(), list(held(table, a).values()), verifies(table)) == (
        False,
        [2],
        True,
    )


def test_a_character_has_only_so_many(table, a):
    for rank in range(limits.CONDITIONS):
        put(table, a, f"État {rank}")
    put(table, a, "État 0", rounds=3)
    assert table.refused("condition.set", {"character": a, "name": "Un de trop"}).code == "limit_reached"


def test_a_player_keeps_them_while_sheets_are_locked(table, a):
    table.play("campaign.configure", {"options": {"locked_sheets": True}})
    put(table, a, by="ana")
    assert held(table, a) == {"Sonné": None}


@pytest.mark.usefixtures("order")
class TestInTheTurnOrder:
    def test_rounds_go_down_as_its_own_turn_ends_and_the_log_tells_the_end(self, table, a, b):
        put(table, b, rounds=2)
        put(table, b, "À terre")
        left = []
        for _ in range(5):
            entry = table.play("turns.next")
            left.append(held(table, b).get("Sonné"))
        assert (left, held(table, b)) == ([2, 1, 1, 1, None], {"À terre": None})
        assert entry["text"] == "Basile: “Sonné” wears off; The turn goes to Ogre; round 2"
        assert verifies(table)

    def test_passing_and_giving_the_turn_away_end_it_too(self, table, a, b):
        put(table, a, rounds=5)
        table.play("turns.pass", {"character": a}, by="ana")
        for participant in (a, a, b):
            table.play("turns.give", {"participant": participant})
        assert held(table, a) == {"Sonné": 3}

    def test_stepping_back_gives_each_round_back_even_the_last(self, table, a):
        put(table, a, rounds=2)
        for _ in range(4):
            table.play("turns.next")
        left = []
        for _ in range(4):
            table.play("turns.back")
            left.append(held(table, a)["Sonné"])
        assert left == [1, 1, 1, 2]
        assert verifies(table)

    def test_stepping_back_leaves_what_was_set_or_cleared_since(self, table, a):
        put(table, a, rounds=3)
        put(table, a, "Béni", rounds=3)
        table.play("turns.next")
        put(table, a, rounds=9)
        put(table, a, "Aveugle", rounds=1)
        table.play("condition.clear", {"character": a, "name": "Béni"})
        table.play("turns.back")
        assert held(table, a) == {"Sonné": 9, "Aveugle": 1}

    def test_amendments_count_again_and_strike_out_no_turn(self, table, a, b):
        stunned = put(table, a, rounds=1)["seq"]
        first, *_ = (table.play("turns.next")["seq"] for _ in range(4))
        longer = table.amend("correct", stunned, args={"rounds": 5})
        assert (held(table, a), table.state()["turns"]["turn"]) == ({"Sonné": 3}, b)
        table.amend("undo", first)
        assert (held(table, a), table.state()["turns"]["turn"]) == ({"Sonné": 4}, a)
        table.amend("undo", longer["seq"])
        table.amend("undo", stunned)
        assert (held(table, a), table.state()["turns"]["turn"]) == ({}, a)
        assert verifies(table)

    def test_a_rerolled_order_counts_whoever_then_went_first(self, table, a, b):
        rolled = table.world.seq - 1
        put(table, a, rounds=2)
        put(table, b, rounds=2)
        table.play("turns.next")
        table.amend("reroll", rolled, dice=[2, 3, 1])
        assert (held(table, a), held(table, b)) == ({"Sonné": 2}, {"Sonné": 1})

    def test_players_see_those_of_a_hidden_character(self, table, ogre):
        put(table, ogre, rounds=1)
        assert held(table, ogre, "ana") == {"Sonné": 1}
        *_, last = (table.play("turns.next")["seq"] for _ in range(3))
        assert table.entry(last, "ana")["text"].startswith("Ogre: “Sonné” wears off")

    def test_time_stands_still_offstage_and_out_of_play(self, table, b, ogre):
        for character in (b, ogre):
            put(table, character, rounds=1)
        table.play("character.update", {"character": ogre, "offstage": True})
        retired = table.play("character.retire", {"character": b})["seq"]
        assert table.play("turns.next")["visibility"] == "public"
        assert held(table, ogre) == {"Sonné": 1}
        table.amend("undo", retired)
        assert held(table, b) == {"Sonné": 1}

    def test_a_masked_name_stays_masked_as_it_wears_off(self, table, a):
        table.play("mask", {"entry": put(table, a, "Navet", rounds=1)["seq"], **REASON})
        assert held(table, a, "bob") == {"[…]": 1}
        for type in ("turns.next", "turns.back"):
            assert "Navet" not in str(table.entry(table.play(type)["seq"], "bob"))

    def test_an_erased_name_goes_from_its_renewals_and_its_countdown_but_not_from_others(self, table, a, b):
        first = put(table, a, "Navet", by="ana", rounds=5)["seq"]
        put(table, a, "NAVET", rounds=1)
        for type in ("turns.next", "turns.back"):
            table.play(type)
        table.play("condition.clear", {"character": a, "name": "navet"})
        put(table, b, "Navet")
        table.play("erase", {"entry": first, **REASON})
        *earlier, last, _ = table.export().read().lower().splitlines()
        assert (b"navet" in b"".join(earlier), b"navet" in last, held(table, a)) == (False, True, {})
        assert verifies(table)

    def test_a_member_who_renewed_one_can_be_erased(self, table, a):
        put(table, a, rounds=5)
        put(table, a, by="ana", rounds=2)
        table.play("turns.next")
        table.play("member.erase", {"member": "ana"})
        assert (held(table, a), verifies(table)) == ({"Sonné": 1}, True)

    def test_a_member_can_be_erased_though_an_undo_made_two_of_one_name_meet(self, table, a):
        put(table, a, by="ana", rounds=1)
        ended = table.play("condition.clear", {"character": a, "name": "Sonné"})["seq"]
        put(table, a, rounds=4)
        table.amend("undo", ended)
        table.play("condition.clear", {"character": a, "name": "Sonné"})
        assert held(table, a) == {"Sonné": 1}
        table.play("member.erase", {"member": "ana"})
        assert verifies(table)

    @pytest.mark.parametrize("authors", [("ana", "gm"), ("gm", "ana")])
    @pytest.mark.parametrize("way", ["back", "undo"])
    def test_one_that_wore_off_and_was_set_again_does_not_come_back_twice(self, table, a, way, authors):
        put(table, a, by=authors[0], rounds=1)
        ended = table.play("turns.next")["seq"]
        put(table, a, "SONNE", by=authors[1], rounds=4)
        table.play("turns.back") if way == "back" else table.amend("undo", ended)
        assert table.state()["characters"][a]["conditions"] == [{"name": "Sonné", "rounds": 4}]
        table.play("turns.next")
        table.play("member.erase", {"member": "ana"})
        assert (list(held(table, a).values()), verifies(table)) == ([3], True)

    @pytest.mark.parametrize("then", ["undo", "correct"])
    def test_a_name_can_be_erased_once_its_renewal_under_another_spelling_stands_alone(self, table, a, then):
        first = put(table, a, "Navet", by="ana", rounds=3)["seq"]
        put(table, a, "NAVET", rounds=2)
        table.amend(then, first, **({"args": {"name": "Béni"}} if then == "correct" else {}))
        table.play("erase", {"entry": first, **REASON})
        assert (b"navet" in table.export().read().lower(), verifies(table)) == (False, True)

    def test_a_renewal_and_a_clearing_outlive_the_undoing_of_the_first_setting(self, table, a):
        first = put(table, a, rounds=1)["seq"]
        put(table, a, rounds=4)
        cleared = table.play("condition.clear", {"character": a, "name": "Sonné"})["seq"]
        assert table.preview("undo", {"entry": first, **REASON})["drop"] == []
        for entry in (first, cleared):
            table.amend("undo", entry)
        assert held(table, a) == {"Sonné": 4}

    def test_a_combat_beside_it_does_not_count_twice(self, table, a):
        put(table, a, rounds=3)
        table.play("aventures.start_combat")
        table.play("aventures.pass", {"character": a})
        table.play("turns.next")
        assert held(table, a) == {"Sonné": 2}


def test_a_turn_of_aventures_ends_with_its_attack_its_pass_or_else_the_round(table, a, b, ogre, sheet):
    aside = table.create("Badaud", sheet)
    everyone = (a, b, ogre, aside)
    for character in everyone:
        put(table, character, rounds=3)
    table.play("aventures.start_combat", {"bystanders": [aside]})
    for _ in range(2):
        table.play("aventures.attack", {"character": a, "opponent": ogre, "overrule": True}, dice=[90])
    table.play("aventures.pass", {"character": b})
    assert [held(table, each)["Sonné"] for each in everyone] == [2, 2, 3, 3]
    table.play("aventures.next_round")
    assert [held(table, each)["Sonné"] for each in everyone] == [2, 2, 2, 3]


def test_erasing_a_fighters_name_does_not_reorder_the_end_of_a_round(table, a, b):
    for character in (a, b):
        put(table, character, rounds=2)
    for type in ("aventures.start_combat", "aventures.next_round"):
        table.play(type)
    table.play("member.erase", {"member": "bob"})
    assert verifies(table)


def test_a_turn_of_a_duel_ends_once_its_attack_is_answered():
    arena = Arena()
    arena.start()
    put(arena, arena.a, rounds=1)
    put(arena, arena.b, rounds=2)
    arena.attack(arena.a, 30)
    assert held(arena, arena.a) == {"Sonné": 1}
    arena.defend(arena.b, "esquiver", 30)
    assert (held(arena, arena.a), held(arena, arena.b)) == ({}, {"Sonné": 2})
    arena.play("aube.give_turn", arena.args(arena.a))
    assert held(arena, arena.b) == {"Sonné": 1}
