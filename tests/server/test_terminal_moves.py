"""What `greffier play` makes of the words that follow a choice's code."""

from greffier_server.cli.moves import arguments
from greffier_server.client import Client
from tests.installed import GAMES


async def test_targets_and_inputs_go_by_their_names(sqlite_server):
    [fantasy] = [each for each in GAMES.system("custom").library.starters("en") if each.key == "fantasy"]
    gm, sheets = sqlite_server.campaign("custom"), {each.name: each.sheet for each in fantasy.pregens}
    gm.play("custom.define", {"game": fantasy.game})
    mage, goblin, ogre = (gm.create("custom", name, sheets[name]) for name in ("Ysolde", "Goblin", "Ogre"))
    gm.play("turns.roll", {"characters": [mage, goblin, ogre]}, dice=[20, 1, 1])
    gm.play("turns.next", {})
    async with Client(gm.link, live=False, language="en") as table:
        choices = {choice.label: choice for move in await table.moves() for choice in move.choices}
        typed = {
            "Blast: Fireball": ["targets=ogre, Goblin"],
            "Shield: Mantle of mist": ["opponent=Ogre"],
            "Attack: Dagger": ["opponent=Goblin", "inputs.advantage=yes", "inputs.Disadvantage=false"],
        }
        assert [await arguments(table, choices[label], words) for label, words in typed.items()] == [
            {"targets": [ogre, goblin]},
            {"opponent": ogre},
            {"opponent": goblin, "inputs": {"advantage": True, "Disadvantage": False}},
        ]
