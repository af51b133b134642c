STATS = ["physique", "social", "mental"]
POSTURES = ["none", "offensive", "defensive", "defensive", "focus"]


def moves(rng, state, characters):
    character, opponent = rng.sample(characters, 2)
    sheet = state["characters"][character]["sheet"]
    scene = state.get("scene", {}).get("systems", {}).get("aventures", {})
    actor, gift = {"character": character}, rng.choice(sheet["gifts"])
    modifier = {"modifier": rng.choice([-20, 0, 10, 30])}

    yield "aventures.test", actor | modifier | {"stat": rng.choice(STATS), "automatic": rng.random() < 0.1}
    yield "aventures.use_gift", actor | {"gift": gift["name"]} | rng.choice([{}, {"stat": "mental"}])
    yield "aventures.set_posture", actor | {"posture": rng.choice(POSTURES)}
    yield "aventures.set_posture", actor | {"posture": "defensive"} | rng.choice([{}, {"opponent": opponent}])
    for means in ({}, {}, {"gift": gift["name"]}):
        yield "aventures.attack", actor | modifier | means | {"opponent": opponent}
    for attack in scene.get("attacks", []) * 3:
        defence = {"character": attack["opponent"], "defence": rng.choice(["parry", "dodge"])}
        yield "aventures.defend", defence | {"overrule": rng.random() < 0.3}
        yield "aventures.damage", {"character": attack["character"]}
    for attack in scene.get("attacks", []) * 2:
        yield "aventures.take_hit", {"character": attack["opponent"]}
    yield rng.choice(["aventures.lower_group_pv", "aventures.restore_group_pv"]), {}
    healing = {"name": "Onguent", "cost": 1, "healing": "1d4"}
    if healing in sheet["gifts"]:
        yield "aventures.use_gift", actor | {"gift": "Onguent", "patient": opponent}
    else:
        yield "character.edit", actor | {"patch": {"gifts": [*sheet["gifts"], healing]}}
    if combat := scene.get("combat"):
        yield "aventures.pass", actor
        yield from (
            [("aventures.take_initiative", actor)] * 3 if "offered" in combat else [("aventures.offer_initiative", {})]
        )
        yield from [("aventures.end_strat", {})] * 9 * (combat.get("strat") == "granted" and "strat_over" not in combat)
    yield rng.choice(["aventures.adventure_die", "aventures.misadventure_die"]), actor
    yield rng.choice(["aventures.wound", "aventures.heal", "aventures.heal"]), actor | {"pv": rng.randint(1, 9)}
    yield "aventures.restore_pv" if sheet["pv_withheld"] else "aventures.lower_pv", actor
    for each in characters:
        if state["characters"][each]["sheet"]["pv_withheld"]:
            yield "aventures.restore_pv", {"character": each}
    yield "aventures.rest", actor
    gear = rng.choice(sheet["weapons"] + sheet["armour"] or [{"name": "Donné"}])
    harm = {"state": rng.choice(["worn", "worn", "broken", "lost"])}
    yield "aventures.damage_gear", actor | {"item": gear["name"]} | harm
    for gear in sheet["weapons"] + sheet["armour"]:
        if "state" in gear:
            yield "aventures.repair_gear", actor | {"item": gear["name"]}
    yield from combat_moves(rng, scene.get("combat"), rng.sample(characters, rng.randrange(2)))


def combat_moves(rng, combat, first):
    if combat is None:
        yield from [("aventures.start_combat", {"initiative": first})] * 2
        return
    yield "aventures.next_round", {"initiative": first}
    yield "aventures.give_initiative", {"initiative": first}
    yield "aventures.end_combat", {}
    if combat.get("strat") == "asked":
        yield from [("aventures.deny_strat", {})] * 3
        yield from [("aventures.grant_strat", {"minutes": rng.randint(1, 5)})] * 3
    else:
        yield from [("aventures.ask_strat", {})] * (1 if "strat" in combat else 3)
