"""Inputs that are as costly as the limits allow. A recipe picks one value for each gene, and says what to send."""

import json
from functools import reduce
from itertools import count
from pathlib import Path
from random import Random

import orjson

from greffier_domain import limits
from tests.installed import GAMES

WORST = Path(__file__).with_name("worst_inputs.json")
"""The recipes that the benchmark's search has kept, by title."""

_NOTATION = {
    "dice": ["d6", "d100", "d666", "d999", "3d1000", "10d20", "20d1000", "50d999", "100d6", "100d1000", "(@N)d999"],
    "reroll": ["", "r1", "ro<500", "r<300", "r1r2r3r4r5r6r7r8r9"],
    "explode": ["", "!", "!!", "!>=5", "!>=700"],
    "keep": ["", "kh1", "dl1", "kh9", "cs>3", "min2max900"],
    "operand": ["dice", "one", "@N", "@nothing"],
    "sign": ["+", "-", "*"],
    "terms": [1, 2, 5, 100],
}
_NAMES = {"letters": ["a", "ab", "abcdefghijklmnopqrstuvwxyz", "éàœ", "ﷺ", "𝐚𝐛"], "name_chars": [4, 30, 120]}
_FAULTS = [None, None, "empty items", "wrong types", "unknown fields", "deep lists"]
_VALUES = {
    "accents out of order": lambda size: "a" + "\u0301" * (size // 4) + "\u0316" * (size // 4),
    "letters that unfold": lambda size: "ﷺ" * (size // 3),
    "words": lambda size: "a " * (size // 2),
    "numbers": lambda size: [0] * (size // 2),
    "empty objects": lambda size: [{}] * (size // 3),
    "namesakes": lambda size: [{"name": "Twin", "sheet": {}}] * (size // 27),
    "fields": lambda size: {f"{rank:x}": 0 for rank in range(size // 9)},
    "a long field": lambda size: {"a" + "\u0301" * (size // 4) + "\u0316" * (size // 4): 0},
    "nested objects": lambda size: {"notes": reduce(lambda inner, _: [inner], range(26), [{}] * (size // 3 - 30))},
}
GENES = {
    "argument": {
        "command": sorted(type for type, kind in GAMES.commands.items() if kind.role != "server" and kind.model_fields),
        "value": sorted(_VALUES),
        "bytes": [200, 1_000, 19_000, 64_000],
    },
    "notation": _NOTATION,
    "sheet": {**_NOTATION, **_NAMES, "game": sorted(GAMES.systems), "items": [3, 30, 100], "fault": _FAULTS}
    | {"lists": ["all", "with amounts"]},
    "definition": {**_NOTATION, **_NAMES, "stats": [1, 20, 100], "gauges": [1, 20, 100], "formulas": [False, True]}
    | {"tests": [1, 10, 100], "outcomes": [2, 10, 50], "effects": [0, 1, 50], "fault": _FAULTS},
}
_A_NUMBER = {"ardri": "force", "arthurian": "age", "aube": "pf", "aventures": "psy", "custom": "n", "omnivers": "grave"}
_ROOM = limits.COMMAND_BYTES - 500


def worst_inputs():
    return json.loads(WORST.read_text(encoding="utf-8"))


def game_of(recipe):
    if recipe["kind"] == "argument" and (game := recipe["command"].partition(".")[0]) in GAMES.systems:
        return game
    return recipe.get("game", "custom" if recipe["kind"] == "definition" else "aventures")


def play(recipe, send, salt=0):
    """`send(type, args)` gives the result, or None for a refusal. Another `salt` gives texts that no cache has met."""
    plays = {
        "argument": _play_argument,
        "notation": _play_notation,
        "sheet": _play_sheet,
        "definition": _play_definition,
    }
    plays[recipe["kind"]](_Texts(recipe, salt), send)


def full_sheet(game, recipe, items, salt=0):
    """Each of its lists has so many items."""
    return _sheet(_Texts({"game": game, "kind": "sheet", "lists": "all", **recipe}, salt), items)


def opening(game, cast):
    """What gives those characters moves."""
    return {
        "arthurian": ("arthurian.open_trial", {"name": "Trial", "difficulty": 50}),
        "aube": ("aube.start_duel", {"characters": cast[:2]}),
        "aventures": ("aventures.start_combat", {"initiative": cast[:1]}),
    }.get(game, ("turns.roll", {"characters": cast[: limits.PARTICIPANTS], "notation": "1d20"}))


class _Texts:
    """All different from one another."""

    def __init__(self, recipe, salt):
        self.recipe, self.game, self._random = recipe, game_of(recipe), Random(salt)
        self._numbers = count(self._random.randrange(10**5))

    def name(self, rank):
        letters, end = self.recipe["letters"], str(rank)
        return "".join(self._random.choices(letters, k=self.recipe["name_chars"] - len(end))) + end

    def notation(self, start="", *, dice=True):
        recipe, end = self.recipe, f"+{next(self._numbers)}"
        handful = "".join(recipe[gene] for gene in ("dice", "reroll", "explode", "keep")) if dice else "@N"
        term = recipe["sign"] + {"dice": handful, "one": "1"}.get(recipe["operand"], recipe["operand"])
        first, term = (each.replace("@N", f"@{_A_NUMBER[self.game]}") for each in (start + handful, term))
        fitting = (limits.NOTATION_CHARS - len(first + end)) // len(term)
        return first + term * min(recipe["terms"] - 1, fitting) + end


def _largest(build):
    """`build` is given the share of the recipe's counts to keep, until its value fits in a command."""
    share = 1.0
    while (size := len(orjson.dumps(built := build(share)))) > _ROOM:
        share *= min(0.95, _ROOM / size)
    return built


def _spoilt(value, field, fault):
    """With the room that is left filled with faults."""
    room = _ROOM - len(orjson.dumps(value))
    return (
        value
        | {
            None: {},
            "empty items": {field: [{}] * (room // 3)},
            "wrong types": {field: [0] * (room // 2)},
            "unknown fields": {f"{rank:x}": 0 for rank in range(room // 9)},
            "deep lists": {"😀" + "x" * (room // 2): [[[]]] * (room // 10)},
        }[fault]
    )


def _sheet(texts, items):
    pregens = GAMES.system(texts.game).pregens
    if texts.game == "custom":
        return {"stats": {"n": 3} | {texts.name(rank): 1 for rank in range(items - 1)}}
    sheet = dict(pregens[0].sheet)
    models = {field: held[0] for each in pregens for field, held in each.sheet.items() if held and type(held) is list}
    for field, model in models.items():
        amounts = {"weapons": ["damage"], "powers": ["damage"], "gifts": ["damage", "healing"]}.get(field, [])
        if amounts or texts.recipe["lists"] == "all":
            sheet[field] = [
                model | {"name": texts.name(rank)} | {amount: texts.notation() for amount in amounts}
                for rank in range(items)
            ]
    return sheet


def _definition(texts, share):
    recipe = texts.recipe
    stats, gauges, tests, outcomes, effects = (
        min(recipe[gene], max(1, round(recipe[gene] * share**0.5)))
        for gene in ("stats", "gauges", "tests", "outcomes", "effects")
    )

    def formula(field, otherwise):
        return {field: texts.notation(dice=False)} if recipe["formulas"] else otherwise

    def outcome(rank):
        changes = [{"gauge": "g", "change": texts.notation() if rank % 2 else "-1"} for _ in range(effects)]
        return {"name": "o", "effects": changes} | ({"when": texts.notation("@total>=")} if rank else {})

    return {
        "title": "Costly",
        "stats": [{"name": "n", "default": 3}]
        + [{"name": texts.name(rank), **formula("formula", {})} for rank in range(1, stats)],
        "gauges": [{"name": "g", "max": 9}]
        + [{"name": texts.name(100 + rank), **formula("max", {"max": 9})} for rank in range(1, gauges)],
        "tests": [
            {"name": f"t{test}", "roll": "1d100", "outcomes": [outcome(rank) for rank in reversed(range(outcomes))]}
            for test in range(tests)
        ],
    }


def _create(send, game, name, sheet):
    created = send("character.create", {"name": name, "system": game, "sheet": sheet})
    return created and created["character"]


def _play_argument(texts, send):
    """The value goes in each argument in turn."""
    recipe, sheet = texts.recipe, GAMES.system(texts.game).pregens[0].sheet
    usual = {"character": _create(send, texts.game, "Hero", sheet), "system": texts.game, "sheet": sheet, "entry": 2}
    fields, value = GAMES.command(recipe["command"]).model_fields, _VALUES[recipe["value"]](recipe["bytes"])
    required = {name: usual.get(name, "d6") for name, field in fields.items() if field.is_required()}
    for name in fields:
        send(recipe["command"], required | {name: value})


def _play_notation(texts, send):
    hero = _create(send, texts.game, "Hero", GAMES.system(texts.game).pregens[0].sheet)
    send("roll", {"character": hero, "notation": texts.notation()})
    send("roll", {"character": hero, "notation": texts.notation("3#")})
    send("roll", {"character": hero, "notation": texts.notation("(1d20)>=")})


def _play_sheet(texts, send):
    sheet = _largest(lambda share: _sheet(texts, max(1, int(texts.recipe["items"] * share))))
    last_list = next((field for field in reversed(sheet) if type(sheet[field]) is list), "stats")
    sheet = _spoilt(sheet, last_list, texts.recipe["fault"])
    if all(cast := [_create(send, texts.game, texts.name(rank), sheet) for rank in range(2)]):
        send("character.edit", {"character": cast[0], "patch": {"notes": "Edited"}})
        send("roll", {"character": cast[0], "notation": f"d6+@{{{texts.name(0)}}}"})
        send("roll", {"character": texts.name(0), "notation": f"d6+@{_A_NUMBER[texts.game]}"})
        send(*opening(texts.game, cast))


def _play_definition(texts, send):
    game = _spoilt(_largest(lambda share: _definition(texts, share)), "tests", texts.recipe["fault"])
    if send("custom.define", {"game": game}) is not None and (hero := _create(send, "custom", "Hero", {})):
        send("custom.test", {"character": hero, "test": "t0"})
        send("custom.test", {"character": hero, "test": "t0", "stat": texts.name(0)})
        send("character.edit", {"character": hero, "patch": {"stats": {"n": 4}}})
        send("custom.gauge", {"character": hero, "gauge": texts.name(0), "change": -1})
