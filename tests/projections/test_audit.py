"""What `verify` catches, including from a forger who recomputes every hash."""

import codecs
import json

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from greffier_domain.support import proof
from tests.audits import audited, fault, flip, forged
from tests.tabletop import Tabletop

ROLL, UNDO, CORRECTION = 4, 6, 8


def evening():
    table = Tabletop("ardri")
    hero = table.create("Éa", {"force": 5, "esprit": 5, "intention": 5}, by=table.join("ana"))
    act = {"character": hero, "domain": "foi"}
    table.play("ardri.act", act, by="ana")
    table.amend("undo", table.play("ardri.act", act, dice=[3, 3, 3])["seq"])
    table.play("ardri.act", act, by="ana", visibility="blind")
    table.amend("correct", ROLL, args={"advantages": 2})
    return table.export().getvalue()


FILE = evening()
LINES = FILE.splitlines()


def verify(content):
    return audited(content)[0]


@settings(max_examples=400)
@given(st.data())
def test_any_single_changed_byte_fails_at_its_entry(data):
    seq = data.draw(st.integers(1, len(LINES) - 1))
    line = LINES[seq]
    at = data.draw(st.integers(0, len(line) - 1))
    byte = data.draw(st.binary(max_size=1).filter(lambda new: new != line[at : at + 1]))
    assert fault(b"\n".join([*LINES[:seq], line[:at] + byte + line[at + 1 :], *LINES[seq + 1 :]])).seq == seq


def swap_seed(entries):
    entries[ROLL]["proof"] = {"seed": "11" * 32, "commitment": proof.commitment(b"\x11" * 32)}


def reuse_seed(entries):
    entries[ROLL]["next_commitment"] = entries[ROLL]["proof"]["commitment"]
    entries[ROLL + 3]["proof"] = entries[ROLL]["proof"]


FORGERIES = {
    "verdict": (lambda e: flip(e[ROLL]["result"], "success"), ROLL, "give another result"),
    "event": (lambda e: flip(e[ROLL]["events"][0]["data"], "success"), ROLL, "give other events"),
    "die": (lambda e: e[ROLL]["dice"][0].update(face=e[ROLL]["dice"][0]["face"] % 12 + 1), ROLL, "dice do not follow"),
    "real dice passed off as proved": (lambda e: e[5]["dice"][0].update(source="server"), 5, "dice do not follow"),
    "no proof": (lambda e: e[ROLL].pop("proof"), ROLL, "dice do not follow"),
    "another seed": (swap_seed, ROLL, "not the one that was committed to"),
    "a seed used twice": (reuse_seed, ROLL + 3, "already been used"),
    "compensation": (lambda e: e[UNDO]["events"][1]["data"]["state"]["sheet"].update(xp=9), UNDO, "other events"),
    "a player's undo": (lambda e: e[UNDO].update(author="ana"), UNDO, "Only a GM"),
    "corrected verdict": (lambda e: flip(e[CORRECTION]["result"], "success"), CORRECTION, "another result"),
    "unknown event": (lambda e: e[ROLL]["events"][0].update(type="os:system"), ROLL, "“os:system” is unknown"),
    "newer rules": (lambda e: e[ROLL].update(rules_version=99), ROLL, "version 99 of the rules"),
    "extra field": (lambda e: e[ROLL].update(text="Critical!"), ROLL, "malformed at text"),
    "null field": (lambda e: e[ROLL].update(audience=None), ROLL, "not in its stored form"),
}


@pytest.mark.parametrize(("edit", "seq", "cause"), FORGERIES.values(), ids=FORGERIES)
def test_a_forgery_with_recomputed_hashes_is_caught(edit, seq, cause):
    found = fault(forged(FILE, edit))
    assert (found.seq, cause in str(found)) == (seq, True), found


def test_a_consistent_rewrite_shows_only_against_a_receipt():
    backdated = forged(FILE, lambda entries: entries[2].update(at="2020-01-01T00:00:00.000Z"))
    assert len(verify(backdated)) == len(LINES) - 1
    assert fault(backdated, {ROLL: orjson.loads(LINES[ROLL])["hash"]}).seq == ROLL
    assert fault(FILE, {99: "0" * 64}).seq == 99


DAMAGE = {
    "empty": (b"", "not a Greffier campaign file"),
    "no header": (b"\n".join(LINES[1:]), "line 1: this is not a Greffier campaign file"),
    "newer": (FILE.replace(b'"version":3', b'"version":4', 1), "line 1: format version 4 is newer"),
    "cut in a line": (FILE[:-40], "entry 8, line 9: not valid JSON"),
    "cut between lines": (b"\n".join(LINES[:-1]), "entry 8, line 8: the file is truncated"),
    "reordered": (b"\n".join([*LINES[:3], LINES[4], LINES[3], *LINES[5:]]), "entry 3, line 4: found entry 4"),
    "extended": (FILE + LINES[-1], "entry 9, line 10: the header announces only 8"),
    "repeated field": (FILE.replace(b'"seq":4', b'"seq":9,"seq":4', 1), "entry 4, line 5: a field appears twice"),
    "UTF-16": (FILE.decode().encode("utf-16"), "UTF-16"),
}


@pytest.mark.parametrize(("content", "message"), DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_file_is_refused_with_its_line_and_cause(content, message):
    assert message in str(fault(content))


TRAVELLED = {
    "BOM": codecs.BOM_UTF8 + FILE,
    "CRLF": FILE.replace(b"\n", b"\r\n"),
    "blank lines": b"\n" + FILE.replace(b"\n", b"\n \n"),
    "respaced": "\n".join(json.dumps(json.loads(line)) for line in LINES).encode(),
}


@pytest.mark.parametrize("content", TRAVELLED.values(), ids=TRAVELLED)
def test_a_file_that_only_travelled_gives_the_same_stored_lines(content):
    assert verify(content) == LINES[1:]
