"""The turn order that any game gets."""

import pytest

from greffier_domain import limits
from greffier_kit import LAWS, Playtest
from greffier_kit.table_aids import aid_moves
from tests.installed import GAMES


def order(table, by="gm"):
    """Names with their values, whose turn it is, and the round."""
    state = table.state(by)
    if (turns := state.get("turns")) is None:
        return None
    names = {each["id"]: each.get("name") or state["characters"][each["id"]]["name"] for each in turns["participants"]}
    listed = [(names[each["id"]], each.get("value")) for each in turns["participants"]]
    return listed, names.get(turns.get("turn")), turns.get("round")


def names(table):
    return [name for name, _ in order(table)[0]]


def turn(table, by="gm"):
    return order(table, by)[1:]


@pytest.fixture
def fight(table, a, b, ogre):
    """Basile, then Ogre, then Alix. It is Basile's turn."""
    table.play("turns.roll", {"characters": [a, b, ogre]}, dice=[3, 17, 9])
    table.play("turns.next")
    return table


def test_each_rolls_with_its_own_numbers_and_the_notation_outlasts_the_scene(table, a, b):
    for character, value in ((a, 5), (b, 1)):
        table.play("extra.set", {"character": character, "name": "Dex", "value": value})
    table.play("turns.roll", {"characters": [b, a], "notation": "1d6+@dex"}, dice=[4, 2])
    assert order(table, "eye") == ([("Alix", 7), ("Basile", 5)], None, None)
    assert table.play("scene.start", {"title": "Le gué"})["text"].endswith("The turn order ends")
    assert order(table) is None
    table.play("turns.roll", {"characters": [a, b], "lowest_first": True}, dice=[1, 1])
    assert order(table)[0] == [("Basile", 2), ("Alix", 6)]
    assert [table.state(by).get("turn_notation") for by in ("gm", "ana")] == ["1d6+@dex", None]


@pytest.mark.parametrize(
    ("secrecy", "visibility"),
    [({}, "blind"), ({}, "private"), ({"hidden": True}, "public"), ({"offstage": True}, "public")],
)
def test_a_secret_notation_does_not_become_that_of_the_next_roll(table, a, sheet, secrecy, visibility):
    table.play("turns.roll", {"characters": [a], "notation": "1d6"})
    rival = table.create("Mordred", sheet, **secrecy)
    table.play("turns.roll", {"characters": [rival], "notation": "1d20+7"}, visibility=visibility)
    assert table.state()["turn_notation"] == "1d6"
    rolled = table.play("turns.roll", {"characters": [a]}, dice=[4])
    assert rolled["text"] == "Alix — Turn order (1d6): 4 → total 4 (dice entered by hand)"


def test_a_notation_that_players_read_is_remembered_though_a_hidden_character_rolls_it_too(table, a, sheet):
    table.play("turns.roll", {"characters": [table.create("Mordred", sheet, hidden=True), a], "notation": "2d8"})
    assert table.state()["turn_notation"] == "2d8"


def test_stepping_counts_rounds_both_ways(fight):
    seen = []
    for type in ("next", "next", "next", "back", "back", "back"):
        fight.play(f"turns.{type}")
        seen.append(turn(fight))
    assert seen == [("Ogre", 1), ("Alix", 1), ("Basile", 2), ("Alix", 1), ("Ogre", 1), ("Basile", 1)]
    assert fight.refused("turns.back").code == "no_earlier_turn"


def test_arranging_the_order_leaves_the_turn_where_it_is(fight, a, b):
    fire = fight.play("turns.add", {"name": "Incendie", "value": "2d6"}, dice=[6, 6])["result"]["participant"]
    fight.play("turns.add", {"name": "Renforts"})
    assert names(fight) == ["Basile", "Incendie", "Ogre", "Alix", "Renforts"]
    fight.play("turns.set", {"participant": a, "value": 20})
    fight.play("turns.move", {"participant": b})
    assert names(fight) == ["Incendie", "Ogre", "Alix", "Renforts", "Basile"]
    fight.play("turns.sort")
    assert (names(fight), turn(fight)) == (["Alix", "Basile", "Incendie", "Ogre", "Renforts"], ("Basile", 1))
    assert fight.play("turns.give", {"participant": fire}, language="fr")["text"] == "À Incendie de jouer ; round 1"


def test_removing_whoever_has_the_turn_hands_it_on_and_an_empty_order_is_over(fight, a, b, ogre):
    fight.play("turns.give", {"participant": a})
    fight.play("turns.remove", {"participant": a})
    assert turn(fight) == ("Basile", 2)
    for character in (b, ogre):
        fight.play("turns.remove", {"participant": character})
    assert fight.refused("turns.end").code == "no_turn_order"


def test_a_player_gets_a_move_and_ends_only_their_own_turn(fight, a, b):
    (move,) = fight.moves("bob")
    assert (move["prompt"], move["optional"], fight.moves("ana")) == ("Round 1: it is Basile’s turn", True, [])
    assert fight.refused("turns.pass", {"character": a}, by="ana").code == "not_your_turn"
    assert fight.refused("turns.pass", {"character": b}, by="ana").code == "not_your_character"
    fight.play(**move["choices"][0]["command"], by="bob")
    assert (turn(fight), fight.moves("bob")) == (("Ogre", 1), [])
    assert fight.refused("turns.next", {"participant": b}).code == "turn_has_passed"


def test_a_retired_character_leaves_the_order_and_an_undo_brings_it_back(fight, b):
    before, retiring = order(fight), fight.play("character.retire", {"character": b})
    assert order(fight) == ([("Ogre", 9), ("Alix", 3)], "Ogre", 1)
    fight.amend("undo", retiring["seq"])
    assert order(fight) == before


def test_a_turn_that_came_from_a_retired_character_stays_when_the_order_changes(fight, b, ogre):
    fight.play("character.retire", {"character": b})
    fight.play("turns.move", {"participant": ogre})
    assert order(fight) == ([("Alix", 3), ("Ogre", 9)], "Ogre", 1)


def test_an_undo_tells_how_the_order_moves_without_a_hidden_value(fight, a):
    moving = fight.play("turns.remove", {"participant": a})
    fight.play("turns.next")
    undo = fight.entry(fight.amend("undo", moving["seq"])["seq"], "ana")
    assert [moved["text"] for moved in undo["moved"]] == ["Alix — Turn order: — → 3"]


def test_players_get_no_value_that_is_hidden_or_was_rolled_in_secret(fight, a, ogre):
    entry = fight.play("turns.roll", {"characters": [ogre], "notation": "1d20+@physique"}, dice=[9])
    fight.play("turns.set", {"participant": a, "value": "1d20"}, dice=[2], visibility="blind")
    assert order(fight, "ana")[0] == [("Ogre", None), ("Basile", 17), ("Alix", None)]
    seen = fight.entry(entry["seq"], "ana")
    assert (seen["text"], "physique" in str(seen)) == ("Ogre — Turn order: 9 (dice entered by hand)", False)


def test_an_offstage_character_is_unseen_and_passed_over_until_it_comes_on(fight, sheet):
    before = order(fight, "ana")
    spy = fight.play("character.create", {"name": "Espion", "system": "aventures", "sheet": sheet, "offstage": True})
    spy = spy["result"]["character"]
    assert fight.play("turns.add", {"character": spy, "value": 12})["visibility"] == "blind"
    assert (order(fight, "ana"), fight.refused("turns.give", {"participant": spy}).code) == (before, "offstage")
    assert (fight.play("turns.next")["visibility"], turn(fight, "ana")) == ("public", ("Ogre", 1))
    fight.play("character.update", {"character": spy, "offstage": False})
    fight.play("turns.back")
    assert turn(fight, "ana") == ("Espion", 1)


def test_a_roll_that_cannot_be_made_for_all_is_refused_before_any_die(table, a, b, ogre, sheet):
    table.play("extra.set", {"character": a, "name": "Dex"})
    refused = table.refused("turns.roll", {"characters": [a, b], "notation": "1d6+@dex"}, dice=[])
    assert refused.detail("en").startswith("notation: for Basile, “@dex”")
    assert table.refused("turns.roll", {"characters": [a, a]}, dice=[]).code == "twice_in_group"
    five = [a, b, ogre, table.create("Quatre", sheet), table.create("Cinq", sheet)]
    assert table.refused("turns.roll", {"characters": five, "notation": "100d6"}, dice=[]).field == "notation"


def test_an_order_has_only_so_many_participants(table, a):
    for number in range(limits.PARTICIPANTS):
        table.play("turns.add", {"name": f"Rat {number}"})
    assert table.refused("turns.roll", {"characters": [a]}).code == "limit_reached"


ABOUT_THE_GAME = ("the_moves_reach", "the_ready_characters", "earlier_versions", "every_field_and_choice")
PLAYTEST = Playtest(GAMES.system("ardri"), aid_moves, stored="", seeds=1, tries=160)


@pytest.mark.parametrize("law", [law for law in LAWS if not law.__name__.startswith(ABOUT_THE_GAME)])
def test_play_with_nothing_but_extras_saved_rolls_and_turns_obeys_the_law(law):
    law(PLAYTEST)
