from copy import deepcopy

from greffier_games.custom.ready.pregens import GAME


def variant(rng):
    """The ready game, with some of its rules changed."""
    game = deepcopy(GAME)
    game["tests"][0]["outcomes"][0]["when"] = f"@total <= {rng.choice([1, 5, 20])}"
    game["gauges"][0]["max"] = rng.choice(["@force/5", "@force/5", "@force/4+2"])
    game["stats"] += [{"name": "Chance", "default": 3}] * rng.randrange(2)
    outcomes = [
        {"name": "Éclat", "when": "@dice >= 11 and @total > 1d6", "success": True, "critical": True},
        {"name": "Prise", "when": "@total >= @difficulty", "success": True, "effects": [{"gauge": "PV", "change": 1}]},
        {"name": "Chute", "effects": [{"gauge": "Raison", "change": "-2d4kl"}]},
    ]
    insisting = {"name": "Insister", "becomes": "Touché", "cost": [{"gauge": "Raison", "lose": 1}]}
    game["tests"][2]["outcomes"][1]["offers"] = [insisting]
    game["tests"].append({"name": "Escalade", "roll": "2d6!+@modifier", "difficulty": 8, "outcomes": outcomes})
    return game


def moves(rng, state, characters):
    game = state["systems"]["custom"].get("game")
    if game is None or rng.random() < 0.4:
        yield from [("custom.define", {"game": variant(rng)})] * (1 if game else 8)
    character, opponent = rng.sample(characters, 2)
    who = {"character": character}
    for stat in ("Force", "esquive", "Raison"):
        yield "custom.test", who | {"test": "Épreuve", "stat": stat, "modifier": rng.choice([0, 10, -20])}
    yield "custom.test", who | {"test": "Effroi"}
    yield "custom.test", who | {"test": "Escalade", "modifier": rng.randint(-1, 1)}
    group = {"test": "Effroi", "characters": [character, opponent]}
    yield rng.choice([("custom.follow", who | {"choice": "Insister"}), ("custom.group", group)])
    yield "custom.test", who | {"test": "Coup", "opponent": opponent}
    yield "custom.gauge", who | {"gauge": rng.choice(["PV", "raison"]), "change": rng.choice([2, -1, "-1d4", "1d6"])}
    yield "character.edit", who | {"patch": {"stats": {"Adresse": rng.randint(30, 80)}}}
