SUBSTRATES = ["harmonie", "controle", "conviction", "nihilisme"]
DISPOSABLES = ["style", "heroisme", "assurance"]


def moves(rng, state, characters):
    shared, character = state["systems"]["omnivers"], rng.choice(characters)
    who, daring = {"character": character}, {"disposable": rng.choice(DISPOSABLES)}
    action = who | {"substrate": rng.choice(SUBSTRATES)}
    known = [module["name"] for module in state["characters"][character]["sheet"]["modules"]]
    for extra in ({}, daring, daring, {"automatic": True}):
        difficulty = rng.choice([{}, {"difficulty": rng.randint(5, 18)}])
        yield "omnivers.act", action | extra | difficulty | {"modules": rng.sample(known, rng.randrange(3))}
    yield "omnivers.provoke", action | daring
    yield "omnivers.offer", who | daring
    yield "omnivers.set_track", {"track": rng.randint(0, 12)}
    for offered in sorted(shared["offers"]):
        yield "omnivers.accept", {"character": offered}
        yield rng.choice(["omnivers.decline", "omnivers.withdraw_offer"]), {"character": offered}
    if shared["reactions"]:
        consequence = rng.choice([{}, {"consequence": "grave"}, who | {"consequence": rng.choice(["legere", "mort"])}])
        yield "omnivers.narrate", {"text": "Le sol tremble."} | consequence
