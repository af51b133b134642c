"""The command line and the manual's bot, as real processes against a running server."""

import json
import re
import signal
import sys
from pathlib import Path

import pytest

from greffier_server.cli.shared import harmless
from tests.serving import GREFFIER, greffier, running

BOTS = Path(__file__).parents[2] / "docs" / "bots.md"


@pytest.fixture
def gm(sqlite_server):
    return sqlite_server.campaign("aube", language="en")


def without_time(output):
    return re.sub(r"(?m)^(#\d+) \d\d:\d\d", r"\1", output)


def test_the_manuals_bot_answers_public_questions(gm):
    [code] = re.findall(r"```python\n(.*?)```", BOTS.read_text(encoding="utf-8"), re.DOTALL)
    link = greffier("bot", "Oracle", link=gm.link).stdout.strip()
    with running(sys.executable, "-c", code, link=link) as bot:
        assert bot.stdout.readline() == "Listening to Test\n"
        gm.play("roll", {"notation": "1d6", "label": "A secret?"}, visibility="private")
        asked = gm.play("roll", {"notation": "1d6", "label": "Is it locked?"})
        said = bot.stdout.readline()
    [answer] = gm.entries()[asked["seq"] :]
    answers = ["No, and…", "No", "No, but…", "Yes, but…", "Yes", "Yes, and…"]
    assert (answer["author_name"], said) == ("Oracle", f"Is it locked? {answers[answer['result']['total'] - 1]}\n")


def test_roll_prints_the_stored_line_and_its_receipt(gm):
    character = gm.create("aube", "Élodie")
    done = greffier("roll", "2d6", "+", "1", "--label", "Saut", "--character", "elodie", "--link", gm.link)
    entry = gm.entries()[-1]
    assert entry["command"]["args"] == {"notation": "2d6 + 1", "label": "Saut", "character": character}
    assert (
        without_time(done.stdout)
        == f"#{entry['seq']} (signed) {entry['text']}\nReceipt: {entry['seq']}:{entry['hash']}\n"
    )


def test_a_blind_roll_shows_its_player_nothing(gm):
    player = gm.invite("Ana")
    done = greffier("roll", "d20", "--visibility", "blind", "--format", "json", link=player.link)
    assert json.loads(done.stdout) == player.entries()[-1]
    assert player.entries()[-1]["hidden"]


def test_a_refusal_is_one_line_with_no_terminal_code(gm):
    done = greffier("roll", "2d6\x1b[2J", link=gm.link)
    assert (done.returncode, done.stdout) == (1, "")
    cause = "this is not dice notation, like 2d6+1, d% or 4d6kh3."
    assert done.stderr == f"greffier: notation: “ [2J”, at character 4: {cause}\n"


def test_text_cannot_drive_a_terminal():
    assert harmless("é\x1b[31m\x9b2J\r\n\x07\u202e…") == "é [31m 2J    …"


def test_watch_prints_the_latest_entries_then_follows_until_interrupted(gm):
    earlier = gm.play("roll", {"notation": "1d6"})
    with running(*GREFFIER, "watch", "--last", "1", link=gm.link) as watch:
        assert without_time(watch.stdout.readline()) == f"#{earlier['seq']} (server’s word) {earlier['text']}\n"
        later = gm.play("roll", {"notation": "1d6"}, visibility="private")
        assert without_time(watch.stdout.readline()) == f"#{later['seq']} (private) (server’s word) {later['text']}\n"
        watch.send_signal(signal.SIGINT)
        assert watch.communicate(timeout=20) == ("", "")


def test_a_move_is_listed_watched_and_played_by_its_code(gm):
    ana = gm.invite("Ana")
    pair = [ana.create("aube", "Ysane"), gm.create("aube", "Dhorr")]
    gm.play("aube.start_duel", {"characters": pair, "first": pair[0]})
    with running(*GREFFIER, "watch", "--last", "0", "--moves", link=ana.link) as watch:
        listed = greffier("moves", link=ana.link).stdout
        assert re.sub(r"(?m)^  \w{4}", "  CODE", listed).splitlines() == [
            "Ysane to attack Dhorr",
            "  CODE  Sabre laser",
            "  CODE  Poussée (3 PF)",
            "  CODE  Item  item=…",
            "  CODE  Pass",
        ]
        assert "".join(watch.stdout.readline() for _ in range(5)) == listed
        played = greffier("play", re.search(r"(\w{4})  Item", listed)[1], "item=Grappin", link=ana.link).stdout
        assert without_time(played) == "#7 Ysane uses an item: Grappin; Dhorr’s turn (1 action die)\n"
        assert without_time(watch.stdout.readline()).startswith("#6 Ana signs from their device (")
        assert {watch.stdout.readline() for _ in range(2)} == {played, "Nothing waits for you.\n"}


def test_a_roster_goes_from_template_to_preview_to_import_to_export(gm, tmp_path):
    template, export = tmp_path / "roster.xlsx", tmp_path / "roster.json"
    assert greffier("roster", "template", template, "--system", "aube").returncode == 0
    preview = greffier("roster", "import", template, "--preview", link=gm.link).stdout.splitlines()
    assert (preview[0], preview[-1]) == ("Ysane Korrel", "Would import 1 character. Nothing was stored.")
    assert gm.state()["characters"] == {}
    assert greffier("roster", "import", template, link=gm.link).stdout == "Imported 1 character.\n"
    assert greffier("roster", "export", export, link=gm.link).returncode == 0
    assert json.loads(export.read_bytes()) == {"characters": list(gm.state()["characters"].values())}
    (changes := tmp_path / "changes.csv").write_text("Nom;Vigueur\nYsane Korrel;1", encoding="utf-8")
    updated = greffier("roster", "import", changes, "--update", link=gm.link).stdout
    assert re.fullmatch(r"Ysane Korrel — Vigueur: \d+ → 1\nImported 0 characters and updated 1.\n", updated)
