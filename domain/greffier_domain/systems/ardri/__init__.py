"""Ardri : les Légendes d'Enorhim. Three d12, roll under."""

from greffier_domain.system import System
from greffier_domain.systems.ardri import action, gauges, group, murphy, progress
from greffier_domain.systems.ardri.creation import guided_form
from greffier_domain.systems.ardri.moves import MOVES
from greffier_domain.systems.ardri.options import Options
from greffier_domain.systems.ardri.pregens import DEMO, PREGENS
from greffier_domain.systems.ardri.screen import SCREEN
from greffier_domain.systems.ardri.sheet import Memory, Sheet
from greffier_domain.systems.ardri.words import WORDS
from greffier_domain.text import Text, same

SYSTEM = System(
    key="ardri",
    title=same("Ardri"),
    credit=Text(
        "D’après Ardri : les Légendes d’Enorhim (ardri.fr).",
        "After Ardri : les Légendes d’Enorhim (ardri.fr).",
    ),
    version=1,
    mechanics=(action, group, murphy, progress, gauges),
    words=WORDS,
    sheet=Sheet,
    options=Options,
    memory=Memory,
    moves=MOVES,
    creation=guided_form,
    screen=SCREEN,
    pregens=PREGENS,
    demo=DEMO,
)
