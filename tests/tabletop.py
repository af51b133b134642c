"""The kit's table, for games that are named by their keys."""

import greffier_kit
from greffier_kit.tabletop import GM as GM
from tests.installed import GAMES


class Tabletop(greffier_kit.Tabletop):
    """Like a server, it knows every installed game, whether or not the campaign plays it."""

    def __init__(self, *keys, **settings):
        super().__init__(*map(GAMES.system, keys), **settings)

    def _games(self, systems):
        return GAMES
