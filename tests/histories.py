"""Generated histories: members who play a game at random, with secrets, requests and every kind of dispute.

Each game supplies `tests/games/<key>/moves.py`, whose `moves(rng, state, characters)` yields `(type, args)` for
commands worth trying on the GM's view of the state. The rules may refuse any of them.
"""

from importlib import import_module

from tests.installed import GAMES

VISIBILITIES = ["public"] * 8 + ["private", "blind"]


def game_moves(rng, state, game):
    characters = sorted(key for key, character in state["characters"].items() if character["system"] == game)
    if len(characters) < 2:
        return []
    return list(import_module(f"tests.games.{game}.moves").moves(rng, state, characters))


def table_moves(rng, state, game):
    pregen = rng.choice(GAMES.system(game).pregens)
    members, characters = sorted(state["members"]), sorted(state["characters"])
    if len(characters) < 6:
        yield "character.create", {"name": pregen.name, "system": game, "sheet": pregen.sheet}
    yield "roll", {"notation": rng.choice(["2d6+1", "d%", "4d6kh3"])}
    yield "note", {"text": "La nuit tombe."}
    yield rng.choice([("session.start", {"title": "Veillée"}), ("session.end", {})])
    yield rng.choice([("scene.start", {"title": "Le pont"}), ("scene.end", {})])
    if characters:
        character = rng.choice(characters)
        yield "roll", {"notation": "1d20", "character": character, "label": "Chance"}
        yield "character.edit", {"character": character, "patch": {"notes": f"n{rng.randrange(9)}"}, "reason": "x"}
        yield "character.update", {"character": character, "owner": rng.choice(members)}
    for request in sorted(state["requests"])[:1]:
        yield "request.cancel", {"request": request}


def dispute(rng, state, seq, read_entry, game):
    target = max(1, seq - int(rng.expovariate(1 / 5)))
    kind = rng.choice(
        ["undo", "undo", "undo", "correct", "correct", "correct", "reroll", "contest", "reveal", "uphold"]
    )
    if kind == "uphold" and state["contests"]:
        target = min(contest["entry"] for contest in state["contests"].values())
    args = {"entry": target} if kind == "reveal" else {"entry": target, "reason": "disputed"}
    if kind == "correct":
        entry = read_entry(target)
        rule = entry.get("rule", entry["command"]["type"])
        alike = [
            found for type, found in (*game_moves(rng, state, game), *table_moves(rng, state, game)) if type == rule
        ]
        changes = rng.choice(alike) if alike else {}
        args["args"] = {name: value for name, value in changes.items() if name != "character" and rng.random() < 0.7}
    return kind, args


def next_move(rng, state, seq, read_entry, game):
    """The next `(member, type, args, visibility)` to try. The caller adds `drop` from a preview."""
    gm = min(key for key, member in state["members"].items() if member["role"] == "gm")
    luck, visibility = rng.random(), rng.choice(VISIBILITIES)
    moves = game_moves(rng, state, game)
    if luck < 0.14:
        kind, args = dispute(rng, state, seq, read_entry, game)
        return rng.choice(sorted(state["members"])) if kind == "contest" else gm, kind, args, "public"
    if luck < 0.22 or not moves:
        return gm, *rng.choice(list(table_moves(rng, state, game))), visibility
    kind, args = rng.choice(moves)
    if luck < 0.28:
        return gm, "request", {"command": {"type": kind, "args": args}}, visibility
    if luck < 0.45 and state["requests"]:
        request = rng.choice(sorted(state["requests"]))
        waiting = state["requests"][request]["waiting"]
        kind, args, actor = "answer", {"request": request}, waiting[0] if waiting else None
    else:
        actor = args.get("character") or next(iter(args.get("characters", ())), None)
    owner = state["characters"].get(actor, {}).get("owner")
    by_owner = owner in state["members"] and GAMES.command(kind).role == "player" and rng.random() < 0.7
    return owner if by_owner else gm, kind, args, visibility
