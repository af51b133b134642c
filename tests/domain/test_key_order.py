"""The journal sorts keys, so their order must never matter."""

from itertools import permutations

import pytest

from tests.audits import audited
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
