import pytest

from greffier_domain import limits
from greffier_domain.refusals import Refused
from tests.audits import audited


def wound(table, character, pv, **envelope):
    return table.play("aventures.wound", {"character": character, "pv": pv}, **envelope)["seq"]


def gift(table, character, **envelope):
    return table.play("aventures.use_gift", {"character": character, "gift": "Éclair"}, **envelope)["seq"]


def undo(table, seq):
    return table.amend("undo", seq)["seq"]


def statuses(table, *seqs):
    return [table.entry(seq)["status"] for seq in seqs]


def test_twenty_unrelated_rolls_stand(table, a, b):
    disputed = gift(table, a)
    rolls = [table.play("aventures.test", {"character": c, "stat": "social"}) for c in (a, b) * 10]
    entry = table.play("undo", {"entry": disputed, "reason": "erreur"})
    assert (entry["result"], entry["changed"]) == ({"undone": [disputed]}, [disputed])
    assert [table.entry(roll["seq"]) for roll in rolls] == rolls


def test_an_undone_entry_stays_in_the_journal_struck_out_with_who_and_why(table, a):
    seq = wound(table, a, 3)
    entry, line = table.entry(seq), table.stored(seq).line
    by = {"seq": undo(table, seq), "kind": "undo", "author_name": "MJ", "reason": "disputed"}
    assert table.entry(seq) == {**entry, "status": "undone", "undone_by": by}
    assert table.stored(seq).line == line
    assert table.journal.world(seq).character(a).sheet.pv == 7


def test_a_later_change_to_the_same_value_stays(table, a):
    first = wound(table, a, 3)
    wound(table, a, 4)
    undo(table, first)
    assert table.sheet(a)["pv"] == 6


def blow(table, attacker, target):
    return table.play("aventures.attack", {"character": attacker, "opponent": target, "automatic": True})["seq"]


def damage(table, attacker):
    return table.play("aventures.damage", {"character": attacker})["seq"]


@pytest.mark.parametrize(
    ("given", "right"),
    [((), (1,)), ((2,), (1, 2)), ((0, 1), (1,)), ((-1, 1), (1,)), ((1, 3), (1,)), ((1, 4), (1,))],
    ids=["nothing", "another entry alone", "the target", "an earlier entry", "a permanent one", "one to come"],
)
def test_a_drop_must_hold_the_dependants_and_only_standing_later_entries(table, a, b, given, right):
    first, _, _ = blow(table, a, b), damage(table, a), wound(table, a, 1)
    table.join("cyd")
    before = table.world
    refused = table.refused("undo", {"entry": first, "reason": "x", "drop": [first + n for n in given]})
    assert (refused.code, refused.values["drop"], table.world) == ("dependants", [first + n for n in right], before)


def test_a_drop_goes_stale_when_another_dependant_comes(table, a, b):
    args = {"entry": blow(table, a, b), "reason": "x"}
    drop = table.preview("undo", args)["drop"]
    later = damage(table, a)
    assert table.refused("undo", {**args, "drop": drop}).values["drop"] == [later]


def test_undoing_a_creation_takes_all_that_the_character_did_and_its_undo_brings_it_back(table, a, b):
    created = table.world.seq
    own, _ = wound(table, b, 1), wound(table, a, 1)
    before = table.state()
    entry = table.amend("undo", created)
    assert (entry["result"], list(table.state()["characters"])) == ({"undone": [created, own]}, [a])
    assert table.amend("undo", entry["seq"])["result"] == {"undone": [entry["seq"]], "restored": [created, own]}
    assert table.state() == before


def test_each_undo_of_an_undo_flips_the_entry(table, a):
    first = latest = wound(table, a, 3)
    for pv, status in [(10, "undone"), (7, "standing")] * 3:
        latest = undo(table, latest)
        assert (table.sheet(a)["pv"], *statuses(table, first, latest)) == (pv, status, "standing")


def test_an_entry_that_comes_back_names_what_it_displaces(table, a, b):
    table.play("aventures.start_combat")
    first = blow(table, a, b)
    undoing, later = undo(table, first), blow(table, a, b)
    assert table.amend("undo", undoing)["result"] == {"undone": [undoing, later], "restored": [first]}


def test_an_entry_that_comes_back_carries_over_what_was_played_without_it(table, a):
    first = gift(table, a)
    undoing, _ = undo(table, first), gift(table, a)
    assert table.amend("undo", undoing)["result"] == {"undone": [undoing], "restored": [first]}
    assert (table.sheet(a)["psy"], table.sheet(a)["pv"]) == (0, 9)


def test_an_entry_cannot_come_back_without_what_it_needs(table, a):
    created = table.world.seq
    undoing = undo(table, wound(table, a, 3))
    undo(table, created)
    assert table.refused("undo", {"entry": undoing, "reason": "x"}).code == "cannot_restore"


@pytest.mark.parametrize("order", [(0, 1, 2), (0, 2, 1), (1, 0, 2), (1, 2, 0), (2, 0, 1), (2, 1, 0)])
def test_repeated_undos_in_any_order_never_bring_an_undone_entry_back(table, a, order):
    seqs, pv = [wound(table, a, 2**n) for n in range(3)], 3
    for n in order:
        undo(table, seqs[n])
        pv += 2**n
        assert table.sheet(a)["pv"] == pv


def test_a_later_entry_is_decided_under_the_options_of_its_time(table, a, b):
    first = wound(table, b, 1)
    table.play("aventures.set_posture", {"character": a, "posture": "focus"})
    gift(table, a)
    table.play("campaign.configure", {"options": {"aventures": {"focus_discount": 3}}})
    gift(table, a)
    assert table.preview("undo", {"entry": first, "reason": "x"})["drop"] == []


def test_a_later_entry_is_not_authorised_again(table, a):
    handover = table.play("character.update", {"character": a, "owner": "bob"})["seq"]
    gift(table, a, by="bob")
    assert table.amend("undo", handover)["result"] == {"undone": [handover]}


def test_undoing_a_scene_brings_back_the_previous_one_with_its_combat(table):
    table.play("scene.start", {"title": "Le pont"})
    table.play("aventures.start_combat")
    before = table.state()
    undo(table, table.play("scene.start", {"title": "La tour"})["seq"])
    assert table.state() == before


def test_an_undo_gives_no_seed_back(table):
    first = table.play("roll", {"notation": "d6"}, by="ana")
    undo(table, first["seq"])
    assert table.play("roll", {"notation": "d6"}, by="ana")["proof"]["commitment"] == first["next_commitment"]


def test_only_a_standing_entry_within_reach_is_undone(table, a, monkeypatch):
    far, seq = wound(table, a, 1), wound(table, a, 1)
    head = undo(table, seq)
    monkeypatch.setattr(limits, "UNDO_DISTANCE_ENTRIES", 1)
    codes = [table.refused("undo", {"entry": entry, "reason": "x"}).code for entry in (seq, head + 1, far)]
    assert codes == ["already_undone", "unknown_entry", "too_far_back"]


def chain(table, seq, undos):
    for _ in range(undos):
        seq = table.play("undo", {"entry": seq, "reason": "x"})["seq"]
    return seq


def test_undos_of_undos_stop_where_the_first_entry_stands_and_can_be_undone_itself(table, a):
    first = wound(table, a, 3)
    args = {"entry": chain(table, first, limits.UNDO_CHAIN), "reason": "x"}
    refused = table.refused("undo", args)
    assert (refused.code, refused.values["entry"], table.sheet(a)["pv"]) == ("undo_chain_too_long", first, 7)
    with pytest.raises(Refused, match="20 in a row"):
        table.preview("undo", args)
    assert table.play("undo", {"entry": first, "reason": "x"})["result"] == {"undone": [first]}


def test_a_longer_chain_that_is_already_stored_verifies_and_its_first_entry_can_come_back(table, a, monkeypatch):
    last = chain(table, wound(table, a, 3), 5)
    monkeypatch.setattr(limits, "UNDO_CHAIN", 2)
    assert len(audited(table.export().read())[0]) == last
    last = chain(table, last, 1)
    assert table.sheet(a)["pv"] == 7
    assert table.refused("undo", {"entry": last, "reason": "x"}).code == "undo_chain_too_long"
