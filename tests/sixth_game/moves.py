def moves(rng, state, characters):
    character = rng.choice(characters)
    yield "tightrope.walk", {"character": character}
    if state["characters"][character]["sheet"]["poise"] == 0:
        yield "character.edit", {"character": character, "patch": {"poise": 5}}
