"""`greffier games` lists what is installed, and says why a game is left out."""

import re

import pytest

from tests.installed import GAMES
from tests.serving import greffier
from tests.tightrope import source


def listed(run):
    return {row[0]: row[1:] for row in (re.split(r" {2,}", line.strip()) for line in run.stdout.splitlines()[1:])}


def test_an_installed_game_is_listed_with_its_version_and_its_package(site):
    site.install("rope", source(("version=1", "version=3")))
    run = greffier("games")
    assert (run.returncode, run.stderr, set(listed(run))) == (0, "", {*GAMES.systems, "tightrope"})
    assert listed(run)["tightrope"] == ["Tightrope", "3", "rope 2.0"]


def test_two_packages_with_one_key_are_both_left_out(site):
    site.install("rope", source())
    site.install("wire", source())
    run = greffier("games")
    assert (run.returncode, set(listed(run))) == (1, set(GAMES.systems))
    assert run.stderr.splitlines() == [
        f"greffier: the game “tightrope” of {package} 2.0 is left out: "
        "rope 2.0 and wire 2.0 declare the same key; uninstall all but one"
        for package in ("rope", "wire")
    ]


TAKEN = "its command “{}” belongs to another game, or to the core"
UNFIT = {
    "fails to import": (
        "import a_lost_module",
        "loading rope:SYSTEM failed with ModuleNotFoundError: No module named 'a_lost_module'",
    ),
    "exits on import": ("raise SystemExit('no licence')", "loading rope:SYSTEM failed with SystemExit: no licence"),
    "is no System": ("SYSTEM = 1", "rope:SYSTEM is not a System"),
    "has another key": (source(('key="tightrope"', 'key="wire"')), "its System has the key “wire”"),
    "takes a game's command": (source(("tightrope.walk", "ardri.act")), TAKEN.format("ardri.act")),
    "takes the core's command": (source(("tightrope.walk", "undo")), TAKEN.format("undo")),
}


@pytest.mark.parametrize("fault", UNFIT)
def test_an_unfit_game_is_left_out_with_its_reason_and_the_others_stay(site, fault):
    code, reason = UNFIT[fault]
    site.install("rope", code)
    run = greffier("games")
    assert (run.returncode, set(listed(run))) == (1, set(GAMES.systems))
    assert run.stderr == f"greffier: the game “tightrope” of rope 2.0 is left out: {reason}\n"
