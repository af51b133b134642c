"""Clocks and purses of the whole table."""

import pytest

ALARM = {"name": "Alarm", "value": 1, "maximum": 4}
TICK = {"name": "alarm", "amount": 2}


def clocks(table, by="gm"):
    return table.state(by).get("extras")


def test_staff_define_and_players_change(table):
    assert table.refused("extra.set", ALARM, by="ana").code == "gm_only"
    table.play("extra.set", ALARM)
    table.play("extra.set", {"name": "Purse"})
    assert table.play("extra.change", TICK, by="ana")["text"] == "Alarm +2; now 3 of 4"
    assert table.play("extra.change", TICK, by="bob")["text"] == "Alarm +1; now 4 of 4"
    table.play("extra.change", {"name": "Purse", "amount": "-1d6"}, dice=[5])
    assert clocks(table, "eye") == [ALARM | {"value": 4}, {"name": "Purse", "value": -5}]
    assert table.refused("extra.remove", {"name": "Purse"}, by="ana").code == "gm_only"
    for name in ("Alarm", "Purse"):
        table.play("extra.remove", {"name": name})
    assert table.world.play.extras is None


def test_an_undo_has_a_row_for_the_clock_and_carries_later_ticks(table):
    table.play("extra.set", ALARM)
    first, second = (table.play("extra.change", TICK, by="ana")["seq"] for _ in range(2))
    moved = table.preview("undo", {"entry": first, "reason": "Oops"})["moved"]
    assert [row["text"] for row in moved] == ["Alarm: 4 → 3"]
    table.amend("undo", first)
    assert table.entry(second)["text"] == "Alarm +2; now 3 of 4"


@pytest.mark.parametrize(
    ("args", "envelope"),
    [({"secret": True}, {}), ({}, {"visibility": "blind"}), ({}, {"visibility": "private", "to": ["ana"]})],
)
def test_a_secret_clock_tells_players_nothing_until_it_is_shown(table, args, envelope):
    unknown, start = table.refused("extra.change", TICK, by="ana").detail("en"), table.world.seq + 1
    table.play("extra.set", ALARM | args, **envelope)
    tick = table.play("extra.change", TICK)["seq"]
    table.amend("correct", tick, args={"amount": 1})
    table.amend("undo", table.play("extra.remove", {"name": "Alarm"})["seq"])
    assert {table.entry(seq, "ana").get("text") for seq in range(start, table.world.seq + 1)} == {None}
    assert (clocks(table, "ana"), table.refused("extra.change", TICK, by="ana").detail("en")) == (None, unknown)
    assert table.refused("request", {"command": {"type": "extra.change", "args": TICK}}).code == "not_requestable"
    shown = table.play("extra.set", {"name": "Alarm", "secret": False})["seq"]
    assert table.entry(shown, "ana")["text"] == "MJ shows “Alarm” to the players"
    assert clocks(table, "ana") == [ALARM | {"value": 2}]


def test_no_amendment_turns_an_open_entry_to_a_secret_clock(table):
    for name in ("Alarm", "Doom"):
        table.play("extra.set", ALARM | {"name": name, "secret": True})
    shown = table.play("extra.set", {"name": "Alarm", "secret": False})["seq"]
    tick = table.play("extra.change", TICK, by="ana")["seq"]
    assert table.refused("correct", {"entry": tick, "args": {"name": "Doom"}, "reason": "Oops"}).code == "same_clock"
    assert table.preview("undo", {"entry": shown, "reason": "Oops"})["drop"] == [tick]
