"""Commands worth trying in any game: extra gauges and counters, saved rolls, conditions and the turn order."""

from collections.abc import Iterator
from random import Random

from greffier_domain.values import Json

GAUGE = "Fatigue"


def aid_moves(rng: Random, state: Json, characters: list[str]) -> Iterator[tuple[str, Json]]:
    character = rng.choice(characters)
    yield from _extras(rng, character, state["characters"][character])
    yield from _saved_rolls(rng, character, state["characters"][character])
    yield from _conditions(rng, character, state["characters"][character])
    yield from _turns(rng, characters, state.get("turns"))


def _extras(rng: Random, character: str, view: Json) -> Iterator[tuple[str, Json]]:
    definitions: list[Json] = [
        {"name": GAUGE, "maximum": rng.randint(2, 6)},
        {"name": "Écus", "value": rng.randint(-2, 9)},
    ]
    yield "extra.set", {"character": character, **rng.choice(definitions)}
    for extra in view.get("extras", ()):
        about = {"character": character, "name": extra["name"]}
        yield "extra.change", {**about, "amount": rng.choice([-1, 2, "-1d4", "1d6-@fatigue"])}
        yield rng.choice(
            [("extra.remove", about), ("extra.change", {**about, "amount": -2, "reason": "Longue marche"})]
        )


def _saved_rolls(rng: Random, character: str, view: Json) -> Iterator[tuple[str, Json]]:
    notation = rng.choice(["2d6+1 # Au jugé", "1d20>=@fatigue"])
    yield "roll.save", {"character": character, "name": "Botte secrète", "notation": notation}
    for saved in view.get("saved_rolls", ())[:1]:
        yield "roll", {"character": character, "notation": saved["notation"], "label": saved["name"]}
        yield "roll.forget", {"character": character, "saved_roll": saved["id"]}


def _conditions(rng: Random, character: str, view: Json) -> Iterator[tuple[str, Json]]:
    length = rng.choice([{}, {"rounds": 1}, {"rounds": 2}, {"rounds": 3}])
    yield "condition.set", {"character": character, "name": rng.choice(["Sonné", "sonne", "À terre"]), **length}
    for condition in view.get("conditions", ())[:1]:
        yield "condition.clear", {"character": character, "name": condition["name"]}


def _turns(rng: Random, characters: list[str], turns: Json | None) -> Iterator[tuple[str, Json]]:
    rolled: Json = {"characters": rng.sample(characters, min(len(characters), rng.randint(1, 3)))}
    yield "turns.roll", rolled | rng.choice([{}, {"notation": "2d6"}, {"notation": "1d20+@fatigue"}])
    added: list[Json] = [{"name": "Les renforts"}, {"character": rng.choice(characters)}]
    yield "turns.add", rng.choice(added) | {"value": rng.choice([7, "1d20"])}
    if turns is None:
        return
    one, other = (rng.choice(turns["participants"])["id"] for _ in range(2))
    yield from [("turns.next", {})] * 2
    if turns.get("turn") in characters:
        yield "turns.pass", {"character": turns["turn"]}
    yield rng.choice([("turns.back", {}), ("turns.give", {"participant": one})])
    yield rng.choice([("turns.sort", {"lowest_first": rng.random() < 0.5}), ("turns.remove", {"participant": one})])
    yield "turns.set", {"participant": one, "value": rng.randint(1, 20)}
    yield rng.choice([("turns.move", {"participant": one, "before": other})] * 3 + [("turns.end", {})])
