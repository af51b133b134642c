"""Audiences, whispers, offstage characters and aliases, and what a secret still shows."""

import pytest

from tests.audits import audited
from tests.games.aube.conftest import Arena

PRIVATE, BLIND = {"visibility": "private"}, {"visibility": "blind"}


def readers(table, entry):
    return [member for member in table.state()["members"] if "hidden" not in table.entry(entry["seq"], member)]


def everything(table, member):
    return str([table.state(member), *(table.entry(seq, member) for seq in range(1, table.world.seq + 1))])


def test_a_whisper_reaches_its_author_its_addressees_and_the_gm(table):
    envelope = {**PRIVATE, "to": ["bob"]}
    assert table.preview("note", {"text": "Psst"}, by="ana", **envelope)["seen_by"] == {
        "visibility": "private",
        "members": ["ana", "bob"],
        "text": "Only these will see it: the GM, ana, bob.",
    }
    whisper = table.play("note", {"text": "Psst"}, by="ana", **envelope)
    assert (readers(table, whisper), whisper["to_names"]) == (["gm", "ana", "bob"], ["bob"])
    assert readers(table, table.amend("correct", whisper["seq"], args={"text": "Hé"})) == ["gm", "ana", "bob"]
    assert len(audited(table.export().read())[0]) == table.world.seq


@pytest.mark.parametrize(
    ("envelope", "code"),
    [
        ({"to": ["bob"]}, "to_needs_private"),
        ({**BLIND, "to": ["bob"]}, "to_needs_private"),
        ({**PRIVATE, "to": ["zoe"]}, "unknown_member"),
    ],
)
def test_addressees_are_members_and_go_with_a_private_command(table, envelope, code):
    refused = table.refused("note", {"text": "Psst"}, **envelope)
    assert (refused.code, refused.field) == (code, "to")


def test_an_answer_says_who_will_see_it_and_keeps_the_audience_of_its_request(table, a):
    asked = {"command": {"type": "aventures.test", "args": {"character": a, "stat": "social"}}}
    request = table.play("request", asked, **PRIVATE, to=["bob"])["result"]
    assert table.preview("answer", request, by="ana")["seen_by"]["members"] == ["ana", "bob"]
    assert readers(table, table.play("answer", request, by="ana")) == ["gm", "ana", "bob"]
    request = table.play("request", asked, **BLIND)["result"]
    assert table.preview("answer", request, by="ana")["seen_by"]["text"] == "Only the GM will see it."


@pytest.mark.parametrize("how", [{"args": {"offstage": True}, "envelope": {}}, {"args": {}, "envelope": BLIND}])
def test_players_learn_nothing_of_an_offstage_character_until_it_comes_on(table, sheet, a, how):
    args = {"name": "Morgane", "system": "aventures", "sheet": sheet, **how["args"]}
    villain = table.play("character.create", args, **how["envelope"])["result"]["character"]
    table.play("aventures.start_combat", {"initiative": [villain, a]})
    table.play("aventures.attack", {"character": villain, "opponent": a, "automatic": True})
    table.amend("undo", table.play("aventures.wound", {"character": villain, "pv": 2})["seq"])
    assert [word for word in ("Morgane", villain) if word in everything(table, "ana")] == []
    assert table.state("ana")["scene"]["systems"]["aventures"]["combat"]["initiative"] == [a]
    for guess in (villain, "Morgan"):
        refused = table.refused("aventures.attack", {"character": a, "opponent": guess}, by="ana")
        assert (refused.code, "Morgane" in str(refused)) == ("unknown_character", False)
    assert table.refused("reveal", {"entry": table.world.seq - 2}).code == "still_secret"

    entrance = table.play("character.update", {"character": villain, "offstage": False})
    assert table.entry(entrance["seq"], "ana")["text"] == "Morgane comes on stage"
    assert table.state("ana")["characters"][villain]["name"] == "Morgane"


def test_an_alias_is_the_only_name_that_players_get(table, sheet, a):
    villain = table.create("Mordred", sheet, alias="Le chevalier noir")
    attack = table.play("aventures.attack", {"character": a, "opponent": villain}, by="ana")
    table.play("character.update", {"character": villain, "name": "Mordred II"})
    table.amend("undo", attack["seq"])
    assert "Le chevalier noir" in attack["text"]
    assert table.state("ana")["characters"][villain] == {
        "name": "Le chevalier noir",
        "system": "aventures",
        "hidden": True,
    }
    assert str(table.refused("roll", {"notation": "d6", "character": villain}, by="ana")).startswith(
        "Le chevalier noir"
    )
    assert [word for word in ("Mordred", "alias") if word in everything(table, "ana")] == []
    assert "Mordred" in table.entry(attack["seq"])["text"]

    table.play("character.update", {"character": villain, "alias": None})
    assert table.state("ana")["characters"][villain]["name"] == "Mordred II"


@pytest.mark.parametrize("secrecy", [{"offstage": True}, {"alias": "Ombre"}])
def test_only_a_gm_keeps_a_character_secret(table, a, secrecy):
    assert table.refused("character.update", {"character": a, **secrecy}, by="ana").code == "gm_only"


@pytest.mark.parametrize(("ruling", "said"), [("uphold", "upholds"), ("undo", "undoes"), ("reroll", "rerolls")])
def test_whoever_contests_a_blind_roll_is_told_the_ruling_without_the_secret(table, a, ruling, said):
    roll = table.play("aventures.test", {"character": a, "stat": "social"}, by="ana", **BLIND)["seq"]
    table.play("contest", {"entry": roll, "reason": "Trop dur"}, by="ana")
    args = {"entry": roll, "reason": "Revu"}
    assert "For ana: the ruling and its reason, without the secret." in table.preview(ruling, args)["notices"]
    entry = table.play(ruling, args)
    told = table.entry(entry["seq"], "ana")
    assert readers(table, entry) == ["gm", "ana"]
    assert told["text"].startswith(f"MJ {said} entry {roll}")
    assert (told["command"]["args"], told["dice"], told["result"], told["rolls"], "proof" in told) == (
        args,
        [],
        {},
        [],
        False,
    )


def test_a_private_move_in_a_duel_is_for_both_fighters():
    arena = Arena()
    arena.join("eye", "spectator")
    arena.start()
    assert readers(arena, arena.attack(arena.a, 42, by="ana", **PRIVATE)) == ["gm", "ana", "bob"]


def test_the_gm_is_warned_of_what_a_secret_ardri_roll_may_show(table):
    hero = table.pregens("ardri")[0]
    act = {"character": hero, "domain": "nature"}
    assert "Banking a hit" in table.preview("ardri.act", act, **PRIVATE)["notices"][-1]
    [shows] = table.preview("ardri.act", act, **BLIND)["notices"]
    assert shows.startswith("The table may still see these change")
    table.play("character.edit", {"character": hero, "patch": {"murphy": [3]}})
    assert "Murphy" in table.preview("ardri.act", {**act, "murphy": 3}, **BLIND)["notices"][0]
    assert "notices" not in table.preview("roll", {"notation": "d6"}, **BLIND)
