"""`character.import`, where each character has its own secrecy, extras and saved rolls."""

import re

import pytest

from tests.audits import audited

STRESS = {"name": "Stress", "value": 2, "maximum": 6}
BITE = {"name": "Morsure", "notation": "2d6"}


def importing(*characters, **more):
    return "character.import", {"system": "aventures", "characters": list(characters), **more}


def cast(table, *member):
    shown = table.state(*member)["characters"].values()
    return {each["name"]: {key: each[key] for key in ("hidden", "offstage", "alias") if key in each} for each in shown}


def test_one_offstage_character_hides_the_entry_but_takes_no_other_offstage(table, sheet):
    listed = [{"name": "Mordred", "sheet": sheet, "offstage": True}, {"name": "Zoé", "sheet": sheet}]
    earlier = table.play("note", {"text": "Prologue"})["seq"]
    entry = table.play(*importing(*listed))
    assert table.entry(entry["seq"], "ana").keys() == {"seq", "hash", "hidden"}
    assert cast(table, "ana") == {"Zoé": {}}
    assert table.amend("undo", earlier)["result"] == {"undone": [earlier]}
    assert cast(table) == {"Mordred": {"offstage": True}, "Zoé": {}}


def test_what_the_command_hides_no_listed_character_shows(table, sheet):
    table.play(
        *importing({"name": "A", "sheet": sheet, "hidden": False, "offstage": False}, hidden=True, offstage=True)
    )
    assert cast(table) == {"A": {"hidden": True, "offstage": True}}


@pytest.mark.parametrize("more", [{"hidden": True}, {"offstage": True}, {"alias": "Ombre"}, {"offered": True}])
def test_a_player_neither_hides_nor_offers_a_listed_character(table, sheet, more):
    refused = table.refused(*importing({"name": "A", "sheet": sheet, **more}), by="ana")
    assert (refused.code, refused.field) == ("gm_only", *more)


def test_a_player_replaces_the_lists_of_their_own_visible_sheet_only(table, a, ogre):
    table.play("character.update", {"character": ogre, "owner": "ana"})
    lists = {"extras": [STRESS], "saved_rolls": [BITE]}
    assert table.refused(*importing(updates=[{"character": a, **lists}]), by="bob").code == "not_your_character"
    assert table.refused(*importing(updates=[{"character": ogre, **lists}]), by="ana").code == "gm_only"
    assert table.refused(*importing(updates=[{"character": a, "hidden": True}]), by="ana").code == "gm_only"
    table.play(*importing(updates=[{"character": a, **lists}]), by="ana")
    assert table.state()["characters"][a]["extras"] == [STRESS]
    table.play(*importing(updates=[{"character": a, "extras": []}]), by="ana")
    alix = table.state()["characters"][a]
    assert ("extras" in alix, [roll["name"] for roll in alix["saved_rolls"]]) == (False, ["Morsure"])


@pytest.mark.parametrize(
    ("extras", "code"),
    [
        ([{**STRESS, "value": 7}], "out_of_range"),
        ([STRESS, {"name": "STRESS", "value": 0}], "duplicate_name"),
        ([{"name": f"Jauge {rank}", "value": 0} for rank in range(21)], "wrong_length"),
    ],
)
def test_listed_extras_keep_to_the_rules_of_any_extra(table, sheet, extras, code):
    assert table.refused(*importing({"name": "A", "sheet": sheet, "extras": extras})).code == code


@pytest.mark.parametrize("copy", ["Grossier (2)", "Grossier 12"])
def test_a_numbered_copy_of_a_masked_name_is_masked(table, sheet, copy):
    table.create("Grossier", sheet)
    table.play("mask", {"entry": table.world.seq, "reason": "Insulte"})
    entry = table.play(*importing({"name": copy, "sheet": sheet}))
    assert (cast(table, "ana"), table.entry(entry["seq"], "ana")["text"]) == ({"[…]": {}}, "[…] enters play")


def test_an_erased_import_keeps_no_alias_and_no_name_of_a_saved_roll_and_still_verifies(table, a, sheet):
    listed = {
        "name": "Mot1",
        "sheet": sheet,
        "alias": "Mot2",
        "saved_rolls": [{"name": "Mot3", "notation": "d6 # Mot4"}],
    }
    revised = {"character": a, "alias": "Mot5", "saved_rolls": [{"name": "Mot6", "notation": "d6"}]}
    entry = table.play(*importing(listed, updates=[revised]))
    table.play("erase", {"entry": entry["seq"], "reason": "Demande"})
    file = table.export().getvalue()
    assert (re.findall(rb"Mot[0-9]", file), len(audited(file)[0])) == ([], table.world.seq)
