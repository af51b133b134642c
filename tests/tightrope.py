"""The tutorial's game, as it is printed or with a few changes."""

import sys
from itertools import count
from types import ModuleType

from tests.tutorial import FILES

_numbers = count()

VERSION_2 = (
    ("version=1,", 'version=2,\n    changed={2: ["tightrope.walk"]},'),
    ("import Between,", "import Between, Dropped, Renamed,"),
    # A slip costs one point.
    ("min(2, poise)", "min(1, poise)"),
    # The sheet's poise is its balance, and it gains a field.
    (
        "    poise: Annotated[int, Between(0, 6)]\n",
        '    upcasts = (Renamed("poise", "balance"),)\n\n'
        "    balance: Annotated[int, Between(0, 6)]\n    pole: bool = False\n",
    ),
    ('{"poise": 5}', '{"balance": 5}'),
    ('{"poise": 4}', '{"balance": 4}'),
    ("Sheet).poise", "Sheet).balance"),
    ("poise=sheet.poise -", "balance=sheet.balance -"),
    ('words={"poise"', 'words={"pole": same("Perche"), "balance": same("Balance"), "poise"'),
    # The event drops a field.
    ("    poise: int\n", '    upcasts = (Dropped("poise"),)\n\n'),
    ("poise=poise, ", ""),
    ('    against = same("[{poise}]")\n', ""),
)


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
