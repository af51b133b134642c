"""Random play against a running server, for a client to send."""

from random import Random

from tests.histories import next_move
from tests.installed import GAMES


def seat_with_secrets(gm, game):
    """Gives a player who has one character in plain sight and one hidden, against a hidden one of the GM's."""
    player, system = gm.invite("Ana"), GAMES.system(game)
    for move in system.demo:
        if move.type == system.screen.defined_by:
            gm.play(move.type, move.args)
    for rank, more in enumerate([{"owner": player.id}, {"owner": player.id, "hidden": True}, {"hidden": True}]):
        pregen = system.pregens[rank % len(system.pregens)]
        gm.create(game, pregen.name, pregen.sheet, **more)
    return player


def random_commands(gm, game, count):
    """Each with the id of its author. It reads the table between two, and the rules may refuse any."""
    rng = Random(game)
    for _ in range(count):
        now = gm.get("state")
        move = next_move(rng, now["state"], now["seq"], lambda seq: gm.get(f"entries/{seq}")["entry"], game, True)
        args = move.args
        if move.type in ("undo", "correct", "reroll"):
            args = args | {"drop": gm.send(move.type, args, route="preview").json().get("drop", [])}
        yield move.by, {"type": move.type, "args": args, **move.envelope}
