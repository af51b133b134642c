"""Staff read masked words, and cannot show them by adding to them."""

import pytest

from tests.installed import GAMES
from tests.server.exits import everything_read_by, showing

SHEET = GAMES.system("aube").pregens[0].sheet
NAME, NOTES, REASON = "Gros navet", "Sent le chou.\nTriche.", {"reason": "Hors charte"}


class Table:
    def __init__(self, server):
        self.gm = server.campaign("aube", permalinks=True)
        self.ana, self.bob = self.gm.invite("Ana"), self.gm.invite("Bob")
        self.hero = self.ana.create("aube", NAME, {**SHEET, "notes": NOTES})
        self.masked = self.gm.get("state")["seq"]
        self.gm.play("mask", {"entry": self.masked, **REASON})

    def refusal(self, type, args, **how):
        problem = self.gm.send(type, args, **how).json()
        return problem.get("code"), problem.get("field")


@pytest.fixture
def table(sqlite_server):
    return Table(sqlite_server)


@pytest.mark.parametrize("route", ["commands", "preview"])
def test_adding_to_a_masked_text_is_refused_on_its_field(table, route):
    hero, listed = {"character": table.hero}, {"name": "Zoé", "sheet": SHEET}
    roster = {"system": "aube", "characters": [listed, listed | {"name": f"Le {NAME}"}]}
    head = table.gm.get("state")["seq"]
    for type, args, field in [
        ("character.edit", hero | {"patch": {"notes": f"{NOTES}\nBorgne."}}, "patch.notes"),
        ("character.edit", hero | {"patch": {"notes": "Sent fort le chou, borgne. Triche"}}, "patch.notes"),
        ("character.update", hero | {"name": f"{NAME} junior"}, "name"),
        ("character.create", {"system": "aube", "name": f"{NAME} II", "sheet": SHEET}, "name"),
        ("character.import", roster, "characters.1.name"),
        ("erase", {"entry": table.masked, "reason": f"On ne dit pas {NAME}"}, "reason"),
    ]:
        assert table.refusal(type, args, route=route) == ("masked_words", field)
    assert table.gm.get("state")["seq"] == head


def test_adding_to_the_masked_label_of_a_roll_is_refused_in_its_correction(table):
    seq = table.ana.play("roll", {"notation": "1d20 # Butor"})["seq"]
    table.gm.play("mask", {"entry": seq, **REASON})
    correction = {"entry": seq, "args": {"notation": "1d20+1 # Butor, blessé"}, **REASON}
    assert table.refusal("correct", correction) == ("masked_words", "notation")


def test_a_masked_text_may_be_kept_numbered_or_replaced(table):
    gm, sheet = table.gm, {**SHEET, "notes": NOTES}
    copies = [gm.create("aube", name, sheet) for name in (NAME, f"{NAME} 3", f"{NAME} 3")]
    gm.play("character.edit", {"character": table.hero, "patch": {"pv": 3, "notes": NOTES}})
    gm.play("character.update", {"character": table.hero, "name": "Gros navetier"})
    gm.play("character.edit", {"character": table.hero, "patch": {"notes": "Sent la rose."}})
    read = everything_read_by(table.bob, characters=[table.hero, *copies], game="aube")
    assert showing(read, "navet ", 'navet"', "chou") == []


def test_a_player_is_never_told_that_words_are_masked_and_what_they_wrote_can_be_copied(table):
    sheet = {**SHEET, "notes": f"Ami de {NAME}"}
    table.bob.create("aube", "Dhorr", sheet)
    assert table.refusal("character.create", {"system": "aube", "name": "Dhorr", "sheet": sheet}) == (None, None)


@pytest.mark.parametrize(
    ("masked", "text", "code"),
    [
        ("le", "Voici le pont", None),
        ("le", "Quelle allée", None),
        ("con", "con fini", "masked_words"),
        ("con", "Quel con !", "masked_words"),
        ("🖕", "Borgne 🖕", "masked_words"),
        ("n° 12", "Porte 12", None),
        ("12, 13", "Portes 12, 13", None),
    ],
)
def test_a_short_masked_text_counts_only_at_either_end_and_numbers_never(table, masked, text, code):
    table.gm.play("mask", {"entry": table.ana.play("note", {"text": masked})["seq"], **REASON})
    assert table.refusal("note", {"text": text})[0] == code
