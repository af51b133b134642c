"""Unicode and French Windows files are read as they are. Any other waits until its accents have been seen."""

import pytest

from tests.server.rosters.test_csv import BOB, CLEAN, HEADER, ROWS
from tests.server.rosters.test_routes import ELODIE, sheets, upload

WHICH = "This file does not state its encoding. Which of these has the right accents?"
NAMES = ["Zoé", "Léa", "Hélène", "Ève", "Émile", "Étienne", "Pâris", "Maël", "Aïcha", "Saül", "Benoît", "Côme"]
NAMES += ["François", "Cœur", "Œdipe", "L’Œil", "Où", "d’Arc", "ANDRÉ", "Björn", "Núria", "María"]


def alone(name):
    """The name holds its only accents."""
    return f"nom;habilete;vigueur;intelligence;volonte;pv\r\n{name};1;2;3;4;5\r\n"


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16-le"])
@pytest.mark.parametrize("name", NAMES)
def test_a_short_file_with_a_single_accent_keeps_it(read, name, encoding):
    assert read(alone(name).encode(encoding)) == ({name: BOB}, [])


@pytest.mark.parametrize(
    ("encoding", "title", "name"),
    [("cp850", "DOS", "Weiß")]
    + [("mac-roman", "Mac", name) for name in (*NAMES, "ZOË", "MAÏ", "DÛ")]
    + [("cp850", "DOS", name) for name in NAMES if not set(name) & set("œŒ’")],
)
def test_a_mac_or_dos_file_is_shown_as_each_encoding_reads_it_and_then_read_as_chosen(read, encoding, title, name):
    content = alone(name).encode(encoding)
    assert read(content)[WHICH][encoding] == f"{name} ({title})"
    assert read(content, encoding=encoding) == ({name: BOB}, [])


@pytest.mark.parametrize("notes", ["20 €", "« Chat »", "n° 3", "1\u00a0200 pas", "fuit à Paris"])
def test_a_windows_file_with_only_french_signs_is_read_as_it_is(read, notes):
    content = f"nom;habilete;vigueur;intelligence;volonte;pv;notes\r\nBob;1;2;3;4;5;{notes}\r\n"
    assert read(content.encode("cp1252")) == ({"Bob": {**BOB, "notes": notes}}, [])


def test_a_file_that_is_partly_utf_8_is_not_taken_for_windows(read):
    assert list(read(HEADER.encode() + ROWS.encode("cp1252"))) == [WHICH]


@pytest.mark.parametrize("notes", ["龍 🎲", "Иван", "★★★ ☠", "a\u200bb", "<meta charset=cp1252> é", "+AGE- ~{ é", "Ã©"])
def test_utf_8_is_read_as_such_whatever_it_holds_and_whatever_encoding_is_named(read, notes):
    content = f"nom;habilete;vigueur;intelligence;volonte;pv;notes\nBob;1;2;3;4;5;{notes}"
    expected = ({"Bob": {**BOB, "notes": notes.replace("\u200b", "")}}, [])
    assert [read(content), read(content, encoding="mac-roman")] == [expected, expected]


def test_an_accent_at_the_end_of_a_long_file_counts(read):
    content = alone("Bob") + "\r\n" * 150_000 + "Zoé;1;2;3;4;5\r\n"
    assert read(content.encode("cp1252")) == ({"Bob": BOB, "Zoé": BOB}, [])


def test_a_stated_encoding_that_does_not_fit_is_refused(read):
    assert read(CLEAN.encode("cp1252"), encoding="utf-8") == "This file is not in utf-8."


def test_a_mac_roster_is_refused_with_what_to_add_and_then_stored_with_its_accents(sqlite_server):
    gm, content = sqlite_server.campaign("aube"), alone("Hélène").encode("mac-roman")
    reply = upload(gm, content)
    assert (reply.status_code, reply.json()["code"], sheets(gm)) == (422, "choice_needed", {})
    assert reply.json()["detail"].splitlines() == [
        "A choice is needed, and nothing was stored.",
        WHICH,
        "- Hélène (Mac): add encoding=mac-roman",
        "- HÄlÅne (DOS): add encoding=cp850",
    ]
    assert upload(gm, content, preview=True).json()["questions"] == reply.json()["questions"]
    assert upload(gm, content, encoding="mac-roman").json()["warnings"] == []
    assert sheets(gm) == {"Hélène": ELODIE}
