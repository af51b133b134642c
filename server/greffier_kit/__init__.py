"""A kit for testing a game, installed or not. The names below are public; the modules that hold them are not."""

from greffier_kit.examples import Example, read_examples
from greffier_kit.histories import Playtest
from greffier_kit.laws import LAWS
from greffier_kit.tabletop import Tabletop

__all__ = ["LAWS", "Example", "Playtest", "Tabletop", "read_examples"]
