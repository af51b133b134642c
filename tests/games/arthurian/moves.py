GIFTS = ["arts", "combat", "savoir", "Prouesse"]
VERTUS = ["bravoure", "courtoisie", "Loyauté"]


def moves(rng, state, characters):
    scene = state.get("scene", {}).get("systems", {}).get("arthurian", {})
    character, opponent = rng.sample(characters, 2)
    sheet, who = state["characters"][character]["sheet"], {"character": character}
    gift, (vertu, upheld) = rng.choice(GIFTS), rng.sample(VERTUS, 2)

    def means():
        specialty, asset = rng.choice(sheet["specialties"]), rng.choice(sheet["assets"] or [{"name": "Donné"}])
        return {"gift": gift} | rng.choice(
            [
                {"gift": specialty["gift"], "specialty": specialty["name"], "bonus": 3},
                {"vertu": vertu, "assets": [asset["name"]], "risk": 3},
                {"past": rng.choice(sheet["past"])["name"], "risk": 2},
                {"in_role": True},
                {"automatic": True},
                {},
            ]
        )

    yield "arthurian.act", who | means()
    yield "arthurian.open_trial", {"name": "Le gué", "difficulty": rng.choice([3, 5, 9])}
    yield "arthurian.open_work", {"name": "Un lai", "difficulty": 4, "duration": "une nuit"}
    yield "arthurian.open_opposition", who | {"name": "Joute", "opponent": opponent, "persuasion": rng.random() < 0.3}
    for kind in ("trials", "oppositions"):
        if scene.get(kind):
            trial = {"trial": rng.choice(sorted(scene[kind]))}
            yield "arthurian.act", who | trial | means()
            yield "arthurian.act", who | trial | means() | {"overrule": rng.random() < 0.3}
            yield "arthurian.sacrifice", who | trial | {"gift": gift, "levels": rng.randint(1, 2)}
            yield "arthurian.rush", who | trial | {"gift": gift}
            yield rng.choice([("arthurian.give_up", who | trial), ("arthurian.close_trial", trial)])
    yield "arthurian.lose_gift", who | {"gift": gift, "reason": "Une chute"}
    for lowered in sorted(name for name, level in sheet["gifts"].items() if level < sheet["full_gifts"][name])[:1]:
        yield "arthurian.move_loss", who | {"gift": lowered, "harm": rng.choice(["bodily", "mental", "social"])}
        yield "arthurian.recover", who | {"gift": lowered, "levels": 2, "activity": "Le repos"}
    yield "arthurian.lose_vertu", who | {"vertu": vertu, "levels": rng.randint(1, 2), "reason": "Une fuite"}
    yield "arthurian.make_amends", who | {"vertu": vertu}
    yield "arthurian.swear_oath", who | {"name": "Saluer les ermites", "vertu": vertu}
    for oath in sheet["oaths"][:1]:
        yield "arthurian.act", who | {"gift": gift, "oath": oath["name"]}
        yield "arthurian.break_oath", who | {"oath": oath["name"], "levels": rng.randrange(3)}
    reward = rng.choice([{}, {"gift": gift}, {"gift": gift, "specialty": "Échecs"}])
    yield "arthurian.dilemma", who | {"sacrificed": vertu, "upheld": upheld} | reward
    yield "arthurian.extend_past", who | {"name": f"Exploit {rng.randrange(3)}", "level": 3}
    yield "arthurian.claim_scene", who
    yield rng.choice([("arthurian.start_quest", {"title": "La cloche"}), ("arthurian.end_quest", {})])
