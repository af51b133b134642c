"""Upcasts read what was stored. A client that sends a former name is told today's."""

import pytest

from greffier_kit import Tabletop
from tests import tightrope
from tests.audits import audited

WALK = '    type = "tightrope.walk"\n'
POISE = "    poise: Annotated[int, Between(0, 6)]\n"
SYSTEM = "SYSTEM = System(\n"
SHEET = "class Sheet("


def game(name, upcasts="()"):
    """Its command, its options, its shared state and the items of its sheet each have a field of that name."""
    field = f"    upcasts = {upcasts}\n    {name}: int = 0\n"
    kinds = f"class Options(state.Options):\n{field}\nclass Shared(state.Shared):\n{field}\n"
    return tightrope.load(
        ("import Between,", "import Between, Dropped, Renamed, Value,"),
        (WALK, WALK + field),
        (SHEET, f"class Pole(Value):\n{field}\n{SHEET}"),
        (POISE, f"{POISE}{field}    poles: tuple[Pole, ...] = ()\n"),
        (SYSTEM, f"{kinds}{SYSTEM}    options=Options, shared=Shared,\n"),
    ).SYSTEM


def commands(table, **given):
    """By the place of the field in each, every command that can hold it."""
    zoe, sheet = {"character": table.zoe}, {"poise": 3, **given}
    create, import_ = {"name": "Cy", "system": "tightrope"}, {"system": "tightrope", "characters": []}
    return [
        ("", "tightrope.walk", zoe | given),
        ("sheet.", "character.create", create | {"sheet": sheet}),
        ("sheet.poles.0.", "character.create", create | {"name": "Di", "sheet": {"poise": 3, "poles": [given]}}),
        ("patch.", "character.edit", zoe | {"patch": given}),
        ("expected.", "character.edit", zoe | {"patch": {"poise": 6}, "expected": given}),
        ("characters.0.sheet.", "character.import", import_ | {"characters": [{"name": "Ed", "sheet": sheet}]}),
        ("updates.0.patch.", "character.import", import_ | {"updates": [zoe | {"patch": given}]}),
        ("patch.", "shared.edit", {"system": "tightrope", "patch": given}),
        ("options.tightrope.", "campaign.configure", {"options": {"tightrope": given}}),
        ("command.args.", "request", {"command": {"type": "tightrope.walk", "args": zoe | given}}),
        ("", "answer", {"request": table.request, "args": given}),
        ("", "correct", {"entry": table.step, "reason": "Le vent", "args": given}),
    ]


class Windy(Tabletop):
    """Each of those commands was stored with `wind`."""

    def __init__(self):
        super().__init__(game("wind"))
        self.note = self.play("note", {"text": "Le vent se lève."})["seq"]
        self.zoe = self.create("Zoé", {"poise": 6})
        self.ready()
        for _, type, args in commands(self, wind=2):
            self.play(type, args)
        self.ready()

    def ready(self):
        walk = {"type": "tightrope.walk", "args": {"character": self.zoe}}
        self.step = self.play(walk["type"], walk["args"], dice=[1])["seq"]
        self.request = self.play("request", {"command": walk})["result"]["request"]


@pytest.fixture
def table():
    table = Windy()
    table.upgrade(game("gust", '(Renamed("wind", "gust"),)'))
    return table


def test_a_former_name_is_refused_with_todays_wherever_a_client_sends_it(table):
    sent = commands(table, wind=2)
    refusals = [table.refused(type, args) for _, type, args in sent]
    assert [(each.code, str(each)) for each in refusals] == [
        ("former_field", f"{place}wind: this field is now called “gust”.") for place, _, _ in sent
    ]


def test_stored_commands_with_a_former_name_verify_and_are_carried_over_an_undo(table):
    assert table.amend("undo", table.note)["result"] == {"undone": [table.note]}
    for _, type, args in commands(table, gust=3):
        table.play(type, args)
    assert (table.sheet(table.zoe)["gust"], audited(table.export().read(), games=table.journal.games)[1].older) == (
        3,
        [],
    )


@pytest.mark.parametrize(
    ("upcast", "told"),
    [
        ('Dropped("wind")', "wind: this field no longer exists."),
        ('lambda data: {k: v for k, v in data.items() if k != "wind"}', "wind: this form is no longer accepted."),
    ],
)
def test_a_field_that_went_or_changed_its_shape_is_refused(upcast, told):
    table = Windy()
    table.upgrade(game("gust", f"({upcast},)"))
    assert str(table.refused("tightrope.walk", {"character": table.zoe, "wind": 2})) == told
