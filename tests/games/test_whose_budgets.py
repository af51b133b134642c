"""Creation budgets are for heroes. The GM's own characters are warned only of mistakes."""

import pytest

from tests.tabletop import Tabletop

GOBLINS = {
    "aventures": {"physique": 30, "social": 10, "mental": 20, "pv_max": 4, "psy_max": 0},
    "ardri": {"force": 2, "esprit": 2, "intention": 4},
    "arthurian": {"gifts": {"combat": 2}, "vertus": {"bravoure": 1}},
}
BROKEN = {
    "aventures": ["odd_stats", "odd_gauges"],
    "ardri": ["odd_characteristic", "odd_characteristic"],
    "arthurian": ["odd_spread", "odd_spread", "no_role", "no_age"],
}


def codes(table, type, args, by="gm"):
    return [each["code"] for each in table.stored(table.play(type, args, by=by)["seq"]).result["warnings"]]


@pytest.mark.parametrize("game", GOBLINS)
@pytest.mark.parametrize(
    ("by", "seat", "is_a_hero"),
    [
        ("gm", {}, False),
        ("gm", {"hidden": True}, False),
        ("gm", {"offstage": True}, False),
        ("gm", {"owner": "gm"}, False),
        ("gm", {"owner": "ana"}, True),
        ("gm", {"offered": True}, True),
        ("ana", {}, True),
    ],
)
def test_only_what_a_player_plays_or_may_take_is_held_to_the_budgets(game, by, seat, is_a_hero):
    table, sheet, expected = Tabletop(game), GOBLINS[game], BROKEN[game] * is_a_hero
    table.join("ana")
    assert codes(table, "character.create", {"name": "G", "system": game, "sheet": sheet, **seat}, by) == expected
    four = [{"name": f"Gobelin {number}", "sheet": sheet} for number in range(4)]
    assert codes(table, "character.import", {"system": game, "characters": four, **seat}, by) == expected * 4


def test_an_edit_of_the_gms_own_character_is_warned_of_mistakes_alone():
    table = Tabletop("aventures")
    goblin = table.create("G", GOBLINS["aventures"])
    patch = {"physique": 90, "pv": 9, "weapons": [{"name": "Dague", "damage": "1d4+@force"}]}
    assert codes(table, "character.edit", {"character": goblin, "patch": patch}) == ["over_maximum", "unknown_number"]
