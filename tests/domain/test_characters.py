import pytest

from tests.tabletop import Tabletop


def edit(character, patch, **more):
    return "character.edit", {"character": character, "patch": patch, **more}


def test_a_player_owns_what_they_create_and_acts_for_nobody_else(table, a, sheet):
    assert table.state()["characters"][a]["owner"] == "ana"
    assert table.refused(*edit(a, {"pv": 1}), by="bob").code == "not_your_character"
    assert table.refused("roll", {"notation": "d6", "character": a}, by="bob").code == "not_your_character"
    for more in ({"owner": "bob"}, {"hidden": True}, {"offered": True}):
        args = {"name": "X", "system": "aventures", "sheet": sheet, **more}
        assert table.refused("character.create", args, by="ana").code == "gm_only"


def test_a_character_needs_one_of_the_campaigns_games(sheet):
    args = {"name": "X", "system": "aventures", "sheet": sheet}
    assert Tabletop("ardri").refused("character.create", args).code == "system_not_enabled"


def test_a_command_of_another_game_is_refused(table, a):
    assert table.refused("ardri.act", {"character": a, "domain": "foi"}).code == "other_game"


def test_a_name_given_for_an_id_is_answered_with_the_id(table, a):
    assert table.refused(*edit("alix", {})).detail("en") == f"No character has the id “alix”. Did you mean Alix ({a})?"


def test_an_edit_changes_only_what_it_names_and_null_brings_back_the_default(table, a):
    before = table.sheet(a)
    entry = table.play(*edit(a, {"PV": 4, "posture": "Focus"}, reason="chute"), by="ana")
    assert entry["text"] == "ana edits Alix’s sheet: Posture → Focus; PV → 4 (chute)"
    assert table.sheet(a) == {**before, "pv": 4, "posture": "focus"}
    table.play(*edit(a, {"pv": None, "posture": None}))
    assert table.sheet(a) == before


def test_an_edit_warns_only_of_what_it_breaks(table, a):
    assert len(table.play(*edit(a, {"social": 90}))["result"]["warnings"]) == 1
    assert table.play(*edit(a, {"pv": 3}))["result"] == {"warnings": []}


def test_a_bad_edit_changes_nothing(table, a):
    before = table.world
    assert table.refused(*edit(a, {"pv": 3, "social": -1})).field == "patch.social"
    assert table.refused(*edit(a, {"social": None})).code == "missing_field"
    assert table.world == before


def test_two_edits_of_one_field_conflict_and_two_of_different_fields_do_not(table, a):
    table.play(*edit(a, {"pv": 7}, expected={"pv": 10}))
    refused = table.refused(*edit(a, {"pv": 9}, expected={"pv": 10}), by="ana")
    assert (refused.code, refused.field) == ("edit_conflict", "patch.pv")
    table.play(*edit(a, {"psy": 1}, expected={"psy": 5}), by="ana")
    assert (table.sheet(a)["pv"], table.sheet(a)["psy"]) == (7, 1)


def test_an_expected_value_is_not_checked_again_by_an_undo(table, a):
    first = table.play(*edit(a, {"pv": 7}))["seq"]
    table.play(*edit(a, {"pv": 4}, expected={"pv": 7}))
    assert table.amend("undo", first)["result"] == {"undone": [first]}
    assert table.sheet(a)["pv"] == 4


def test_locked_sheets_stop_a_players_edits_but_not_their_play(table, a, sheet):
    table.play("campaign.configure", {"options": {"locked_sheets": True}})
    creation = "character.create", {"name": "X", "system": "aventures", "sheet": sheet}
    for command in (creation, edit(a, {"pv": 1}), ("character.update", {"character": a, "name": "X"})):
        assert table.refused(*command, by="ana").code == "locked_sheets"
    table.play("aventures.use_gift", {"character": a, "gift": "Éclair"}, by="ana")
    table.play(*edit(a, {"pv": 1}))
    assert (table.sheet(a)["pv"], table.sheet(a)["psy"]) == (1, 2)


def test_an_offered_character_goes_to_the_first_who_claims_it(table, sheet):
    claim = "character.claim", {"character": table.create("Libre", sheet, offered=True)}
    table.play(*claim, by="bob")
    assert table.refused(*claim, by="ana").code == "not_offered"
    assert table.state()["characters"][claim[1]["character"]]["owner"] == "bob"


@pytest.mark.parametrize("member", ["ana", "eye"])
def test_a_hidden_sheet_and_its_edits_reach_only_gms_until_it_is_shown(table, ogre, member):
    entry = table.entry(table.play(*edit(ogre, {"pv": 7}, reason="piège"))["seq"], member)
    assert (entry["text"], entry["command"]["args"]) == ("MJ edits Ogre’s sheet", {"character": ogre})
    assert table.state(member)["characters"][ogre] == {"name": "Ogre", "system": "aventures", "hidden": True}
    table.play("character.update", {"character": ogre, "hidden": False})
    assert table.state(member)["characters"][ogre]["sheet"] == table.sheet(ogre)


def test_even_its_owner_cannot_probe_a_hidden_sheet(table, ogre):
    table.play("character.update", {"character": ogre, "owner": "ana"})
    assert table.refused(*edit(ogre, {}, expected={"pv": 3}), by="ana").code == "gm_only"
    assert table.refused("aventures.use_gift", {"character": ogre, "gift": "Éclai"}, by="ana").code == "refused"
    assert table.preview("aventures.test", {"character": ogre, "stat": "social"}, by="ana") == {}


def test_a_retired_character_leaves_its_rolls_and_comes_back_with_an_undo(table, a):
    roll, before = table.play("roll", {"notation": "d6", "character": a}), table.state()
    assert table.refused("character.retire", {"character": a}, by="ana").code == "gm_only"
    retirement = table.play("character.retire", {"character": a})
    assert (table.state()["characters"], table.entry(roll["seq"])) == ({}, roll)
    assert table.refused(*edit(a, {"pv": 1})).code == "unknown_character"
    table.amend("undo", retirement["seq"])
    assert table.state() == before


def test_an_import_makes_all_its_characters_or_none(table, sheet):
    rows = [{"name": "A", "sheet": sheet}, {"name": "B", "sheet": {}}]
    assert table.refused("character.import", {"system": "aventures", "characters": rows}).code == "missing_field"
    assert table.state()["characters"] == {}
    made = table.play("character.import", {"system": "aventures", "characters": rows[:1] * 2})["result"]["characters"]
    assert sorted(table.state()["characters"]) == sorted(made)


def test_clearing_an_owner_takes_the_character_from_its_player(table, a):
    entry = table.play("character.update", {"character": a, "owner": None})
    assert (entry["text"], table.state()["characters"][a].get("owner")) == ("Alix, with no player", None)
    assert table.refused("roll", {"notation": "d6", "character": a}, by="ana").code == "not_your_character"
