"""Quêtes Arthuriennes. Gifts and Vertus on d6, where the best single die counts."""

from greffier_domain.system import System
from greffier_domain.text import Text, same
from greffier_games.arthurian import (
    action,
    dilemma,
    gifts,
    giving_up,
    oaths,
    opposition,
    past,
    privilege,
    quest,
    sacrifice,
    step,
    trial,
    vertus,
    work,
)
from greffier_games.arthurian.creation import guided_form
from greffier_games.arthurian.moves import MOVES
from greffier_games.arthurian.options import Options
from greffier_games.arthurian.pregens import DEMO, PREGENS
from greffier_games.arthurian.scene import Quest, Scene, unfinished
from greffier_games.arthurian.screen import SCREEN
from greffier_games.arthurian.sheet import Sheet
from greffier_games.arthurian.wordings import WORDINGS
from greffier_games.arthurian.words import WORDS

SYSTEM = System(
    key="arthurian",
    title=same("Quêtes Arthuriennes"),
    credit=Text(
        "D’après Quêtes Arthuriennes, d’Antoine Drouart avec Thomas Laborey (Bibliothèque nationale de France).",
        "After Quêtes Arthuriennes, by Antoine Drouart with Thomas Laborey (Bibliothèque nationale de France).",
    ),
    version=2,
    changed={2: ("arthurian.open_work", "arthurian.start_quest", "arthurian.end_quest")},
    mechanics=(
        action,
        trial,
        work,
        opposition,
        step,
        sacrifice,
        giving_up,
        gifts,
        vertus,
        oaths,
        dilemma,
        past,
        quest,
        privilege,
    ),
    words=WORDS,
    wordings=WORDINGS,
    sheet=Sheet,
    options=Options,
    shared=Quest,
    scene=Scene,
    moves=MOVES,
    unfinished=unfinished,
    creation=guided_form,
    screen=SCREEN,
    pregens=PREGENS,
    demo=DEMO,
)
