"""A campaign played under version 3 of the core. Its entries:

1, 4, 12, 13  have a label in an option, a weapon's damage, `extra.change` and `custom.gauge`
14            masks 13, but for its label
16, 17        take the Ogre down to 4 HP; then hit it for 8, with a modifier that no formula names
18, 19        are a roll that Ana could not see, and her banking a hit from it
20            lifts an alias
"""

from pathlib import Path

import orjson
import pytest

from greffier_domain.journal.entry import Entry
from tests.audits import audited
from tests.installed import GAMES
from tests.tabletop import Tabletop

FILE = (Path(__file__).parent / "v2-core-3.jsonl").read_bytes()
LABELS = {1: "Zut", 4: "Gredin", 12: "Butor", 13: "Faquin"}
REASON = {"reason": "Hors charte"}


@pytest.fixture
def table():
    table = Tabletop("custom")
    table.journal = table._new_journal(GAMES)
    for line in FILE.splitlines()[1:]:
        table.journal.append(Entry.from_line(line, GAMES))
    return table


def labels_in(data):
    return [label for label in LABELS.values() if label.encode() in data]


def read_by_ana(table):
    return orjson.dumps([table.state("ana"), *(table.entry(seq, "ana") for seq in range(1, table.world.seq + 1))])


def is_sound(table):
    return audited(table.export().read())[1].older == []


def test_every_entry_verifies_under_todays_rules():
    lines, summary = audited(FILE)
    assert (len(lines), summary.older) == (20, [])


@pytest.mark.parametrize("how", ["mask", "erase"])
@pytest.mark.parametrize("seq", LABELS)
def test_a_stored_label_goes_and_the_others_stay(table, how, seq):
    table.play(how, {"entry": seq, **REASON})
    others = [label for label in LABELS.values() if label != LABELS[seq]]
    assert labels_in(read_by_ana(table)) == others
    assert labels_in(table.export().read()) == (others if how == "erase" else list(LABELS.values()))
    assert is_sound(table)


def test_an_erased_member_loses_their_stored_labels(table):
    table.play("member.erase", {"member": "ana"})
    assert (labels_in(table.export().read()), is_sound(table)) == (["Zut"], True)


def test_a_mask_that_left_a_label_out_is_completed_once(table):
    table.play("mask", {"entry": 13, **REASON})
    assert table.refused("mask", {"entry": 13, **REASON}).code == "already_masked"


def test_what_would_be_refused_today_outlives_an_amendment_of_an_earlier_entry(table):
    assert table.amend("undo", 16)["result"]["undone"] == [16]
    [ogre] = [each for each in table.state()["characters"].values() if each["name"] == "Ogre"]
    assert ogre["sheet"]["gauges"] == {"HP": 19 - 8}
    assert [table.entry(seq)["status"] for seq in (17, 18, 19, 20)] == ["standing"] * 4
    assert is_sound(table)


def test_a_stored_idle_modifier_stands_in_the_way_of_no_reroll_and_no_other_correction(table):
    rerolled = table.amend("reroll", 17, dice=[2])
    corrected = table.amend("correct", rerolled["seq"], args={"test": "Shove"})
    assert (corrected["result"]["total"], is_sound(table)) == (2 + 3, True)


def test_a_stored_hit_on_a_hidden_monster_tells_what_is_known_to_be_the_heros_own(table):
    assert table.entry(17, "ana")["text"] == (
        "Brienne — Strike, facing Ogre: 15 → Hit; Ogre — HP: 5 → -8; Ogre: HP, amount hidden (dice entered by hand)"
    )


def test_an_unrelated_undo_tells_no_stored_entry_otherwise(table):
    undo = table.amend("undo", 15)
    assert (undo["changed"], "carried" in undo) == ([15], False)
