"""What becomes of sheets, and of all that names their values, when the rules change."""

from copy import deepcopy

import pytest

from greffier_domain.refusals import Refused
from greffier_games.custom.library import LIBRARY
from tests.audits import audited
from tests.tabletop import Tabletop

GAME = {
    "title": "Mist",
    "stats": [{"name": "Might", "default": 1}, {"name": "Wits", "default": 1}, {"name": "Resolve", "default": 50}],
    "gauges": [{"name": "HP", "max": "@might*5"}, {"name": "Sanity", "max": "@resolve"}],
    "lists": [{"name": "Weapons", "stats": [{"name": "Damage", "type": "dice", "default": "1d4"}]}],
    "conditions": [{"name": "Weak", "changes": [{"stat": "Might", "add": -1}]}],
    "tests": [
        {"name": "Lift", "roll": "1d6+@might", "outcomes": [{"name": "Done", "success": True}]},
        {"name": "Swing", "list": "Weapons", "effects": [{"gauge": "HP", "on": "opponent", "lose": "@item.damage"}]},
    ],
}
SHEET = {"stats": {"Might": 4, "Wits": 2}, "lists": {"Weapons": {"Axe": {"dice": {"Damage": "1d8+@might"}}}}}


@pytest.fixture
def table():
    table = Tabletop("custom", options={"entered_dice": True})
    table.play("custom.define", {"game": GAME})
    return table


@pytest.fixture
def ada(table):
    return table.create("Ada", SHEET)


def renamed(*changes, game=GAME):
    for field, name in changes:
        game = LIBRARY.rename({"game": game, "field": field, "name": name})["game"]
    return game


def with_(place, rank, **fields):
    game = deepcopy(GAME)
    game[place][rank] |= fields
    return game


@pytest.mark.parametrize(
    ("game", "loss"),
    [
        (with_("gauges", 0, max=2), "HP 20 → 2"),
        (with_("stats", 1, formula="@might*2", default=None), "Wits 2 → 8"),
        (GAME | {"lists": [], "tests": []}, "Axe (Weapons)"),
    ],
)
def test_each_loss_is_shown_first_and_then_logged_with_its_figures(table, ada, game, loss):
    before = table.sheet(ada)
    assert f"Ada will lose: {loss}." in table.preview("custom.define", {"game": game})["notices"][0]
    entry = table.play("custom.define", {"game": game})
    assert f"Ada loses: {loss}" in entry["text"]
    table.amend("undo", entry["seq"])
    assert table.sheet(ada) == before


def test_every_sheet_that_would_lose_something_is_named(table):
    for number in range(25):
        table.create(f"Guard {number}", {})
    notices = table.preview("custom.define", {"game": with_("gauges", 0, max=2)})["notices"]
    assert sorted(notices) == sorted(f"Guard {number} will lose: HP 5 → 2." for number in range(25))


def test_a_change_that_loses_nothing_warns_of_nothing(table, ada):
    assert "notices" not in table.preview("custom.define", {"game": with_("gauges", 0, max=30)})
    assert "notices" not in table.preview("custom.define", {"game": renamed(("stats.0", "Brawn"))})


def test_a_gauge_follows_its_maximum_until_play_moves_it(table):
    def resolve(value):
        table.play("character.edit", {"character": bo, "patch": {"stats": {"Resolve": value}}})
        return table.sheet(bo)["gauges"]["Sanity"], table.sheet(bo)["maxima"]["Sanity"]

    bo = table.create("Bo", {"stats": {"Resolve": 7}})
    assert resolve(70) == (70, 70)
    table.play("custom.gauge", {"character": bo, "gauge": "Sanity", "change": -5})
    assert (resolve(80), resolve(60)) == ((65, 80), (60, 60))


def test_formulas_saved_rolls_the_initiative_and_conditions_follow_a_new_name(table, ada):
    table.play("roll.save", {"character": ada, "name": "Shove", "notation": "1d20+@might"})
    table.play("turns.roll", {"characters": [ada], "notation": "1d10+@might"}, dice=[3])
    table.play("condition.set", {"character": ada, "name": "Weak"})
    game = renamed(("stats.0", "Brawn"), ("conditions.0", "Feeble"), ("lists.0.stats.0", "Harm"))
    entry = table.play("custom.define", {"game": game})
    assert "renamed: Might → Brawn, Weak → Feeble, Damage → Harm" in entry["text"]
    assert not any(word in entry["text"] for word in ("added", "removed", "changed"))
    state = table.state()["characters"][ada]
    assert [each["notation"] for each in state["saved_rolls"]] == ["1d20+@brawn"]
    assert [each["name"] for each in state["conditions"]] == ["Feeble"]
    assert state["sheet"]["lists"]["Weapons"]["Axe"]["dice"] == {"Harm": "1d8+@brawn"}
    assert table.state()["turn_notation"] == "1d10+@brawn"
    assert table.play("custom.test", {"character": ada, "test": "Lift"}, dice=[2])["result"]["total"] == 2 + 4 - 1
    assert audited(table.export().read())


def test_two_names_can_be_swapped(table, ada):
    table.play("roll.save", {"character": ada, "name": "Both", "notation": "@might*10+@wits"})
    table.play("custom.define", {"game": renamed(("stats.0", "Spare"), ("stats.1", "Might"), ("stats.0", "Wits"))})
    state = table.state()["characters"][ada]
    assert state["sheet"]["stats"] == {"Wits": 4, "Might": 2, "Resolve": 50}
    assert (state["sheet"]["maxima"]["HP"], state["saved_rolls"][0]["notation"]) == (20, "@wits*10+@might")


def test_a_name_that_is_taken_is_refused():
    with pytest.raises(Refused, match="Wits") as caught:
        renamed(("stats.0", "wits"))
    assert (caught.value.code, caught.value.field) == ("duplicate_name", "name")


def test_a_history_goes_on_under_each_new_name(sqlite_server):
    def history(field, **params):
        items = gm.get(f"characters/{ada}/history", field=field, **params)["history"]
        return [(each["seq"], [(one.get("before"), one.get("after")) for one in each["changes"]]) for each in items]

    def edit(name, value):
        return gm.play("character.edit", {"character": ada, "patch": {"stats": {name: value}}})["seq"]

    def define(game):
        return gm.play("custom.define", {"game": game})["seq"]

    gm = sqlite_server.campaign("custom")
    define(GAME)
    made = gm.play("character.create", {"name": "Ada", "system": "custom", "sheet": SHEET})
    ada, born = made["result"]["character"], made["seq"]
    raised = edit("Might", 5)
    swapped = define(renamed(("stats.0", "Spare"), ("stats.1", "Might"), ("stats.0", "Wits"), ("lists.0", "Arms")))
    again = edit("Wits", 6)
    whole = [(again, [(5, 6)]), (swapped, []), (raised, [(4, 5)]), (born, [(None, 4)])]
    assert history("stats.Wits") == whole
    assert history("stats.Wits", before=swapped) == history("stats.Might", at=raised, before=swapped) == whole[2:]
    assert history("stats.Might") == [(swapped, []), (born, [(None, 2)])]
    assert history("lists.Arms.Axe.dice.Damage")[-1] == (born, [(None, "1d8+@might")])
    gm.play("undo", {"entry": again, "reason": "Slip"})
    gm.play("undo", {"entry": swapped, "reason": "Slip"})
    assert history("stats.Might")[-2:] == whole[2:]
