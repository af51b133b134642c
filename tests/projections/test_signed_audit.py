"""A host who rewrites a signed evening, with every hash made right again, is caught with no receipt."""

import gzip
import hashlib
import io
import re
from pathlib import Path

import orjson
import pytest

from greffier_domain.journal.entry import SentCommand
from greffier_domain.journal.recording import EntryInputs, record
from greffier_domain.journal.signatures import Signature, Witness
from greffier_projections.audit.campaign_file import CampaignFile, Unsound
from greffier_projections.audit.own_audit import OwnAudit
from greffier_projections.audit.scratch_journal import ScratchJournal
from greffier_projections.audit.verification import Audit
from tests.audits import audited, fault, forged
from tests.installed import GAMES
from tests.serving import greffier
from tests.signing import D100, Device, sha256, statement

STORED = Path(__file__).parents[1] / "stored/v3-core-7.jsonl.gz"


class Evening:
    """The GM hosts it. Its entries are named by what they are."""

    def __init__(self, server):
        self.gm = gm = server.campaign("aube")
        self.staff, self.ana, self.bob = Device(gm), Device(gm.invite("Ana")), Device(gm.invite("Bob"))
        self.note = gm.play("note", {"text": "It rains"})["seq"]
        self.of_bob = self.bob.play(args=D100 | {"label": "Jump"})["seq"]
        gm.play("roll", D100, visibility="blind")
        self.renamed = self.bob.play("member.rename", {"name": "Ana"})["seq"]
        self.witnessed = self._witnessed()
        self.ana.witnessed += 2
        self._witnessed()
        self.last = self.ana.play()["seq"]
        self.file = gm.request("GET", "export").content
        self.own_file = self.ana.member.request("GET", "export", params={"view": "mine"}).content

    def _witnessed(self):
        with self.ana.offer() as socket, self.gm.socket() as own:
            own.send({"type": "command", "command": self.staff.sealed()})
            socket.send(self.ana.answer(socket.receive("sign")["request"]))
            return own.receive("result")["seq"]


@pytest.fixture(scope="module")
def evening(sqlite_server):
    return Evening(sqlite_server)


def own_fault(content):
    with pytest.raises(Unsound) as raised:
        list(OwnAudit(CampaignFile(io.BytesIO(content)), {}).entries())
    return raised.value


def verify(tmp_path, content, *options):
    (tmp_path / "evening.jsonl").write_bytes(content)
    run = greffier("verify", tmp_path / "evening.jsonl", *options)
    return run.returncode, [re.sub(" {2,}", " | ", line.strip()) for line in run.stdout.splitlines()]


def test_verify_says_who_signed_what_and_what_it_could_not_check(evening, tmp_path):
    status, lines = verify(tmp_path, evening.file)
    assert (status, lines[2 : lines.index("What each member did by hand:")]) == (
        0,
        [
            "Every signature matches its command and the past that its device had seen: 7 checked.",
            "",
            "Rolls, by how far they can be trusted:",
            "member | witnessed | signed | server’s word | dice entered by hand",
            "Ana (2) | 0 | 1 | 0 | 0",
            "MJ | 2 | 0 | 1 | 0",
            "Ana | 0 | 1 | 0 | 0",
            "Witnessed: a player’s device signed too, so not even the host could foresee the dice without that player.",
            "Signed: its author’s device signed, so nobody could choose the dice unless that author has access to the "
            "server.",
            "Server’s word: no device signed, so the host could have chosen the dice.",
            "",
            "Devices:",
            "member | fingerprint | since entry | rolls | as witness | last signed | vouches up to | remarks",
            f"Ana | {evening.ana.fingerprint} | 4 | 1 | 2 | 13 | 12 | "
            "also witnessed 2 rolls that the log lacks or shows with no witness",
            f"Ana (2) | {evening.bob.fingerprint} | 6 | 1 | 0 | 10 | 9",
            f"MJ | {evening.staff.fingerprint} | 2 | 2 | 0 | 12 | 11",
            "",
            "Not checked: whose the devices are, and that no signature was removed. Ask each member to open Backstage: "
            "the file must have their fingerprint, and the last entry that they signed.",
            "Not checked: that the host did not rewrite or cut off what follows entry 12, the last for which a "
            "player (Ana) vouches. The file ends at entry 13, and only a receipt covers the rest.",
            "Not checked: that the host did not choose the dice of the 1 roll that no device signed.",
            "",
        ],
    )


@pytest.mark.parametrize("whose", ["file", "own_file"])
def test_it_says_as_much_in_french(evening, tmp_path, whose):
    english, french = (verify(tmp_path, getattr(evening, whose), "--lang", lang)[1] for lang in ("en", "fr"))
    assert [re.findall(r"\d+", line) for line in french] == [re.findall(r"\d+", line) for line in english]
    assert french[0].startswith("Conforme")
    assert not re.search(r"\b(the|that|entry|rolls?)\b|[{}]", "\n".join(french))


def test_a_members_own_file_has_its_signatures_checked_too(evening, tmp_path):
    status, lines = verify(tmp_path, evening.own_file)
    assert (status, lines[2]) == (
        0,
        "Every signature matches its command and the past that its device had seen: 7 checked.",
    )
    assert f"Ana | {evening.ana.fingerprint} | 4 | 1 | 2 | 13 | 12" in lines


def reword(entry, old, new):
    entry.update(orjson.loads(orjson.dumps(entry).replace(old.encode(), new.encode())))


def drop_the_salt(entry):
    del entry["signature"]["salt"]
    reword(entry, "Jump", "Fall")


FORGERIES = {
    "an unsigned entry reworded": (
        "note",
        lambda e: reword(e, "It rains", "It snows"),
        "of_bob",
        "signed another entry 7",
    ),
    "a signed command reworded": (
        "of_bob",
        lambda e: reword(e, "Jump", "Fall"),
        "of_bob",
        "not the one that was signed",
    ),
    "reworded, with no salt": ("of_bob", drop_the_salt, "of_bob", "has lost no words"),
    "a signature removed": ("of_bob", lambda e: e.pop("signature"), "of_bob", "dice do not follow"),
    "one with no dice removed": ("renamed", lambda e: e.pop("signature"), "witnessed", "signed another entry 10"),
    "a name that was not asked for": ("renamed", lambda e: reword(e, "Ana (2)", "Fool"), "renamed", "not the one that"),
    "another head": ("last", lambda e: e["signature"].update(head=f"1:{'0' * 64}"), "last", "signature does not match"),
    "a witness removed": ("witnessed", lambda e: e.pop("witness"), "witnessed", "dice do not follow"),
    "a witness's count": (
        "witnessed",
        lambda e: e["witness"].update(number=9),
        "witnessed",
        "witness’s signature does",
    ),
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_rewritten_past_fails_in_the_whole_file(evening, forgery):
    edited, edit, caught_at, cause = FORGERIES[forgery]
    found = fault(forged(evening.file, lambda entries: edit(entries[getattr(evening, edited)])))
    assert (found.seq, cause in str(found)) == (getattr(evening, caught_at), True), found


@pytest.mark.parametrize("forgery", FORGERIES)
def test_and_in_a_members_own(evening, forgery):
    edited, edit, caught_at, cause = FORGERIES[forgery]
    found = own_fault(forged(evening.own_file, lambda entries: edit(entries[getattr(evening, edited)])))
    assert (found.seq, cause in str(found)) == (getattr(evening, caught_at), True), found


def test_a_device_cannot_be_passed_off_as_a_members_first(sqlite_server):
    gm = sqlite_server.campaign("aube")
    Device(gm)
    roll = Device(gm).play()["seq"]
    found = fault(forged(gm.request("GET", "export").content, lambda entries: entries[roll]["signature"].pop("rank")))
    assert "its “signature” is not what its command gives" in str(found)


def appended(content, author, sealed, seed=b"", witness=None):
    """The file with one more entry, which a host with no scruples has decided by the book and checked in no way."""
    file = CampaignFile(io.BytesIO(content))
    with ScratchJournal(file.header.campaign, GAMES) as journal:
        list(Audit(file, journal).entries())
        sealed = dict(sealed)
        signed, commitment = sealed.pop("signature"), sealed.pop("commitment")
        sent = SentCommand.parse(sealed)
        digest = hashlib.sha256(signed["salt"].encode() + orjson.dumps(sent.dump(), option=orjson.OPT_SORT_KEYS))
        signature = Signature.parse(signed | {"digest": digest.hexdigest(), "commitment": commitment})
        inputs = EntryInputs("2027-01-01T20:00:00.000Z", "0" * 32, seed, "0" * 64, signature=signature, witness=witness)
        entry = record(journal.head, journal, author, sent, inputs)
    header = file.header.but(entries=entry.seq, head=entry.hash)
    return b"\n".join([header.line, *content.splitlines()[1:], entry.line])


def test_a_roll_that_was_shown_to_its_author_but_left_out_of_the_file_shows_once_they_sign_again(sqlite_server):
    gm = sqlite_server.campaign("aube")
    phone = Device(ana := gm.invite("Ana"))
    in_its_place = ana.play("roll", D100)["seq"]
    sealed = phone.sealed("note", {"text": "Hello"}, {"follows": f"{in_its_place}:{'1' * 32}"})
    found = fault(appended(gm.request("GET", "export").content, ana.id, sealed))
    assert f"had also signed entry {in_its_place}, which has been replaced" in str(found)


def test_a_command_that_was_signed_for_one_seed_cannot_be_played_under_the_next(sqlite_server):
    gm = sqlite_server.campaign("aube")
    phone = Device(ana := gm.invite("Ana"))
    held_back = phone.sealed("note", {"text": "I give up"})
    phone.play()
    assert "signed for another seed" in str(fault(appended(gm.request("GET", "export").content, ana.id, held_back)))


def test_a_players_roll_cannot_be_given_a_witness_which_would_let_the_host_choose_its_dice(evening):
    campaign, puppet = evening.gm.campaign, evening.bob

    def add_one(entries):
        roll = entries[evening.last]
        signed, command = roll["signature"], roll["command"]
        about = (campaign, roll["author"], command["id"], "roll", signed["digest"], signed["commitment"])
        request = sha256(statement("greffier-command-v1", *about, signed["head"], "", 0, signed["value"]))
        given = puppet.as_witness(campaign, puppet.member.id, request, signed["head"], 1)
        roll["witness"] = {"member": puppet.member.id, "key": puppet.key, **given}
        assert Witness.parse(roll["witness"]).is_valid(campaign, request)

    assert "its “witness” is not what its command gives" in str(fault(forged(evening.file, add_one)))
    assert "only a roll by staff has a witness" in str(own_fault(forged(evening.own_file, add_one)))


def test_a_past_from_which_a_players_signatures_were_removed_says_who_vouches_for_it(sqlite_server, tmp_path):
    gm = sqlite_server.campaign("aube")
    phone = Device(ana := gm.invite("Ana"))
    ana.play("roll", D100)
    Device(gm.invite("Puppet")).play()
    _, lines = verify(tmp_path, gm.request("GET", "export").content)
    assert f"Ana | {phone.fingerprint} | 3 | 0 | 0 | - | - | has signed nothing" in lines
    assert sum("the last for which a player (Puppet) vouches" in line for line in lines) == 1


def test_an_erasure_that_no_player_has_signed_after_may_hide_a_rewrite_and_verify_says_so(sqlite_server, tmp_path):
    def doubts():
        _, lines = verify(tmp_path, gm.request("GET", "export").content)
        return [line for line in lines if "hides no rewrite" in line]

    gm = sqlite_server.campaign("aube")
    phone = Device(gm.invite("Ana"))
    note = gm.play("note", {"text": "Rude"})["seq"]
    phone.play()
    gm.play("erase", {"entry": note, "reason": "No"})
    assert doubts() == [
        "Not checked: that the erasure in entry 6 hides no rewrite of entry 4 or of earlier ones, since no player’s "
        "device has signed after it."
    ]
    phone.play()
    assert doubts() == []


def test_an_erasure_leaves_the_signatures_and_verify_says_what_they_no_longer_prove(tmp_path):
    content = gzip.decompress(STORED.read_bytes())
    [erased] = audited(content)[1].trust.reworded
    status, lines = verify(tmp_path, content)
    told = f"Not checked: the arguments of 1 entry ({erased}), which lost words after they were signed."
    assert (status, told in lines) == (0, True)
    found = fault(forged(content, lambda entries: entries[erased]["command"].update(id="gives-100")))
    assert (found.seq, "signature does not match" in str(found)) == (erased, True)
