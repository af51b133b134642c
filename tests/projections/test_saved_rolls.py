"""A saved roll is as secret as its sheet, when it is played too."""

import pytest

from tests.tabletop import Tabletop


@pytest.mark.parametrize(
    ("hidden", "told", "shown"),
    [
        (True, "Ogre — Sheet roll: 4 → success", set()),
        (False, "Ogre — Venin (1d6+7>=10): 4 → total 11 against 10, success", {"notation", "label"}),
    ],
)
def test_players_get_the_words_and_the_numbers_of_a_saved_roll_only_if_they_see_its_sheet(hidden, told, shown):
    table = Tabletop("aube")
    table.join("ana")
    ogre = table.create("Ogre", table.journal.games.system("aube").pregens[0].sheet, hidden=hidden)
    roll = table.play("roll", {"character": ogre, "notation": "1d6+7>=10", "label": "Venin", "saved": True}, dice=[4])
    again = table.amend("reroll", roll["seq"], dice=[4])
    assert "Venin (1d6+7>=10): 4 → total 11" in roll["text"]
    entry = table.entry(roll["seq"], "ana")
    assert entry["text"] == f"{told} (dice entered by hand)"
    assert entry["command"]["args"].keys() & {"notation", "label"} == shown
    assert ("total" in entry["result"], "Venin" in str(table.entry(again["seq"], "ana"))) == (not hidden,) * 2
