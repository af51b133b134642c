"""A character's private notes reach their readers, and nobody else by any path."""

import pytest

from greffier_domain.support.merge import merge
from greffier_server.client import Client
from tests.audits import audited
from tests.server.exits import everything_read_by, showing

FOR_GM, FOR_ANA = "Traitresse", "Orpheline"


class Table:
    def __init__(self, server):
        self.gm = server.campaign("ardri", permalinks=True)
        self.ana, self.bob, self.eve = self.gm.invite("Ana"), self.gm.invite("Bob"), self.gm.invite("Eve", "spectator")
        self.hero = self.ana.create("ardri")

    def note(self, by, readers, text, **envelope):
        return by.play("character.note", {"character": self.hero, "readers": readers, "text": text}, **envelope)

    def notes(self, member, **params):
        return member.state(**params).get("notes", {}).get(self.hero)

    def update(self, **changes):
        return self.gm.play("character.update", {"character": self.hero, **changes})

    def undo(self, entry):
        args = {"entry": entry["seq"], "reason": "A slip"}
        return self.gm.play("undo", args | {"drop": self.gm.preview("undo", args)["drop"]})


@pytest.fixture
def table(sqlite_server):
    return Table(sqlite_server)


def code(reply):
    return reply.json().get("code")


def test_no_exit_shows_a_note_to_anyone_else_whatever_befalls_the_character(table):
    gm, ana, bob = table.gm, table.ana, table.bob
    with ana.socket() as hers, bob.socket(lean=True) as his, gm.socket() as gms:
        sockets = {ana: hers, bob: his, gm: gms}
        first = {member: socket.receive("state") for member, socket in sockets.items()}
        gm.play("session.start", {"title": "One"})
        renamed = table.update(name="Ysolde")
        secret = table.note(gm, "gm", FOR_GM, visibility="private", to=[bob.id])
        shared = table.note(gm, "owner", FOR_ANA)
        table.note(ana, "owner", f"{FOR_ANA} 2", visibility="private", to=[bob.id])
        corrected = gm.play("correct", {"entry": shared["seq"], "reason": "Typo", "args": {"text": f"{FOR_ANA} 3"}})
        table.undo(table.undo(secret))
        table.undo(renamed)
        gm.play("character.lend", {"character": table.hero, "member": bob.id})
        gm.play("session.end")
        table.undo(table.update(owner=bob.id))
        table.update(owner=bob.id, hidden=True)
        last = table.update(owner=ana.id)
        for member, socket in sockets.items():
            state, frames = first[member]["state"], []
            for seq in range(first[member]["seq"] + 1, last["seq"] + 1):
                frames.append(socket.receive("entry"))
                assert (state := merge(state, frames[-1]["patch"])) == member.state(at=seq)
            assert (FOR_GM in str(frames), FOR_ANA in str(frames)) == (member is gm, member is not bob)
    for entry in (secret, shared, corrected):
        assert code(gm.send("reveal", {"entry": entry["seq"]})) == "never_public"
    for member, words in ((ana, [FOR_GM]), (bob, [FOR_GM, FOR_ANA]), (table.eve, [FOR_GM, FOR_ANA])):
        read = everything_read_by(member, characters=[table.hero], game="ardri")
        paths = ["digest?after=1", "state?lean=true&layouts=first"]
        paths += [f"entries/{seq}/moved" for seq in range(1, last["seq"] + 1)]
        read |= {path: member.request("GET", path).text for path in paths}
        assert showing(read, *words) == []
        assert [member.get("entries", text=word)["entries"] for word in words] == [[]] * len(words)
    shared_by_the_gm = ["log?format=bbcode", "log?format=html", "characters/export?system=ardri&format=json"]
    assert showing({path: gm.request("GET", path).text for path in shared_by_the_gm}, FOR_GM, FOR_ANA) == []
    assert table.notes(gm) == {"gm": FOR_GM, "owner": f"{FOR_ANA} 2"}
    assert table.notes(ana) == table.notes(ana, lean=True) == {"owner": f"{FOR_ANA} 2"}
    audited(gm.request("GET", "export").content)


def test_only_its_player_and_staff_write_and_only_staff_write_for_the_gm(table):
    def refusal(member, readers):
        return code(member.send("character.note", {"character": table.hero, "readers": readers, "text": "x"}))

    table.ana.play("character.lend", {"character": table.hero, "member": table.bob.id})
    assert [refusal(table.ana, "gm"), refusal(table.bob, "owner")] == ["gm_only", "not_your_character"]
    assert refusal(table.ana, "owner") is None


def test_an_empty_text_removes_a_note_and_undo_brings_it_back(table):
    table.note(table.ana, "owner", FOR_ANA)
    cleared = table.note(table.ana, "owner", "")
    assert (cleared["text"].partition(" — ")[2], table.notes(table.ana)) == ("private note cleared", None)
    table.undo(cleared)
    assert table.notes(table.ana) == {"owner": FOR_ANA}


def test_a_note_stays_with_the_player_for_whom_it_was_written(table):
    table.note(table.ana, "owner", FOR_ANA)
    table.update(owner=table.bob.id)
    assert (table.notes(table.ana), table.notes(table.bob)) == (None, None)
    assert table.notes(table.gm) == {"owner": FOR_ANA, "written_for": table.ana.id}


def test_a_note_on_a_character_with_no_player_is_for_the_first_who_takes_it(table):
    table.update(owner=None, offered=True)
    table.note(table.gm, "owner", FOR_ANA)
    assert table.notes(table.bob) is None
    table.bob.play("character.claim", {"character": table.hero})
    assert table.notes(table.bob) == {"owner": FOR_ANA}
    table.update(owner=table.ana.id)
    assert table.notes(table.ana) is None


def test_an_offstage_character_shows_its_player_no_note(table):
    table.note(table.gm, "owner", FOR_ANA)
    table.update(offstage=True)
    assert "notes" not in table.ana.state()


def test_no_amendment_hands_a_note_to_another_reader(table):
    handed = table.update(owner=table.bob.id)
    note = table.note(table.bob, "owner", "Mine")
    for changes in ({"readers": "gm", "text": FOR_GM}, {"character": table.ana.create("ardri", "Other")}):
        assert code(table.gm.send("correct", {"entry": note["seq"], "reason": "x", "args": changes})) == "same_readers"
    assert table.undo(handed)["result"]["undone"] == [handed["seq"], note["seq"]]
    assert table.notes(table.gm) is None


def test_a_note_is_free_text_for_masks_and_erasure(table):
    note = table.note(table.ana, "owner", FOR_ANA)
    table.undo(table.update(name="Ysolde"))
    with table.ana.socket() as socket:
        socket.receive("state")
        table.gm.play("mask", {"entry": note["seq"], "reason": "Rude"})
        assert socket.receive("entry")["patch"] == {"notes": {table.hero: {"owner": "[…]"}}}
        erased = table.gm.play("erase", {"entry": note["seq"], "reason": "Rude"})
        assert socket.receive("entry")["patch"] == {"notes": {table.hero: {"owner": f"[…{erased['seq']}]"}}}
    file = table.gm.request("GET", "export").content
    assert FOR_ANA.encode() not in file
    audited(file)


@pytest.mark.parametrize("visibility", ["public", "private", "blind"])
async def test_a_device_raises_no_alarm_at_a_note_made_more_secret_than_it_asked(table, visibility):
    table.update(hidden=True)
    for member, readers in ((table.gm, "gm"), (table.gm, "owner"), (table.ana, "owner")):
        async with Client(member.link) as client:
            args = {"character": table.hero, "readers": readers, "text": FOR_ANA}
            entry = await client.send("character.note", args, visibility=visibility)
            assert entry.hidden or entry.visibility != "public"
