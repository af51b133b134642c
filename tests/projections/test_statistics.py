from tempfile import TemporaryDirectory

import pytest

from greffier_projections.reports.statistics import chi_squared_tail, dice_statistics
from greffier_server.bootstrap import open_database
from greffier_server.storage.queries.finding import Finder
from tests.games.aube.conftest import Arena
from tests.stores import store_table
from tests.tabletop import GM


def statistics(table, by=GM):
    viewer = table.viewer(by)
    with TemporaryDirectory() as folder, open_database(f"{folder}/store") as database:
        return dice_statistics(Finder(store_table(database, table)).throws(viewer), viewer, "en")["members"]


def counts(table, by=GM):
    return [(m["name"], d["sides"], d["source"], d["count"]) for m in statistics(table, by) for d in m["dice"]]


def test_a_small_sample_gets_a_caution_and_no_p_value():
    table = Arena()
    table.play("roll", {"notation": "3d4"}, by="ana", dice=[1, 1, 4])
    d4 = {"sides": 4, "source": "entered", "count": 3, "observed": [2, 0, 0, 1], "expected": 0.75}
    d4 |= {"mean": 2, "expected_mean": 2.5, "small_sample": True}
    none = {"count": 0, "share": 0}
    rolls = {"witnessed": none, "signed": none, "server": none, "entered": {"count": 1, "share": 1}}
    assert statistics(table) == [{"id": "ana", "name": "ana", "dice": [d4], "rolls": rolls}]


def test_five_throws_a_face_are_enough_for_a_p_value():
    table = Arena()
    table.play("roll", {"notation": "15d3"}, by="ana", dice=[1] * 9 + [2] * 3 + [3] * 3)
    [d3] = statistics(table)[0]["dice"]
    assert (d3["small_sample"], d3["p_value"]) == (False, pytest.approx(0.090718, abs=1e-6))


@pytest.mark.parametrize(
    ("sides", "throws", "size"),
    [
        (100, 19, None),
        (100, 20, 25),
        (100, 50, 10),
        (20, 19, None),
        (20, 20, 5),
        (6, 29, None),
        (6, 30, 1),
        (13, 22, 3),
    ],
)
def test_faces_are_grouped_until_each_group_expects_five_throws(sides, throws, size):
    table = Arena()
    table.play("roll", {"notation": f"{throws}d{sides}"}, by="ana")
    [die] = statistics(table)[0]["dice"]
    assert (die.get("group_size"), die["small_sample"]) == (size, size is None)


def test_an_evening_of_d100_is_tested_by_quarters():
    table = Arena()
    table.play("roll", {"notation": "20d100"}, by="ana", dice=[25] * 11 + [26, 75, 100] * 3)
    assert statistics(table)[0]["dice"][0]["p_value"] == pytest.approx(chi_squared_tail((36 + 3 * 4) / 5, 3))


@pytest.mark.parametrize(
    ("statistic", "degrees", "chance"),
    [(3.841, 1, 0.05), (9.210, 2, 0.01), (11.070, 5, 0.05), (36.191, 19, 0.01), (124.342, 100, 0.05), (0, 5, 1)],
)
def test_the_tail_matches_the_usual_critical_values(statistic, degrees, chance):
    assert chi_squared_tail(statistic, degrees) == pytest.approx(chance, rel=1e-3)


def test_the_tail_holds_for_the_largest_die():
    assert [chi_squared_tail(statistic, 999) for statistic in (1, 998.333, 1e6)] == pytest.approx([1, 0.5, 0], abs=1e-4)


def test_entered_dice_are_counted_apart_from_the_servers():
    table = Arena()
    table.play("roll", {"notation": "2d6"}, by="ana")
    table.play("roll", {"notation": "d6"}, by="ana", dice=[6])
    assert counts(table) == [("ana", 6, "entered", 1), ("ana", 6, "server", 2)]


def test_an_undone_roll_counts_and_a_kept_die_counts_once():
    table = Arena()
    table.amend("undo", table.play("roll", {"notation": "d8"}, by="ana")["seq"])
    table.amend("correct", table.play("roll", {"notation": "2d6"}, by="ana")["seq"], args={"notation": "3d6"})
    assert counts(table) == [("ana", 6, "server", 2), ("ana", 8, "server", 1), ("MJ", 6, "server", 1)]


def test_only_rolls_that_the_viewer_sees_count():
    table = Arena()
    blind = table.play("roll", {"notation": "d20"}, by="ana", visibility="blind")
    table.play("roll", {"notation": "d6"}, by="ana", visibility="private")
    d6, d20 = ("ana", 6, "server", 1), ("ana", 20, "server", 1)
    assert [counts(table, by) for by in (GM, "ana", "bob")] == [[d6, d20], [d6], []]
    table.play("reveal", {"entry": blind["seq"]})
    assert counts(table, "bob") == [d20]


def test_members_are_in_dictionary_order_and_own_their_bots_dice():
    table = Arena()
    for name in ("Zoé", "Eudes"):
        table.play("roll", {"notation": "d6"}, by=table.join(name))
    table.play("roll", {"notation": "d6"}, by=table.join("robot", sponsor=table.join("Élodie")))
    assert [member["name"] for member in statistics(table)] == ["Élodie", "Eudes", "Zoé"]
