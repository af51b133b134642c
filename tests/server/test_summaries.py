"""A session's summary: written at its end or later, and first in its report."""

import pytest

from greffier_projections.reports import FORMATS
from tests.audits import audited
from tests.server.exits import everything_read_by, showing
from tests.serving import greffier


@pytest.fixture
def gm(sqlite_server):
    return sqlite_server.campaign("ardri")


def start(gm, title="One"):
    return gm.play("session.start", {"title": title})["result"]["session"]


def summaries(member):
    return [session.get("summary") for session in member.get("sessions")["sessions"]]


def undo(gm, entry):
    return gm.play("undo", {"entry": entry["seq"], "reason": "A slip"})


@pytest.mark.parametrize("query", [*(f"format={name}" for name in FORMATS), "format=markdown&short=true"])
def test_it_comes_before_the_first_entry_of_the_report(gm, query):
    session = start(gm)
    gm.play("note", {"text": "Nightfall"})
    gm.play("session.end", {"summary": "The bridge held\n\n<b>[b]Barely"})
    report = gm.request("GET", f"log?session={session}&{query}").text
    assert report.index("The bridge held") < report.index("Barely") < report.index("Nightfall")
    assert ("<b>[b]" in report) == (query in ("format=text", "format=csv"))


def test_a_gm_writes_changes_and_removes_it_later_and_undo_follows(gm, tmp_path):
    ana, first, _ = gm.invite("Ana"), start(gm), start(gm, "Two")
    ended = gm.play("session.end", {"summary": "Second"})
    spans = [(each["first"], each["last"]) for each in ana.get("sessions")["sessions"]]
    gm.play("session.summarise", {"session": first, "summary": "First"})
    changed = gm.play("session.summarise", {"session": first, "summary": "Changed"})
    assert summaries(ana) == ["Changed", "Second"]
    undo(gm, changed)
    gm.play("correct", {"entry": ended["seq"], "reason": "Typo", "args": {"summary": "Corrected"}})
    assert summaries(ana) == ["First", "Corrected"]
    (file := tmp_path / "campaign.jsonl").write_bytes(gm.request("GET", "export").content)
    assert greffier("replay", file, "--session", "One").stdout.splitlines()[1] == "> First"
    gm.play("session.summarise", {"session": first, "summary": ""})
    assert summaries(ana) == [None, "Corrected"]
    assert [(each["first"], each["last"]) for each in ana.get("sessions")["sessions"]] == spans


def test_it_needs_a_session_that_stands(gm):
    started = gm.play("session.start", {"title": "One"})
    undo(gm, started)
    reply = gm.send("session.summarise", {"session": started["result"]["session"], "summary": "x"})
    assert (reply.status_code, reply.json()["code"]) == (404, "unknown_session")


def test_a_secret_one_waits_to_be_revealed_and_its_words_can_be_taken_down(gm):
    ana, _ = gm.invite("Ana"), start(gm)
    ended = gm.play("session.end", {"summary": "Treason"}, visibility="blind")
    assert (summaries(gm), showing(everything_read_by(ana, game="ardri"), "Treason")) == (["Treason"], [])
    assert "summary" not in gm.get("sessions", view="players")["sessions"][0]
    gm.play("reveal", {"entry": ended["seq"]})
    assert summaries(ana) == ["Treason"]
    gm.play("mask", {"entry": ended["seq"], "reason": "Rude"})
    assert summaries(ana) == ["[…]"]
    erased = gm.play("erase", {"entry": ended["seq"], "reason": "Rude"})
    assert summaries(gm) == [f"[…{erased['seq']}]"]
    audited(gm.request("GET", "export").content)
