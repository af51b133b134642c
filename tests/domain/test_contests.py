"""Contests, reveals, and disputes over secrets."""

import pytest

AMENDMENTS = [("undo", {}), ("correct", {"args": {"notation": "d20+1"}}), ("reroll", {})]


def roll(table, **envelope):
    return table.play("roll", {"notation": "d20"}, **envelope)["seq"]


def contest(seq):
    return "contest", {"entry": seq, "reason": "dé cassé"}


def contested(table, member="gm"):
    return sorted((found["entry"], found["member"]) for found in table.state(member)["contests"].values())


def readers(table, seq):
    return [member for member in ("gm", "ana", "bob", "eye") if "text" in table.entry(seq, member)]


def blow(table, attacker, target, **envelope):
    """An attack, and its damage, which `envelope` is for."""
    attack = table.play("aventures.attack", {"character": attacker, "opponent": target, "automatic": True})
    return attack["seq"], table.play("aventures.damage", {"character": attacker}, **envelope)["seq"]


@pytest.mark.parametrize(("type", "more"), [("uphold", {}), *AMENDMENTS])
def test_any_ruling_closes_all_the_contests_of_its_entry_and_no_other(table, type, more):
    seq, other = roll(table), roll(table)
    for entry, member in ((seq, "ana"), (seq, "bob"), (other, "ana")):
        table.play(*contest(entry), by=member)
    table.play(type, {"entry": seq, "reason": "vu", **more})
    assert contested(table) == [(other, "ana")]


def test_contests_close_with_their_entries_and_open_again_when_those_come_back(table, a, b):
    attack, damage = blow(table, a, b)
    table.play(*contest(attack), by="bob")
    table.play(*contest(damage), by="ana")
    contests, latest = table.state()["contests"], attack
    for expected in [{}, contests] * 2:
        latest = table.amend("undo", latest)["seq"]
        assert table.state()["contests"] == expected
    assert table.entry(latest, "eye")["text"].startswith(f"MJ undoes entry {latest - 1} (disputed), which reopens")


@pytest.mark.parametrize(("kind", "more"), AMENDMENTS)
def test_taking_a_ruling_back_reopens_its_contest_and_says_so_first(table, kind, more):
    table.play(*contest(seq := roll(table)), by="ana")
    ruling = table.amend(kind, seq, **more)["seq"]
    assert table.preview("undo", {"entry": ruling, "reason": "x"})["notices"] == ["This reopens the contest by ana."]
    table.amend("undo", ruling)
    assert contested(table) == [(seq, "ana")]


def test_a_contest_that_was_upheld_stays_closed_when_its_entry_comes_back(table):
    table.play(*contest(seq := roll(table)), by="ana")
    table.play("uphold", {"entry": seq, "reason": "x"})
    table.amend("undo", table.amend("undo", seq)["seq"])
    assert contested(table) == []


def test_a_secret_contest_opens_again_for_its_author_alone(table):
    table.play(*contest(seq := roll(table, by="ana", visibility="blind")), by="ana")
    table.amend("undo", table.amend("undo", seq)["seq"])
    assert [contested(table, member) for member in ("gm", "ana", "bob")] == [[(seq, "ana")], [(seq, "ana")], []]


def test_whoever_rolled_blind_is_told_that_the_roll_no_longer_stands_and_nobody_else(table):
    seq = roll(table, by="ana", visibility="blind")
    reroll = table.amend("reroll", seq)["seq"]
    assert [table.entry(seq, member).get("status") for member in ("ana", "bob")] == ["undone", None]
    assert [table.entry(reroll, member).get("changed") for member in ("ana", "bob")] == [[seq], None]
    undoing = table.amend("undo", reroll)["seq"]
    assert (table.entry(undoing, "ana")["changed"], "status" in table.entry(seq, "ana")) == ([seq], False)


def test_the_move_that_settles_a_contest_does_not_start_from_the_members_words(table):
    table.play(*contest(seq := roll(table)), by="ana")
    [move] = table.moves()
    assert [(choice["command"]["args"], "reason" in choice["needs"]) for choice in move["choices"]] == [
        ({"entry": seq}, True)
    ] * 2


def test_a_contest_is_made_once_of_a_standing_entry_and_is_outside_undo(table):
    seq = roll(table)
    assert table.refused("uphold", {"entry": seq, "reason": "x"}).code == "not_contested"
    opened = table.play(*contest(seq), by="ana")["seq"]
    assert table.refused(*contest(seq), by="ana").code == "already_contested"
    assert table.refused("undo", {"entry": opened, "reason": "x"}).code == "outside_undo"
    table.amend("undo", seq)
    assert table.refused(*contest(seq), by="bob").code == "already_undone"


def test_a_secret_roll_is_contested_in_private_and_only_by_its_player(table):
    seq = roll(table, by="ana", visibility="blind")
    assert table.refused(*contest(seq), by="bob").code == "hidden_entry"
    assert readers(table, table.play(*contest(seq), by="ana")["seq"]) == ["gm", "ana"]
    assert (contested(table, "ana"), contested(table, "bob")) == ([(seq, "ana")], [])


@pytest.mark.parametrize(("type", "more"), AMENDMENTS)
@pytest.mark.parametrize(("visibility", "expected"), [("private", ["gm", "ana"]), ("blind", ["gm"])])
def test_an_amendment_and_its_undo_show_no_more_than_their_target(table, type, more, visibility, expected):
    seq = table.amend(type, roll(table, by="ana", visibility=visibility), **more)["seq"]
    undoing = table.amend("undo", seq)["seq"]
    assert readers(table, seq) == readers(table, undoing) == expected
    assert set(table.entry(seq, "bob")) == set(table.entry(undoing, "bob")) == {"seq", "hash", "hidden"}


def test_a_public_undo_does_not_name_its_hidden_dependants(table, a, b):
    first, secret = blow(table, a, b, visibility="blind")
    entry = table.amend("undo", first)
    seen = table.entry(entry["seq"], "bob")
    assert entry["result"] == {"undone": [first, secret]}
    assert (seen["result"], seen["changed"], seen["command"]["args"]["drop"]) == ({"undone": [first]}, [first], [])
    assert set(table.entry(secret, "bob")) == {"seq", "hash", "hidden"}


def test_a_hidden_undo_tells_players_only_that_a_public_dependant_went(table, a):
    secret = table.play("aventures.start_combat", visibility="blind")["seq"]
    public = table.play("aventures.next_round")["seq"]
    seq = table.amend("undo", secret)["seq"]
    assert table.entry(seq, "bob") == {"seq": seq, "hash": table.world.hash, "hidden": True, "changed": [public]}
    assert table.entry(public, "bob")["undone_by"] == {"seq": seq}


def test_a_public_correction_does_not_show_a_hidden_roll_that_it_carries_over(table, a):
    edit = table.play("character.edit", {"character": a, "patch": {"social": 20}})["seq"]
    table.play("aventures.test", {"character": a, "stat": "social"}, visibility="blind")
    entry = table.amend("correct", edit, args={"patch": {"social": 80}})
    seen = table.entry(entry["seq"], "ana")
    assert len(entry["carried"]) == 1
    assert (seen.get("carried"), seen["dice"], seen["changed"]) == (None, [], [edit])


@pytest.mark.parametrize(("type", "more"), [("correct", {"args": {"modifier": -17}}), ("reroll", {})])
def test_amending_a_hidden_characters_roll_keeps_its_stats_hidden(table, ogre, type, more):
    seq = table.play("aventures.test", {"character": ogre, "stat": "social"})["seq"]
    seen = table.entry(table.amend(type, seq, **more)["seq"], "ana")
    assert set(seen["result"]) == {"success", "critical", "undone"}
    assert set(seen["command"]["args"]) == {"entry", "reason", "drop"}
    assert [roll["threshold"] for roll in seen["rolls"]] == [""]


def test_a_sheet_hidden_since_its_creation_was_corrected_stays_hidden_in_what_is_carried(table, a):
    created = table.world.seq
    table.play("aventures.test", {"character": a, "stat": "social"}, dice=[30])
    seq = table.amend("correct", created, args={"hidden": True, "sheet": {"social": 77}})["seq"]
    assert [step["result"] for step in table.entry(seq, "bob")["carried"]] == [{"success": True, "critical": False}]


def test_a_reveal_shows_the_whole_entry_to_everyone_once(table):
    seq = roll(table, by="ana", visibility="blind")
    whole = table.entry(seq)
    reveal = table.play("reveal", {"entry": seq})["seq"]
    assert table.entry(reveal, "eye")["changed"] == [seq]
    assert table.entry(seq, "eye") == {**whole, "revealed": True, "hidden_rolls": 1}
    assert table.refused("reveal", {"entry": seq}).code == "already_public"
    assert table.refused("undo", {"entry": reveal, "reason": "x"}).code == "outside_undo"


@pytest.mark.parametrize(("type", "more"), AMENDMENTS)
def test_a_revealed_entry_is_amended_in_public(table, type, more):
    seq = roll(table, visibility="blind")
    table.play("reveal", {"entry": seq})
    assert table.entry(table.amend(type, seq, **more)["seq"], "eye")["result"]["undone"] == [seq]


@pytest.mark.parametrize(("type", "more"), [("correct", {"args": {"label": "x"}}), ("reroll", {})])
def test_amending_a_revealed_answer_to_a_blind_request_shows_the_new_outcome(table, a, type, more):
    asked = {"command": {"type": "roll", "args": {"notation": "d20", "character": a}}}
    seq = table.play("answer", table.play("request", asked, visibility="blind")["result"], by="ana")["seq"]
    table.play("reveal", {"entry": seq})
    assert set(table.entry(table.amend(type, seq, **more)["seq"], "eye")["result"]) == {"total", "undone"}
