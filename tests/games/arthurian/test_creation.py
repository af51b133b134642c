import pytest

from tests.installed import GAMES
from tests.tabletop import Tabletop

GAME = GAMES.system("arthurian")
FORM = GAME.creation(GAME.options())
GIFTS = {"arts": 4, "combat": 4, "esprit": 3, "nature": 3, "prouesse": 3, "savoir": 2, "statut": 2}
VERTUS = {"bravoure": 4, "courtoisie": 4, "devoir": 3, "droiture": 3, "loyaute": 3, "temperance": 2, "Foi": 2}


def specialties(count):
    return [{"name": f"Art {n}", "gift": "Arts"} for n in range(count)]


def rated(*levels):
    return [{"name": f"Chose {n}", "level": level} for n, level in enumerate(levels)]


def creation(changes):
    sheet = {"role": "Page", "age": 50, "gifts": GIFTS, "vertus": VERTUS, "specialties": specialties(3), **changes}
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
        ({"past": rated(4, 3, 3, 3, 3, 3), "age": 70}, ["over_budget", "too_old"]),
        ({"age": 51}, ["too_old"]),
        ({"age": None}, ["no_age"]),
        ({"role": None}, ["no_role"]),
        ({"oaths": [{"name": name, "vertu": "foi"} for name in ("Prier", "Jeûner")]}, ["too_many_oaths"]),
        ({"gifts": GIFTS | {"arts": 5}, "assets": rated(4)}, ["too_many_hero_bonuses"]),
        ({"vertus": VERTUS | {"Foi": 3}, "specialties": specialties(4)}, ["too_many_hero_bonuses"]),
        ({"specialties": [{"name": "Lance", "gift": "guerre"}]}, ["loose_end"]),
    ],
)
def test_a_sheet_is_accepted_with_a_warning_for_each_broken_budget(changes, codes):
    table = Tabletop("arthurian")
    entry = table.play("character.create", creation(changes), by=table.join("ana"))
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


def test_the_nine_steps_open_with_every_budget_whole_and_count_down():
    table, guide = Tabletop("arthurian"), FORM

    def left(sheet):
        budgets = table.preview("character.create", {"name": "A", "system": "arthurian", "sheet": sheet})["budgets"]
        return [(guide.steps[each["step"]].title.en, each["label"], each["left"]) for each in budgets]

    assert len(guide.steps) == 9
    assert left({name: guide.start[name] for name in ("age", "gifts", "vertus")}) == [
        ("Age and past", "Héroïque", 1),
        ("Age and past", "Remarquable", 1),
        ("Gifts", "Héroïque", 2),
        ("Gifts", "Remarquable", 3),
        ("Specialties", "Specialties", 3),
        ("Vertus", "Héroïque", 2),
        ("Vertus", "Remarquable", 3),
        ("An oath", "Oath", 1),
        ("Assets", "Remarquable", 0),
        ("Assets", "Commun", 3),
        ("The hero bonus", "Hero bonus", 1),
    ]
    knight = GAMES.system("arthurian").pregens[0].sheet
    assert [each for each in left(knight) if each[2]] == [("Assets", "Remarquable", 1), ("Assets", "Commun", 1)]


def test_a_level_may_be_given_by_its_name():
    table = Tabletop("arthurian")
    hero = table.create("A", {"gifts": {"arts": "Remarquable", "combat": "heroique"}, "vertus": VERTUS})
    assert table.sheet(hero)["gifts"] == {"arts": 3, "combat": 4}


@pytest.mark.parametrize(("edits_hold", "full"), [(True, 3), (False, 4)])
def test_a_level_corrected_downwards_is_the_one_to_recover_to(edits_hold, full):
    table = Tabletop("arthurian", options={"arthurian": {"edits_hold": edits_hold}})
    hero = table.create("A", {"gifts": {"arts": 4, "combat": 2}, "full_gifts": {"combat": 4}, "vertus": VERTUS})
    table.play("character.edit", {"character": hero, "patch": {"gifts": {"arts": 3, "combat": 1}}})
    assert table.sheet(hero)["full_gifts"] == {"arts": full, "combat": 4}


def counters(step, **changes):
    budgets = Tabletop("arthurian").preview("character.create", creation(changes))["budgets"]
    titles = [each.title.en for each in FORM.steps]
    return {each["label"]: each["left"] for each in budgets if titles[each["step"]] == step}


COMMON = dict.fromkeys(GIFTS, 2)
ABOVE = "Levels above Héroïque"


@pytest.mark.parametrize(
    ("gifts", "left", "bonus"),
    [
        (COMMON | {"arts": 5}, {"Héroïque": 1, "Remarquable": 3}, 0),
        (COMMON | {"arts": 5, "combat": 6}, {"Héroïque": 0, "Remarquable": 3, ABOVE: -2}, -2),
        (GIFTS | {"arts": 5}, {"Héroïque": 0, "Remarquable": 0}, 0),
        (GIFTS | {"arts": 6}, {"Héroïque": 0, "Remarquable": 0, ABOVE: -1}, -1),
        (GIFTS | {"savoir": 5}, {"Héroïque": -1, "Remarquable": 0}, 0),
    ],
)
def test_a_gift_above_heroique_takes_a_heroique_place_and_a_hero_bonus_for_each_level_more(gifts, left, bonus):
    assert (counters("Gifts", gifts=gifts), counters("The hero bonus", gifts=gifts)) == (left, {"Hero bonus": bonus})


def test_no_level_of_a_vertu_an_event_or_an_asset_escapes_its_counter():
    vertus = VERTUS | {"devoir": 5, "Foi": 5}
    assert counters("Vertus", vertus=vertus) == {"Héroïque": -2, "Remarquable": 1, ABOVE: -1}
    assert counters("Age and past", age=20, past=rated(5, 2, 1)) == {"Héroïque": 0, "Remarquable": -1, ABOVE: -1}
    assert counters("Assets", assets=rated(6, 1, 2)) == {"Remarquable": 3, "Commun": 1, ABOVE: -2}


def test_a_warning_counts_levels_by_their_names():
    table = Tabletop("arthurian")
    changes = {"gifts": COMMON, "specialties": [], "assets": rated(3, 2, 3)}
    told = table.play("character.create", creation(changes), by=table.join("ana"))["result"]["warnings"]
    assert [text.replace("\u00a0", " ") for text in told] == [
        "Gifts: at creation the spread is 2 × Héroïque, 3 × Remarquable, 2 × Commun, plus a hero bonus if taken there. "
        "This sheet has 7 × Commun.",
        "Assets: at creation the most is 3 × Commun. This sheet has 2 × Remarquable, 1 × Commun.",
    ]
