"""Ardri : les Légendes d'Enorhim. Three d12, roll under."""

from greffier_domain.system import System
from greffier_domain.text import Text, same
from greffier_games.ardri import action, format1, gauges, group, murphy, progress
from greffier_games.ardri.creation import guided_form
from greffier_games.ardri.moves import MOVES
from greffier_games.ardri.options import Options
from greffier_games.ardri.pregens import DEMO, PREGENS
from greffier_games.ardri.screen import SCREEN
from greffier_games.ardri.sheet import Memory, Sheet
from greffier_games.ardri.wordings import WORDINGS
from greffier_games.ardri.words import WORDS

SYSTEM = System(
    key="ardri",
    title=same("Ardri"),
    credit=Text(
        "D’après Ardri : les Légendes d’Enorhim (ardri.fr).",
        "After Ardri : les Légendes d’Enorhim (ardri.fr).",
    ),
    version=1,
    mechanics=(action, group, murphy, progress, gauges, format1),
    words=WORDS,
    wordings=WORDINGS,
    sheet=Sheet,
    options=Options,
    memory=Memory,
    moves=MOVES,
    creation=guided_form,
    screen=SCREEN,
    pregens=PREGENS,
    demo=DEMO,
)
