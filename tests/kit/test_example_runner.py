"""An example fails when it does not come out as written, and says where."""

import pytest

from greffier_kit import read_examples
from tests import tightrope

START = """
[[example]]
name = "a slip"
characters.A = { poise = 3 }
"""
WALK = """
[[example.steps]]
type = "tightrope.walk"
args = { character = "@A" }
dice = [6]
"""
SLIP = 'character = "@A", faces = [6], success = false'


@pytest.fixture
def check(tmp_path):
    def check(steps, *changes):
        (tmp_path / "examples.toml").write_text(START + steps, encoding="utf-8")
        [example] = read_examples(tmp_path / "examples.toml")
        example.check(tightrope.load(*changes).SYSTEM)

    return check


def slip(more):
    return f'events = [{{ type = "StepTried", data = {{ {SLIP}, {more} }} }}]'


@pytest.mark.parametrize(
    ("written", "message"),
    [
        (slip("poise = 3, lost = 1"), "the events differ\n  0.data.lost: 2 instead of 1"),
        (slip("poise = 3"), "0.data.lost: 2 instead of nothing"),
        (slip("poise = 3, lost = 2").replace("StepTried", "Fell"), "0.type: 'StepTried' instead of 'Fell'"),
        ("events = []", "the events differ"),
        ("result = { success = true }", "success: False instead of True"),
        ("sheets.A = { poise = 3 }", "A’s sheet differs\n  poise: 1 instead of 3"),
        ('state = { "scene.title" = "Le pont" }', "nothing instead of 'Le pont'"),
        ('fr = "Bravo"', "the text differs"),
        ('refused = "fallen"', "should have been refused"),
        ("result = { success = false }\nsheet.A = { poise = 1 }", "“sheet” is not one of"),
    ],
)
def test_a_check_that_does_not_hold_names_its_example_and_its_step(check, written, message):
    with pytest.raises(AssertionError, match=r"^“a slip”, step 1 \(tightrope\.walk\): ") as raised:
        check(WALK + written)
    assert message in str(raised.value)


def test_an_example_must_check_something(check):
    with pytest.raises(AssertionError, match="no step checks anything"):
        check(WALK)


def test_a_new_name_stands_for_one_id_from_then_on(check):
    with_id = (
        ("    lost: int\n", "    lost: int\n    roll: str\n"),
        ("lost=lost)", 'lost=lost, roll=table.new_id("r"))'),
    )
    first = WALK + slip('poise = 3, lost = 2, roll = "@roll"')
    check(first + WALK + slip('poise = 1, lost = 1, roll = "@other"'), *with_id)
    with pytest.raises(AssertionError, match=r"(?s)step 2.*0\.data\.roll"):
        check(first + WALK + slip('poise = 1, lost = 1, roll = "@roll"'), *with_id)
