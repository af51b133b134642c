"""A changed value is a row of what a player would recognise, in every game."""

import re

import pytest

from greffier_domain.support.script import Cast
from greffier_projections.views.moved import moved_by_any
from tests.installed import GAMES
from tests.tabletop import Tabletop

_NOT_A_PLAYERS_WORD = re.compile(r"[a-z]_[a-z]|[{}@›?]|[0-9a-f]{12}|\b(None|True|False)\b")


def rows(moved):
    return [tuple(each.get(part) for part in ("subject", "label", "from", "to")) for each in moved]


def demo(key):
    game, table, cast = GAMES.systems[key], Tabletop(key), Cast()
    for pregen in game.pregens:
        args = {"name": pregen.name, "system": key, "sheet": pregen.sheet}
        cast.learn(args, table.play("character.create", args)["result"])
    played = []
    for move in game.demo:
        args = cast.resolve(move.args)
        played.append(table.play(move.type, args, dice=move.dice))
        cast.learn(args, played[-1]["result"])
    return table, played


def moved_by(table, seq, by="gm"):
    found = moved_by_any(table.stored(seq), table.journal.world(seq - 1), table.viewer(by), "en")
    return rows(each.dump() for each in found.listed)


@pytest.mark.parametrize("key", GAMES.systems)
def test_undoing_or_correcting_an_entry_of_the_demo_gives_short_rows_in_words(key):
    table, played = demo(key)
    found = []
    for entry in played:
        for kind in ("undo", *(("correct", "reroll") if entry["dice"] else ())):
            args = {"entry": entry["seq"], "reason": "x"} | ({"args": {}} if kind == "correct" else {})
            preview = table.forecast(kind, args)
            for language in ("fr", "en"):
                found += rows(table.tell_preview(preview, "gm", language)["moved"])
    assert found
    assert [row for row in found if not row[1] or _NOT_A_PLAYERS_WORD.search(" ".join(filter(None, row)))] == []
    assert [row for row in found if any(len(part or "") > 60 for part in row[1:])] == []


def test_a_blow_that_waits_for_its_defence_is_told_in_a_few_words():
    table, played = demo("aube")
    attack = next(entry for entry in played if entry["command"]["type"] == "aube.attack")
    assert moved_by(table, attack["seq"]) == [
        ("Duel", "Action dice", "1", "0"),
        ("Duel", "Attack to answer", None, "by Ysane Korrel"),
        ("Duel", "To move", "Ysane Korrel", "Dhorr Vaskaï"),
    ]


def test_a_gauge_of_a_custom_game_goes_by_its_own_name():
    table, played = demo("custom")
    assert moved_by(table, played[2]["seq"]) == [("Gaspard", "Raison", "40", "36")]


def test_a_rule_that_was_reworded_is_named_without_its_formula():
    table, played = demo("custom")
    game = played[0]["command"]["args"]["game"]
    first, *others = game["tests"]
    again = table.play("custom.define", {"game": game | {"tests": [first | {"roll": "2d50"}, *others]}})
    assert moved_by(table, again["seq"]) == [(None, first["name"], None, "rule changed")]


def test_each_side_of_an_opposition_is_under_its_character():
    table = Tabletop("arthurian")
    one, other = table.pregens()[:2]
    joust = table.play("arthurian.open_opposition", {"name": "Joute", "character": one, "opponent": other})["result"][
        "trial"
    ]
    step = table.play("arthurian.sacrifice", {"character": one, "trial": joust, "gift": "combat", "levels": 1})
    name = table.state()["characters"][one]["name"]
    assert [row[:2] for row in moved_by(table, step["seq"])] == [(name, "Combat"), (name, "Joute · Succès")]


def test_players_get_no_row_of_a_hidden_sheet(table, ogre):
    seq = table.play("aventures.wound", {"character": ogre, "pv": 3})["seq"]
    assert (moved_by(table, seq), moved_by(table, seq, "ana")) == ([("Ogre", "PV", "10", "7")], [])


def test_an_erased_name_reads_as_words(table, a):
    blow = table.play("aventures.wound", {"character": a, "pv": 3})["seq"]
    handed = table.play("character.update", {"character": a, "owner": "bob"})["seq"]
    table.play("member.erase", {"member": "ana"})
    assert moved_by(table, blow) == [("Nameless character", "PV", "10", "7")]
    assert moved_by(table, handed) == [("Nameless character", "Player", "A former member", "bob")]


def test_a_correction_sets_its_net_effect_apart_from_what_it_played(table, a):
    blow = table.play("aventures.wound", {"character": a, "pv": 3})["seq"]
    tables = [part for part in table.amend("correct", blow, args={"pv": 1})["parts"] if part["kind"] == "changes"]
    assert [(rows(part["rows"]), part.get("note")) for part in tables] == [
        ([("Alix", "PV", "10", "9")], None),
        ([("Alix", "PV", "7", "9")], "net effect of the ruling"),
    ]
    assert [part.get("net") for part in tables] == [None, True]


def test_a_condition_that_counts_down_has_one_row_and_a_list_of_names_only_those_that_differ():
    table, sheet = Tabletop("aventures"), GAMES.system("aventures").pregens[0].sheet
    alix, basile = (table.create(name, sheet) for name in ("Alix", "Basile"))
    table.play("aventures.start_combat")
    table.play("condition.set", {"character": basile, "name": "Blinded", "rounds": 2})
    table.play("aventures.attack", {"character": alix, "opponent": basile}, dice=[90])
    miss = table.play("aventures.attack", {"character": basile, "opponent": alix}, dice=[90])
    assert [row[1:] for row in moved_by(table, miss["seq"])] == [
        ("Blinded, rounds left", "2", "1"),
        ("Have acted this round", None, "Basile"),
    ]


def test_an_entry_that_is_only_rows_says_what_happened():
    table = Tabletop("aventures")
    alix = table.create("Alix", GAMES.system("aventures").pregens[0].sheet)
    table.play("aventures.wound", {"character": alix, "pv": 3})
    [part] = table.play("aventures.heal", {"character": alix, "pv": 2})["parts"]
    assert (rows(part["rows"]), part["note"]) == ([("Alix", "PV", "8", "10")], "Heal")
