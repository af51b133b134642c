"""An update never overwrites play that its sender has not seen."""

import pytest

from tests.server.rosters.test_routes import download, sheets, upload
from tests.server.rosters.test_updates import HEADER, ROSTER, send

RAISED = "Nom;Physique;PV actuels\nYsane;65;10"
CHANGED = "Ysane’s sheet has changed since the preview{}, and nothing was stored. Look at a new preview."


class Table:
    def __init__(self, server):
        self.gm = server.campaign("aventures")
        self.ana = self.gm.invite("Ana")
        self.ysane, _ = send(self.gm, ROSTER)["characters"]

    def play(self, type, **args):
        return self.gm.play(type, {"character": self.ysane, **args})["seq"]

    def preview(self, content=RAISED):
        return send(self.gm, content, update=True, preview=True)["seen"]

    def values(self):
        return {field: sheets(self.gm)["Ysane"][field] for field in ("physique", "pv")}


@pytest.fixture
def table(sqlite_server):
    return Table(sqlite_server)


def test_an_update_stores_what_its_preview_showed_and_leaves_a_wound_taken_since(server):
    table = Table(server)
    seen = table.preview()
    table.play("character.edit", patch={"pv": 4})
    assert send(table.gm, RAISED, update=True, seen=seen)["updated"] == [table.ysane]
    assert table.values() == {"physique": 65, "pv": 4}


def test_it_is_refused_whole_if_a_value_that_it_showed_has_changed(table):
    content = f"{HEADER}\nYsane;65;50;60;10;5\nCid;60;50;60;10;5"
    seen = table.preview(content)
    table.play("character.edit", patch={"physique": 70})
    before = table.gm.entries()
    reply = upload(table.gm, content.encode(), update=True, seen=seen)
    assert (reply.status_code, reply.json()["code"]) == (409, "edited_since")
    assert (reply.json()["detail"], table.gm.entries()) == (CHANGED.format(" (Physique)"), before)
    send(table.gm, content, update=True, seen=table.preview(content))
    assert table.values() == {"physique": 65, "pv": 10}


@pytest.mark.parametrize(
    ("column", "cell", "type", "args"),
    [
        ("Jauges et compteurs", "Stress (2)", "extra.set", {"name": "Dettes", "value": 3}),
        ("Jets enregistrés", "Morsure (2d6)", "roll.save", {"name": "Guet", "notation": "d20"}),
        ("Joueur", "-", "character.update", {"owner": "gm"}),
        ("Alias", "Ombre", "character.update", {"alias": "Le borgne"}),
    ],
)
def test_what_lies_beside_the_sheet_is_kept_too(table, column, cell, type, args):
    content = f"Nom;{column}\nYsane;{cell}"
    seen = table.preview(content)
    table.play(type, **{name: table.gm.id if value == "gm" else value for name, value in args.items()})
    codes = [upload(table.gm, content.encode(), update=True, **more).json()["code"] for more in ({"seen": seen}, {})]
    assert codes == ["edited_since", "choice_needed"]


def test_a_character_that_was_renamed_since_is_updated_and_not_added_again(table):
    seen = table.preview()
    table.play("character.update", name="Ysane la Rouge")
    send(table.gm, RAISED, update=True, seen=seen)
    assert {name: sheet["physique"] for name, sheet in sheets(table.gm).items()} == {"Ysane la Rouge": 65, "Bob": 60}


def test_an_update_that_names_no_preview_asks_before_it_overwrites_play(table):
    exported = download(table.gm).content
    wound = table.play("character.edit", patch={"pv": 4})
    assert upload(table.gm, exported, update=True).json()["detail"].splitlines() == [
        "A choice is needed, and nothing was stored.",
        "This update would overwrite values that have changed in play. It changes:",
        "Ysane — PV: 4 → 10",
        f"- Overwrite: add seen={wound}",
    ]
    assert table.values() == {"physique": 60, "pv": 4}
    upload(table.gm, exported, update=True, seen=wound)
    assert table.values() == {"physique": 60, "pv": 10}


def test_it_takes_one_step_where_only_imports_have_set_its_values(table):
    table.play("character.edit", patch={"pv": 4})
    for physique in (65, 70):
        send(table.gm, f"Nom;Physique\nYsane;{physique}", update=True)
    assert table.values() == {"physique": 70, "pv": 4}


def test_a_player_learns_nothing_of_a_sheet_as_it_was_while_hidden(table):
    hidden = table.play("character.update", hidden=True)
    table.play("character.edit", patch={"physique": 70})
    table.play("character.update", hidden=False)
    for patch in ({"physique": 1}, {"social": 1}):
        args = {"characters": [], "updates": [{"character": table.ysane, "patch": patch}], "seen": hidden}
        assert table.ana.send("character.import", {"system": "aventures", **args}).json()["detail"] == CHANGED.format(
            ""
        )
    told = {send(table.ana, f"Nom;Physique\nYsane;{each}", update=True, seen=hidden) for each in (60, 70)}
    assert told == {"Row 2, column A (Nom): you may not change the sheet of “Ysane”."}


def test_a_preview_that_is_still_to_come_is_refused(table):
    head = table.preview()
    assert send(table.gm, RAISED, update=True, seen=head + 1) == f"seen: must be 1 to {head}, not {head + 1}."
