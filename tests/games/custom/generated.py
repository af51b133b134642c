"""Random definitions that use every mechanism, and commands worth trying under any definition."""

from greffier_domain.refusals import Refused
from greffier_games.custom.authoring.checking import check
from greffier_games.custom.rules.definition import Game

PREGENS = {
    "Ada": {
        "stats": {"Might": 3, "Wits": 1},
        "lists": {"Gear": {"Axe": {"quantity": 3, "dice": {"Harm": "1d4+@might"}}}},
    },
    "Bram": {"stats": {"Might": 1, "Wits": 2}, "lists": {"Gear": {"Sling": {"quantity": 2}, "Axe": {}}}},
}


def _some(rng, make, most):
    return [make() for _ in range(rng.randint(0, most))]


def _amount(rng, names):
    return rng.choice([1, 2, *names, *(f"{name}+1" for name in names), "1d4", f"1d4-{rng.choice(names)}"])


def _when(rng, names):
    return f"{rng.choice(names)} {rng.choice(['<', '>=', '!='])} {rng.randint(0, 4)}"


def _effect(rng, names, sides, runs=()):
    way = rng.choice(["lose", "lose", "gain", "set"])
    effect = rng.choice(
        [
            *[{"gauge": rng.choice(["HP", "Grit", "Ward"]), way: _amount(rng, names)}] * 3,
            {"stat": rng.choice(["Might", "Marked", "Stance", "Gear.Axe"]), way: _amount(rng, names)},
            {"condition": rng.choice(["Dazed", "Keen"]), **rng.choice([{}, {"rounds": 2}, {"rounds": "1d2"}])},
            rng.choice([{"clear": "Dazed"}, {"table": "Omens"}, {"clock": "Doom", "gain": 1}]),
            *({"run": run, "given": {"Edge": _amount(rng, names)}} for run in runs),
        ]
    )
    return effect | {"on": rng.choice(sides)} | rng.choice([{}, {}, {"when": _when(rng, names)}])


def _offer(rng, name, names, sides, revising):
    offer = {"name": name, "by": rng.choice([*sides, "self", "gm"])}
    ways = [
        {"run": "Brace", "given": {"Edge": rng.choice([1, "@might"])}},
        {"effects": [_effect(rng, names, sides)], "optional": True},
    ]
    if revising:
        ways += [{"becomes": "Won"}, {"reroll": ["Pool"]}, {"given": {"Edge": "@edge+1"}}]
        ways += [{"reroll": ["Pool"], "keep": "@face >= 5", "most": 2}, {"reroll": ["total"], "again": True}]
    return offer | rng.choice(ways) | rng.choice([{}, {"cost": [{"gauge": "Grit", "lose": 1}]}])


def _action(rng, name):
    action = {"name": name, "inputs": [{"name": "Edge", "min": -2, "max": 3}]}
    names, sides = ["@might", "@wits", "@edge", "@grit", "@stance"], rng.choice([["self"], ["self", "opponent"]])
    if is_with_an_item := rng.random() < 0.4:
        action |= {"list": "Gear", "cost": rng.choice([[], [{"stat": "item.quantity", "lose": 1}]])}
    if is_for_several := len(sides) > 1 and rng.random() < 0.3:
        action["targets"] = "several"
    action["dice"] = [
        {"name": "Pool", "roll": rng.choice(["2d6", "(1+min(2, max(0, @wits)))d6kh", "1d6+1d4", "2dF+4"])}
    ]
    action["roll"] = rng.choice(["@pool+@edge", "@pool.highest+@pool.count.6+@edge", "1d4+@pool.lowest+@edge"])
    bar = rng.choice([5, 7, "3+@might", *["3+@opponent.guard"] * (len(sides) > 1 and not is_for_several)])
    names += ["@total", "@pool.face.1"]

    def consequences():
        effects = _some(rng, lambda: _effect(rng, names, sides, ["Brace"]), 2)
        effects += [{"gauge": "HP", "lose": "@item.harm", "on": sides[-1]}] * is_with_an_item
        offers = [
            _offer(rng, each, names, sides, not is_for_several) for each in ("Press", "Yield")[: rng.randint(0, 2)]
        ]
        return {"effects": effects, "offers": offers}

    won = {"name": "Won", "when": f"@total >= {bar}", "success": True, **consequences()}
    return action | {"outcomes": [won, {"name": "Lost", **consequences()}]}


def _trigger(rng, name):
    moment = rng.choice(
        [
            {"on": rng.choice(["loss", "gain"]), "gauge": rng.choice(["HP", "Grit"]), "when": "@amount >= 2"},
            {"on": "threshold", "when": "@hp <= 4"},
            {"on": rng.choice(["turn", "turn_end"])},
            {"on": "action", "test": "First"},
        ]
    )
    names, sides = ["@might", "@hp"], ["self"]
    offers = _some(rng, lambda: _offer(rng, "Rally", names, sides, False), 1)
    return {"name": name, **moment, "effects": [_effect(rng, names, sides)], "offers": offers}


def _draft(rng):
    brace = {"name": "Brace", "where": "sheet", "inputs": [{"name": "Edge"}], "roll": "1d6+@edge"}
    brace["outcomes"] = [{"name": "Held", "when": "@total >= 4", "success": True}, {"name": "Broke"}]
    stance = {"name": "Stance", "type": "choice", "options": [{"name": "Low"}, {"name": "High"}]}
    return {
        "title": "Generated",
        "stats": [
            *({"name": name, "min": 0, "max": 5, "default": 2} for name in ("Might", "Wits")),
            {"name": "Guard", "formula": rng.choice(["@wits+1", "@might+@gear.axe"])},
            {"name": "Marked", "type": "flag"},
            stance,
            *rng.choice([[], [{"name": "Fate", "start": "2d6"}], [{"name": "Luck", "was": "Fate"}]]),
        ],
        "gauges": [
            {"name": "HP", "max": rng.choice([9, "6+@might"]), **rng.choice([{}, {"shield": "Ward"}])},
            {"name": "Grit", "max": 4, **rng.choice([{}, {"rises": True, "vital": True, "start": 2}])},
            {"name": "Ward", "max": 3, "start": rng.randint(0, 2)},
        ],
        "lists": [{"name": "Gear", "counted": True, "stats": [{"name": "Harm", "type": "dice", "default": "1d4"}]}],
        "conditions": [
            {"name": "Dazed", "changes": [{"input": "Edge", "add": -1}]},
            {"name": "Keen", "changes": [{"stat": "Wits", "add": 1}]},
        ],
        "tests": [brace, *(_action(rng, name) for name in ("First", "Second", "Third"))],
        "triggers": [_trigger(rng, name) for name in ("Omen", "Echo")],
        "tables": [{"name": "Omens", "text": "A crow\n[[1d4]] crows"}],
    }


def definition(rng):
    """Only a loop of triggers may be refused, and another is then drawn."""
    while True:
        try:
            check(Game.parse(game := _draft(rng)))
        except Refused as refused:
            if refused.code != "trigger_loop":
                raise
        else:
            return game


def _flattened(game, action):
    base = next((each for each in game["tests"] if each["name"] == action.get("like")), None)
    if base is None:
        return action
    base = _flattened(game, base)
    inputs = [each for each in base.get("inputs", ()) if each["name"] not in action.get("given", ())]
    return {"list": base.get("list")} | action | {"inputs": inputs + action.get("inputs", [])}


def _inputs(rng, game, action, sheet):
    chosen = {}
    for spec in (each for each in action.get("inputs", ()) if not (each.get("hidden") or each.get("gm"))):
        if among := spec.get("among"):
            stats = [stat["name"] for stat in game["stats"] if stat.get("section") in among]
            chosen[spec["name"]] = rng.choice([*stats, *sorted(sheet.get("lists", {}).get(among[0], ()))[:3]])
        elif rng.random() < 0.3:
            chosen[spec["name"]] = {"flag": True, "dice": "1d4", "clock": "Doom"}.get(spec.get("type"), 1)
    return {"inputs": chosen} if chosen else {}


def actions(rng, state, characters):
    game = state["systems"]["custom"]["game"]
    character, other = rng.sample(characters, 2)
    sheet, who = state["characters"][character].get("sheet", {}), {"character": character}
    for action in (_flattened(game, each) for each in game["tests"] if each.get("where") != "nowhere"):
        items = sorted(sheet.get("lists", {}).get(action.get("list"), ()))
        if sheet.get("kind") in action.get("only", [sheet.get("kind")]) and (items or not action.get("list")):
            terms = {"test": action["name"], **_inputs(rng, game, action, sheet)}
            whom = {"targets": characters[:3]} if action.get("targets") == "several" else {"opponent": other}
            yield "custom.test", who | terms | whom | ({"item": rng.choice(items)} if items else {})
            if not items and rng.random() < 0.3:
                yield "custom.group", terms | {"characters": [character, other]}
    yield (
        "custom.gauge",
        who | {"gauge": rng.choice(sorted(sheet.get("gauges") or ["HP"])), "change": rng.choice([3, "-2d6"])},
    )
    offers = [offer["name"] for each in game["tests"] for offer in each.get("offers", ())] or ["Press"]
    yield "custom.follow", who | rng.choice([{}, {"choice": rng.choice(offers)}])
    yield rng.choice(
        [
            ("condition.set", who | {"name": rng.choice(game["conditions"])["name"].lower(), "rounds": 2}),
            ("extra.set", {"name": "Doom", "maximum": 8, "value": 0}),
        ]
    )
    yield ("turns.next", {}) if "turns" in state else ("turns.roll", {"characters": characters[:4]})


def moves_under(define):
    """`define` gives the rules. They are set first, and again now and then."""

    def moves(rng, state, characters):
        is_defined = "game" in state["systems"]["custom"]
        if not is_defined or rng.random() < 0.15:
            yield "custom.define", {"game": define(rng)}
        if is_defined:
            yield from actions(rng, state, characters)

    return moves
