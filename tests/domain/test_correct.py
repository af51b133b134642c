"""Corrections and rerolls."""

import pytest


def roll(table, notation, faces=None):
    return table.play("roll", {"notation": notation}, dice=faces)["seq"]


def faces(entry):
    return [(die["face"], die.get("from_seq")) for die in entry["dice"]]


def statuses(table, *seqs):
    return [table.entry(seq)["status"] for seq in seqs]


@pytest.fixture
def blow(table, a, b):
    """The seq of Alix's hit on Basile, which the next entry follows with 4 damage."""
    seq = table.play("aventures.attack", {"character": a, "opponent": b}, dice=[30])["seq"]
    table.play("aventures.damage", {"character": a}, dice=[4])
    return seq


@pytest.fixture
def gifts(table, a):
    """The seq of an edit that leaves Alix 4 PSY, after which she uses a gift that costs 3."""
    seq = table.play("character.edit", {"character": a, "patch": {"psy": 4}})["seq"]
    table.play("aventures.use_gift", {"character": a, "gift": "Éclair", "stat": "mental"}, dice=[30])
    return seq


def psy_and_pv(table, character):
    return table.sheet(character)["psy"], table.sheet(character)["pv"]


def test_a_correction_keeps_the_dice_and_uses_no_seed(table):
    seq = roll(table, "2d6")
    dice, seeds = table.entry(seq)["dice"], table.world.seeds
    entry = table.amend("correct", seq, args={"notation": "2d6+3"})
    assert entry["dice"] == [{**die, "from_seq": seq} for die in dice]
    assert entry["result"] == {"total": sum(die["face"] for die in dice) + 3, "undone": [seq]}
    assert table.world.seeds == seeds


def test_a_second_correction_builds_on_the_first_and_each_is_undone_in_turn(table, a):
    seq = table.play("aventures.test", {"character": a, "stat": "mental"}, dice=[55])["seq"]
    first = table.amend("correct", seq, args={"modifier": -8})["seq"]
    assert table.refused("correct", {"entry": seq, "reason": "x", "args": {}}).code == "already_undone"
    second = table.amend("correct", first, args={"stat": "social"})
    assert second["result"] == {"target": 42, "success": False, "critical": False, "undone": [first]}
    assert faces(second) == [(55, seq)]
    assert table.amend("undo", second["seq"])["result"] == {"undone": [second["seq"]], "restored": [first]}
    assert table.amend("undo", first)["result"] == {"undone": [first], "restored": [seq]}


def test_null_takes_an_argument_away(table, a):
    seq = table.play("aventures.test", {"character": a, "stat": "mental", "modifier": -30})["seq"]
    assert table.amend("correct", seq, args={"modifier": None})["result"]["target"] == 60


def test_a_corrected_creation_keeps_its_id_so_later_entries_follow(table, a):
    created = table.world.seq
    table.play("aventures.wound", {"character": a, "pv": 3})
    assert table.amend("correct", created, args={"sheet": {"pv_max": 12}})["result"]["character"] == a
    assert (table.sheet(a)["pv"], table.state()["characters"][a]["owner"]) == (9, "ana")


def test_only_missing_dice_are_drawn_and_the_preview_tells_nothing_of_them(table):
    seq = roll(table, "d6+d8", [2, 7])
    args = {"notation": "d8+d20"}
    preview = table.preview("correct", {"entry": seq, "reason": "x", "args": args})
    assert (preview.keys(), preview["drop"]) == ({"drop", "struck", "moved"}, [])
    entry = table.amend("correct", seq, args=args)
    assert [(die["sides"], die["source"], die.get("from_seq")) for die in entry["dice"]] == [
        (8, "entered", seq),
        (20, "server", None),
    ]
    assert "proof" in entry


def test_the_gm_may_enter_the_missing_dice_alone(table):
    seq = roll(table, "d6", [2])
    args = {"entry": seq, "reason": "x", "args": {"notation": "2d6"}}
    assert table.refused("correct", args, dice=[2, 5]).code == "wrong_dice_count"
    assert faces(table.play("correct", args, dice=[5])) == [(2, seq), (5, None)]


@pytest.mark.parametrize(("face", "goes"), [(30, False), (90, True)])
def test_an_entry_that_a_missing_die_decides_goes_only_if_the_real_die_requires_it(table, a, b, face, goes):
    seq = table.play("aventures.attack", {"character": a, "opponent": b, "automatic": True})["seq"]
    table.play("aventures.damage", {"character": a})
    roll(table, "d6")
    args = {"entry": seq, "reason": "x", "args": {"automatic": False}}
    preview = table.preview("correct", args)
    assert (preview["drop"], preview["may_drop"]) == ([], [seq + 1])
    assert table.play("correct", args, dice=[face])["result"]["undone"] == [seq, seq + 1][: 1 + goes]


def test_a_later_entry_that_would_need_new_dice_is_a_dependant(table, blow):
    assert table.preview("correct", {"entry": blow, "reason": "x", "args": {"damage": "2d6"}})["drop"] == [blow + 1]


def test_a_later_entry_whose_events_change_is_carried_over_with_its_own_dice(table, a, gifts):
    entry = table.amend("correct", gifts, args={"patch": {"psy": 1}})
    [carried] = entry["carried"]
    assert (entry["result"]["undone"], entry["changed"]) == ([gifts], [gifts, gifts + 1])
    assert (carried["seq"], faces(carried)) == (gifts + 1, [(30, gifts + 1)])
    assert carried["result"] == {"psy_spent": 1, "pv_spent": 2, "target": 60, "success": True, "critical": False}
    assert (table.entry(gifts + 1)["revised_by"], psy_and_pv(table, a)) == (entry["seq"], (0, 8))


def test_undoing_a_correction_puts_back_what_it_carried_over_and_what_it_dropped(table, a, gifts):
    before = table.state()
    for patch in ({"psy": 1}, {"gifts": []}):
        table.amend("undo", table.amend("correct", gifts, args={"patch": patch})["seq"])
        assert (table.state(), statuses(table, gifts, gifts + 1)) == (before, ["standing"] * 2)


def test_an_entry_that_was_carried_over_is_undone_as_it_now_stands(table, a, gifts):
    correction = table.amend("correct", gifts, args={"patch": {"psy": 1}})["seq"]
    undoing = table.amend("undo", gifts + 1)["seq"]
    assert psy_and_pv(table, a) == (1, 10)
    table.amend("undo", correction)
    assert (psy_and_pv(table, a), statuses(table, gifts + 1, undoing)) == ((4, 10), ["undone", "standing"])


def test_a_correction_is_undone_even_after_a_second_one_carried_the_same_entry(table, a, gifts):
    first = table.amend("correct", gifts, args={"patch": {"psy": 1}})["seq"]
    second = table.amend("correct", first, args={"patch": {"psy": 2}})["seq"]
    assert psy_and_pv(table, a) == (0, 9)
    table.amend("undo", second)
    assert psy_and_pv(table, a) == (0, 8)
    table.amend("undo", first)
    assert psy_and_pv(table, a) == (1, 10)


def test_a_correction_that_depends_on_an_undone_entry_is_the_dependant(table, blow):
    correction = table.amend("correct", blow + 1, args={"modifier": 1})["seq"]
    assert table.amend("undo", blow)["result"] == {"undone": [blow, correction]}


@pytest.mark.parametrize(
    ("args", "code"),
    [({"modifer": 1}, "unknown_field"), ({"modifier": "x"}, "wrong_type"), ({"weapon": "Arc"}, "unknown_name")],
)
def test_a_correction_that_the_rules_refuse_stores_nothing(table, blow, args, code):
    before = table.world
    assert table.refused("correct", {"entry": blow, "reason": "x", "args": args}).code == code
    assert table.world == before


def test_a_reroll_strikes_out_the_old_roll_and_what_only_went_with_it_is_said_to_be_undone(table, a, b, blow):
    entry = table.amend("reroll", blow, dice=[64])
    assert entry["result"] == {"target": 60, "success": False, "critical": False, "undone": [blow, blow + 1]}
    assert (faces(entry), table.sheet(b)["pv"]) == ([(64, None)], 10)
    old, damage = table.entry(blow, "eye"), table.entry(blow + 1, "eye")
    by = {"seq": entry["seq"], "kind": "reroll", "author_name": "MJ", "reason": "disputed"}
    assert (faces(old), old["status"], old["undone_by"]) == ([(30, None)], "undone", by)
    assert damage["undone_by"] == by | {"kind": "undo", "along_with": blow}


def test_undoing_a_reroll_brings_back_the_old_roll_and_drops_what_followed_the_new(table, a, b):
    miss = table.play("aventures.attack", {"character": a, "opponent": b}, dice=[90])["seq"]
    before = table.state()
    reroll = table.amend("reroll", miss, dice=[10])["seq"]
    table.play("aventures.damage", {"character": a})
    assert table.amend("undo", reroll)["result"] == {"undone": [reroll, reroll + 1], "restored": [miss]}
    assert table.state() == before


def test_undoing_a_reroll_brings_back_what_went_with_the_old_roll(table, a, blow):
    before = table.state()
    reroll = table.amend("reroll", blow, dice=[90])["seq"]
    assert table.amend("undo", reroll)["result"] == {"undone": [reroll], "restored": [blow, blow + 1]}
    assert table.state() == before


def test_a_reroll_keeps_corrected_arguments_and_a_correction_keeps_rerolled_dice(table):
    corrected = table.amend("correct", roll(table, "d6", [1]), args={"notation": "d6+10"})["seq"]
    reroll = table.amend("reroll", corrected, dice=[5])
    assert reroll["result"] == {"total": 15, "undone": [corrected]}
    assert table.amend("correct", reroll["seq"], args={"notation": "d6"})["result"]["total"] == 5
    assert statuses(table, *range(corrected - 1, corrected + 3)) == ["undone"] * 3 + ["standing"]


def test_what_has_no_dice_is_not_rerolled_and_an_undo_is_not_corrected(table):
    note = table.play("note", {"text": "x"})["seq"]
    assert table.refused("reroll", {"entry": note, "reason": "x"}).code == "nothing_to_redo"
    undoing = table.amend("undo", note)["seq"]
    assert table.refused("correct", {"entry": undoing, "reason": "x", "args": {}}).code == "nothing_to_redo"
