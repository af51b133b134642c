"""The tutorial's game, as it is printed or with a few changes."""

import sys
from itertools import count
from types import ModuleType

from tests.tutorial import FILES

_numbers = count()


def source(*changes):
    """Each change is a piece of the printed module, and what replaces it."""
    text = FILES["tightrope/__init__.py"]
    for old, new in changes:
        assert old in text, old
        text = text.replace(old, new)
    return text


def load(*changes):
    """A module of its own each time, which no entry point names."""
    module = ModuleType(f"tightrope_{next(_numbers)}")
    sys.modules[module.__name__] = module
    exec(source(*changes), vars(module))
    return module
