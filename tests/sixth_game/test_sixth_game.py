"""A new game is one folder. It runs in a process of its own, so that no other test finds it in the GAMES."""

import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from tests.installed import GAMES

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
LAWS = "tests/games/test_laws.py"


def test_a_game_that_nothing_else_names_passes_every_shared_law(tmp_path):
    assert "tightrope" not in GAMES.systems
    report = tmp_path / "report.xml"
    options = ["-p", "tests.sixth_game.plugin", "-p", "no:cacheprovider", "-k", "tightrope", f"--junitxml={report}"]
    run = subprocess.run([sys.executable, "-m", "pytest", LAWS, *options], cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    passed = {
        case.get("name").partition("[")[0] for case in ElementTree.parse(report).iter("testcase") if not len(case)
    }
    assert passed == set(re.findall(r"^def (test_\w+)\(game\b", (ROOT / LAWS).read_text("utf-8"), re.MULTILINE))


def test_the_guide_shows_the_code_that_is_tested():
    guide = (ROOT / "docs/add-a-game.md").read_text("utf-8")
    files = [(HERE / name).read_text("utf-8") for name in ("systems/tightrope/__init__.py", "moves.py")]
    assert re.findall(r"```python\n(.*?)```", guide, re.DOTALL) == files
