"""A member's own export, and what `verify` makes of it."""

import orjson
import pytest

from tests.serving import greffier

ROLL = {"notation": "4d6"}


@pytest.fixture(scope="module")
def file(sqlite_server):
    gm = sqlite_server.campaign("ardri")
    ana, bob = gm.invite("Ana"), gm.invite("Bob")
    shadow = gm.create("ardri", "Ombre", {"force": 4, "esprit": 5, "intention": 6, "notes": "Secret un"}, hidden=True)
    ana.play("roll", ROLL)
    ana.play("roll", {**ROLL, "label": "Secret deux"}, visibility="blind")
    ana.play("roll", {**ROLL, "label": "À moi"}, visibility="private")
    bob.play("roll", {**ROLL, "label": "Secret trois"}, visibility="private")
    bob.play("roll", ROLL)
    gm.play("ardri.act", {"character": shadow, "domain": "corps"})
    note = bob.play("note", {"text": "Secret quatre"})
    gm.play("erase", {"entry": note["seq"], "reason": "Hors sujet"})
    assert ana.request("GET", "export").status_code == 403
    return ana.request("GET", "export", params={"view": "mine"}).content


def verify(tmp_path, content, *options):
    (tmp_path / "mine.jsonl").write_bytes(content)
    return greffier("verify", tmp_path / "mine.jsonl", *options)


def test_it_holds_no_secret_and_verify_says_what_it_could_not_check(file, tmp_path):
    assert (b"Secret" in file, "À moi".encode() in file) == (False, True)
    run = verify(tmp_path, file, "--receipt", f"12:{orjson.loads(file.splitlines()[12])['hash']}")
    assert (run.returncode, [line.rstrip() for line in run.stdout.splitlines()]) == (
        0,
        [
            "Sound, as far as a member’s own file shows: 12 entries, 1 receipts checked.",
            "The dice of 4 rolls follow from their seeds, and each entry shown whole from its hash.",
            "1 entry (11) had words erased.",
            "",
            "Rolls, by how far they can be trusted:",
            "member  witnessed  signed  server’s word  dice entered by hand",
            "Ana     0          0       2              0",
            "Bob     0          0       1              0",
            "MJ      0          0       1              0",
            "Server’s word: no device signed, so the host could have chosen the dice.",
            "",
            "Not checked: the rules, which need the whole campaign.",
            "Not checked: 2 entries (6, 8) hidden from this member.",
            "Not checked: 2 entries (4, 10) withheld in part, so that only the dice and the signatures are checked.",
            "Not checked: 1 entry (9) whose seed was committed to in a hidden entry.",
            "Not checked: that the host did not rewrite the past, since no player’s device vouches for it. "
            "Only a receipt can.",
            "Not checked: that the host did not choose the dice of the 4 rolls that no device signed.",
        ],
    )
    assert verify(tmp_path, file, "--strict").returncode == 1


@pytest.mark.parametrize(("seq", "cause"), [(5, "hash does not match"), (10, "dice do not follow")])
def test_a_changed_die_is_caught_in_a_whole_line_and_in_a_withheld_one(file, tmp_path, seq, cause):
    lines = [orjson.loads(line) for line in file.splitlines()]
    lines[seq]["dice"][0]["face"] = lines[seq]["dice"][0]["face"] % 6 + 1
    run = verify(tmp_path, b"\n".join(map(orjson.dumps, lines)))
    assert (run.returncode, f"entry {seq}," in run.stdout, cause in run.stdout) == (1, True, True), run.stdout


def test_it_cannot_be_imported_or_passed_off_as_a_whole_campaign(file, tmp_path):
    header, rest = file.split(b"\n", 1)
    as_whole = orjson.dumps({name: value for name, value in orjson.loads(header).items() if name != "member"})
    assert verify(tmp_path, as_whole + b"\n" + rest).returncode == 1
    (tmp_path / "mine.jsonl").write_bytes(file)
    run = greffier("import", tmp_path / "mine.jsonl", database=tmp_path / "store.sqlite3")
    assert (run.returncode, "one member’s own file" in run.stderr) == (1, True)
