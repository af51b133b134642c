import pytest

from tests.tabletop import Tabletop

GIFTS = {"arts": 4, "combat": 4, "esprit": 3, "nature": 3, "prouesse": 3, "savoir": 2, "statut": 2}
VERTUS = {"bravoure": 4, "courtoisie": 4, "devoir": 3, "droiture": 3, "loyaute": 3, "temperance": 2, "Foi": 2}


def specialties(count):
    return [{"name": f"Art {n}", "gift": "Arts"} for n in range(count)]


def rated(*levels):
    return [{"name": f"Chose {n}", "level": level} for n, level in enumerate(levels)]


def creation(changes):
    sheet = {"gifts": GIFTS, "vertus": VERTUS, "specialties": specialties(3), **changes}
    return {"name": "A", "system": "arthurian", "sheet": sheet}


@pytest.mark.parametrize(
    ("changes", "codes"),
    [
        ({"specialties": []}, []),
        ({"assets": rated(3, 3, 3, 2, 2, 2), "past": rated(3, 4), "age": 20}, []),
        ({"gifts": GIFTS | {"arts": 5}}, []),
        ({"vertus": VERTUS | {"Foi": 3}}, []),
        ({"specialties": specialties(4)}, []),
        ({"assets": rated(4, 3, 3, 3, 2, 2, 2)}, []),
        ({"gifts": GIFTS | {"arts": 0}, "full_gifts": GIFTS}, []),
        ({"past": rated(4, 3, 3), "age": 30}, []),
        ({"past": rated(4, 3, 3, 3, 3)}, []),
        ({"gifts": GIFTS | {"arts": 5, "combat": 5}}, ["odd_spread"]),
        ({"vertus": {"bravoure": 4}}, ["odd_spread"]),
        ({"specialties": specialties(5)}, ["too_many_specialties"]),
        ({"assets": rated(3, 3, 3, 3)}, ["over_budget"]),
        ({"assets": rated(4, 4)}, ["over_budget"]),
        ({"assets": rated(5)}, ["over_budget"]),
        ({"assets": rated(2, 2, 2, 2), "specialties": []}, ["over_budget"]),
        ({"past": rated(4, 4)}, ["over_budget"]),
        ({"past": rated(4, 3, 3), "age": 29}, ["over_budget"]),
        ({"past": rated(4, 3, 3, 3, 3, 3), "age": 70}, ["over_budget"]),
        ({"oaths": [{"name": name, "vertu": "foi"} for name in ("Prier", "Jeûner")]}, ["too_many_oaths"]),
        ({"gifts": GIFTS | {"arts": 5}, "assets": rated(4)}, ["too_many_hero_bonuses"]),
        ({"vertus": VERTUS | {"Foi": 3}, "specialties": specialties(4)}, ["too_many_hero_bonuses"]),
        ({"specialties": [{"name": "Lance", "gift": "guerre"}]}, ["loose_end"]),
    ],
)
def test_a_sheet_is_accepted_with_a_warning_for_each_broken_budget(changes, codes):
    table = Tabletop("arthurian")
    entry = table.play("character.create", creation(changes))
    assert [caution["code"] for caution in table.stored(entry["seq"]).result["warnings"]] == codes


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"gifts": {"arts": -1}}, "out_of_range"),
        ({"gifts": {"arts": 7}}, "out_of_range"),
        ({"vertus": {"devoir": 0}}, "out_of_range"),
        ({"vertus": {"devoir": 6}}, "out_of_range"),
        ({"vertus": {"Loyauté": 3, "loyaute": 2}}, "duplicate_name"),
        ({"vertus": None}, "missing_field"),
    ],
)
def test_a_sheet_that_the_rules_cannot_work_with_is_refused(changes, code):
    assert Tabletop("arthurian").refused("character.create", creation(changes)).code == code
