DOMAINS = ["epee", "corps", "nature", "passion"]


def moves(rng, state, characters):
    def attempt(character, domain):
        banked = state["characters"][character]["sheet"]["murphy"]
        args = {"character": character, "domain": domain, "situation": rng.randrange(3), "advantages": rng.randrange(6)}
        return args | ({"murphy": min(banked)} if banked and rng.random() < 0.7 else {})

    character, domain = rng.choice(characters), rng.choice(DOMAINS)
    for _ in range(3):
        yield "ardri.act", attempt(rng.choice(characters), domain) | {"stressed": rng.random() < 0.1}
    yield "ardri.act", {"character": character, "characteristic": "force", "automatic": rng.random() < 0.5}
    yield "ardri.compete", {"rolls": [attempt(each, domain) for each in rng.sample(characters, 2)]}
    yield "ardri.coordinate", {"rolls": [attempt(each, rng.choice(DOMAINS)) for each in rng.sample(characters, 2)]}
    for each in characters:
        yield "ardri.bank", {"character": each}
    yield "ardri.award", {"character": character, "xp": rng.randint(1, 5)}
    yield "ardri.advance", {"character": character, "domain": domain, "cost": 2} | rng.choice([{}, {"talent": "Ruse"}])
    yield "ardri.act", attempt(character, domain) | {"adversary": rng.choice(characters)}
    yield "character.edit", {"character": character, "patch": {"challenge": rng.randint(1, 4)}}
    yield "ardri.propose_advance", {"character": character, "domain": domain} | rng.choice([{}, {"cost": 2}])
    yield "ardri.decline_advance", {"character": character}
    yield "ardri.gauge", {"character": character, "gauge": "fatigue", "change": rng.randint(-3, 4)}
