"""Any game, from a definition that the campaign's own journal holds."""

from greffier_domain.system import System
from greffier_domain.text import Text
from greffier_games.custom import format1
from greffier_games.custom.authoring import defining, refitting
from greffier_games.custom.library import LIBRARY
from greffier_games.custom.play import events, follow_ups, gauges, offers, testing
from greffier_games.custom.play.memory import FollowUps
from greffier_games.custom.play.moves import MOVES, turn_begins, turn_ends
from greffier_games.custom.ready.pregens import DEMO, PREGENS
from greffier_games.custom.screen import SCREEN
from greffier_games.custom.sheets import sheet
from greffier_games.custom.wordings import WORDINGS
from greffier_games.custom.words import WORDS

SYSTEM = System(
    key="custom",
    title=Text("Votre propre jeu", "Your own game"),
    credit=Text("Les règles sont celles que définit le MJ.", "The rules are those that the GM defines."),
    version=1,
    mechanics=(defining, refitting, sheet, events, offers, testing, follow_ups, gauges, format1),
    words=WORDS,
    wordings=WORDINGS,
    sheet=sheet.Sheet,
    memory=FollowUps,
    shared=sheet.Rules,
    screen=SCREEN,
    moves=MOVES,
    turn_begins=turn_begins,
    turn_ends=turn_ends,
    pregens=PREGENS,
    demo=DEMO,
    library=LIBRARY,
)
