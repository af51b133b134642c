"""Following `docs/add-a-game.md` gives a game that installs, plays in the browser, and keeps its campaigns."""

import hashlib
import os
import re
import subprocess
import sys
from importlib.util import find_spec

from playwright.sync_api import expect

from greffier_kit import LAWS
from tests import tutorial
from tests.conftest import missing
from tests.e2e.browser.seats import expect_same_log
from tests.serving import Server, greffier

PRINTED_MODULE = "2abeeb7fc0c90fa6a0639bd3d2b5494c15db9b543a12c6ecb9b578d825b83a93"


def python(*args, folder):
    run = subprocess.run([sys.executable, "-m", *args], cwd=folder, capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


def test_the_printed_game_never_changes_since_others_have_copied_it():
    assert hashlib.sha256(tutorial.FILES["tightrope/__init__.py"].encode()).hexdigest() == PRINTED_MODULE


def test_the_tutorials_tests_pass_before_the_game_is_installed(tmp_path):
    tutorial.write_files(tmp_path)
    assert f"{len(LAWS) + 2} passed" in python("pytest", "-q", folder=tmp_path)


def test_the_game_is_installed_played_undone_restarted_exported_and_verified(visit, tmp_path, monkeypatch):
    if not find_spec("hatchling"):
        missing("Building the tutorial's package needs hatchling: `pip install hatchling`.")
    project, site, file = tmp_path / "tightrope-game", tmp_path / "site", tmp_path / "campaign.jsonl"
    tutorial.write_files(project)
    python("pip", "install", "--no-index", "--no-deps", "--no-build-isolation", "--target", site, ".", folder=project)
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
    row = re.search(r"```text\n(.*)\n", tutorial.PAGE)[1]
    assert row.split() in [line.split() for line in greffier("games").stdout.splitlines()]

    with Server(tmp_path / "greffier.sqlite3") as server:
        api = server.campaign("tightrope")
        args = {"name": "Zéphyrine", "system": "tightrope", "sheet": {"poise": 5}}
        walker = api.play("character.create", args)["result"]["character"]
        gm = visit(api.link).enrolled(api)
        gm.press("Zéphyrine")
        gm.press("All actions", gm.sheet)
        gm.press("Take a step", gm.dialog)
        gm.submit("Roll", dice="6")
        expect(gm.entry(4)).to_contain_text("Zéphyrine loses 2 poise")
        assert api.state()["characters"][walker]["sheet"]["poise"] == 3

        gm.act_on(4, "Undo")
        expect(gm.dialog.locator(".outlook > .changes tbody tr")).to_have_text(["Zéphyrine", "Poise 3 → 5"])
        gm.submit("Confirm", {"Reason": "A gust of wind"})
        expect_same_log(api, gm)

        server.stop()
        server.start()
        gm.page.reload()
        gm.press("Zéphyrine")
        gm.press("All actions", gm.sheet)
        gm.press("Take a step", gm.dialog)
        gm.submit("Roll")
        expect(gm.entry(6)).to_contain_text("against 5")
        expect_same_log(api, gm)

    assert greffier("export", api.campaign, "-o", file, database=server.database).returncode == 0
    assert greffier("verify", file).stdout.startswith("Sound: 6 entries")
