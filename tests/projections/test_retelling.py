"""After an amendment, each standing entry reads as the sheets do."""

import pytest

from tests.audits import audited, fault, forged
from tests.games.aube.conftest import Arena
from tests.projections.reading import written
from tests.tabletop import Tabletop


def wound(table, character, pv, **envelope):
    return table.play("aventures.wound", {"character": character, "pv": pv}, **envelope)["seq"]


def test_an_undo_retells_a_later_total_and_says_what_it_moved(table, a):
    first, second = wound(table, a, 3), wound(table, a, 2)
    told = table.entry(second, "ana", "fr")
    undo = table.amend("undo", first)
    now = table.entry(second, "ana", "fr")
    assert (now["result_then"], now["result"]["pv"], table.sheet(a)["pv"]) == (told["result"], 8, 8)
    assert (now["text"], now["effects"][-1]) == (
        "Alix subit une blessure et perd 2 PV ; PV restants : 8",
        "PV restants : 8",
    )
    assert (now["text_then"], now["retold_by"]) == (told["text"], undo["seq"])
    assert table.entry(undo["seq"], "eye")["changed"] == [first, second]
    assert undo["text"] == f"MJ undoes entry {first} (disputed); Alix — PV: 5 → 8"
    assert undo["moved"] == [
        {"on": f"character:{a}", "field": "pv", "before": 5, "after": 8, "text": "Alix — PV: 5 → 8"}
        | {"subject": "Alix", "label": "PV", "from": "5", "to": "8"}
    ]
    assert f"PV left: 8 [GM’s ruling] [worked out again after entry {undo['seq']}]" in written(table, "text", "eye")


def test_undoing_the_undo_gives_the_first_telling_back(table, a):
    first, second = wound(table, a, 3), wound(table, a, 2)
    told = table.entry(second)
    again = table.amend("undo", table.amend("undo", first)["seq"])
    assert table.entry(second) == told
    assert second in again["changed"]


def test_an_entry_that_reads_the_same_is_left_alone(table, a, b):
    first, other = wound(table, a, 3), wound(table, b, 2)
    told = table.entry(other)
    assert table.amend("undo", first)["changed"] == [first]
    assert table.entry(other) == told


def test_a_correction_is_retold_like_any_entry(table, a):
    first, second = wound(table, a, 3), wound(table, a, 2)
    correction = table.amend("correct", second, args={"pv": 1})["seq"]
    table.amend("undo", first)
    now = table.entry(correction)
    assert (now["result"]["pv"], now["result"]["undone"], table.sheet(a)["pv"]) == (9, [second], 9)
    assert "PV left: 9" in now["text"]


def test_correcting_an_early_exchange_retells_the_rest_of_the_duel():
    arena = Arena()
    weapons = [{"name": "Sabre", "damage": 5}, {"name": "Dague", "damage": 2}]
    arena.start(attacker := arena.fighter("C", {"weapons": weapons}), arena.b)
    blows = []
    for _ in range(3):
        arena.play("aube.give_turn", {"duel": arena.duel, "character": attacker})
        blows.append((arena.attack(attacker, 42)["seq"], arena.defend(arena.b, "esquiver", 70)["seq"]))
    arena.amend("correct", blows[0][0], args={"weapon": "Dague"})
    assert [arena.entry(defence, "bob")["result"]["pv_left"] for _, defence in blows] == [26, 16, 6]
    assert "loses 4 PV" in arena.entry(blows[0][1], "bob")["text"]
    assert arena.sheet(arena.b)["pv"] == 6


def test_undoing_a_step_retells_a_trials_total():
    table = Tabletop("arthurian")
    knight = table.pregens()[0]
    trial = table.play("arthurian.open_trial", {"name": "Le gué", "difficulty": 20})["result"]["trial"]
    steps = [
        table.play("arthurian.sacrifice", {"character": knight, "trial": trial, "gift": gift, "levels": 1})
        for gift in ("combat", "prouesse")
    ]
    undo = table.amend("undo", steps[0]["seq"])
    total = table.state()["scene"]["systems"]["arthurian"]["trials"][trial]["total"]
    assert table.entry(steps[1]["seq"])["result"]["total"] == total < steps[1]["result"]["total"]
    assert f"Le gué · Succès: {steps[1]['result']['total']} → {total}" in undo["effects"]


def test_undoing_a_move_retells_the_omnivers_track():
    table = Tabletop("omnivers")
    hero = table.pregens()[0]
    daring = {"character": hero, "substrate": "harmonie", "disposable": "style"}
    moves = [table.play("omnivers.provoke", daring, dice=[12])["seq"] for _ in range(2)]
    table.amend("undo", moves[0])
    assert table.entry(moves[1])["result"]["track"] == table.state()["systems"]["omnivers"]["track"] == 1


def test_a_hidden_sheets_totals_are_retold_to_the_gm_alone(table, ogre):
    first, second = wound(table, ogre, 3), wound(table, ogre, 2)
    told = table.entry(second, "ana")
    undo = table.amend("undo", first)
    assert (table.entry(second)["result"]["pv"], undo["changed"]) == (8, [first, second])
    seen = table.entry(undo["seq"], "ana")
    assert (table.entry(second, "ana"), seen["changed"], "moved" in seen) == (told, [first], False)


@pytest.mark.parametrize(
    ("notation", "said"), [("1d20+1", "with the same dice"), ("1d12", "with new dice"), ("1d20+1d4", ", keeping 17")]
)
def test_a_correction_says_which_dice_it_kept(table, notation, said):
    seq = table.play("roll", {"notation": "1d20"}, dice=[17])["seq"]
    assert f"{said} (disputed)" in table.amend("correct", seq, args={"notation": notation})["text"]


def test_a_forged_retelling_does_not_verify(table, a):
    first, _ = wound(table, a, 3), wound(table, a, 2)
    undo = table.amend("undo", first)["seq"]

    def flatter(entries):
        entries[undo]["events"][0]["data"]["account"]["retold"][0]["result"]["pv"] = 10

    assert len(audited(table.export().read())[0]) == undo
    assert fault(forged(table.export().read(), flatter)).seq == undo


def test_an_item_that_has_only_a_name_is_told_when_it_comes_or_goes():
    table = Tabletop("aventures")
    sheet = {"physique": 60, "social": 50, "mental": 60, "pv_max": 10, "psy_max": 5, "equipment": ["Corde"]}
    edit = table.play("character.edit", {"character": table.create("Alix", sheet), "patch": {"equipment": ["Torche"]}})
    assert [moved["text"] for moved in table.amend("undo", edit["seq"])["moved"]] == [
        "Alix — Equipment: — → Corde",
        "Alix — Equipment: Torche → —",
    ]
