"""What the table reads when an alias is lifted or changed."""

import pytest

from tests.audits import audited

HOODED = "The hooded man"


@pytest.mark.parametrize(
    ("change", "en", "fr"),
    [
        ({"alias": None}, "The hooded man is Mordred", "The hooded man est Mordred"),
        ({"alias": ""}, "The hooded man is Mordred", "The hooded man est Mordred"),
        ({"alias": None, "offstage": False}, "The hooded man is Mordred", "The hooded man est Mordred"),
        ({"alias": None, "name": "Medraut"}, "The hooded man is Medraut", "The hooded man est Medraut"),
        ({"hidden": False}, "The hooded man is Mordred, sheet shown", "The hooded man est Mordred, fiche visible"),
    ],
)
def test_lifting_an_alias_says_who_was_behind_it(table, sheet, change, en, fr):
    seq = table.play("character.update", {"character": table.create("Mordred", sheet, alias=HOODED), **change})["seq"]
    for member in ("gm", "ana", "eye"):
        assert [table.entry(seq, member, language)["text"] for language in ("en", "fr")] == [en, fr]
    assert audited(table.export().read())[1].older == []


def test_a_roster_lifts_an_alias_in_the_same_words(table, sheet):
    update = {"character": table.create("Mordred", sheet, alias=HOODED), "alias": ""}
    seq = table.play("character.import", {"system": "aventures", "characters": [], "updates": [update]})["seq"]
    assert table.entry(seq, "ana")["text"] == "The hooded man is Mordred"


@pytest.mark.parametrize(
    ("secrecy", "change", "told"),
    [
        ({"alias": HOODED}, {"name": "Medraut"}, "MJ updates The hooded man"),
        ({"alias": HOODED}, {"name": "Medraut", "alias": HOODED, "offered": True}, "The hooded man, up for taking"),
        ({"alias": HOODED, "offstage": True}, {"alias": None, "offstage": False}, "Mordred comes on stage"),
        ({"offstage": True}, {"alias": HOODED, "offstage": False}, "The hooded man comes on stage, sheet hidden"),
        ({"hidden": True}, {"alias": None, "offered": True}, "Mordred, up for taking"),
    ],
)
def test_nothing_is_lifted_that_players_did_not_know(table, sheet, secrecy, change, told):
    seq = table.play("character.update", {"character": table.create("Mordred", sheet, **secrecy), **change})["seq"]
    assert table.entry(seq, "ana")["text"] == told


def test_a_new_alias_reads_like_the_new_name_of_any_hidden_character(table, sheet):
    aliased, hidden = table.create("Mordred", sheet, alias="Ombre"), table.create("Ombre", sheet, hidden=True)
    changes = [{"character": hidden, "name": "Le borgne"}, {"character": aliased, "alias": "Le borgne"}]
    seqs = [table.play("character.update", change)["seq"] for change in changes]
    for seq in seqs:
        told = [table.entry(seq, "ana", language)["text"] for language in ("en", "fr")]
        assert told == ["Ombre is now called Le borgne", "Ombre s’appelle désormais Le borgne"]
    assert table.entry(seqs[1])["text"] == "Ombre is now called Le borgne (Mordred)"
    assert audited(table.export().read())[1].older == []


def test_a_new_true_name_is_not_in_the_arguments_that_players_get(table, sheet):
    villain = table.create("Mordred", sheet, alias=HOODED)
    seq = table.play("character.update", {"character": villain, "name": "Medraut"})["seq"]
    assert table.entry(seq, "ana")["command"]["args"] == {"character": villain}


@pytest.mark.parametrize("how", ["mask", "erase"])
def test_a_lifted_alias_goes_with_the_entry_that_gave_it(table, sheet, how):
    villain = table.create("Mordred", sheet)
    given = table.play("character.update", {"character": villain, "alias": HOODED})["seq"]
    lifted = table.play("character.update", {"character": villain, "alias": None})["seq"]
    table.play(how, {"entry": given, "reason": "Hors charte"})
    assert table.entry(lifted, "ana")["text"] == f"[{'erased text' if how == 'erase' else '…'}] is Mordred"


def test_correcting_the_entries_of_one_who_has_left_does_not_lift_their_alias(table, sheet):
    villain = table.create("Mordred", sheet, alias=HOODED)
    created, renamed = table.world.seq, table.play("character.update", {"character": villain, "name": "Mordret"})["seq"]
    table.play("character.retire", {"character": villain})
    for seq, args in ((created, {"sheet": {"pv_max": 12}}), (renamed, {"name": "Mordraut"})):
        assert "Mordr" not in str(table.entry(table.amend("correct", seq, args=args)["seq"], "ana"))
