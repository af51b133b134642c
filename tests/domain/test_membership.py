import pytest

ROLL = "roll", {"notation": "d6"}


def test_a_spectator_only_watches(table):
    assert table.refused(*ROLL, by="eye").code == "spectator"
    assert table.refused("contest", {"entry": 1, "reason": "x"}, by="eye").code == "spectator"


@pytest.mark.parametrize(
    ("type", "args"),
    [
        ("session.start", {"title": "x"}),
        ("campaign.configure", {"name": "x"}),
        ("member.remove", {"member": "bob"}),
        ("request", {"command": {"type": "roll", "args": {"notation": "d6"}}}),
        ("undo", {"entry": 2, "reason": "x"}),
        ("correct", {"entry": 2, "reason": "x", "args": {}}),
        ("reroll", {"entry": 2, "reason": "x"}),
        ("uphold", {"entry": 2, "reason": "x"}),
        ("reveal", {"entry": 2}),
    ],
)
def test_a_player_cannot_send_a_gms_command(table, type, args):
    assert table.refused(type, args, by="ana").code == "gm_only"


def test_a_removed_player_loses_access_and_bots_but_leaves_characters_and_rolls(table, a):
    table.join("bot", sponsor="ana")
    roll, characters = table.play(*ROLL, by="ana"), table.state()["characters"]
    table.play("member.remove", {"member": "ana"})
    assert sorted(table.state()["members"]) == sorted(table.world.seeds) == ["bob", "eye", "gm"]
    assert (table.entry(roll["seq"]), table.state()["characters"]) == (roll, characters)


def test_the_rolls_of_a_removed_player_stand_through_an_undo_and_can_be_rerolled(table, a):
    earlier = table.play(*ROLL)["seq"]
    theirs = table.play("aventures.test", {"character": a, "stat": "social"}, by="ana")["seq"]
    table.play("member.remove", {"member": "ana"})
    assert table.amend("undo", earlier)["result"] == {"undone": [earlier]}
    assert table.amend("reroll", theirs, dice=[7])["result"]["success"] is True
    assert "ana" not in table.state()["members"]


def test_a_campaign_keeps_a_gm_who_is_not_a_bot(table):
    table.join("bot", sponsor="gm")
    assert table.refused("member.remove", {"member": "gm"}).code == "last_gm"
    table.play("member.remove", {"member": "gm"}, by=table.join("other", "gm"))
    assert sorted(table.state("other")["members"]) == ["ana", "bob", "eye", "other"]


def test_a_players_bot_has_that_players_rights_and_no_more(table, a, b):
    bot = table.join("bot", "gm", sponsor="ana")
    entry = table.play("roll", {"notation": "d6", "character": a}, by=bot, visibility="private")
    assert (entry["author"], entry["on_behalf_of"], table.entry(entry["seq"], "ana")) == (bot, "ana", entry)
    assert table.refused("roll", {"notation": "d6", "character": b}, by=bot).code == "not_your_character"
    assert table.refused(*ROLL, by=bot, on_behalf_of="bob").code == "gm_only"
    assert table.refused("member.remove", {"member": bot}, by="bob").code == "gm_only"
    table.play("member.remove", {"member": bot}, by="ana")
    assert bot not in table.state()["members"]


def test_a_gms_bot_acts_for_a_member_with_that_members_rights(table, a, b):
    as_bob = {"by": table.join("bot", sponsor="gm"), "on_behalf_of": "bob"}
    assert table.play("roll", {"notation": "7", "character": b}, **as_bob)["text"].endswith("(by bot, for bob)")
    assert table.refused("roll", {"notation": "d6", "character": a}, **as_bob).code == "not_your_character"
    assert table.refused(*ROLL, by="bot", on_behalf_of="eye").code == "spectator"
    assert table.refused(*ROLL, by="bot", on_behalf_of="nobody").code == "not_a_member"


def test_a_gm_in_person_is_told_that_only_a_bot_acts_for_others(table):
    assert table.refused(*ROLL, on_behalf_of="bob").detail("en") == "Only a GM’s bot may act for another member."


def test_members_and_options_are_outside_undo(table):
    roll = table.play(*ROLL)["seq"]
    table.join("cy")
    table.play("campaign.configure", {"name": "Suite", "options": {"locked_sheets": True}})
    before = table.state()
    for seq in (1, roll + 1, roll + 2):
        assert table.refused("undo", {"entry": seq, "reason": "x"}).code == "outside_undo"
    table.amend("undo", roll)
    assert table.state() == before
