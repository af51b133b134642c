"""`games`, and the warning about those that could not be loaded."""

import sys

import typer

from greffier_server.cli.shared import print_table
from greffier_server.installed import installed


def games() -> None:
    found = installed()
    rows = [(key, game.title.en, str(game.version), found.packages[key]) for key, game in found.games.systems.items()]
    print_table(("key", "game", "version", "package"), rows)
    warn_of_games_left_out()
    if found.problems:
        raise typer.Exit(1)


def warn_of_games_left_out() -> None:
    for problem in installed().problems:
        print(f"greffier: {problem}", file=sys.stderr)
