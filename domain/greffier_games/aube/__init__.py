"""L'Aube des Ténèbres. Duels of d100, made to be played by post."""

from greffier_domain.system import System
from greffier_domain.text import Text, same
from greffier_games.aube import attack, defence, ending, exchange, gauges, lateness, opening, turns
from greffier_games.aube.creation import guided_form
from greffier_games.aube.duel import Duel
from greffier_games.aube.moves import MOVES
from greffier_games.aube.options import Options
from greffier_games.aube.pregens import DEMO, PREGENS
from greffier_games.aube.screen import SCREEN
from greffier_games.aube.sheet import Sheet
from greffier_games.aube.wordings import WORDINGS
from greffier_games.aube.words import WORDS

SYSTEM = System(
    key="aube",
    title=same("L’Aube des Ténèbres"),
    credit=Text(
        "D’après le système de combat aux dés du forum L’Aube des Ténèbres.",
        "After the dice combat system of the forum L’Aube des Ténèbres.",
    ),
    version=1,
    mechanics=(opening, attack, defence, exchange, turns, gauges, ending, lateness),
    words=WORDS,
    wordings=WORDINGS,
    sheet=Sheet,
    options=Options,
    duel=Duel,
    moves=MOVES,
    creation=guided_form,
    screen=SCREEN,
    pregens=PREGENS,
    demo=DEMO,
)
