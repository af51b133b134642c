"""Any game, from a definition that the campaign's own journal holds."""

from greffier_domain.system import System
from greffier_domain.text import Text
from greffier_games.custom import defining, format1, gauges, testing
from greffier_games.custom.library import LIBRARY
from greffier_games.custom.pregens import DEMO, PREGENS
from greffier_games.custom.screen import SCREEN
from greffier_games.custom.sheet import Rules, Sheet
from greffier_games.custom.wordings import WORDINGS
from greffier_games.custom.words import WORDS

SYSTEM = System(
    key="custom",
    title=Text("Votre propre jeu", "Your own game"),
    credit=Text("Les règles sont celles que définit le MJ.", "The rules are those that the GM defines."),
    version=1,
    mechanics=(defining, testing, gauges, format1),
    words=WORDS,
    wordings=WORDINGS,
    sheet=Sheet,
    shared=Rules,
    screen=SCREEN,
    pregens=PREGENS,
    demo=DEMO,
    library=LIBRARY,
)
