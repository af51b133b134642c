"""Aventures D100. One percentile die, roll under."""

from greffier_domain.system import System
from greffier_domain.text import Text, same
from greffier_games.aventures import (
    adventure,
    attack,
    combat,
    d100,
    damage,
    defence,
    format1,
    gear,
    gifts,
    health,
    posture,
    rounds,
    strat,
)
from greffier_games.aventures.creation import guided_form
from greffier_games.aventures.memory import Memory
from greffier_games.aventures.moves import MOVES
from greffier_games.aventures.options import Options
from greffier_games.aventures.pregens import DEMO, PREGENS
from greffier_games.aventures.roll20 import read_roll20
from greffier_games.aventures.screen import SCREEN
from greffier_games.aventures.sheet import Sheet
from greffier_games.aventures.wordings import WORDINGS
from greffier_games.aventures.words import WORDS

SYSTEM = System(
    key="aventures",
    title=same("Aventures D100"),
    credit=Text(
        "D’après le Codex d’un groupe de joueurs, bâti sur le système Aventures.",
        "After a gaming group’s Codex, built on the Aventures system.",
    ),
    version=2,
    changed={2: ("aventures.set_posture", "aventures.damage", "aventures.adventure_die")},
    mechanics=(d100, gifts, posture, attack, defence, damage, adventure, combat, rounds, strat, health, gear, format1),
    words=WORDS,
    wordings=WORDINGS,
    sheet=Sheet,
    options=Options,
    memory=Memory,
    shared=adventure.Shared,
    scene=combat.Scene,
    moves=MOVES,
    unfinished=combat.unfinished,
    creation=guided_form,
    screen=SCREEN,
    pregens=PREGENS,
    demo=DEMO,
    foreign_sheets={"roll20": read_roll20},
)
