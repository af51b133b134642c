"""`roster import` asks on a terminal, and tells a script which flags to add."""

import os
import pty
import shlex
import subprocess

import pytest

from tests.server.rosters.test_csv import BOB
from tests.server.rosters.test_routes import sheets
from tests.serving import GREFFIER, environment, greffier

DOUBTFUL = "nom;habilete;vigueur;intelligence;volonte;pv;PF max;Armmes\rHélène;1;2;3;4;5;n/a;Sabre (8)\r"
STORED = {"Hélène": {**BOB, "weapons": [{"name": "Sabre", "damage": 8}]}}


@pytest.fixture
def gm(sqlite_server):
    return sqlite_server.campaign("aube", language="en")


@pytest.fixture
def roster(tmp_path):
    (path := tmp_path / "roster.csv").write_bytes(DOUBTFUL.encode("mac-roman"))
    return path


def on_a_terminal(gm, typed, *args):
    """Its exit code, and what it showed."""
    ours, theirs = pty.openpty()
    os.write(ours, typed.encode())
    command = [*GREFFIER, "roster", "import", *args]
    run = subprocess.run(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment(link=gm.link), timeout=60)
    os.write(theirs, b"\0")
    shown = b""
    while not shown.endswith(b"\0"):
        shown += os.read(ours, 65_536)
    os.close(theirs)
    os.close(ours)
    return run.returncode, shown.decode()


def test_a_script_is_told_which_flags_to_add(gm, roster):
    def run(*flags):
        return greffier("roster", "import", roster, *flags, link=gm.link)

    assert (run().returncode, run().stderr.splitlines()[2]) == (1, "- Hélène (Mac): add --encoding mac-roman")
    assert run("--encoding", "mac-roman").stderr.splitlines() == [
        "greffier: a choice is needed, and nothing was stored.",
        "Column G (PF max) has “n/a” in place of a number, for 1 character.",
        "- Take the default value: add --choose 'PF max:blank'",
        "- Use 0: add --choose 'PF max:0'",
        "Column H (Armmes) is not a field of the sheet.",
        "- Read as “Weapons”: add --choose Armmes:weapons",
        "- Ignore: add --choose Armmes:ignore",
    ]
    assert sheets(gm) == {}
    run("--encoding", "mac-roman", "--choose", "PF max:blank", "--choose", "Armmes:weapons")
    assert sheets(gm) == STORED


def test_a_terminal_is_asked_and_may_stop_with_nothing_stored(gm, roster):
    status, shown = on_a_terminal(gm, "1\n3\n", roster)
    assert (status, "1. Hélène (Mac)" in shown, "3. Stop, and store nothing" in shown, sheets(gm)) == (
        1,
        True,
        True,
        {},
    )
    status, _ = on_a_terminal(gm, "\n9\n1\n1\n1\n", roster)
    assert (status, sheets(gm)) == (0, STORED)


def test_an_update_after_a_preview_leaves_play_alone_or_asks_first(gm, tmp_path):
    bob = gm.create("aube", "Bob", BOB)
    (path := tmp_path / "update.csv").write_text("Nom;Vigueur;PV actuels\nBob;9;5", encoding="utf-8")

    def run(*flags):
        return greffier("roster", "import", path, "--update", *flags, link=gm.link)

    flags = shlex.split(run("--preview").stdout.rpartition("replace --preview with: ")[2])
    wound = gm.play("character.edit", {"character": bob, "patch": {"pv": 1}})["seq"]
    assert (run().stderr.splitlines()[-1], sheets(gm)) == (
        f"- Overwrite: add --seen {wound}",
        {"Bob": {**BOB, "pv": 1}},
    )
    assert run(*flags).stdout == "Bob — Vigueur: 2 → 9\nImported 0 characters and updated 1.\n"
    assert sheets(gm) == {"Bob": {**BOB, "vigueur": 9, "pv": 1}}
    status, shown = on_a_terminal(gm, "1\n", path, "--update")
    assert (status, "Bob — PV: 1 → 5" in shown, sheets(gm)) == (0, True, {"Bob": {**BOB, "vigueur": 9}})
