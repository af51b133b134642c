"""The journal sorts keys, so their order must never matter."""

from functools import partial
from itertools import permutations

import pytest

from tests.audits import audited, fault, forged
from tests.tabletop import Tabletop

RESPELLINGS = [dict(order) for order in permutations({"bravoure": None, "BRAVOURE": 2, "Bravoüre": None}.items())]


@pytest.fixture
def table():
    return Tabletop("arthurian")


@pytest.mark.parametrize("vertus", RESPELLINGS, ids=" ".join)
def test_a_patch_that_removes_and_sets_one_name_sets_it_through_export_and_undo(table, vertus):
    knight = table.pregens()[0]
    expected = table.sheet(knight)["vertus"] | {"bravoure": 2}
    note = table.play("note", {"text": "Avant."})["seq"]
    table.play("character.edit", {"character": knight, "patch": {"vertus": vertus}})
    assert table.sheet(knight)["vertus"] == expected
    assert table.amend("undo", note)["result"] == {"undone": [note]}
    assert table.sheet(knight)["vertus"] == expected
    assert audited(table.export().read())[1].older == []


def test_two_values_for_one_name_are_refused(table):
    patch = {"vertus": {"piete": 1, "Piété": 2}}
    refused = table.refused("character.edit", {"character": table.pregens()[0], "patch": patch})
    assert (refused.code, refused.field) == ("duplicate_name", "patch")


@pytest.mark.parametrize("forgery", ["another sheet", "another value", "a roll"])
def test_twin_keys_excuse_no_forgery_in_a_file_of_format_1(table, forgery):
    knight, other = table.pregens()[:2]
    edit = table.play("character.edit", {"character": knight, "patch": {"age": 30}})["seq"]
    roll = table.play("roll", {"notation": "d6"})["seq"]

    def forge(entries, forgery):
        del entries[1]["versions"]
        for entry in entries.values():
            entry["rules_version"] = 1
        entries[edit]["command"]["args"]["patch"]["Age"] = None
        event = entries[edit]["events"][0]
        if forgery == "another sheet":
            event["on"], event["data"]["character"] = f"character:{other}", other
        elif forgery == "another value":
            event["data"]["patch"] = {"age": 31}
        elif forgery == "a roll":
            entries[roll]["command"]["args"]["Notation"] = None
            entries[roll]["result"]["total"] = 7

    assert len(audited(forged(table.export().read(), partial(forge, forgery=None)))[0]) == roll
    assert fault(forged(table.export().read(), partial(forge, forgery=forgery))).seq == (
        roll if forgery == "a roll" else edit
    )
