"""Extra gauges and counters, and saved rolls, on a character of any game."""

import pytest

from greffier_domain import limits
from greffier_projections.views.sheet_history import Field, Moment

STRESS = {"name": "Stress", "value": 2, "maximum": 6}


def extras(table, character, by="gm"):
    return table.state(by)["characters"][character].get("extras")


def saved(table, character, by="gm"):
    rolls = table.state(by)["characters"][character].get("saved_rolls", ())
    return [(each["name"], each["notation"]) for each in rolls]


def change(table, character, amount, **envelope):
    return table.play("extra.change", {"character": character, "name": "stress", "amount": amount}, **envelope)


@pytest.fixture
def stressed(table, a):
    table.play("extra.set", {"character": a, **STRESS}, by="ana")
    return a


def test_a_gauge_starts_full_and_a_counter_at_zero_and_the_sheet_is_untouched(table, a):
    before = table.world.character(a)
    table.play("extra.set", {"character": a, "name": "Santé mentale", "maximum": 10}, by="ana")
    table.play("extra.set", {"character": a, "name": "Écus"}, by="ana")
    expected = [{"name": "Santé mentale", "value": 10, "maximum": 10}, {"name": "Écus", "value": 0}]
    assert (extras(table, a, "bob"), table.world.character(a).sheet) == (expected, before.sheet)
    for name in ("sante-mentale", "ECUS"):
        table.play("extra.remove", {"character": a, "name": name}, by="ana")
    assert table.world.character(a) == before


@pytest.mark.parametrize(
    ("definition", "expected"),
    [
        ({"maximum": 9}, {"value": 2, "maximum": 9}),
        ({"maximum": 1}, {"value": 1, "maximum": 1}),
        ({"value": -4}, {"value": -4}),
    ],
)
def test_a_redefined_gauge_keeps_its_value_as_far_as_it_can(table, stressed, definition, expected):
    table.play("extra.set", {"character": stressed, "name": "STRESS", **definition})
    assert extras(table, stressed) == [{"name": "Stress", **expected}]


def test_a_gauge_stops_at_its_ends_and_the_event_holds_what_really_changed(table, stressed):
    entry = change(table, stressed, "-1d6", dice=[5], language="fr")
    assert entry["events"][-1]["data"] == {"character": stressed, "name": "Stress", "change": -2}
    assert entry["text"].startswith("Alix — Stress, variation (-1d6) : 5 → total -5 ; Alix — ajustement : Stress -2 ;")
    assert change(table, stressed, 40)["result"] == {"value": 6, "maximum": 6}


def test_undoing_a_change_keeps_the_later_ones_and_tells_what_moves(table, stressed):
    first, second = change(table, stressed, 1), change(table, stressed, 2)
    undo = table.amend("undo", first["seq"])
    assert [moved["text"] for moved in undo["moved"]] == ["Alix — Stress: 5 → 4"]
    assert table.entry(second["seq"])["text"] == "Alix — adjustment: Stress +2; now 4 of 6"


def test_a_sheets_history_tells_its_extras(table, stressed):
    before = table.world.character(stressed)
    change(table, stressed, 1)
    moment, viewer = Moment(before, table.world.character(stressed)), table.viewer("bob")
    field = Field.of("@extras.Stress.value", before, viewer)
    assert moment.changes(viewer, field) == [{"field": "@extras.Stress.value", "before": 2, "after": 3}]
    assert field.watched in moment.paths()


def test_a_notation_reads_extras_and_the_games_own_names_win(table, stressed, sheet):
    table.play("extra.set", {"character": stressed, "name": "Physique", "value": 1})
    notation = "@stress+@stress.max+@physique+@extras.physique"
    numbers = table.play("roll", {"character": stressed, "notation": notation})["result"]["numbers"]
    assert numbers == {"stress": 2, "stress.max": 6, "physique": sheet["physique"], "extras.physique": 1}


@pytest.mark.parametrize(
    ("type", "args", "by", "code", "field"),
    [
        ("extra.change", {"name": "Stress", "amount": 1}, "bob", "not_your_character", None),
        ("extra.change", {"name": "Stres", "amount": "1d6"}, "ana", "unknown_name", "name"),
        ("extra.change", {"name": "Stress", "amount": "1d6+@nerfs"}, "ana", "unknown_number", "amount"),
        ("extra.set", {"name": "Stress", "value": 7, "maximum": 6}, "ana", "out_of_range", "value"),
        ("roll.save", {"name": "Peur", "notation": "1d6+@nerfs"}, "ana", "unknown_number", "notation"),
        ("roll.save", {"name": "Peur", "notation": "1d6"}, "bob", "not_your_character", None),
        ("roll.forget", {"saved_roll": "gone"}, "ana", "unknown_saved_roll", "saved_roll"),
    ],
)
def test_what_is_refused(table, stressed, type, args, by, code, field):
    refused = table.refused(type, {"character": stressed, **args}, by=by)
    assert (refused.code, refused.field) == (code, field)


def test_locked_sheets_leave_a_player_adjusting_and_saving_rolls(table, stressed):
    table.play("campaign.configure", {"options": {"locked_sheets": True}})
    about = {"character": stressed, "name": "Stress"}
    assert {table.refused(type, about, by="ana").code for type in ("extra.set", "extra.remove")} == {"locked_sheets"}
    change(table, stressed, 1, by="ana")
    table.play("roll.save", about | {"notation": "1d6"}, by="ana")
    assert (extras(table, stressed), saved(table, stressed)) == ([STRESS | {"value": 3}], [("Stress", "1d6")])


@pytest.mark.parametrize(
    ("type", "args", "limit"),
    [("extra.set", {}, limits.EXTRAS), ("roll.save", {"notation": "1d6"}, limits.SAVED_ROLLS)],
)
def test_a_character_has_only_so_many(table, a, type, args, limit):
    for number in range(limit):
        table.play(type, {"character": a, "name": f"N{number}", **args})
    assert table.refused(type, {"character": a, "name": "Un de trop", **args}).code == "limit_reached"


def test_they_are_as_secret_as_the_sheet_even_from_its_player(table, stressed):
    table.play("roll.save", {"character": stressed, "name": "Peur", "notation": "1d6"})
    hiding = table.play("character.update", {"character": stressed, "hidden": True})
    seen = table.entry(change(table, stressed, "1d6-@stress", dice=[4])["seq"], "ana")
    assert (extras(table, stressed, "ana"), saved(table, stressed, "ana")) == (None, [])
    assert (seen["command"]["args"], seen["result"]) == ({"character": stressed}, {})
    assert seen["text"] == "Alix — change: 4; Alix — adjustment (dice entered by hand)"
    assert table.refused("extra.remove", {"character": stressed, "name": "Stress"}, by="ana").code == "gm_only"
    undo = table.entry(table.amend("undo", hiding["seq"])["seq"], "ana")
    assert [moved["field"] for moved in undo["moved"]] == ["hidden"]


def test_a_saved_roll_is_replaced_in_its_place_and_forgotten(table, stressed):
    def save(name, notation, **more):
        args = {"character": stressed, "name": name, "notation": notation, **more}
        return table.play("roll.save", args, by="ana")["result"]["saved_roll"]

    first, second = save("Peur", "1d6"), save("Dague", "/r 2#1d4 # vieil intitulé")
    save("Panique", "1d6>@stress", saved_roll=first)
    assert saved(table, stressed) == [("Panique", "1d6>@stress"), ("Dague", "2#1d4")]
    table.play("roll.forget", {"character": stressed, "saved_roll": second}, by="ana")
    assert saved(table, stressed) == [("Panique", "1d6>@stress")]


def test_a_saved_rolls_name_is_masked_and_erased_with_the_rolls_that_carried_it(table, a):
    entry = table.play("roll.save", {"character": a, "name": "Gifle à Dupont", "notation": "1d4"}, by="ana")["seq"]
    table.play("roll", {"character": a, "label": "Gifle à Dupont", "notation": "1d4"})
    table.play("mask", {"entry": entry, "reason": "Un vrai nom"})
    assert saved(table, a, "bob") == [("[…]", "1d4")]
    table.play("erase", {"entry": entry, "reason": "Un vrai nom"})
    assert b"Dupont" not in table.export().read()
