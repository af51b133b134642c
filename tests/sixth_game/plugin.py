"""A pytest plugin that acts as if the sixth game's files were where a real game's would be."""

import sys
from pathlib import Path

from greffier_domain import systems
from tests.sixth_game import moves

systems.__path__.append(str(Path(__file__).parent / "systems"))
sys.modules["tests.games.tightrope.moves"] = moves
