"""A game that its GM defines, played in Discord."""

from greffier_discord.bot.odds import odds_lines
from tests.games.custom.skirmish import GAME
from tests.installed import GAMES


async def test_what_a_test_does_not_use_is_not_suggested_and_is_refused_with_the_cause(club):
    await club.tie("custom")
    club.api.play("custom.define", {"game": GAME})
    hero = club.api.create("custom", "Brienne", {"stats": {"Might": 3}})
    assert await club.gm.complete("custom test", test="Climb", stat="") == ["Might", "Guard", "HP"]
    assert await club.gm.complete("custom test", stat="") == ["Might", "Guard", "HP"]
    assert await club.gm.complete("custom test", test="Shove", stat="") == []
    assert await club.gm.complete("custom test", test="Climb", opponent="") == []
    entries = club.api.entries()
    answer = await club.gm.slash("custom test", test="Shove", opponent=hero, modifier=2)
    assert "this would change nothing, since no formula of “Shove” names" in answer.messages[-1].content
    assert club.api.entries() == entries


def starter(key):
    [found] = [each for each in GAMES.system("custom").library.starters("en") if each.key == key]
    return found.game, {each.name: each.sheet for each in found.pregens}


def last_args(club):
    return club.api.entries()[-1]["command"]["args"]


async def test_a_fantasy_attack_and_a_horror_follow_up(club):
    await club.tie("custom")
    ana, (game, sheets) = await club.player("Ana"), starter("fantasy")
    club.api.play("custom.define", {"game": game})
    mage = ana.api.create("custom", "Ysolde", sheets["Ysolde"])
    goblin, ogre = (club.api.create("custom", name, sheets[name]) for name in ("Goblin", "Ogre"))
    assert "__Weapons__: Dagger **1d4** (Agility)" in (await ana.slash("sheet")).text
    assert await ana.complete("custom test", test="Attack", item="") == ["Dagger"]
    assert await ana.complete("custom test", test="Check", inputs="Advantage, wi") == ["Advantage, Ability: Wits"]
    # Wits 3 against 12 needs 9, which two dice miss with a chance of 0.4 × 0.4.
    assert "**84%**" in (await ana.slash("custom test", test="Check", inputs="wits, advantage", odds=True)).text
    await ana.slash("custom test", test="Attack", item="dag", opponent="Ogre", inputs="Advantage: yes")
    attack = {"character": mage, "test": "Attack", "item": "Dagger", "opponent": ogre, "inputs": {"Advantage": True}}
    assert last_args(club) == attack
    await ana.slash("give", item="spellbook", to="Goblin")
    assert last_args(club) == {"character": mage, "item": "spellbook", "to": goblin}

    club.api.play("turns.roll", {"characters": [mage, goblin, ogre]}, dice=[20, 1, 1])
    club.api.play("turns.next", {})
    form = await ana.press(await club.prompt("What does Ysolde do?"), "Blast: Fireball…")
    await form.submit(["Goblin", "Ogre"])
    assert last_args(club) == {"character": mage, "test": "Blast", "item": "Fireball", "targets": [goblin, ogre]}
    form = await club.gm.pick(await club.prompt("facing Goblin"), "With options…", "Dive for cover")
    await form.submit(Advantage="Yes")
    assert (last_args(club)["choice"], last_args(club)["inputs"]) == ("Dive for cover", {"Advantage": True})

    game, sheets = starter("horror")
    club.api.play("custom.define", {"game": game})
    odile = ana.api.create("custom", "Odile", sheets["Odile Verne"])
    club.api.play("custom.test", {"character": odile, "test": "Check", "inputs": {"Skill": "Noticing"}}, dice=[64])
    await ana.press(await club.prompt("Odile — Check: Failure"), "Spend luck (Luck −4)")
    assert club.api.state()["characters"][odile]["sheet"]["stats"]["Luck"] == 46


async def test_a_follow_up_asks_for_its_input_and_any_player_acts_for_a_shared_sheet(club):
    await club.tie("custom")
    ana, (game, sheets) = await club.player("Ana"), starter("heist")
    club.api.play("custom.define", {"game": game})
    rogue = ana.api.create("custom", "Mirette", sheets["Mirette"])
    crew = club.api.create("custom", "Sweeps", sheets["The Chimney Sweeps"])
    await ana.slash("custom gauge", character="Sweeps", gauge="Coin", change="3")
    assert club.api.state()["characters"][crew]["sheet"]["gauges"]["Coin"] == 5
    assert "Coin **5**/16" in (await ana.slash("sheet", character="Sweeps")).text
    await club.gm.slash("custom test", test="Act", character="Mirette", inputs="Sneak, Position: dire", ask=True)
    form = await ana.pick((await ana.slash("moves")).messages[0], "With options…", "Roll")
    await form.submit(Push="Yes")
    assert last_args(club)["args"] == {"inputs": {"Push": True}}
    await club.gm.slash("custom test", test="Consequence", character="Mirette", inputs="Severity: 2")
    form = await ana.press(await club.prompt("Mirette — Consequence"), "Resist…")
    await form.submit(With="Mind (2)")
    assert (last_args(club)["character"], last_args(club)["inputs"]) == (rogue, {"With": "Mind"})


def test_odds_say_when_they_are_an_estimate():
    odds = {"breakdown": [], "outcomes": {"hit": 0.25}, "labels": {}, "estimate": True}
    assert odds_lines({"odds": odds}, "en") == ["Hit **25%**", "-# These odds are an estimate, from trial rolls."]
