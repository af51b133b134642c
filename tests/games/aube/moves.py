def moves(rng, state, characters):
    yield "aube.start_duel", _start(rng, characters)
    if rng.random() < 0.3:
        yield "campaign.configure", {"options": {"aube": _rulings(rng), **_forum(rng)}}
    yield from _approvals(rng, state, characters)
    for key, duel in sorted(state["duels"].items()):
        due = {"duel": key, "character": duel["turn"]}
        either = {"duel": key, "character": rng.choice(duel["characters"])}
        yield rng.choice([("duel.remind", due), ("duel.give_time", due | {"reason": "En vacances"})])
        yield "aube.time_out", due | {"penalty": rng.choice(_PENALTIES[duel["expects"]])}
        if duel["expects"] == "acceptance":
            yield from [("aube.accept", due), ("aube.accept", due), ("aube.decline", either)] * 4
            continue
        for _ in range(12):
            yield _expected(rng, duel, due, state["characters"][duel["turn"]]["sheet"])
        yield "aube.pass", due | rng.choice([{}, {"label": "medpac"}])
        yield "aube.use_item", due | {"item": "Un grappin"}
        yield "aube.standing_defence", either | rng.choice([{}, {"against_weapons": "esquiver"}, _BOTH])
        yield "aube.give_turn", either
        yield "aube.set_gauges", either | {"pv": rng.randrange(20)}
        yield "aube.stop", either | {"agree": rng.random() < 0.8}
        yield rng.choice([("aube.forfeit", either), ("aube.end_duel", {"duel": key})])
    for character in characters:
        if not state["characters"][character]["sheet"]["pv"]:
            yield "character.edit", {"character": character, "patch": {"pv": 20, "pf": 10}}


_BOTH = {"against_weapons": "encaisser", "against_powers": "resister"}
_PENALTIES = {"acceptance": ["lost_challenge"], "attack": ["lost_turn", "lost_duel"], "defence": ["lost_defence"]}


def _forum(rng):
    return {"approved_sheets": rng.random() < 0.7, "marked_conflicts": rng.random() < 0.8}


def _approvals(rng, state, characters):
    if not state["campaign"]["options"].get("approved_sheets"):
        return
    character = rng.choice(characters)
    yield "character.edit", {"character": character, "patch": {"pf": rng.randrange(9)}}
    if rng.random() < 0.4:
        yield "character.send_back", {"character": character, "reason": "Trop puissant"}
    for held in (each for each in characters if "review" in state["characters"][each]):
        submission = state["characters"][held]["review"].get("submission")
        yield from [("character.approve", {"character": held, "submission": submission})] * 12


def _rulings(rng):
    return {
        "extra_die": rng.choice(["next_turn", "at_once"]),
        "fumbled_dodge": rng.choice(["regular_die", "whole_turn"]),
        "own_gauges": rng.random() < 0.4,
    }


def _start(rng, characters):
    pair = rng.sample(characters, 2)
    return {"characters": pair} | rng.choice([{}, {}, {"first": pair[1]}])


def _expected(rng, duel, due, sheet):
    ruling = rng.choice([{}] * 8 + [{"modifier": rng.randint(-30, 30)}, {"automatic": True}])
    if duel["expects"] == "defence":
        return "aube.defend", due | ruling | {"defence": rng.choice(duel["blow"]["defences"])}
    means = [{kind: item["name"]} for kind in ("weapon", "power") for item in sheet[f"{kind}s"]]
    return "aube.attack", due | ruling | rng.choice(means or [{"weapon": "Donnée"}])
