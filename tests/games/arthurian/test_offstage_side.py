"""An Opposition against someone whom players do not know."""

from tests.installed import GAMES
from tests.tabletop import Tabletop


def seen_against(successes):
    """What a player learns from their step, after an offstage opponent has made that many Succès."""
    table, sheet = Tabletop("arthurian"), GAMES.system("arthurian").pregens[0].sheet
    knight, spy = table.create("Aubrin", sheet, by=table.join("ana")), table.create("Spy", sheet)
    opened = table.play("arthurian.open_opposition", {"name": "Chase", "character": spy, "opponent": knight})
    step = {"trial": opened["result"]["trial"], "gift": "combat"}
    table.play("character.update", {"character": spy, "offstage": True})
    table.play("arthurian.act", {"character": spy, **step}, dice=[successes])
    odds = table.preview("arthurian.act", {"character": knight, **step}, by="ana")["odds"]
    seq = table.play("arthurian.act", {"character": knight, **step}, dice=[2])["seq"]
    return odds, table.entry(seq, by="ana")["result"]


def test_neither_the_odds_nor_the_result_tell_an_offstage_sides_total():
    (odds, result), against_more = seen_against(1), seen_against(4)
    assert (odds, result) == against_more
    assert (result["total"], "against" in result) == (2, False)
