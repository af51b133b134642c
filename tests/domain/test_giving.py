"""Giving an item to another character."""

import pytest

from greffier_domain import limits
from tests.installed import GAMES
from tests.tabletop import Tabletop

SHIELD = {
    "weapons": [{"name": "Shield", "damage": "1d4"}],
    "armour": [{"name": "Shield", "points": 2, "wear": 1, "state": "worn"}],
    "equipment": [{"name": "Rope", "detail": "Ten yards"}, {"name": "Map", "detail": "", "state": "lost"}],
}
NOTHING = {"weapons": [], "armour": [], "equipment": []}


@pytest.fixture
def giver(table, sheet):
    return table.create("Alix", sheet | SHIELD, by="ana")


def gear(table, character):
    return {field: table.sheet(character)[field] for field in NOTHING}


def gift(giver, to, item="rope"):
    return {"character": giver, "to": to, "item": item}


def test_an_object_moves_whole_with_its_wear_and_an_undo_brings_it_back(table, sheet, giver):
    taker = table.create("Basile", sheet | NOTHING, by="bob")
    before = table.state()["characters"]
    given = table.play("item.give", gift(giver, taker, "shield"), by="ana")
    assert given["text"] == "Alix gives “Shield” to Basile"
    assert [gear(table, giver), gear(table, taker)] == [
        NOTHING | {"equipment": SHIELD["equipment"]},
        SHIELD | {"equipment": []},
    ]
    passed_on = table.play("item.give", gift(taker, giver, "shield"), by="bob")["seq"]
    assert table.amend("undo", given["seq"])["result"]["undone"] == [given["seq"], passed_on]
    assert table.state()["characters"] == before


def test_a_second_item_of_one_name_is_numbered(table, sheet, giver):
    taker = table.create("Basile", sheet | {"equipment": ["Rope"]})
    assert (
        table.play("item.give", gift(giver, taker))["text"] == "Alix gives “Rope” to Basile; Basile receives “Rope (2)”"
    )
    assert gear(table, taker)["equipment"] == [
        {"name": "Rope", "detail": ""},
        {"name": "Rope (2)", "detail": "Ten yards"},
    ]


def test_what_cannot_be_given_stays(table, sheet, giver, b):
    laden = table.create("Mule", sheet | {"equipment": [f"Sack {n}" for n in range(limits.LIST_ITEMS)]})
    ready = {"name": "Owain", "system": "ardri", "sheet": GAMES.system("ardri").pregens[0].sheet}
    stranger = table.play("character.create", ready)["result"]["character"]
    tries = [gift(giver, laden), gift(giver, stranger), gift(giver, giver), gift(giver, b, "Map"), gift(b, giver)]
    codes = [table.refused("item.give", each, by="ana").code for each in [*tries, gift(giver, b) | {"quantity": 2}]]
    assert codes == ["no_room", "other_game", "same_character", "unknown_name", "not_your_character", "not_enough"]
    table.play("campaign.configure", {"options": {"approved_sheets": True}})
    assert table.refused("item.give", gift(giver, b), by="ana").code == "gm_only"


def test_players_learn_of_an_item_only_what_a_sheet_in_their_sight_shows(table, sheet, giver):
    ogre, troll = (table.create(name, sheet | SHIELD, hidden=True) for name in ("Ogre", "Troll"))
    gifts = [gift(giver, ogre), gift(ogre, troll), gift(troll, giver)]
    read = [table.entry(table.play("item.give", each)["seq"], "bob") for each in gifts]
    assert [entry["text"] for entry in read] == [
        "Alix gives “Rope” to Ogre",
        "Ogre gives an item to Troll",
        "Troll gives an item to Alix; Alix receives “Rope”",
    ]
    assert ("Rope (2)" in str(read), "rope" in str(read[1]).lower()) == (False, False)


@pytest.mark.parametrize(
    ("game", "field", "item"),
    [("aube", "weapons", {"name": "Sabre laser", "damage": 8}), ("arthurian", "assets", {"name": "Écu", "level": 2})],
)
def test_the_items_of_other_games(game, field, item):
    table = Tabletop(game)
    one, other = table.pregens()[:2]
    table.play("item.give", gift(one, other, item["name"]))
    assert (item in table.sheet(one)[field], table.sheet(other)[field][-1]) == (False, item)
