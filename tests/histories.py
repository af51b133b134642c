"""The kit's random play, for the installed games. Each has its `moves` in `tests/games/<key>/moves.py`."""

from importlib import import_module

from greffier_kit.moves import RandomPlay
from tests.installed import GAMES


def moves_of(game):
    return import_module(f"tests.games.{game}.moves").moves


def next_move(rng, state, seq, read_entry, game, changes_secrecy=False):
    return RandomPlay(rng, GAMES, game, moves_of(game), changes_secrecy).next_move(state, seq, read_entry)
