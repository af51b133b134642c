"""Defining random tables, rolling on them, and keeping their rows from players."""

import pytest

from greffier_domain import limits
from greffier_domain.random_tables import check_tables
from greffier_domain.refusals import Refused
from greffier_domain.state import Shared

LOOT = {"name": "Loot", "text": "Goblins' pockets:\nA dagger\n[[2d4]] crowns"}
WOODS = {"name": "Woods", "text": "2-6 Wolves\n7-12 A pedlar with [[loot]], and [[1d6*10]] nails"}
PEDLAR = {"args": {"table": "woods"}, "dice": [3, 4, 2, 1, 4, 6]}


@pytest.fixture
def defined(table):
    return [table.play("table.define", each)["seq"] for each in (LOOT, WOODS)]


def told(entry):
    return entry["text"].removesuffix(" (dice entered by hand)")


def all_that_reaches(table, member):
    return str([table.state(member), *(table.entry(seq, member) for seq in range(1, table.world.seq + 1))])


def test_a_draw_rolls_the_dice_and_the_tables_of_its_row(table, defined):
    seq = table.play("table.roll", **PEDLAR)["seq"]
    assert told(table.entry(seq, "ana")) == "MJ — Woods (2d6): 3, 4 → A pedlar with 5 crowns, and 60 nails"


def test_a_preview_tells_how_the_paste_was_read(table):
    rows = [{"low": 1, "high": 1, "text": "A dagger"}, {"low": 2, "high": 2, "text": "[[2d4]] crowns"}]
    assert table.preview("table.define", LOOT)["result"] == {"die": "d2", "count": 2, "rows": rows}


def test_players_get_the_names_and_no_row_through_any_amendment(table, defined):
    table.amend("correct", defined[0], args={"text": "A dagger\nA ruby"})
    table.amend("undo", table.amend("undo", defined[1])["seq"])
    assert table.state("ana")["tables"] == {"Loot": {"name": "Loot"}, "Woods": {"name": "Woods"}}
    assert [word for word in ("dagger", "ruby", "Wolves") if word in all_that_reaches(table, "ana")] == []
    assert "text" not in table.preview("table.roll", {"table": "Loot"}, by="ana")
    assert table.refused("reveal", {"entry": defined[1]}).code == "never_public"


def test_a_table_made_in_secret_is_unknown_to_players_until_they_are_asked_to_roll(table):
    table.play("table.define", {"name": "Curses", "text": "Warts"}, visibility="blind")
    assert "Curses" not in all_that_reaches(table, "ana")
    assert table.refused("table.roll", {"table": "Curses"}, by="ana").detail("en") == "No table is called “Curses”."
    asked = table.play("request", {"command": {"type": "table.roll", "args": {"table": "Curses"}}})["result"]
    assert table.play("answer", asked, by="ana")["text"] == "ana — Curses (d1): 1 → Warts"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A\n[[Loot]]", "line 2: these tables would call one another for ever: Loot → Loot."),
        ("[[Woods]]", "line 1: these tables would call one another for ever: Loot → Woods → Loot."),
        ("[[Wods]]", "line 1: “Wods” is neither dice nor the name of a table. Did you mean “Woods”?"),
        ("[[40d6]]", "line 1: a draw from “Loot” could roll more than 40 dice."),
        ("[[37d6]]", "a draw from “Woods” could roll more than 40 dice."),
    ],
)
def test_a_table_that_would_run_away_is_refused(table, defined, text, cause):
    assert table.refused("table.define", {"name": "Loot", "text": text}).detail("en") == f"text: {cause}"


def test_tables_are_checked_together_and_the_fault_is_placed():
    chain = {f"T{rank}": f"[[T{rank + 1}]]" for rank in range(1, limits.TABLE_DEPTH)} | {
        f"T{limits.TABLE_DEPTH}": "End"
    }
    check_tables(chain)
    with pytest.raises(Refused, match=r"^T0: line 1: a draw from “T0” would go more than 5 tables deep"):
        check_tables(chain | {"T0": "[[T1]]"})


def test_a_table_goes_once_no_other_calls_it(table, defined):
    assert table.refused("table.remove", {"table": "Loot"}).code == "table_in_use"
    for name in ("woods", "loot"):
        table.play("table.remove", {"table": name})
    assert table.world.play.tables is None


def test_a_game_brings_open_tables_and_a_draw_ends_whatever_they_become(table, defined, monkeypatch):
    of_the_game = {"Echo": "ho [[Echo]]", "Woods": "Replaced"}
    monkeypatch.setattr(Shared, "random_tables", lambda self: of_the_game)
    shown = table.state("ana")["tables"]
    assert (shown["Echo"]["text"], shown["Woods"]) == ("ho [[Echo]]", {"name": "Woods"})
    assert table.play("table.roll", {"table": "Echo"}, by="ana")["text"].endswith("→ ho ho ho ho ho Echo")
    assert told(table.play("table.roll", {"table": "Woods"}, dice=[1, 1])).endswith("→ Wolves")


def test_rows_are_masked_and_erased_in_the_draws_too(table, defined):
    seq = table.play("table.roll", **PEDLAR)["seq"]
    table.play("mask", {"entry": defined[0], "reason": "Rude"})
    assert told(table.entry(seq, "ana")).endswith("→ A pedlar with […], and 60 nails")
    table.play("erase", {"entry": defined[0], "reason": "Rude"})
    assert told(table.entry(seq)).endswith("→ A pedlar with [erased text] 5, and 60 nails")
    assert [word for word in ("pockets", "dagger", "crowns") if word in str(table.export())] == []
