"""Commands worth trying in any game: extras, clocks, random tables, gifts, saved rolls, conditions and turns."""

from collections.abc import Iterator, Sequence
from random import Random

from greffier_domain.values import Json

GAUGE = "Fatigue"
_LOOT, _MEETINGS = "Butin", "Rencontres"
_PASTES = {
    _LOOT: ["Une dague\nUne corde\n[[2d4]] écus", "d6\tButin\n1-4\tDes miettes\n5-6\tUne gemme"],
    _MEETINGS: ["2-6 [[1d4]] loups\n7-12 Un colporteur, avec [[Butin]]", "- Un orage\n- [[Butin]] et [[Butin]]"],
}


def aid_moves(
    rng: Random, state: Json, characters: list[str], item_lists: Sequence[str] = ()
) -> Iterator[tuple[str, Json]]:
    character = rng.choice(characters)
    yield from _extras(rng, character, state["characters"][character])
    yield from _saved_rolls(rng, character, state["characters"][character])
    yield from _conditions(rng, character, state["characters"][character])
    yield from _turns(rng, characters, state.get("turns"))
    yield from _clocks(rng, state.get("extras", ()))
    yield from _tables(rng, state.get("tables", {}))
    yield from _gifts(rng, character, characters, state["characters"][character]["sheet"], item_lists)


def _clocks(rng: Random, clocks: Sequence[Json]) -> Iterator[tuple[str, Json]]:
    definitions: list[Json] = [{"name": "Alerte", "value": 0, "maximum": rng.randint(4, 8)}, {"name": "Caisse"}]
    for definition in definitions[len(clocks) :]:
        yield "extra.set", definition | rng.choice([{}, {"secret": True}])
    for clock in clocks:
        about = {"name": clock["name"]}
        yield "extra.change", {**about, "amount": rng.choice([-1, 2, "1d4"]), "reason": "Du bruit"}
        yield rng.choice([("extra.set", {**about, "secret": not clock.get("secret")})] * 2 + [("extra.remove", about)])


def _tables(rng: Random, tables: Json) -> Iterator[tuple[str, Json]]:
    name = rng.choice([_MEETINGS, _MEETINGS, _LOOT]) if _LOOT in tables else _LOOT
    yield from [("table.define", {"name": name, "text": rng.choice(_PASTES[name])})] * (1 if tables else 3)
    for name in sorted(tables)[-2:]:
        yield from [("table.roll", {"table": name})] * 2
    if tables and rng.random() < 0.5:
        yield "table.remove", {"table": rng.choice(sorted(tables))}


def _gifts(
    rng: Random, character: str, characters: list[str], sheet: Json, item_lists: Sequence[str]
) -> Iterator[tuple[str, Json]]:
    names = [name for field in item_lists for name in _item_names(sheet.get(field, ()))]
    others = [each for each in characters if each != character]
    for _ in range(2 if names and others else 0):
        yield "item.give", {"character": character, "to": rng.choice(others), "item": rng.choice(names)}


def _item_names(items: Json | Sequence[Json]) -> list[str]:
    """Of a list of named items, or of a map of lists that are maps themselves."""
    if isinstance(items, dict):
        return sorted(name for each in items.values() for name in each)
    return [each["name"] for each in items]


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
