"""Lending a character for one session."""

import pytest

from tests.audits import audited

D6 = {"notation": "1d6"}


class Table:
    def __init__(self, server):
        self.gm = server.campaign("ardri")
        self.ana, self.bob = self.gm.invite("Ana"), self.gm.invite("Bob")
        self.hero = self.ana.create("ardri", "Ysolde")
        self.about = {"character": self.hero}

    def lend(self, by=None):
        return (by or self.ana).play("character.lend", {**self.about, "member": self.bob.id})

    def start(self):
        return self.gm.play("session.start", {"title": "Evening"})

    def undo(self, entry):
        args = {"entry": entry["seq"], "reason": "A slip"}
        return self.gm.play("undo", args | {"drop": self.gm.preview("undo", args)["drop"]})

    def refusal(self, by, type, **args):
        return by.send(type, {**self.about, **args}).json().get("code")

    @property
    def seat(self):
        character = self.gm.state()["characters"][self.hero]
        return character.get("owner"), character.get("lent_by")


@pytest.fixture
def table(sqlite_server):
    table = Table(sqlite_server)
    yield table
    audited(table.gm.request("GET", "export").content)


def test_the_borrower_gets_its_moves_and_plays_it_but_cannot_rename_or_lend_it(table):
    table.gm.play("request", {"command": {"type": "roll", "args": D6 | table.about}})
    assert table.lend()["text"] == "Ana lends Ysolde to Bob for the session"
    assert [len(member.get("waiting")["moves"]) for member in (table.ana, table.bob)] == [0, 1]
    assert [table.refusal(member, "roll", **D6) for member in (table.ana, table.bob)] == ["not_your_character", None]
    assert table.refusal(table.bob, "character.update", name="Mine") == "not_your_character"
    assert table.refusal(table.bob, "character.lend", member=table.ana.id) == "not_your_character"
    assert table.refusal(table.ana, "character.lend", member=table.bob.id) == "already_lent"
    roster = table.gm.get("characters/export", system="ardri", format="json")
    assert [each["player"] for each in roster["characters"]] == ["Ana"]


def test_only_another_player_borrows(table):
    for member in (table.ana, table.gm, table.gm.invite("Eve", "spectator")):
        assert table.refusal(table.ana, "character.lend", member=member.id) == "not_a_borrower"


@pytest.mark.parametrize("how", ["end", "start", "ana", "bob", "gm"])
def test_it_goes_back_and_an_undo_of_that_lends_it_again(table, how):
    table.start()
    table.lend()
    if how in ("end", "start"):
        back = table.start() if how == "start" else table.gm.play("session.end")
    else:
        back = getattr(table, how).play("character.return", table.about)
    assert table.seat == (table.ana.id, None)
    table.undo(back)
    assert table.seat == (table.bob.id, table.ana.id)


def test_a_loan_between_two_sessions_is_for_the_next(table):
    table.lend()
    table.start()
    assert table.seat == (table.bob.id, table.ana.id)
    table.gm.play("session.end")
    assert table.seat == (table.ana.id, None)


def test_undoing_a_loan_keeps_the_borrowers_rolls_and_the_sessions_end(table):
    table.start()
    lent = table.lend()
    table.bob.play("roll", D6 | table.about)
    table.gm.play("session.end", {"summary": "Done"})
    assert table.undo(lent)["result"]["undone"] == [lent["seq"]]
    assert [each["summary"] for each in table.ana.get("sessions")["sessions"]] == ["Done"]


@pytest.mark.parametrize("removal", ["member.remove", "member.erase"])
def test_it_goes_back_when_the_borrower_is_removed_and_no_undo_strands_it(table, removal):
    table.lend()
    table.gm.play(removal, {"member": table.bob.id})
    returned = table.gm.entries()[-1]
    assert (returned["text"], table.seat) == ("Ysolde is no longer on loan", (table.ana.id, None))
    table.undo(returned)
    assert table.seat == (table.ana.id, None)


def test_the_borrower_plays_on_when_the_lender_is_removed_and_does_not_keep_it(table):
    table.start()
    table.lend()
    table.gm.play("member.remove", {"member": table.ana.id})
    table.bob.play("roll", D6 | table.about)
    table.gm.play("session.end")
    assert table.seat == (table.ana.id, None)


def test_a_gms_own_character_goes_back_to_nobody(table):
    table.gm.play("character.update", {**table.about, "owner": None})
    table.lend(table.gm)
    assert table.seat == (table.bob.id, table.gm.id)
    table.bob.play("character.return", table.about)
    assert table.seat == (None, None)


def test_a_new_owner_ends_the_loan_and_a_form_that_repeats_the_borrower_does_not(table):
    table.lend()
    table.gm.play("character.update", {**table.about, "name": "Iseut", "owner": table.bob.id})
    assert table.seat == (table.bob.id, table.ana.id)
    cleo = table.gm.invite("Cleo")
    table.gm.play("character.update", {**table.about, "owner": cleo.id})
    assert table.seat == (cleo.id, None)


def test_a_hidden_sheet_stays_hidden_and_the_sessions_end_stays_public(table):
    table.start()
    table.gm.play("character.update", {**table.about, "alias": "Shadow"})
    assert table.lend()["text"] == "Ana lends Shadow to Bob for the session"
    assert "sheet" not in table.bob.state()["characters"][table.hero]
    table.gm.play("session.end", {"summary": "Done"})
    told = table.bob.entries()[-1]["text"]
    assert ("Shadow is no longer on loan" in told, "Done" in told) == (True, True)


def test_going_offstage_ends_a_loan(table):
    table.start()
    table.lend()
    table.gm.play("character.update", {**table.about, "offstage": True})
    assert table.seat == (table.ana.id, None)
    assert table.refusal(table.gm, "character.lend", member=table.bob.id) == "offstage"
    assert table.gm.play("session.end")["visibility"] == "public"
