"""Omnivers. Disposable Modules, and a universe that answers those who use them."""

from greffier_domain.system import System
from greffier_domain.text import Text, same
from greffier_games.omnivers import action, disposable, narration, offers, provocation, quintessence
from greffier_games.omnivers.creation import guided_form
from greffier_games.omnivers.moves import MOVES
from greffier_games.omnivers.options import Options
from greffier_games.omnivers.pregens import DEMO, PREGENS
from greffier_games.omnivers.screen import SCREEN
from greffier_games.omnivers.sheet import Sheet
from greffier_games.omnivers.wordings import WORDINGS
from greffier_games.omnivers.words import WORDS

SYSTEM = System(
    key="omnivers",
    title=same("Omnivers"),
    credit=Text(
        "D’après Les Manuscrits de la Mémoire Morte (3m.loreval.fr).",
        "After Les Manuscrits de la Mémoire Morte (3m.loreval.fr).",
    ),
    version=1,
    mechanics=(action, disposable, provocation, offers, narration, quintessence),
    words=WORDS,
    wordings=WORDINGS,
    sheet=Sheet,
    options=Options,
    shared=quintessence.Quintessence,
    moves=MOVES,
    creation=guided_form,
    screen=SCREEN,
    pregens=PREGENS,
    demo=DEMO,
)
