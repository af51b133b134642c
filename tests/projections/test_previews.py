"""Before an amendment, the GM is told all that it will change."""

import pytest

from tests.audits import audited


def preview(table, seq, type="undo", **more):
    return table.preview(type, {"entry": seq, "reason": "x", **more})


def said(table, seq, type="undo", **more):
    return [moved["text"] for moved in preview(table, seq, type, **more)["moved"]]


def quoted(entry):
    told = {name: entry[name] for name in ("seq", "at", "author_name", "text", "parts")}
    return told | {"type": entry["command"]["type"]}


def wound(table, character, pv):
    return table.play("aventures.wound", {"character": character, "pv": pv})["seq"]


@pytest.mark.parametrize(
    ("command", "args", "expected"),
    [
        ("character.update", {"owner": "bob"}, ["Alix — Player: bob → ana"]),
        ("character.update", {"owner": None}, ["Alix — Player: — → ana"]),
        ("character.update", {"name": "Alice"}, ["Alix — Name: Alice → Alix"]),
        (
            "character.edit",
            {"patch": {"gifts": [{"name": "Éclair", "cost": 2}]}},
            ["Alix — Éclair · Cost: 2 → 3"],
        ),
        ("character.edit", {"patch": {"weapons": []}}, ["Alix — Weapons: — → Épée (Damage 1d6)"]),
        ("character.retire", {}, ["Alix is in play"]),
        ("session.start", {"title": "Veillée"}, ["Session: Veillée → —"]),
        ("scene.start", {"title": "Le pont"}, ["The scene “Le pont” is no longer open"]),
        ("aventures.start_combat", {}, ["Combat: round 1 → —"]),
        ("request", {"command": {"type": "roll", "args": {"notation": "d6"}}}, ["Request: free roll → —"]),
        ("note", {"text": "La nuit tombe."}, []),
    ],
)
def test_the_undo_of_any_command_is_told_in_words(table, a, command, args, expected):
    entry = table.play(command, {"character": a, **args} if command.startswith("character") else args)
    assert said(table, entry["seq"]) == expected
    assert preview(table, entry["seq"])["struck"] == [quoted(entry)]


def test_the_undo_of_an_amendment_says_what_comes_back(table, a):
    blow = wound(table, a, 3)
    for kind, more, value in (("undo", {}, 10), ("correct", {"args": {"pv": 1}}, 9)):
        fork = table.fork()
        amendment = fork.amend(kind, blow, **more)["seq"]
        assert said(fork, amendment) == [f"Alix — PV: {value} → 7"]
        assert [back["seq"] for back in preview(fork, amendment)["restored"]] == [blow]


def test_a_reroll_says_which_values_its_dice_will_settle(table, a, b):
    table.play("aventures.attack", {"character": a, "opponent": b, "automatic": True})
    damage = table.play("aventures.damage", {"character": a}, dice=[4])["seq"]
    [moved] = preview(table, damage, "reroll")["moved"]
    assert (moved["text"], moved["uncertain"], "after" in moved) == ("Basile — PV: 6 → as the dice fall", True, False)


@pytest.mark.parametrize(
    ("secrecy", "warnings"),
    [
        ({"hidden": True}, ["Everyone will see Alix’s hidden sheet."]),
        (
            {"alias": "Ombre"},
            ["The players will learn that “Ombre” is Alix.", "Everyone will see Alix’s hidden sheet."],
        ),
        ({"offstage": True}, ["The players will learn of Alix.", "Everyone will see Alix’s hidden sheet."]),
    ],
)
def test_a_secret_that_would_come_to_light_is_announced(table, a, secrecy, warnings):
    assert preview(table, table.play("character.update", {"character": a, **secrecy})["seq"])["notices"][:2] == warnings


def test_a_character_that_stays_retired_is_said_to(table, a):
    kill = wound(table, a, 10)
    table.play("character.retire", {"character": a})
    assert said(table, kill)[-2:] == ["Alix — PV: 0 → 10", "Alix stays out of play"]


def test_an_entry_that_can_stand_with_its_dice_is_carried_over_and_listed(table, a, b):
    blow = wound(table, b, 8)
    table.play("aventures.attack", {"character": a, "opponent": b, "automatic": True})
    hit = table.play("aventures.damage", {"character": a}, dice=[4])
    seq, found = hit["seq"], preview(table, blow)
    assert "Basile — PV: -2 → 6" in said(table, blow)

    undo = table.amend("undo", blow)
    assert (undo["result"], [step["seq"] for step in undo["carried"]]) == ({"undone": [blow]}, [seq])
    kept = table.entry(seq, "bob")
    later = quoted(hit) | {"fate": "carried", "becomes": quoted(table.entry(seq))}
    assert (found["drop"], found["later"]) == ([], [later])
    assert (kept["status"], kept["result"]["pv"], kept["result_then"]) == ("standing", 6, hit["result"])
    table.amend("undo", undo["seq"])
    assert (table.sheet(b)["pv"], "result_then" in table.entry(seq)) == (-2, False)
    assert audited(table.export().read())[1].older == []


def test_the_preview_of_an_entry_dropped_by_choice_adds_what_goes_with_it(table, a, b):
    first = wound(table, b, 1)
    attack = table.play("aventures.attack", {"character": a, "opponent": b, "automatic": True})["seq"]
    damage = table.play("aventures.damage", {"character": a})["seq"]
    found = preview(table, first, drop=[attack])
    assert found["drop"] == [attack, damage]
    assert [(each["seq"], each["fate"]) for each in found["later"]] == [(attack, "undone"), (damage, "undone")]


def test_keep_is_refused_with_what_to_send_instead(table, a):
    refused = table.refused("undo", {"entry": wound(table, a, 1), "reason": "x", "keep": []})
    assert str(refused) == "keep: later entries are carried over by default. List in “drop” those that should go."


def test_with_too_many_outcomes_to_try_whatever_reads_an_uncertain_value_may_go(table, a, b, sheet):
    giant = table.create("Géant", {**sheet, "pv_max": 100})
    table.play("aventures.attack", {"character": a, "opponent": giant, "automatic": True, "damage": "3d20"})
    damage, later, _ = (
        table.play("aventures.damage", {"character": a})["seq"],
        wound(table, giant, 1),
        wound(table, b, 1),
    )
    found = preview(table, damage, "reroll")
    assert (found["sampled"], found["drop"], found["may_drop"]) == (True, [], [later])
    assert [(each["seq"], each["fate"]) for each in found["later"]] == [(later, "carried")]
