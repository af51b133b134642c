"""Masking, erasing, leaving and deleting, on real servers and both stores."""

import secrets
from types import SimpleNamespace

import pytest
from websockets.exceptions import ConnectionClosed

from greffier_domain.support.merge import merge
from tests.server.exits import everything_read_by, showing
from tests.serving import ADMIN_KEY, Member, greffier
from tests.stores import all_rows, held_by, verified

REASON = {"reason": "Hors charte"}


def duellists(server):
    """Its words are unique, since the store is shared."""
    gm = server.campaign("aube", permalinks=True)
    name, hero, insult, title = (f"{word}{secrets.token_hex(4)}" for word in ("Nom", "Heros", "Navet", "Titre"))
    ana, bob = gm.invite(name), gm.invite("Bob")
    session = gm.play("session.start", {"title": title})["seq"]
    fighters = [ana.create("aube", hero), bob.create("aube", "Dhorr")]
    duel = gm.play("aube.start_duel", {"characters": fighters, "first": fighters[0]})["result"]["duel"]
    attack = ana.play("aube.attack", {"duel": duel, "character": fighters[0], "weapon": "Sabre laser"})["seq"]
    roll = ana.play("roll", {"notation": "d6", "label": insult, "character": fighters[0]})["seq"]
    gm.play("undo", {"entry": attack, "reason": "Trop loin"})
    table = SimpleNamespace(**locals(), created=session + 1)
    table.read_by = lambda member: everything_read_by(member, characters=fighters, duels=[duel], game="aube")
    return table


@pytest.fixture
def table(server):
    return duellists(server)


def test_masked_words_reach_only_gms_on_any_exit_until_they_are_revealed(sqlite_server):
    table = duellists(sqlite_server)
    gm, words, masked = table.gm, (table.hero, table.insult, table.title), (table.created, table.roll, table.session)
    before = showing(table.read_by(table.bob), *words)
    with table.bob.socket() as socket:
        state = socket.receive("state")["state"]
        for seq in masked:
            gm.play("mask", {"entry": seq, **REASON})
            message = socket.receive()
            state = merge(state, message["patch"])
            assert (message["entry"]["changed"], message["entry"]["reworded"]) == ([seq], True)
        table.ana.play("roll", {"notation": "d6", "character": table.fighters[0]})
        assert table.hero not in str(socket.receive())
    assert state == table.bob.state()
    assert showing(table.read_by(table.bob), *words) == []
    assert table.hero not in table.bob.send("roll", {"notation": "d6", "character": table.fighters[0]}).text
    assert table.bob.get("entries", text=table.insult)["entries"] == []
    assert table.insult in gm.get(f"entries/{table.roll}")["entry"]["text"]

    for seq in masked:
        gm.play("reveal", {"entry": seq})
    assert set(showing(table.read_by(table.bob), *words)) >= set(before) != set()


def test_an_erased_member_is_in_no_byte_or_row_on_no_exit_and_on_no_open_socket(table, server):
    gm, words = table.gm, (table.name, table.hero, table.insult)
    for _ in range(70):  # Enough for a snapshot of the campaign and of the character.
        table.ana.play("roll", {"notation": "d6", "character": table.fighters[0]})
    assert held_by(server.database, *words) == list(words)
    with gm.socket() as watching, table.ana.socket() as leaving:
        state = watching.receive("state")["state"]
        leaving.receive("state")
        reply = table.ana.send("member.erase", {"member": table.ana.id})
        assert (reply.status_code, table.name in reply.text) == (200, False)
        assert held_by(server.database, *words, table.title) == [table.title]
        assert leaving.receive()["code"] == "bad_token"
        assert merge(state, watching.receive()["patch"]) == gm.state()
    assert showing(table.read_by(gm), *words) == []
    assert table.ana.request("GET", "state").status_code == 401
    gm.play("undo", {"entry": table.roll, **REASON})
    assert verified(server.database, gm.campaign)[-2].erases


def test_the_rows_that_an_erasure_leaves_are_those_that_a_rebuild_writes(table, server):
    table.gm.play("erase", {"entry": table.created, **REASON})
    rows = all_rows(server.database)
    assert greffier("rebuild", table.gm.campaign, database=server.database).returncode == 0
    assert all_rows(server.database) == rows


def test_a_command_whose_words_were_erased_is_not_stored_again_when_it_is_resent(table):
    note = table.ana.play("note", {"text": table.insult}, id="once")
    table.gm.play("erase", {"entry": note["seq"], **REASON})
    again = table.ana.play("note", {"text": table.insult}, id="once")
    assert (again["seq"], table.insult in str(again)) == (note["seq"], False)


@pytest.mark.parametrize("name", ["mask", "erase", "member.erase", "member.leave"])
def test_a_preview_says_what_goes_and_what_stays_and_changes_nothing(sqlite_server, name):
    table = duellists(sqlite_server)
    args = {"member.erase": {"member": table.ana.id}, "member.leave": {}}.get(name, {"entry": table.roll, **REASON})
    sender, before = table.ana if name == "member.leave" else table.gm, table.gm.entries()
    assert " stay" in sender.preview(name, args)["confirmation"]
    assert table.gm.entries() == before


def test_a_member_who_leaves_takes_their_bots_and_leaves_their_words(table):
    bot = table.ana.request("POST", "bots", json={"name": "Automate"}).json()
    assert table.ana.send("member.leave").status_code == 200
    tokens = [table.ana, Member(table.gm.server, table.gm.campaign, bot["id"], bot["token"], {})]
    assert [member.request("GET", "state").status_code for member in tokens] == [401, 401]
    assert table.insult in table.gm.get(f"entries/{table.roll}")["entry"]["text"]


def test_a_deleted_campaign_leaves_no_row_closes_its_sockets_and_spares_the_others(server):
    other = server.campaign("ardri")
    before = all_rows(server.database)
    table = duellists(server)
    gm, admin = table.gm, {"Authorization": f"Bearer {ADMIN_KEY}"}
    gm.play("erase", {"entry": table.roll, **REASON})
    with gm.socket() as socket:
        socket.receive("state")
        reply = server.http.delete(gm.path, headers=admin)
        assert (reply.status_code, reply.content) == (204, b"")
        assert socket.receive()["status"] == 404
        with pytest.raises(ConnectionClosed, match="4404"):
            socket.receive()
    assert (all_rows(server.database), held_by(server.database, table.name, gm.campaign)) == (before, [])
    replies = [gm.request("GET", "state"), gm.send("note", {"text": "?"}), server.http.delete(gm.path, headers=admin)]
    assert [reply.status_code for reply in replies] == [404, 404, 404]
    assert other.play("roll", {"notation": "d6"})["seq"] == 2
